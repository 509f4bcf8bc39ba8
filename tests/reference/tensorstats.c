/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/tensorstats.h"

#include "tests/reference/tensor.h"

#include <math.h>

CfTensorStats
ref_tensorstats (CfTensorType type, const guint8 *bytes, int width,
    int n_samples, const guint8 *inside)
{
  CfTensorStats stats = { 0 };
  long double sum = 0, squares = 0;

  for (int i = 0; i < n_samples; i++) {
    double value = ref_tensor_get (type, bytes, i);

    stats.nan_count += inside[i] && isnan (value);
    if (!inside[i] || isnan (value))
      continue;
    if (stats.count == 0 || value < stats.min) {
      stats.min = value;
      stats.min_x = i % width;
      stats.min_y = i / width;
    }
    if (stats.count == 0 || value > stats.max) {
      stats.max = value;
      stats.max_x = i % width;
      stats.max_y = i / width;
    }
    stats.count++;
    sum += value;
  }
  if (stats.count == 0)
    return stats;

  long double mean = stats.min == stats.max ? stats.min : sum / stats.count;
  for (int i = 0; i < n_samples; i++) {
    double value = ref_tensor_get (type, bytes, i);

    if (inside[i] && !isnan (value))
      squares += (value - mean) * (value - mean);
  }
  stats.mean = mean;
  stats.stddev = sqrtl (squares / stats.count);
  return stats;
}

/* With this bound, the two back ends are within 1e-9 of each other. */
static gboolean
is_near (double expected, double actual, double size)
{
  return isnan (expected) ? isnan (actual)
                          : expected == actual ||
          (isfinite (expected) && fabs (expected - actual) <= 5e-10 * size);
}

static char *
describe (const CfTensorStats *stats)
{
  return g_strdup_printf ("%a at (%d, %d) to %a at (%d, %d), of %d and %d NaNs",
      stats->min, stats->min_x, stats->min_y, stats->max, stats->max_x,
      stats->max_y, stats->count, stats->nan_count);
}

char *
ref_tensorstats_compare (
    const CfTensorStats *expected, const CfTensorStats *actual)
{
  g_autofree char *right = describe (expected), *found = describe (actual);

  if (g_str_equal (right, found) &&
      is_near (expected->mean, actual->mean,
          fabs (expected->mean) + expected->stddev) &&
      is_near (expected->stddev, actual->stddev, expected->stddev))
    return NULL;
  return g_strdup_printf ("%s, %.17g +- %.17g; not %s, %.17g +- %.17g", found,
      actual->mean, actual->stddev, right, expected->mean, expected->stddev);
}
