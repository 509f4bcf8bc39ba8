/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This operation changes each pixel's R'G'B' by itself. Its steps are, in
 * order: tone mapping, gamma and a look-up table (LUT). Alpha is kept.
 *
 * The output has the input's size, and may have any format but Bayer. A pixel
 * takes the chroma sample that covers it, and an output chroma sample is the
 * mean of its pixels. Chroma therefore keeps its site and its sharpness if both
 * formats have the same subsampling. */
#pragma once

#include "kernels/core/call.h"

#define CF_LUT_MAX_1D_SIZE 65536
#define CF_LUT_MAX_3D_SIZE 129

/* The peak of the SDR picture is HDR's reference white, in nits. */
#define CF_SDR_WHITE 203
#define CF_PQ_PEAK 10000

typedef enum {
  CF_TRANSFER_SDR, /* There is no tone mapping. */
  CF_TRANSFER_PQ,
  CF_TRANSFER_HLG,
} CfTransfer;

typedef struct {
  int size; /* Each axis has this many points, or 0 if the part is absent. */
  /* These are the inputs of each channel's first and last point. */
  float low[3], high[3];
  /* Each point is an R, G, B triple. In a 3D table, red changes fastest. */
  float *values;
} CfLutPart;

/* A LUT is in host memory. It applies its 1D part, and then its 3D part. */
typedef struct {
  CfLutPart curves, cube;
  unsigned serial; /* The serial is above 0, and differs between LUTs. */
} CfLut;

typedef struct {
  CfTransfer transfer;
  /* Tone mapping needs the input's peak, from CF_SDR_WHITE to CF_PQ_PEAK nits,
   * and the x and y of its red, green and blue. White is D65. */
  double peak, primaries[3][2];
  double gamma; /* A value x becomes x ^ (1 / gamma). */
  const CfLut *lut; /* It may be NULL. */
} CfToneParams;

CF_DECLARE_OPERATION (tone, CfToneParams)
