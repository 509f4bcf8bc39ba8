/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/blobs/shape.h"

#include <glib.h>

CfBlobShape
cf_blob_shape_new (const CfBlobTotals *totals, const CfColorMatrix *to_rgb)
{
  const double unit = CF_BLOBS_AXIS_UNIT;
  const long long *reach = totals->reach;
  CfBlobAxis axis = cf_blob_axis (totals);
  double along = (reach[0] - reach[1]) / (2 * unit);
  double across = (reach[2] - reach[3]) / (2 * unit);
  double x, y;

  cf_blob_double_angle (totals, &x, &y);
  /* The projections are of pixels' centres, which lie half a pixel inside each
   * end. */
  CfBlobShape shape = {
    .angle = atan2 (y, x) / G_PI * 90,
    .length = (reach[0] + reach[1]) / unit + 1,
    .breadth = (reach[2] + reach[3]) / unit + 1,
    .middle_x = (along * axis.x - across * axis.y) / unit,
    .middle_y = (along * axis.y + across * axis.x) / unit,
    .holes = totals->cycles + 1,
  };

  for (int c = 0; c < 3; c++) {
    double level = to_rgb->row[c][3];

    for (int k = 0; k < 3; k++)
      level += to_rgb->row[c][k] * totals->sample_sums[k] / totals->blob.area;
    shape.color[c] = CLAMP (level, 0, UINT8_MAX);
  }
  return shape;
}
