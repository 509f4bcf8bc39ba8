/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions find the pixels that cudabox hides: its zones, or the regions
 * of recent frames. In case of doubt, a mask covers more rather than less. */
#pragma once

#include "gst/analysis/gstcfregions.h"
#include "gst/analysis/gstcfzones.h"
#include "gst/base/gstcfclock.h"

/* Returns the pixels of @zones, which were parsed from @text, as an array of
 * CfRect that may overlap. It fails if they would hide nothing. */
GArray *gst_cf_mask_from_zones (const char *text, const GPtrArray *zones,
    const GstVideoInfo *info, GError **error);

/* Fails if none of @zones is to be hidden. */
gboolean gst_cf_mask_check (const GPtrArray *zones, GError **error);

typedef struct {
  GstElement *element; /* It owns the mask, and posts its warnings. */
  GArray *held, *fresh;
  GArray *rects;
} GstCfRegionMask;

void gst_cf_region_mask_init (GstCfRegionMask *mask, GstElement *element);
void gst_cf_region_mask_clear (GstCfRegionMask *mask);

typedef struct {
  char *labels;
  gdouble hold, margin;
} GstCfRegionMaskSettings;

/* Returns what to hide in @buffer, which holds @frame, as an array of CfRect
 * that belongs to @mask. */
const GArray *gst_cf_region_mask_update (GstCfRegionMask *mask,
    const GstCfRegionMaskSettings *settings, GstBuffer *buffer,
    const CfImage *frame, const GstCfClock *clock);
