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

/* Writes the strides in array elements, for rows that are @pitch bytes
 * apart. */
void array_get_strides (const Array *array, gsize pitch, int64_t *strides);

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
