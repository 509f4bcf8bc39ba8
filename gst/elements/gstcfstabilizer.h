/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The stabiliser turns the motion that cudamatch has measured into a
 * correction. It uses no later frame. */
#pragma once

#include "gst/analysis/gstcfreport.h"

#include <complex.h>

typedef enum {
  GST_CF_STABILIZE_OFF,
  GST_CF_STABILIZE_SMOOTH,
  GST_CF_STABILIZE_LOCK,
} GstCfStabilize;

/* A similarity takes a point z to z + @turn * z + @shift, so that zeros are the
 * identity. The origin is the centre of the measured frame. */
typedef struct {
  double complex turn, shift;
} GstCfSimilarity;

#define GST_CF_STABILIZER_STAGES 3

/* The structure is all zeros at the start. Each similarity takes a steady view
 * to the last measured frame. */
typedef struct {
  GstCfSimilarity locked; /* This view is that of the first reference. */
  /* Each of these views follows the one before, and the first follows the
   * frame. */
  GstCfSimilarity stages[GST_CF_STABILIZER_STAGES];
  GstCfSimilarity reference; /* This view is that of the present reference. */

  gint width, height; /* The last report has this size. It is 0 without one. */
  guint serial; /* This report was the last to be used. */
} GstCfStabilizer;

/* Returns the report of the nearest cudamatch upstream, or NULL. */
const GstCfReportMeta *gst_cf_stabilizer_find_report (GstBuffer *buffer);

/* Advances by @seconds to the frame that carries @meta. Returns the homography
 * from the steady picture to that frame. */
CfHomography gst_cf_stabilizer_update (GstCfStabilizer *self,
    const GstCfReportMeta *meta, GstCfStabilize mode, gdouble smoothing,
    gdouble seconds);
