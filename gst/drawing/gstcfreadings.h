/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions format the analysers' results with their names and units. */
#pragma once

#include "gst/analysis/gstcfreport.h"
#include "gst/drawing/gstcfcanvas.h"

/* This has room for a sign, ten digits, a point and four decimals. */
#define GST_CF_NUMBER_SIZE 17
#define GST_CF_MAX_READINGS 32

typedef struct {
  const char *name, *unit; /* The unit may be empty. */
  guint32 color; /* The colour of the name. */
  char number[GST_CF_NUMBER_SIZE];
} GstCfReading;

typedef struct {
  GstCfReading reading[GST_CF_MAX_READINGS];
  int count;
} GstCfReadings;

/* Adds the readouts of @report for the whole frame. With @is_named, the
 * element's name comes first as a heading. */
void gst_cf_readings_add_frame (
    GstCfReadings *readings, const GstCfReport *report, gboolean is_named);
/* Adds the readouts that a zone's label shows, from that zone's @fields. */
void gst_cf_readings_add_zone (GstCfReadings *readings,
    const GstCfReport *report, const GstStructure *fields);

/* Writes @number with up to four @decimals. */
void gst_cf_print_number (
    gdouble number, int decimals, char text[GST_CF_NUMBER_SIZE]);
/* Writes @value in the user's unit. If there is no unit, it is written as it
 * is, with @decimals decimal places. */
void gst_cf_print_sample_value (const GstCfCalibration *calibration,
    gdouble value, int decimals, char text[GST_CF_NUMBER_SIZE]);
/* Returns FALSE if @fields have no field of this @name. */
gboolean gst_cf_print_field (const GstCfReport *report,
    const GstStructure *fields, const char *name, GstCfQuantity quantity,
    char text[GST_CF_NUMBER_SIZE]);
/* Returns the sample value @value in the user's unit, if there is one. */
gdouble gst_cf_calibration_apply (
    const GstCfCalibration *calibration, gdouble value);
/* Returns an empty string if there is no unit. */
const char *gst_cf_calibration_get_unit (const GstCfCalibration *calibration);
