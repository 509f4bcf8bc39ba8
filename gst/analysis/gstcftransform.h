/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These are transforms from one picture's coordinates to another's. All are
 * affine, except for a warp. */
#pragma once

#include "kernels/ops/warp/warp.h"

#include <gst/video/video.h>

typedef struct {
  gdouble x, y;
} GstCfPoint;

/* The new x is row[0][0] * x + row[0][1] * y + row[0][2]. row[1] gives the new
 * y in the same way. */
typedef struct {
  gdouble row[2][3];
} GstCfTransform;

#define GST_CF_IDENTITY ((GstCfTransform){ { { 1, 0, 0 }, { 0, 1, 0 } } })

GstCfPoint gst_cf_transform_point (
    const GstCfTransform *transform, GstCfPoint point);

/* Makes @transform do @step after what it does now. */
void gst_cf_transform_compose (
    GstCfTransform *transform, const GstCfTransform *step);

/* Returns the map of a warp that moves the picture by @transform, and then as
 * @map does. */
CfWarpMap gst_cf_transform_then_warp (
    const GstCfTransform *transform, CfWarpMap map);

/* Returns whether an affine @transform moves the picture as @map does. */
gboolean gst_cf_transform_from_warp (
    const CfWarpMap *map, GstCfTransform *transform);

/* Replaces @rect with the bounds of its image in @output. It rounds outwards,
 * so that a privacy mask still covers its subject. Returns whether any of it is
 * visible. */
gboolean gst_cf_warp_rect (
    const CfWarpMap *map, const CfRect *output, CfRect *rect);

/* Reads @step from the arguments of a meta's transform function, which say how
 * another element has moved the picture. Returns FALSE for an unknown @type. */
gboolean gst_cf_transform_from_meta_change (
    GQuark type, gpointer data, GstCfTransform *step);
/* Returns what a transform function must return once it has moved its meta.
 * GStreamer 1.20's videoscale would take TRUE as a wish for an unscaled copy as
 * well. */
gboolean gst_cf_transform_meta_result (GQuark type);
/* Sets the field @name to a GstValueArray of doubles. */
void gst_cf_fields_set_numbers (
    GstStructure *fields, const char *name, gconstpointer numbers, int count);
/* Appends the six numbers of @transform to a GstValueArray, row by row. */
void gst_cf_transform_append (const GstCfTransform *transform, GValue *array);
