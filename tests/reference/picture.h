/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Unpacked pictures: one array of codes for each component. */
#pragma once

#include <gst/video/video.h>

typedef struct {
  int width, height;
  int x_shift, y_shift; /* log2 of the subsampling */
  guint16 *codes; /* rows without padding */
} RefComponent;

typedef struct {
  GstVideoInfo info;
  /* Gray; Y, U, V; or R, G, B and perhaps alpha or a filler. */
  int n_components;
  RefComponent component[4];
  gboolean stray_bits; /* unpacking found bits set below a code */
} RefPicture;

typedef enum {
  REF_PATTERN_RANDOM,
  REF_PATTERN_EXTREMES, /* only 0 and the largest code */
  REF_PATTERN_FLAT, /* one random code for each component */
  REF_PATTERN_NARROW, /* a few neighbouring codes: ties, and faint edges */
  REF_PATTERN_BRIGHTEST, /* the largest code everywhere */
} RefPattern;

#define REF_CODE(picture, c, x, y) \
  ((picture)->component[c].codes[(gsize) (y) * (picture)->component[c].width + \
      (x)])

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

int ref_picture_max_code (const RefPicture *picture);
/* The same but for the two bits of alpha beside 10-bit RGB. */
int ref_component_max_code (const RefPicture *picture, int component);
/* Of luma, gray or a colour channel. */
int ref_picture_black (const RefPicture *picture);
int ref_picture_white (const RefPicture *picture);
int ref_picture_neutral (const RefPicture *picture);
gboolean ref_picture_is_chroma (const RefPicture *picture, int component);

/* Whether a frame in @info needs no conversion to be one in @other. */
gboolean ref_same_color (const GstVideoInfo *info, const GstVideoInfo *other);
gboolean ref_is_cosited (const GstVideoInfo *info, int component, int axis);

/* The bits below a code. */
int ref_format_shift (const GstVideoFormatInfo *finfo);
gboolean ref_has_spare_luma (const GstVideoInfo *info);

void ref_picture_fill (RefPicture *picture, RefPattern pattern, guint32 seed);
void ref_picture_fill_component (RefPicture *picture, int component, int code);

/* These use only the data and strides of @frame, which has the picture's format
 * and size. Packing zeroes the spare luma of an odd-width packed 4:2:2 row, and
 * leaves padding alone. */
void ref_picture_pack (const RefPicture *picture, GstVideoFrame *frame);
void ref_picture_unpack (RefPicture *picture, const GstVideoFrame *frame);

/* Honours a video meta. Aborts if the buffer cannot be mapped. */
void ref_picture_write (const RefPicture *picture, GstBuffer *buffer);
/* A new buffer laid out as the picture's info says, without a video meta. */
GstBuffer *ref_picture_to_buffer (const RefPicture *picture);
/* Honours a video meta. Aborts if the buffer cannot be mapped as @info. */
RefPicture *ref_picture_from_buffer (
    const GstVideoInfo *info, GstBuffer *buffer);

/* NULL if no code is off by more than @tolerance and @actual has no stray bits;
 * otherwise a message to free, which names the first such sample. */
char *ref_picture_compare (
    const RefPicture *expected, const RefPicture *actual, int tolerance);
