/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pictures and buffers to feed to the elements, and assertions on results. */
#pragma once

#include "tests/support/frame.h"

#define FORMAT(name) GST_VIDEO_FORMAT_##name

/* The formats that every element takes. The first few are one of each kind. */
#define N_FORMATS (44 + GST_CHECK_VERSION (1, 24, 0))
#define N_FORMAT_KINDS 7
extern const GstVideoFormat all_formats[N_FORMATS];

#define N_RGB8_FORMATS 14
extern const GstVideoFormat rgb8_formats[N_RGB8_FORMATS];

typedef struct {
  int width, height;
} Size;

#define N_SIZES 3
extern const Size odd_sizes[N_SIZES];

/* Mostly small, and even half of the time. */
Size random_size (GRand *random);

/* An empty file, for the caller to remove. */
char *new_temporary_file (void);

RefPicture *picture_new_noise (
    GstVideoFormat format, int width, int height, guint32 seed);
/* Luma, gray or every colour channel is @code; chroma is neutral and alpha
 * opaque. */
RefPicture *picture_new_flat (
    GstVideoFormat format, int width, int height, int code);
/* The same, with one code for each pixel in raster order. */
RefPicture *picture_new_codes (
    GstVideoFormat format, int width, int height, const int *codes);

/* Reads a buffer as a peer that ignores video metas does. */
RefPicture *picture_from_default_layout (
    const GstVideoInfo *info, GstBuffer *buffer);

/* Reads what a crop meta leaves of a buffer in @caps, or returns NULL if it
 * cannot be mapped. */
RefPicture *picture_from_caps (GstCaps *caps, GstBuffer *buffer);
/* Also NULL once a stopping pad has lost its caps. */
RefPicture *picture_on_pad (GstPad *pad, GstBuffer *buffer);

/* "video/x-raw" with a format and, unless @width is 0, a size. */
char *raw_caps_string (GstVideoFormat format, int width, int height);

/* @what names the case in the failure's message. */
void assert_picture (const RefPicture *expected, const RefPicture *actual,
    int tolerance, const char *what);
void assert_flat (const RefPicture *picture, int component, int code);
/* Of the first component, in raster order. */
void assert_codes (const RefPicture *picture, const int *codes, gsize n_codes);

#define ASSERT_CODES(picture, ...) \
  assert_codes (picture, (const int[]){ __VA_ARGS__ }, \
      G_N_ELEMENTS (((const int[]){ __VA_ARGS__ })))
