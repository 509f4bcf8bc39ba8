/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/stats.h"

#include "tests/reference/gray.h"

#include <math.h>

static RefPicture *
measured_samples (const RefPicture *in, CfStatsChannels channels)
{
  if (!GST_VIDEO_INFO_IS_RGB (&in->info) || channels == CF_STATS_ALL)
    return ref_picture_copy (in);

  /* Codes are measured as they are, whatever their range and depth. */
  RefPicture codes = *in;
  codes.info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  codes.info.finfo = gst_video_format_get_info (GST_VIDEO_FORMAT_RGBA64_LE);
  return ref_to_gray (&codes, CF_GRAY_BT601);
}

/* The code at @rank among the sorted samples. */
static int
code_at_rank (const guint64 *histogram, guint64 rank)
{
  int code = 0;

  for (guint64 seen = histogram[0]; seen <= rank; seen += histogram[code])
    code++;
  return code;
}

static void
add_sample (CfStats *stats, int code, int x, int y)
{
  if (stats->count == 0 || code < stats->min) {
    stats->min = code;
    stats->min_x = x;
    stats->min_y = y;
  }
  if (stats->count == 0 || code > stats->max) {
    stats->max = code;
    stats->max_x = x;
    stats->max_y = y;
  }
  stats->count++;
  stats->sum += code;
  stats->sum_of_squares += (guint64) code * code;
}

CfStats
ref_measure (const RefPicture *in, const RefPicture *previous,
    const CfStatsParams *params)
{
  g_autoptr (RefPicture) now = measured_samples (in, params->channels);
  g_autoptr (RefPicture) before = params->difference == CF_DIFFERENCE_COMPARE
      ? measured_samples (previous, params->channels)
      : NULL;
  guint64 *histogram = g_new0 (guint64, G_MAXUINT16 + 1);
  int channels = GST_VIDEO_INFO_IS_RGB (&now->info) ? 3 : 1;
  CfRect region = params->region;
  CfStats stats = { 0 };

  if (region.width == 0)
    region = (CfRect){ 0, 0, in->info.width, in->info.height };

  for (int y = region.y; y < region.y + region.height; y++) {
    for (int x = region.x; x < region.x + region.width; x++) {
      for (int c = 0; c < channels; c++) {
        int code = REF_CODE (now, c, x, y);

        add_sample (&stats, code, x, y);
        histogram[code]++;
        stats.dark_count += code <= params->dark_threshold;
        if (before)
          stats.sum_of_differences += ABS (code - REF_CODE (before, c, x, y));
      }
    }
  }

  guint64 dropped =
      MIN ((guint64) (params->clip * stats.count), (stats.count - 1) / 2);
  stats.low = code_at_rank (histogram, dropped);
  stats.high = code_at_rank (histogram, stats.count - 1 - dropped);
  g_free (histogram);
  return stats;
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
#define COMPARE(field) \
  if (actual->field != expected->field) \
  return g_strdup_printf (#field " is %lld, not %lld", \
      (long long) actual->field, (long long) expected->field)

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
  COMPARE (low);
  COMPARE (high);
  return NULL;
}
