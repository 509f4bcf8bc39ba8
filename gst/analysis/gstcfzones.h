/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions parse the properties "zones" and "lines", and find each
 * zone's pixels. */
#pragma once

#include "gst/analysis/gstcftransform.h"
#include "kernels/core/area.h"

#include <gst/gst.h>

typedef struct {
  char *name;
  char *label; /* It may be NULL. */
  gboolean ignore;
  gboolean is_line; /* It has two corners, which are its ends, and no pixels. */
  GstCfPoint *corners; /* They are in pixels of the frame. */
  int n_corners;

  /* Its pixel coordinates were written for a frame of this size. */
  int first_width, first_height;
  GBytes *shape; /* The coordinates as they were written, for comparisons. */
} GstCfZone;

/* Returns an immutable array of GstCfZone for frames of this size. A zone that
 * is also among the @earlier ones is scaled from the frame size that it first
 * had. @earlier may be NULL. */
GPtrArray *gst_cf_zones_parse (const char *text, const GPtrArray *earlier,
    int width, int height, GError **error);

/* This does the same for lines. */
GPtrArray *gst_cf_lines_parse (const char *text, const GPtrArray *earlier,
    int width, int height, GError **error);

/* Returns the index of the zone called @name, or -1. @zones may be NULL. */
int gst_cf_zones_find (const GPtrArray *zones, const char *name);

/* Returns an array that borrows the items of both. It fails if a name is in
 * both. @lines may be NULL. */
GPtrArray *gst_cf_zones_join (
    const GPtrArray *zones, const GPtrArray *lines, GError **error);

/* Fails if @line lies beside the frame, or if its coordinates look like
 * fractions of the frame. */
gboolean gst_cf_line_check (
    const GstCfZone *line, int width, int height, GError **error);

/* Fails if @zone holds no pixel of the frame, or if its coordinates look like
 * fractions of the frame, such as x=0.25. @area holds the zone's pixels. */
gboolean gst_cf_zone_check_area (const GstCfZone *zone, const CfArea *area,
    int width, int height, GError **error);

GParamSpec *gst_cf_zones_param_spec (void);

/* Returns the pixels of @within that lie in @zone, or all of them if @zone is
 * NULL. The pixels of ignored @zones are left out, unless @zone is itself
 * ignored. The caller must free the rectangles. */
CfArea gst_cf_zones_find_area (
    const GPtrArray *zones, const GstCfZone *zone, const CfRect *within);
