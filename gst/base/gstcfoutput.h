/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An element describes the output that its present settings give. Negotiation,
 * conversion and the handling of metas are functions of this description. */
#pragma once

#include "gst/base/gstcfgeometry.h"
#include "gst/engine/gstcftensorinfo.h"

/* The kind of picture decides the natural output format, which is the one that
 * the element writes without a conversion. */
typedef enum {
  GST_CF_PICTURE_LIKE_INPUT,
  /* The format is GRAY8 or GRAY16_LE, or else that of the input. */
  GST_CF_PICTURE_GRAY,
  GST_CF_PICTURE_RGB, /* The format is RGB with 8 bits per sample. */
  /* The samples are numbers, such as distances, and are not rescaled with the
   * depth. The format is 16-bit gray, or else GRAY8. */
  GST_CF_PICTURE_NUMBERS,
  /* The format is like the input's, but has 8 bits per sample. */
  GST_CF_PICTURE_8_BITS,
} GstCfPicture;

typedef struct {
  GstCfPicture picture;

  /* process() reads and writes the negotiated formats, whatever they are.
   * Otherwise the base class converts before and after it. */
  gboolean converts;

  /* The caps may ask for any size. Whatever they leave open is chosen to suit
   * the input after @framing. Such an element also applies crop metas. */
  gboolean resizes;
  GstCfFraming framing;
  /* An output of another shape shows another part of the scene, so its pixels
   * keep their aspect ratio. */
  gboolean reframes;

  /* The element draws in colour, so gray that has to be converted to colour is
   * converted before process(). See gst_cf_output_get_ground(). */
  gboolean adds_color;

  /* If the rank is above 0, the output is this tensor. */
  GstCfTensorInfo tensor;

  /* Frames pass through, unless the caps ask for another format or size. */
  gboolean is_passthrough;
  /* Statistics that were measured upstream do not hold for the output. */
  gboolean changes_values;
  /* The samples stand for something other than light, and so are never HDR. */
  gboolean is_artificial;

  /* These depend on the input; see gst_cf_output_resolve(). With the first, HDR
   * becomes SDR. With the second, gray becomes RGB, and downstream may ask for
   * any transfer function, because only the user knows what a LUT puts out. */
  gboolean maps_tones, applies_lut;
} GstCfOutput;

/* This describes edges, masks and the like. */
#define GST_CF_OUTPUT_MASK \
  ((GstCfOutput){ \
      GST_CF_PICTURE_GRAY, .changes_values = TRUE, .is_artificial = TRUE })

/* Returns the descriptor by which the output's caps are chosen for @in. */
GstCfOutput gst_cf_output_resolve (
    const GstCfOutput *output, const GstVideoInfo *in);

#define GST_CF_N_FORMAT_RANKS 3

/* Returns 0 unless @out is a natural format for @in. The best has rank 1. */
int gst_cf_output_rank_format (const GstCfOutput *output,
    const GstVideoFormatInfo *in, const GstVideoFormatInfo *out);

/* Returns the format that holds all of the picture that is made from @in. */
CfFormat gst_cf_output_get_format (
    const GstCfOutput *output, const GstVideoInfo *in);

/* Returns the one of @in and @out in whose sample values an element with
 * adds_color draws. */
static inline const CfImage *
gst_cf_output_get_ground (const CfImage *in, const CfImage *out)
{
  return in->format.family == CF_FAMILY_GRAY &&
          out->format.family != CF_FAMILY_GRAY
      ? out
      : in;
}

/* Returns the image that process() writes for @in: it has the natural format
 * that is nearest to that of @out. The caller must set its planes. */
CfImage gst_cf_output_get_image (
    const GstCfOutput *output, const CfImage *in, const CfImage *out);
