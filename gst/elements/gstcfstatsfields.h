/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fields in which cudaminmax reports what it has measured. */
#pragma once

#include "kernels/ops/stats/stats.h"
#include "kernels/ops/tensorstats/tensorstats.h"

#include <gst/gst.h>

/* cudaminmax's properties. */
typedef struct {
  CfRect roi;
  CfStatsChannels channels;
  gdouble clip;
  gint dark_threshold, bright_threshold, change_threshold, histogram_bins;
  gboolean difference, sharpness, overlay;
  gdouble value_scale, value_offset;
  gchar *unit;
} GstCfStatsSettings;

/* NULL if these settings give a number called @field, or else why not, to free.
 */
char *gst_cf_stats_check_field (
    const GstCfStatsSettings *active, gboolean is_video, const char *field);

/* Of one @area of the @results that @params have given. */
void gst_cf_stats_write_frame_fields (const GstCfStatsSettings *active,
    const CfStatsParams *params, const CfStats *results, int area,
    GstStructure *fields);

void gst_cf_stats_write_tensor_fields (const GstCfStatsSettings *active,
    const CfTensorStats *stats, GstStructure *fields);
