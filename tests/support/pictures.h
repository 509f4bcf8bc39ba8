/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions make input for the elements, and check their output. */
#pragma once

#include "tests/support/frame.h"

#define FORMAT(name) GST_VIDEO_FORMAT_##name
#define ROI_META GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE

/* Every element takes these formats. The first few are one of each kind. */
#define N_FORMATS (44 + GST_CHECK_VERSION (1, 24, 0))
#define N_FORMAT_KINDS 7
extern const GstVideoFormat all_formats[N_FORMATS];

#define N_RGB8_FORMATS 14
extern const GstVideoFormat rgb8_formats[N_RGB8_FORMATS];

typedef struct {
  int width, height;
} Size;

typedef struct {
  int n_corners;
  int points[16]; /* These are the x and the y of each corner. */
} Polygon;

gboolean polygon_holds (const Polygon *polygon, int x, int y);

#define N_SIZES 3
extern const Size odd_sizes[N_SIZES];

/* The size is mostly small, and is even half of the time. */
Size random_size (GRand *random);

/* Returns the path of an empty file, which the caller removes. */
char *new_temporary_file (void);

RefPicture *picture_new_noise (
    GstVideoFormat format, int width, int height, guint32 seed);
/* Luma, gray or every colour channel is @value. Chroma is neutral, and alpha is
 * opaque. */
RefPicture *picture_new_flat (
    GstVideoFormat format, int width, int height, int value);
/* This takes one sample value for each pixel, in raster order. */
RefPicture *picture_new_samples (
    GstVideoFormat format, int width, int height, const int *values);

/* Sets the samples of one component, in whose own grid @rect is given. The
 * rectangle may hang over the left edge. */
void picture_fill_rect (
    RefPicture *picture, int component, CfRect rect, int value);
/* Returns a pixel of an 8-bit RGB picture as 0xRRGGBB. */
int picture_color_at (const RefPicture *picture, int x, int y);

gboolean pictures_differ (const RefPicture *a, const RefPicture *b);

/* Returns a buffer with an ROI meta of the type @label for each of @rects. */
GstBuffer *picture_with_regions (const RefPicture *picture, const char *label,
    const CfRect *rects, int n_rects);

/* Reads a buffer as a peer that ignores video metas does. */
RefPicture *picture_from_default_layout (
    const GstVideoInfo *info, GstBuffer *buffer);

/* Reads what a crop meta leaves of a buffer in @caps, or returns NULL if it
 * cannot be mapped. */
RefPicture *picture_from_caps (GstCaps *caps, GstBuffer *buffer);
/* This also returns NULL once a stopping pad has lost its caps. */
RefPicture *picture_on_pad (GstPad *pad, GstBuffer *buffer);

/* Returns "video/x-raw" with a format and, unless @width is 0, a size. */
char *raw_caps_string (GstVideoFormat format, int width, int height);

void assert_rect (CfRect actual, CfRect expected);
/* @what names the case in the failure's message. */
void assert_picture (const RefPicture *expected, const RefPicture *actual,
    int tolerance, const char *what);
void assert_flat (const RefPicture *picture, int component, int value);
/* @values are those of the first component, in raster order. */
void assert_values (
    const RefPicture *picture, const int *values, gsize n_values);

#define ASSERT_SAMPLES(picture, ...) \
  assert_values (picture, (const int[]){ __VA_ARGS__ }, \
      G_N_ELEMENTS (((const int[]){ __VA_ARGS__ })))
