/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/stats.h"

#include "tests/reference/common.h"
#include "tests/reference/gray.h"

#include <math.h>

/* Values are measured as they are, whatever their range and depth. */
static int
value_at (const RefPicture *in, CfStatsChannels channels, int c, int x, int y)
{
  return channels == CF_STATS_ALL ? REF_SAMPLE (in, c, x, y)
                                  : ref_gray_at (in, x, y, CF_GRAY_BT601);
}

/* Returns the value at @rank among the sorted samples. */
static int
value_at_rank (const guint64 *histogram, guint64 rank)
{
  int value = 0;

  for (guint64 seen = histogram[0]; seen <= rank; seen += histogram[value])
    value++;
  return value;
}

static void
add_sample (CfStats *stats, int value, int x, int y)
{
  if (stats->count == 0 || value < stats->min) {
    stats->min = value;
    stats->min_x = x;
    stats->min_y = y;
  }
  if (stats->count == 0 || value > stats->max) {
    stats->max = value;
    stats->max_x = x;
    stats->max_y = y;
  }
  stats->count++;
  stats->sum += value;
  stats->sum_of_squares += (guint64) value * value;
}

static int
mirrored_gray_at (const RefPicture *in, int x, int y)
{
  return ref_gray_at (in, ref_fold (x, in->info.width, CF_BORDER_REFLECT101),
      ref_fold (y, in->info.height, CF_BORDER_REFLECT101), CF_GRAY_BT601);
}

static void
add_laplacian (CfStats *stats, const RefPicture *in, int x, int y)
{
  gint64 laplacian = mirrored_gray_at (in, x - 1, y) +
      mirrored_gray_at (in, x + 1, y) + mirrored_gray_at (in, x, y - 1) +
      mirrored_gray_at (in, x, y + 1) - 4 * mirrored_gray_at (in, x, y);

  stats->laplacian_sum += laplacian;
  stats->laplacian_squares += laplacian * laplacian;
}

static int
find_bin (const RefPicture *in, const CfStatsParams *params, int value)
{
  gint64 span =
      params->bin_bits ? 1 << params->bin_bits : ref_picture_max_value (in) + 1;

  return CLAMP (value - params->bin_base, 0, span - 1) * params->n_bins / span;
}

CfStats
ref_measure_area (const RefPicture *in, const RefPicture *previous,
    const CfStatsParams *params, const guint8 *inside, guint32 *histogram)
{
  gboolean compares = params->difference == CF_DIFFERENCE_COMPARE;
  g_autofree guint64 *values = g_new0 (guint64, ref_picture_max_value (in) + 1);
  int channels =
      params->channels == CF_STATS_ALL ? ref_picture_n_channels (in) : 1;
  CfStats stats = { 0 };

  for (int i = 0; i < in->info.width * in->info.height; i++) {
    int x = i % in->info.width, y = i / in->info.width;

    for (int c = 0; inside[i] && c < channels; c++) {
      int value = value_at (in, params->channels, c, x, y);
      int change = compares
          ? ABS (value - value_at (previous, params->channels, c, x, y))
          : 0;

      add_sample (&stats, value, x, y);
      values[value]++;
      if (params->n_bins)
        histogram[find_bin (in, params, value)]++;
      stats.dark_count += value <= params->dark_threshold;
      stats.bright_count +=
          params->counts_bright && value >= params->bright_threshold;
      stats.sum_of_differences += change;
      stats.changed_count +=
          params->least_change && change >= params->least_change;
    }
    if (inside[i] && params->sharpness)
      add_laplacian (&stats, in, x, y);
  }
  if (stats.count == 0)
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): g_autofree */
    return stats;

  guint64 dropped =
      MIN ((guint64) (params->clip * stats.count), (stats.count - 1) / 2);
  stats.low = value_at_rank (values, dropped);
  stats.high = value_at_rank (values, stats.count - 1 - dropped);
  return stats;
}

CfStats
ref_measure (const RefPicture *in, const RefPicture *previous,
    const CfStatsParams *params)
{
  CfRect frame = { 0, 0, in->info.width, in->info.height };
  CfArea area = ref_rect_area (params->region.width ? &params->region : &frame);
  g_autofree guint8 *inside = ref_area_mask (&area, frame.width, frame.height);
  guint32 histogram[CF_STATS_MAX_BINS] = { 0 };

  return ref_measure_area (in, previous, params, inside, histogram);
}

double
ref_stats_mean (const CfStats *stats)
{
  return (double) stats->sum / stats->count;
}

double
ref_stats_stddev (const CfStats *stats)
{
  unsigned __int128 count = stats->count, sum = stats->sum;

  return sqrt (count * stats->sum_of_squares - sum * sum) / stats->count;
}

char *
ref_stats_compare (const CfStats *expected, const CfStats *actual)
{
#define COMPARE(member) \
  if (actual->member != expected->member) \
  return g_strdup_printf (#member " is %lld, not %lld", \
      (long long) actual->member, (long long) expected->member)

  COMPARE (count);
  COMPARE (min);
  COMPARE (max);
  COMPARE (min_x);
  COMPARE (min_y);
  COMPARE (max_x);
  COMPARE (max_y);
  COMPARE (sum);
  COMPARE (sum_of_squares);
  COMPARE (dark_count);
  COMPARE (sum_of_differences);
  COMPARE (bright_count);
  COMPARE (changed_count);
  COMPARE (laplacian_sum);
  COMPARE (laplacian_squares);
  COMPARE (low);
  COMPARE (high);
  return NULL;
}
