/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The operations on a frame of 150 million pixels, whose wide stride takes
 * offsets past 2^31. The frame repeats one tile of rows, so the reference needs
 * only three tiles: the first, an inner one and the last. */
#pragma once

#include "tests/reference/picture.h"
#include "tests/support/card.h"

#define WIDTH 29192
#define TILE_ROWS 20
#define N_TILES 257
#define HEIGHT (N_TILES * TILE_ROWS)
/* Rows of input and output alternate, and share one allocation. */
#define STRIDE ((gsize) 420 * 1024)
#define OUTPUT_OFFSET ((gsize) 120 * 1024)
#define SIZE (STRIDE * HEIGHT)
#define RGBA GST_VIDEO_FORMAT_RGBA

extern CfBackend *backend;
extern guint8 *host, *memory; /* on the CPU they are one */
extern RefPicture *tiles;

CfImage image_at (guint8 *data, GstVideoFormat format, int width, int height);
/* Copies the rows of @image, which is in the back end's memory, one way. */
void transfer (const CfImage *image, gboolean upload);
/* Frees @problem, and returns whether there was none. */
gboolean report (const char *name, char *problem);

/* These return whether all was right. The second overwrites the frame. */
gboolean check_filters (void);
gboolean check_measurements (void);
