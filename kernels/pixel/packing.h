/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A packing is one of the few ways in which formats lay out luma or colour.
 * Vector code is written once per packing, and gets the differences between
 * that packing's formats as data. */
#pragma once

#include "kernels/pixel/sample.h"

#ifdef __CUDACC__
#define CF_CONSTEXPR constexpr
#else
#define CF_CONSTEXPR
#endif

typedef enum {
  /* This is gray, or luma whose chroma is in other planes. */
  CF_PACKING_PLANE8,
  CF_PACKING_PACKED_YUV,
  CF_PACKING_RGB24,
  CF_PACKING_RGB32,
  CF_PACKING_PLANAR_RGB,
  CF_PACKING_PLANE16,
  CF_PACKING_RGB64,
} CfPacking;

/* This macro defines one kernel per packing, or the table of their names. */
/* clang-format off */
#define CF_FOR_EACH_PACKING(X) \
  X (PLANE8) X (PACKED_YUV) X (RGB24) X (RGB32) X (PLANAR_RGB) \
  X (PLANE16) X (RGB64)
/* clang-format on */

/* A GPU thread handles a run of this many consecutive pixels at a time. */
#define CF_RUN 16

#ifndef __CUDACC__
/* A few formats have no packing. Code that is written per packing needs them
 * converted first. */
bool cf_format_has_packing (const CfFormat *format);

/* Returns a format that has a packing and can hold the sample values of
 * @format. For Bayer, that is RGB. */
CfFormat cf_format_with_packing (const CfFormat *format);

/* Returns the little-endian gray format that has the sample size of @format,
 * and uses all of its bits. */
CfFormat cf_format_gray (const CfFormat *format);
#endif

CF_INLINE CfPacking
cf_format_packing (const CfFormat *format)
{
  bool rgb = format->family == CF_FAMILY_RGB;

  if (format->sample_size == 2)
    return rgb ? CF_PACKING_RGB64 : CF_PACKING_PLANE16;

  switch (format->component[0].step) {
    case 1:
      return rgb ? CF_PACKING_PLANAR_RGB : CF_PACKING_PLANE8;
    case 2:
      return CF_PACKING_PACKED_YUV;
    case 3:
      return CF_PACKING_RGB24;
    default:
      return CF_PACKING_RGB32;
  }
}

CF_INLINE CF_CONSTEXPR int
cf_packing_sample_size (CfPacking packing)
{
  return packing == CF_PACKING_PLANE16 || packing == CF_PACKING_RGB64 ? 2 : 1;
}

/* Returns how many samples a pixel takes in the first plane. */
CF_INLINE CF_CONSTEXPR int
cf_packing_samples (CfPacking packing)
{
  switch (packing) {
    case CF_PACKING_PACKED_YUV:
      return 2;
    case CF_PACKING_RGB24:
      return 3;
    case CF_PACKING_RGB32:
    case CF_PACKING_RGB64:
      return 4;
    default:
      return 1;
  }
}
