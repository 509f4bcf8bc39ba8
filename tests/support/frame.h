/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Packed frames in any layout, for the operations and the elements alike. */
#pragma once

#include "tests/reference/picture.h"
#include "tests/support/card.h"

/* Where a plane lies in its memory. */
typedef struct {
  int lead; /* bytes before the plane */
  int row_padding; /* bytes after each row's last sample */
  int spare_rows; /* after the plane */
  guint8 filler; /* the value of all those bytes */
  gboolean memory_per_plane; /* for a buffer; a Frame always has that */
} Layout;

/* A buffer with a video meta, and @layout for each plane. */
GstBuffer *picture_to_layout (const RefPicture *picture, const Layout *layout);

typedef struct {
  guint8 *bytes;
  gsize size, start; /* the first row begins at @start */
  int stride;
} FramePlane;

/* Each plane has memory of its own, so that AddressSanitizer and
 * compute-sanitizer see a read past its end. */
typedef struct {
  GstVideoInfo info;
  int n_planes;
  FramePlane plane[GST_VIDEO_MAX_PLANES];
} Frame;

int frame_row_bytes (const GstVideoInfo *info, int plane);

/* With a layout for each plane, whose last row is followed by @guard bytes and
 * no padding. Every byte is random. */
Frame *frame_new (const GstVideoInfo *info, const Layout *layouts, gsize guard,
    GRand *random);
Frame *frame_copy (const Frame *frame);
void frame_free (Frame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Frame, frame_free)

void frame_describe (const Frame *frame, GString *text);
void frame_pack (Frame *frame, const RefPicture *picture);
RefPicture *frame_unpack (const Frame *frame);

/* Sets what an operation must ignore: bits below a code, and a spare luma. */
void frame_soil (Frame *frame, GRand *random);

/* Inverts all bytes of a plane but those of @kept, whose columns are bytes. */
void frame_invert_outside (Frame *frame, int plane, CfRect kept);

/* For frames of one layout: NULL, or the first byte that differs, to free. */
char *frame_compare (const Frame *expected, const Frame *actual);

/* Memory for the frame on @backend, to which it can be sent and from which it
 * can be fetched. */
CfImage frame_allocate_on (const Frame *frame, CfBackend *backend);
void frame_send (const Frame *frame, CfBackend *backend, const CfImage *image);
void frame_fetch (Frame *frame, CfBackend *backend, const CfImage *image);
void frame_release_on (
    const Frame *frame, CfBackend *backend, const CfImage *image);
