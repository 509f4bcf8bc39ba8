/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions write the fields in which cudaminmax reports its results. */
#pragma once

#include "gst/analysis/gstcfreport.h"
#include "kernels/ops/stats/stats.h"
#include "kernels/ops/tensorstats/tensorstats.h"

#define GST_CF_MINMAX_META "GstCudaMinMaxMeta"

extern const GstCfReportKind gst_cf_stats_kind;

/* This holds the properties of cudaminmax. */
typedef struct {
  CfRect roi;
  CfStatsChannels channels;
  CfScopes scopes;
  gdouble clip;
  gint dark_threshold, bright_threshold, change_threshold, histogram_bins;
  gboolean difference, sharpness, overlay;
  gdouble value_scale, value_offset;
  gchar *unit;
} GstCfStatsSettings;

/* Returns NULL if these settings produce a numeric field called @field.
 * Otherwise it returns the reason, which the caller must free. */
char *gst_cf_stats_check_field (
    const GstCfStatsSettings *settings, gboolean is_video, const char *field);

/* Writes the fields for one @area of the @results, which were measured with
 * @params. */
void gst_cf_stats_write_frame_fields (const GstCfStatsSettings *settings,
    const CfStatsParams *params, const CfStats *results, int area,
    GstStructure *fields);

void gst_cf_stats_write_tensor_fields (const GstCfStatsSettings *settings,
    const CfTensorStats *stats, GstStructure *fields);
