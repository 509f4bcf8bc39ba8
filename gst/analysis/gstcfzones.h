/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The named areas of a "zones" property, and the pixels that they hold. */
#pragma once

#include "kernels/core/area.h"

#include <gst/gst.h>

typedef struct {
  gdouble x, y;
} GstCfPoint;

typedef struct {
  char *name;
  char *label; /* or NULL */
  gboolean ignore;
  GstCfPoint *corners;
  int n_corners;
} GstCfZone;

/* Returns an array of GstCfZone, which is never changed again. */
GPtrArray *gst_cf_zones_parse (const char *text, GError **error);

GParamSpec *gst_cf_zones_param_spec (void);

/* The pixels of @within that are in @zone, unless that is NULL, and in none of
 * the @zones that are to be ignored. Its rectangles are to be freed. */
CfArea gst_cf_zones_find_area (
    const GPtrArray *zones, const GstCfZone *zone, const CfRect *within);
