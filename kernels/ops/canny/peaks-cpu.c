/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Computes the gradients and finds their peaks. The loops have no branches and
 * use the narrowest type that holds a magnitude, so that a vector holds many
 * pixels. */
#include "kernels/ops/canny/rows.h"

#include <stdlib.h>

CF_INLINE int
gray_at (const uint8_t *row, int x, int size)
{
  return cf_sample_get (row, x, size);
}

#define DEFINE_MEASURE(name, size, Gradient, Magnitude, norm) \
  static CF_VECTORIZED void name (int width, uint8_t *const gray[3], \
      uint8_t *restrict magnitudes, uint8_t *restrict directions) \
  { \
    const uint8_t *above = gray[0], *middle = gray[1], *below = gray[2]; \
\
    for (int x = 0; x < width; x++) { \
      int falling = \
          gray_at (below, x + 1, size) - gray_at (above, x - 1, size); \
      int rising = \
          gray_at (above, x + 1, size) - gray_at (below, x - 1, size); \
      Gradient gx = falling + rising + \
          2 * (gray_at (middle, x + 1, size) - gray_at (middle, x - 1, size)); \
      Gradient gy = falling - rising + \
          2 * (gray_at (below, x, size) - gray_at (above, x, size)); \
\
      ((Magnitude *) magnitudes)[x] = (norm) == CF_EDGES_L1 \
          ? abs (gx) + abs (gy) \
          : (Magnitude) gx * gx + (Magnitude) gy * gy; \
      directions[x] = cf_canny_direction (gx, gy); \
    } \
  }

DEFINE_MEASURE (measure_8bit_l1, 1, int16_t, int16_t, CF_EDGES_L1)
DEFINE_MEASURE (measure_8bit_l2, 1, int16_t, int32_t, CF_EDGES_L2)
DEFINE_MEASURE (measure_16bit_l1, 2, int32_t, int32_t, CF_EDGES_L1)
DEFINE_MEASURE (measure_16bit_l2, 2, int32_t, int64_t, CF_EDGES_L2)

/* Of two equal neighbours in a row or a column, the first is the peak. */
#define DEFINE_CLASSIFY(name, Magnitude) \
  static CF_VECTORIZED void name (const CfCannyPlan *plan, \
      uint8_t *const magnitudes[3], uint8_t *restrict pixels) \
  { \
    const Magnitude *above = (const Magnitude *) magnitudes[0]; \
    const Magnitude *middle = (const Magnitude *) magnitudes[1]; \
    const Magnitude *below = (const Magnitude *) magnitudes[2]; \
    Magnitude low = plan->low, high = plan->high; \
    int width = plan->reader.width; \
\
    for (int x = 0; x < width; x++) { \
      Magnitude own = middle[x]; \
      uint8_t direction = pixels[x]; \
      uint8_t is_peak = ((direction == CF_CANNY_ALONG_ROW) & \
                            (own > middle[x - 1]) & (own >= middle[x + 1])) | \
          ((direction == CF_CANNY_ALONG_COLUMN) & (own > above[x]) & \
              (own >= below[x])) | \
          ((direction == CF_CANNY_FALLING) & (own > above[x - 1]) & \
              (own > below[x + 1])) | \
          ((direction == CF_CANNY_RISING) & (own > above[x + 1]) & \
              (own > below[x - 1])); \
      uint8_t kind = own > high ? CF_CANNY_EDGE \
          : own > low           ? CF_CANNY_PENDING \
                                : CF_CANNY_NO_PEAK; \
\
      pixels[x] = kind & -is_peak; \
    } \
  }

DEFINE_CLASSIFY (classify_16, int16_t)
DEFINE_CLASSIFY (classify_32, int32_t)
DEFINE_CLASSIFY (classify_64, int64_t)

void
cf_canny_measure_row (const CfCannyPlan *plan, uint8_t *const gray[3],
    uint8_t *magnitudes, uint8_t *directions)
{
  bool is_l1 = plan->norm == CF_EDGES_L1;

  if (cf_packing_sample_size (plan->reader.packing) == 1)
    (is_l1 ? measure_8bit_l1 : measure_8bit_l2) (
        plan->reader.width, gray, magnitudes, directions);
  else
    (is_l1 ? measure_16bit_l1 : measure_16bit_l2) (
        plan->reader.width, gray, magnitudes, directions);
}

void
cf_canny_classify_row (
    const CfCannyPlan *plan, uint8_t *const magnitudes[3], uint8_t *pixels)
{
  bool is_l1 = plan->norm == CF_EDGES_L1;

  if (cf_packing_sample_size (plan->reader.packing) == 1)
    (is_l1 ? classify_16 : classify_32) (plan, magnitudes, pixels);
  else
    (is_l1 ? classify_32 : classify_64) (plan, magnitudes, pixels);
}
