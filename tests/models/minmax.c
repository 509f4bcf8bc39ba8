/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/common.h"
#include "tests/reference/stats.h"
#include "tests/support/model.h"

#include <math.h>

#define CHANNELS "luma all"

/* The overlay depends on fonts, and has tests of its own. */
static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  return model_choice (element, "overlay", MODEL_BOOLEAN)
      ? NULL
      : ref_picture_copy (frame->in);
}

static CfRect
region (const char *element, const GstVideoInfo *info)
{
  int x = model_number (element, "roi-x", 0),
      y = model_number (element, "roi-y", 0);
  int width = model_number (element, "roi-width", 0);
  int height = model_number (element, "roi-height", 0);

  return (CfRect){ x, y, MIN (width ? width : G_MAXINT, info->width - x),
    MIN (height ? height : G_MAXINT, info->height - y) };
}

static void
add_number (
    GstStructure *fields, gboolean is_on, const char *name, double number)
{
  if (is_on)
    gst_structure_set (fields, name, G_TYPE_DOUBLE, number, NULL);
}

static void
add_histogram (GstStructure *fields, const guint32 *bins, int n_bins)
{
  GValue array = G_VALUE_INIT, count = G_VALUE_INIT;

  g_value_init (&array, GST_TYPE_ARRAY);
  g_value_init (&count, G_TYPE_INT);
  for (int i = 0; i < n_bins; i++) {
    g_value_set_int (&count, bins[i]);
    gst_value_array_append_value (&array, &count);
  }
  gst_structure_take_value (fields, "histogram", &array);
}

GstStructure *
model_minmax_area (const char *element, const RefPicture *in,
    const RefPicture *previous, const guint8 *inside)
{
  CfStatsParams params = {
    .channels = model_choice (element, "channels", CHANNELS),
    .clip = model_number (element, "clip", 0),
    .dark_threshold = model_number (element, "dark-threshold", -1),
    .difference = previous ? CF_DIFFERENCE_COMPARE : CF_DIFFERENCE_OFF,
    .least_change = model_number (element, "change-threshold", -1) + 1,
    .counts_bright = model_text (element, "bright-threshold") != NULL,
    .bright_threshold = model_number (element, "bright-threshold", -1),
    .n_bins = model_number (element, "histogram-bins", 0),
    .sharpness = model_choice (element, "sharpness", MODEL_BOOLEAN),
  };
  guint32 bins[CF_STATS_MAX_BINS] = { 0 };
  CfStats stats = ref_measure_area (in, previous, &params, inside, bins);
  double count = stats.count;
  double pixels =
      params.channels == CF_STATS_ALL && GST_VIDEO_INFO_IS_RGB (&in->info)
      ? count / 3
      : count;
  GstStructure *fields = gst_structure_new ("cudaminmax", "min", G_TYPE_INT,
      stats.min, "max", G_TYPE_INT, stats.max, "min-x", G_TYPE_INT, stats.min_x,
      "min-y", G_TYPE_INT, stats.min_y, "max-x", G_TYPE_INT, stats.max_x,
      "max-y", G_TYPE_INT, stats.max_y, "low", G_TYPE_INT, stats.low, "high",
      G_TYPE_INT, stats.high, "mean", G_TYPE_DOUBLE, ref_stats_mean (&stats),
      "stddev", G_TYPE_DOUBLE, ref_stats_stddev (&stats), NULL);

  add_number (fields, params.dark_threshold >= 0, "dark-fraction",
      stats.dark_count / count);
  add_number (fields, params.counts_bright, "bright-fraction",
      stats.bright_count / count);
  add_number (fields,
      previous && model_choice (element, "difference", MODEL_BOOLEAN),
      "difference", stats.sum_of_differences / count);
  add_number (fields, previous && params.least_change, "changed-fraction",
      stats.changed_count / count);
  add_number (fields, params.sharpness, "sharpness",
      stats.laplacian_squares / pixels - pow (stats.laplacian_sum / pixels, 2));
  if (params.n_bins)
    add_histogram (fields, bins, params.n_bins);
  return fields;
}

static GstStructure *
measure_rect (const char *element, const RefPicture *in,
    const RefPicture *previous, CfRect rect)
{
  CfArea area = ref_rect_area (&rect);
  g_autofree guint8 *inside =
      ref_area_mask (&area, in->info.width, in->info.height);

  return model_minmax_area (element, in, previous, inside);
}

static GstStructure *
measure (const char *element, const RefPicture *in, const RefPicture *previous)
{
  const GstVideoInfo *info = &in->info;
  GstStructure *fields =
      measure_rect (element, in, previous, region (element, info));

  gst_structure_set (fields, "width", G_TYPE_INT, info->width, "height",
      G_TYPE_INT, info->height, "depth", G_TYPE_INT, info->finfo->depth[0],
      NULL);

  CfRect zone = model_zone.bounds;
  if (zone.x + zone.width <= info->width &&
      zone.y + zone.height <= info->height && model_text (element, "zones"))
    model_add_zone (
        element, fields, measure_rect (element, in, previous, zone));
  return fields;
}

static void
make_up (Draft *draft)
{
  const GstVideoInfo *info = &draft->info;
  GRand *random = draft->random;

  if (draft->is_tensor)
    return;
  draft_choose (draft, "overlay", info->finfo ? MODEL_BOOLEAN : "true");
  if (info->finfo && one_in (random, 2)) {
    int x = random_int (random, 0, info->width - 1);
    int y = random_int (random, 0, info->height - 1);

    draft_set (draft, "roi-x=%d roi-width=%d", x,
        random_int (random, 1, info->width - x));
    draft_set (draft, "roi-y=%d roi-height=%d", y,
        random_int (random, 1, info->height - y));
  }
  if (draft->with_options) {
    draft_choose (draft, "channels", CHANNELS);
    draft_choose (draft, "clip", "0.015625 0.03125 0.0625");
    draft_set (draft, "dark-threshold=%d difference=true",
        random_int (random, 0, 255));
    draft_set (draft, "bright-threshold=%d change-threshold=9 sharpness=true",
        random_int (random, 0, 255));
    draft_choose (draft, "histogram-bins", "0 7 64");
    draft_choose (draft, "scopes", "0 waveform waveform+parade+vectorscope");
    draft_add_zone (draft);
    draft->measures_change = TRUE;
  }
}

const Model model_minmax = { "cudaminmax", "cudaminmax", filter, measure,
  make_up };
