/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The analysers' numbers as text, with their names and units. */
#pragma once

#include "gst/analysis/gstcfreport.h"
#include "gst/drawing/gstcfcanvas.h"

#define GST_CF_HOT 0xffffd23c
#define GST_CF_COLD 0xff5ad7ff

/* For a sign, ten digits, a point and four decimals. */
#define GST_CF_NUMBER_SIZE 17
#define GST_CF_MAX_READINGS 16

typedef struct {
  const char *name, *unit; /* the unit may be empty */
  guint32 color; /* of the name */
  char number[GST_CF_NUMBER_SIZE];
} GstCfReading;

typedef struct {
  GstCfReading reading[GST_CF_MAX_READINGS];
  int count;
} GstCfReadings;

/* Adds all that @report has of the frame. */
void gst_cf_readings_add_frame (
    GstCfReadings *readings, const GstCfReport *report);
/* Adds the few that a label has room for, from one zone's @fields. */
void gst_cf_readings_add_zone (GstCfReadings *readings,
    const GstCfReport *report, const GstStructure *fields);

/* Writes @code in the user's unit if @report, which may be NULL, has one. Else
 * it is written as a code, with @decimals. */
void gst_cf_print_code (const GstCfReport *report, gdouble code, int decimals,
    char text[GST_CF_NUMBER_SIZE]);
/* The same for the field @name. Returns FALSE if @fields lack it. */
gboolean gst_cf_print_reading (const GstCfReport *report,
    const GstStructure *fields, const char *name,
    char text[GST_CF_NUMBER_SIZE]);
/* Empty if there is none. */
const char *gst_cf_report_unit (const GstCfReport *report);
