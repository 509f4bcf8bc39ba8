/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions write the fields of cudatrack's results. */
#pragma once

#include "gst/analysis/gstcfreport.h"
#include "gst/elements/gstcfcounter.h"

/* Writes the fields of the frame if @area is 0. The areas from 1 are the zones
 * that are not ignored. */
void gst_cf_track_write_fields (GstCfCounter *counter, const GPtrArray *objects,
    int area, GstStructure *fields);

/* This is a GstCfFieldCheck. */
char *gst_cf_track_check_field (
    gpointer analyser, const GstCfZone *zone, const char *field);

/* Returns the fields of the message "cudaevent". */
GstStructure *gst_cf_track_describe_event (GstElement *source,
    const char *event, const GstCfZone *place, const GstCfObject *object,
    GstClockTime now);

/* Adds to @event the raised alarms of @reports whose condition @region meets,
 * if there are any. */
void gst_cf_track_write_alarms (const GstCfReports *reports,
    const GstCfRegion *region, GstStructure *event);
