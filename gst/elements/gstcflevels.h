/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is the part of cudarescale that changes sample values: the maps, the
 * gain and offset or the automatic range, and the palette. */
#pragma once

#include "gst/elements/gstcfautorange.h"

typedef struct {
  /* These are settings. */
  gdouble gain, offset;
  gboolean auto_range;
  gdouble smoothing;
  gint min_span;
  CfPalette palette;
  gchar *gain_map_location, *offset_map_location;

  CfPixelMap *gain_map, *offset_map;
  GstCfAutoRange range;
} GstCfLevels;

/* @offset is that of the GstCfLevels in the element's instance. */
void gst_cf_levels_install_settings (gpointer klass, guint offset);

/* Frees the maps, and forgets the range. */
void gst_cf_levels_stop (GstCfLevels *levels);

/* Returns whether the settings can change any sample value. */
gboolean gst_cf_levels_are_active (const GstCfLevels *levels);

/* Fails if a map's file is missing. */
gboolean gst_cf_levels_check (const GstCfLevels *levels, GError **error);

/* Reads the maps for frames like @out. It changes nothing if it fails. */
gboolean gst_cf_levels_configure (GstCfLevels *levels, GstElement *element,
    const CfImage *out, GError **error);

/* Sets the levels and the palette of @params for @buffer, which holds @in.
 * Returns whether they change any sample value. */
gboolean gst_cf_levels_prepare (GstCfLevels *levels, GstElement *element,
    GstBuffer *buffer, const CfImage *in, CfConvertParams *params);

/* Says on @outbuf what the palette of @params stands for. After other changes
 * of the values, a later palette can have no true legend. */
void gst_cf_levels_attach_legend (
    const CfConvertParams *params, const CfImage *in, GstBuffer *outbuf);
