/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A RefPicture is an unpacked frame, with one array of samples for each
 * component. */
#pragma once

#include <gst/video/video.h>

typedef struct {
  int width, height;
  int x_shift, y_shift; /* These are log2 of the subsampling. */
  guint16 *samples; /* The rows have no padding. */
} RefComponent;

typedef struct {
  GstVideoInfo info;
  /* The components are gray; Y, U and V; or R, G, B and perhaps alpha or a
   * filler. */
  int n_components;
  RefComponent component[4];
  gboolean stray_bits; /* Unpacking found set bits in a sample's padding. */
} RefPicture;

typedef enum {
  REF_PATTERN_RANDOM,
  REF_PATTERN_EXTREMES, /* Samples are either 0 or the maximum. */
  REF_PATTERN_FLAT, /* Each component has one random value. */
  REF_PATTERN_NARROW, /* Close values give ties and faint edges. */
  REF_PATTERN_BRIGHTEST, /* All samples are the maximum. */
} RefPattern;

#define REF_SAMPLE(picture, c, x, y) \
  ((picture) \
          ->component[c] \
          .samples[(gsize) (y) * (picture)->component[c].width + (x)])

/* New pictures hold zeros. */
RefPicture *ref_picture_new (const GstVideoInfo *info);
RefPicture *ref_picture_new_format (
    GstVideoFormat format, int width, int height);
/* Takes the colorimetry and chroma site of @model if both are gray, YUV or RGB.
 */
RefPicture *ref_picture_new_like (
    const RefPicture *model, GstVideoFormat format, int width, int height);
RefPicture *ref_picture_copy (const RefPicture *picture);
void ref_picture_free (RefPicture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RefPicture, ref_picture_free)

int ref_picture_max_value (const RefPicture *picture);
/* This differs from the above only for the 2-bit alpha of 10-bit RGB. */
int ref_component_max_value (const RefPicture *picture, int component);
/* Black and white are sample values of luma, gray or an RGB channel. */
int ref_picture_black (const RefPicture *picture);
int ref_picture_white (const RefPicture *picture);
int ref_picture_neutral (const RefPicture *picture);
gboolean ref_picture_is_chroma (const RefPicture *picture, int component);
/* The first components carry brightness. RGB has three, and the rest one. */
int ref_picture_n_channels (const RefPicture *picture);
/* Sets those components of one pixel. */
void ref_picture_set_gray (RefPicture *picture, int x, int y, int value);
/* Gets Kr and Kb of a YUV matrix. Any other @info has those of BT.601. */
void ref_luma_weights (const GstVideoInfo *info, double *kr, double *kb);

/* Returns whether both have the same range, matrix and chroma site. */
gboolean ref_same_color (const GstVideoInfo *info, const GstVideoInfo *other);
gboolean ref_is_cosited (const GstVideoInfo *info, int component, int axis);

/* Returns the number of padding bits below each sample. */
int ref_format_shift (const GstVideoFormatInfo *finfo);
gboolean ref_has_spare_luma (const GstVideoInfo *info);

void ref_picture_fill (RefPicture *picture, RefPattern pattern, guint32 seed);
void ref_picture_fill_component (RefPicture *picture, int component, int value);

/* These use only the data and strides of @frame, which has the picture's format
 * and size. Packing zeroes the spare luma of an odd-width packed 4:2:2 row, and
 * leaves padding alone. */
void ref_picture_pack (const RefPicture *picture, GstVideoFrame *frame);
void ref_picture_unpack (RefPicture *picture, const GstVideoFrame *frame);

/* Honours a video meta. Aborts if the buffer cannot be mapped. */
void ref_picture_write (const RefPicture *picture, GstBuffer *buffer);
/* Returns a new buffer that is laid out as the picture's info says, and has no
 * video meta. */
GstBuffer *ref_picture_to_buffer (const RefPicture *picture);
/* Honours a video meta. Aborts if the buffer cannot be mapped as @info. */
RefPicture *ref_picture_from_buffer (
    const GstVideoInfo *info, GstBuffer *buffer);

/* Returns NULL if no sample is off by more than @tolerance and @actual has no
 * stray bits. Otherwise it returns a message to free, which names the first
 * wrong sample. */
char *ref_picture_compare (
    const RefPicture *expected, const RefPicture *actual, int tolerance);
