/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A footprint is the part of its input that a call reads. Only that part has to
 * be transferred over PCIe. */
#pragma once

#include "kernels/core/call.h"

typedef struct {
  /* No sample outside this rectangle changes the result. It may be empty. */
  CfRect rect;
  /* If this is set, the chroma of a YUV input does not change the result. */
  bool luma_only;

  /* If this is set, the call can run on a band of the input's and the output's
   * rows. That gives the same bytes as the whole frame does, except in the
   * @reach rows on either side of each cut. */
  bool works_in_bands;
  int reach;
} CfFootprint;

CfFootprint cf_footprint_whole (const CfImage *image);

/* Returns the footprint of a call that reads only the gray of its input. */
CfFootprint cf_footprint_gray (const CfCall *call);

/* Returns the footprint that the operation declares, or else the whole
 * input. */
CfFootprint cf_call_footprint (const CfCall *call);

/* Widens the rectangle to hold @rect and @margin pixels of @image around it. */
void cf_footprint_add (
    CfFootprint *footprint, const CfImage *image, CfRect rect, int margin);

/* Returns the part of @plane that the footprint covers. The rectangle's x and
 * width are in bytes. */
CfRect cf_footprint_in_plane (
    const CfFootprint *footprint, const CfImage *image, int plane);
