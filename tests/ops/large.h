/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This program runs the operations on a frame of 150 million pixels, whose wide
 * stride takes offsets past 2^31. The frame repeats one tile of rows, so the
 * reference needs only three tiles: the first, an inner one and the last. */
#pragma once

#include "tests/reference/picture.h"
#include "tests/support/gpu.h"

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
extern guint8 *host, *memory; /* On the CPU back end, these are the same. */
extern CfImage input; /* This is the whole frame, in @memory. */
extern RefPicture *tiles;

CfImage image_at (guint8 *data, GstVideoFormat format, int width, int height);
/* Copies the rows of @image between @host and the back end's @memory. */
void transfer (const CfImage *image, gboolean upload);
/* Runs @call, and exits on an error. */
void run (CfCall call);
/* Prints and frees @problem. Unless it is NULL, the program will fail. */
void report (const char *name, char *problem);

void check_filters (void);
/* This overwrites the frame, so it must come last. */
void check_measurements (void);
