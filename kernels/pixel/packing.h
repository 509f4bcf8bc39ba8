/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The few ways in which formats pack luma or colour. Vector code is written
 * for these; what tells apart the formats of one packing is data. */
#pragma once

#include "kernels/pixel/sample.h"

#ifdef __CUDACC__
#define CF_CONSTEXPR constexpr
#else
#define CF_CONSTEXPR
#endif

typedef enum {
  CF_PACKING_PLANE8, /* gray, or luma with its chroma in other planes */
  CF_PACKING_PACKED_YUV,
  CF_PACKING_RGB24,
  CF_PACKING_RGB32,
  CF_PACKING_PLANAR_RGB,
  CF_PACKING_PLANE16,
  CF_PACKING_RGB64,
} CfPacking;

/* For defining one kernel per packing, and the table of their names. */
/* clang-format off */
#define CF_FOR_EACH_PACKING(X) \
  X (PLANE8) X (PACKED_YUV) X (RGB24) X (RGB32) X (PLANAR_RGB) \
  X (PLANE16) X (RGB64)
/* clang-format on */

/* A device thread handles a run of this many pixels at a time. */
#define CF_RUN 16

#ifndef __CUDACC__
/* Only the convert operation takes the few formats without one. */
bool cf_format_has_packing (const CfFormat *format);

/* A format with a packing that holds @format's codes, or Bayer's colours. */
CfFormat cf_format_with_packing (const CfFormat *format);

/* Little-endian gray that fills samples of @format's size. */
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

/* The samples that a pixel takes in the first plane. */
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
