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

static gint64
laplacian (const RefPicture *gray, int x, int y)
{
  int width = gray->info.width, height = gray->info.height;
  int left = x > 0 ? x - 1 : width > 1,
      right = x + 1 < width ? x + 1 : MAX (x - 1, 0);
  int above = y > 0 ? y - 1 : height > 1,
      below = y + 1 < height ? y + 1 : MAX (y - 1, 0);

  return REF_CODE (gray, 0, left, y) + REF_CODE (gray, 0, right, y) +
      REF_CODE (gray, 0, x, above) + REF_CODE (gray, 0, x, below) -
      4 * REF_CODE (gray, 0, x, y);
}

CfStats
ref_measure_area (const RefPicture *in, const RefPicture *previous,
    const CfStatsParams *params, const guint8 *inside, guint32 *histogram)
{
  g_autoptr (RefPicture) now = measured_samples (in, params->channels);
  g_autoptr (RefPicture) gray =
      params->sharpness ? measured_samples (in, CF_STATS_LUMA) : NULL;
  g_autoptr (RefPicture) before = params->difference == CF_DIFFERENCE_COMPARE
      ? measured_samples (previous, params->channels)
      : NULL;
  g_autofree guint64 *codes = g_new0 (guint64, ref_picture_max_code (in) + 1);
  int channels = GST_VIDEO_INFO_IS_RGB (&now->info) ? 3 : 1;
  CfStats stats = { 0 };

  for (int i = 0; i < in->info.width * in->info.height; i++) {
    int x = i % in->info.width, y = i / in->info.width;

    for (int c = 0; inside[i] && c < channels; c++) {
      int code = REF_CODE (now, c, x, y);
      int change = before ? ABS (code - REF_CODE (before, c, x, y)) : 0;

      add_sample (&stats, code, x, y);
      codes[code]++;
      if (params->n_bins)
        histogram[(gint64) code * params->n_bins /
            (ref_picture_max_code (in) + 1)]++;
      stats.dark_count += code <= params->dark_threshold;
      stats.bright_count +=
          params->counts_bright && code >= params->bright_threshold;
      stats.sum_of_differences += change;
      stats.changed_count +=
          params->least_change && change >= params->least_change;
    }
    if (inside[i] && gray) {
      stats.laplacian_sum += laplacian (gray, x, y);
      stats.laplacian_squares +=
          laplacian (gray, x, y) * laplacian (gray, x, y);
    }
  }
  if (stats.count == 0)
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): g_autofree */
    return stats;

  guint64 dropped =
      MIN ((guint64) (params->clip * stats.count), (stats.count - 1) / 2);
  stats.low = code_at_rank (codes, dropped);
  stats.high = code_at_rank (codes, stats.count - 1 - dropped);
  return stats;
}

void
ref_mark_rect (guint8 *inside, const GstVideoInfo *info, CfRect rect)
{
  for (int y = rect.y; y < rect.y + rect.height; y++)
    memset (inside + (gsize) y * info->width + rect.x, 1, rect.width);
}

CfStats
ref_measure (const RefPicture *in, const RefPicture *previous,
    const CfStatsParams *params)
{
  const GstVideoInfo *info = &in->info;
  g_autofree guint8 *inside = g_malloc0 ((gsize) info->width * info->height);
  guint32 histogram[CF_STATS_MAX_BINS] = { 0 };

  ref_mark_rect (inside, info,
      params->region.width ? params->region
                           : (CfRect){ 0, 0, info->width, info->height });
  /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): g_autofree */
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
  COMPARE (bright_count);
  COMPARE (changed_count);
  COMPARE (laplacian_sum);
  COMPARE (laplacian_squares);
  COMPARE (low);
  COMPARE (high);
  return NULL;
}
