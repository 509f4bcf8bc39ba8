/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/core/operation.h"

CfFootprint
cf_footprint_whole (const CfImage *image)
{
  return (CfFootprint){ { 0, 0, image->width, image->height } };
}

CfFootprint
cf_footprint_gray (const CfCall *call)
{
  return (CfFootprint){ { 0, 0, call->in->width, call->in->height },
    .luma_only = true };
}

CfFootprint
cf_call_footprint (const CfCall *call)
{
  return call->operation->footprint ? call->operation->footprint (call)
                                    : cf_footprint_whole (call->in);
}

void
cf_footprint_add (
    CfFootprint *footprint, const CfImage *image, CfRect rect, int margin)
{
  /* A Bayer pixel takes its missing colours from its neighbours. */
  margin += image->format.family == CF_FAMILY_BAYER;

  CfRect wider = { rect.x - margin, rect.y - margin, rect.width + 2 * margin,
    rect.height + 2 * margin };

  if (rect.width > 0 && rect.height > 0 &&
      cf_rect_clip (&wider, image->width, image->height))
    footprint->rect = cf_rect_around (footprint->rect, wider);
}

CfRect
cf_footprint_in_plane (
    const CfFootprint *footprint, const CfImage *image, int plane)
{
  const CfFormat *format = &image->format;
  const CfRect *rect = &footprint->rect;
  CfRect part = { 0 };

  if (rect->width == 0 ||
      (footprint->luma_only && format->family == CF_FAMILY_YUV &&
          plane != format->component[0].plane))
    return part;

  for (int i = 0; i < format->n_components; i++) {
    const CfComponent *c = &format->component[i];
    int left = rect->x >> c->x_shift, top = rect->y >> c->y_shift;
    int right = cf_subsampled (rect->x + rect->width, c->x_shift);
    int bottom = cf_subsampled (rect->y + rect->height, c->y_shift);

    if (c->plane == plane)
      part = cf_rect_around (part,
          (CfRect){
              left * c->step, top, (right - left) * c->step, bottom - top });
  }
  return part;
}
