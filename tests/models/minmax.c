/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/annotate.h"
#include "tests/reference/stats.h"
#include "tests/support/model.h"

#define CHANNELS "luma all"

/* ref_annotate() knows the overlay at one size only. */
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

static GstStructure *
measure (const char *element, const RefPicture *in, const RefPicture *previous)
{
  const GstVideoInfo *info = &in->info;
  gboolean compares =
      previous && model_choice (element, "difference", MODEL_BOOLEAN);
  CfStatsParams params = {
    .region = region (element, info),
    .channels = model_choice (element, "channels", CHANNELS),
    .clip = model_number (element, "clip", 0),
    .dark_threshold = model_number (element, "dark-threshold", -1),
    .difference = compares ? CF_DIFFERENCE_COMPARE : CF_DIFFERENCE_OFF,
  };
  CfStats stats = ref_measure (in, previous, &params);
  double count = stats.count;
  GstStructure *fields = gst_structure_new ("cudaminmax", "width", G_TYPE_INT,
      info->width, "height", G_TYPE_INT, info->height, "depth", G_TYPE_INT,
      info->finfo->depth[0], "min", G_TYPE_INT, stats.min, "max", G_TYPE_INT,
      stats.max, "min-x", G_TYPE_INT, stats.min_x, "min-y", G_TYPE_INT,
      stats.min_y, "max-x", G_TYPE_INT, stats.max_x, "max-y", G_TYPE_INT,
      stats.max_y, "low", G_TYPE_INT, stats.low, "high", G_TYPE_INT, stats.high,
      "mean", G_TYPE_DOUBLE, ref_stats_mean (&stats), "stddev", G_TYPE_DOUBLE,
      ref_stats_stddev (&stats), NULL);

  if (params.dark_threshold >= 0)
    gst_structure_set (
        fields, "dark-fraction", G_TYPE_DOUBLE, stats.dark_count / count, NULL);
  if (compares)
    gst_structure_set (fields, "difference", G_TYPE_DOUBLE,
        stats.sum_of_differences / count, NULL);
  return fields;
}

static void
make_up (Draft *draft)
{
  const GstVideoInfo *info = &draft->info;
  GRand *random = draft->random;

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
  }
}

const Model model_minmax = { "cudaminmax", "cudaminmax", filter, measure,
  make_up };
