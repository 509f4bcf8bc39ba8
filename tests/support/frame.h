/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The tests of operations and elements both pack frames in any layout. */
#pragma once

#include "tests/reference/picture.h"
#include "tests/support/gpu.h"

/* A Layout says where a plane lies in its memory. */
typedef struct {
  int lead; /* This many bytes precede the plane. */
  int row_padding; /* This many bytes follow each row's last sample. */
  int spare_rows; /* This many rows follow the plane. */
  guint8 filler; /* All those bytes have this value. */
  gboolean memory_per_plane; /* This is for buffers; a Frame always has it. */
} Layout;

/* Returns a buffer with a video meta, and with @layout for each plane. */
GstBuffer *picture_to_layout (const RefPicture *picture, const Layout *layout);

typedef struct {
  guint8 *bytes;
  gsize size, start; /* The first row begins at @start. */
  int stride;
} FramePlane;

/* Each plane has memory of its own, so that AddressSanitizer and
 * compute-sanitizer see a read past its end. */
typedef struct {
  GstVideoInfo info;
  int n_planes;
  FramePlane plane[GST_VIDEO_MAX_PLANES];
} Frame;

void frame_measure_plane (
    const GstVideoInfo *info, int plane, int *row_bytes, int *rows);

/* Each plane has its own layout, and its last row is followed by @guard bytes
 * and no padding. Every byte is random. */
Frame *frame_new (const GstVideoInfo *info, const Layout *layouts, gsize guard,
    GRand *random);
Frame *frame_copy (const Frame *frame);
void frame_free (Frame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Frame, frame_free)

void frame_describe (const Frame *frame, GString *text);
void frame_pack (Frame *frame, const RefPicture *picture);
RefPicture *frame_unpack (const Frame *frame);

/* Randomizes what an operation must ignore: the unused low bits of each sample,
 * and the spare luma at the end of an odd 4:2:2 row. */
void frame_soil (Frame *frame, GRand *random);

/* Inverts all bytes of a plane but those of @kept, whose columns are bytes. */
void frame_invert_outside (Frame *frame, int plane, CfRect kept);

/* Both frames must have the same layout. Returns NULL, or a message to free
 * that names the first byte that differs. */
char *frame_compare (const Frame *expected, const Frame *actual);

/* These allocate the frame on @backend, and copy it there and back. */
CfImage frame_allocate_on (const Frame *frame, CfBackend *backend);
void frame_send (const Frame *frame, CfBackend *backend, const CfImage *image);
void frame_fetch (Frame *frame, CfBackend *backend, const CfImage *image);
void frame_release_on (
    const Frame *frame, CfBackend *backend, const CfImage *image);
