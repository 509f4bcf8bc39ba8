/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An Array describes a frame or a tensor as an n-dimensional array. */
#pragma once

#include "python/native/dlpack.h"

#include <gst/video/video.h>

#define ARRAY_MAX_DIMENSIONS 16

typedef struct {
  DlpackType type;
  int n_dimensions;
  int64_t shape[ARRAY_MAX_DIMENSIONS]; /* The outermost comes first. */

  /* Only rows can be padded. A tensor is one row. */
  gsize rows, row_bytes;
  gboolean is_video;
  GstVideoInfo video;
} Array;

gboolean array_from_caps (Array *array, const GstCaps *caps, GError **error);

gboolean array_is_dense (const Array *array, gsize pitch);
gboolean array_is_like (const Array *array, const Array *other);

/* Gives @array the shape of a batch of @count such arrays. Pictures get a new
 * outermost dimension, and tensors are joined along theirs. */
void array_join (Array *array, int count);

/* Initialise this with zeros. */
typedef struct {
  GstVideoFrame frame;
  GstMapInfo whole;
  GstBuffer *buffer; /* The buffer that @whole maps. */

  guint8 *data;
  gsize pitch;
} ArrayMapping;

/* The mapping keeps @buffer alive. */
gboolean array_map (const Array *array, GstBuffer *buffer, GstMapFlags flags,
    ArrayMapping *mapping, GError **error);
void array_unmap (ArrayMapping *mapping);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (ArrayMapping, array_unmap)
