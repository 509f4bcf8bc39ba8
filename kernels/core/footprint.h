/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a call reads of its input, so that no more has to cross the bus. */
#pragma once

#include "kernels/core/call.h"

typedef struct {
  /* No sample outside these pixels changes the result. It may be empty. */
  CfRect rect;
  /* Nor does the chroma of YUV. */
  bool luma_only;

  /* If set, the same call on a band of the input's and the output's rows gives
   * the same bytes, but for the @reach rows at each cut. */
  bool works_in_bands;
  int reach;
} CfFootprint;

CfFootprint cf_footprint_whole (const CfImage *image);

/* Of a call that needs only its input's gray. */
CfFootprint cf_footprint_gray (const CfCall *call);

/* As the operation declares it, or else the whole input. */
CfFootprint cf_call_footprint (const CfCall *call);

/* Widens the rectangle to hold @rect and @margin pixels of @image around it. */
void cf_footprint_add (
    CfFootprint *footprint, const CfImage *image, CfRect rect, int margin);

/* Its part of a plane, with bytes for columns. */
CfRect cf_footprint_in_plane (
    const CfFootprint *footprint, const CfImage *image, int plane);
