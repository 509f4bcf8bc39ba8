/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfstatsfields.h"

#include "gst/analysis/gstcfalarms.h"

#include <math.h>

static gboolean
has_values (const GstCfStatsSettings *settings)
{
  return settings->value_scale != 1 || settings->value_offset != 0 ||
      settings->unit;
}

char *
gst_cf_stats_check_field (
    const GstCfStatsSettings *settings, gboolean is_video, const char *field)
{
  const GstCfFieldGroup groups[] = {
    { "min-x, min-y, max-x, max-y, mean, stddev" },
    { "min, max, low, high", "video", is_video },
    { "nan-count", "a tensor", !is_video },
    { "min-value, max-value", "value-scale, value-offset or unit",
        !is_video || has_values (settings) },
    { "mean-value", "value-scale, value-offset or unit",
        has_values (settings) },
    { "dark-fraction", "dark-threshold", settings->dark_threshold >= 0 },
    { "bright-fraction", "bright-threshold", settings->bright_threshold >= 0 },
    { "changed-fraction", "change-threshold", settings->change_threshold >= 0 },
    { "difference", "difference=true", settings->difference },
    { "sharpness", "sharpness=true", settings->sharpness },
    { NULL },
  };

  return gst_cf_field_groups_check (groups, "cudaminmax", field);
}

/* Returns the variance of @count values. The whole part of the mean is
 * subtracted in integers, which avoids cancellation in floating point. */
static gdouble
variance (guint64 count, guint64 sum, guint64 sum_of_squares)
{
  guint64 whole = sum / count, rest = sum % count;
  guint64 squares = sum_of_squares - whole * (sum + rest);
  gdouble fraction = (gdouble) rest / count;

  return MAX ((gdouble) squares / count - fraction * fraction, 0);
}

static void
write_histogram (const uint32_t *bins, int n_bins, GstStructure *fields)
{
  GValue array = G_VALUE_INIT, count = G_VALUE_INIT;

  gst_value_array_init (&array, n_bins);
  g_value_init (&count, G_TYPE_INT);
  for (int i = 0; i < n_bins; i++) {
    g_value_set_int (&count, bins[i]);
    gst_value_array_append_value (&array, &count);
  }
  gst_structure_take_value (fields, "histogram", &array);
}

static void
write_number (
    GstStructure *fields, gboolean is_on, const char *name, gdouble number)
{
  if (is_on)
    gst_structure_set (fields, name, G_TYPE_DOUBLE, number, NULL);
}

/* These results exist for both frames and tensors. */
typedef struct {
  gdouble min, max;
  int min_x, min_y, max_x, max_y;
  gdouble mean, stddev;
} Summary;

static void
write_summary (const Summary *summary, GstStructure *fields)
{
  /* clang-format off */
  gst_structure_set (fields,
      "min-x", G_TYPE_INT, summary->min_x,
      "min-y", G_TYPE_INT, summary->min_y,
      "max-x", G_TYPE_INT, summary->max_x,
      "max-y", G_TYPE_INT, summary->max_y,
      "mean", G_TYPE_DOUBLE, summary->mean,
      "stddev", G_TYPE_DOUBLE, summary->stddev,
      NULL);
  /* clang-format on */
}

static void
write_values (const GstCfStatsSettings *settings, const Summary *summary,
    GstStructure *fields)
{
  gdouble scale = settings->value_scale, offset = settings->value_offset;
  g_autofree char *unit =
      g_utf8_make_valid (settings->unit ? settings->unit : "", -1);

  /* clang-format off */
  gst_structure_set (fields,
      "min-value", G_TYPE_DOUBLE, summary->min * scale + offset,
      "max-value", G_TYPE_DOUBLE, summary->max * scale + offset,
      "mean-value", G_TYPE_DOUBLE, summary->mean * scale + offset,
      "unit", G_TYPE_STRING, unit,
      NULL);
  /* clang-format on */
}

void
gst_cf_stats_write_tensor_fields (const GstCfStatsSettings *settings,
    const CfTensorStats *stats, GstStructure *fields)
{
  const Summary summary = { stats->min, stats->max, stats->min_x, stats->min_y,
    stats->max_x, stats->max_y, stats->mean, stats->stddev };

  gst_structure_set (fields, "nan-count", G_TYPE_INT, stats->nan_count, NULL);
  if (stats->count == 0)
    return;

  write_summary (&summary, fields);
  if (has_values (settings))
    write_values (settings, &summary, fields);
  else
    gst_structure_set (fields, "min-value", G_TYPE_DOUBLE, stats->min,
        "max-value", G_TYPE_DOUBLE, stats->max, NULL);
}

void
gst_cf_stats_write_frame_fields (const GstCfStatsSettings *settings,
    const CfStatsParams *params, const CfStats *results, int area,
    GstStructure *fields)
{
  const CfStats *stats = &results[area];
  gboolean compared = params->difference == CF_DIFFERENCE_COMPARE;
  gdouble count = stats->count;

  if (stats->count == 0)
    return;

  const Summary summary = { stats->min, stats->max, stats->min_x, stats->min_y,
    stats->max_x, stats->max_y, stats->sum / count,
    sqrt (variance (stats->count, stats->sum, stats->sum_of_squares)) };
  gst_structure_set (fields, "min", G_TYPE_INT, stats->min, "max", G_TYPE_INT,
      stats->max, NULL);
  write_summary (&summary, fields);
  gst_structure_set (fields, "low", G_TYPE_INT, stats->low, "high", G_TYPE_INT,
      stats->high, NULL);

  write_number (fields, settings->dark_threshold >= 0, "dark-fraction",
      stats->dark_count / count);
  write_number (fields, settings->bright_threshold >= 0, "bright-fraction",
      stats->bright_count / count);
  write_number (fields, compared && settings->difference, "difference",
      stats->sum_of_differences / count);
  write_number (fields, compared && settings->change_threshold >= 0,
      "changed-fraction", stats->changed_count / count);
  /* An overlay calls this between measurements, when the areas may be gone. */
  if (settings->sharpness)
    gst_structure_set (fields, "sharpness", G_TYPE_DOUBLE,
        variance (params->areas[area].n_pixels, ABS (stats->laplacian_sum),
            stats->laplacian_squares),
        NULL);
  if (has_values (settings))
    write_values (settings, &summary, fields);
  if (settings->histogram_bins > 0)
    write_histogram (
        cf_stats_histogram (results, params->n_areas, params->n_bins, area),
        params->n_bins, fields);
}
