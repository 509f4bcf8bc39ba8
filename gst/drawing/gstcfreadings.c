/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/drawing/gstcfreadings.h"

#include <math.h>

/* This writes the digits itself, because printf() would take a tenth of an
 * overlay's time. */
void
gst_cf_print_number (
    gdouble number, int decimals, char text[GST_CF_NUMBER_SIZE])
{
  static const int powers[] = { 1, 10, 100, 1000, 10000 };
  char digits[GST_CF_NUMBER_SIZE];
  int count = 0;

  if (!(fabs (number) < 1e9)) {
    g_ascii_formatd (text, GST_CF_NUMBER_SIZE, "%.3g", number);
    return;
  }

  gint64 rest = llrint (fabs (number) * powers[decimals]);
  if (number < 0 && rest > 0)
    *text++ = '-';
  for (; rest > 0 || count <= decimals; rest /= 10)
    digits[count++] = '0' + rest % 10;
  while (count > 0) {
    if (count == decimals)
      *text++ = '.';
    *text++ = digits[--count];
  }
  *text = 0;
}

/* A value in a unit gets one decimal place, or more if the range from black to
 * white is small in that unit. */
void
gst_cf_print_sample_value (const GstCfCalibration *calibration, gdouble value,
    int decimals, char text[GST_CF_NUMBER_SIZE])
{
  if (!calibration->unit) {
    gst_cf_print_number (value, decimals, text);
    return;
  }

  gdouble range =
      fabs (calibration->scale) * (calibration->white - calibration->black);
  gst_cf_print_number (gst_cf_calibration_apply (calibration, value),
      range >= 50        ? 1
          : range >= 5   ? 2
          : range >= 0.5 ? 3
                         : 4,
      text);
}

gboolean
gst_cf_print_field (const GstCfReport *report, const GstStructure *fields,
    const char *name, GstCfQuantity quantity, char text[GST_CF_NUMBER_SIZE])
{
  const GValue *value = gst_structure_get_value (fields, name);

  if (!value)
    return FALSE;

  gboolean is_whole = G_VALUE_HOLDS_INT (value);
  gdouble number =
      is_whole ? g_value_get_int (value) : g_value_get_double (value);
  if (quantity == GST_CF_QUANTITY_FRACTION)
    number *= 100;
  if (quantity == GST_CF_QUANTITY_SAMPLE_VALUE)
    gst_cf_print_sample_value (&report->calibration, number, !is_whole, text);
  else
    gst_cf_print_number (number, !is_whole && number < 1000, text);
  return TRUE;
}

gdouble
gst_cf_calibration_apply (const GstCfCalibration *calibration, gdouble value)
{
  return calibration->unit ? value * calibration->scale + calibration->offset
                           : value;
}

const char *
gst_cf_calibration_get_unit (const GstCfCalibration *calibration)
{
  return calibration->unit ? calibration->unit : "";
}

static void
add_readings (GstCfReadings *readings, const GstCfReport *report,
    const GstStructure *fields, gboolean for_zone)
{
  const char *units[] = {
    [GST_CF_QUANTITY_SAMPLE_VALUE] =
        gst_cf_calibration_get_unit (&report->calibration),
    [GST_CF_QUANTITY_NUMBER] = "",
    [GST_CF_QUANTITY_FRACTION] = "%",
  };

  for (const GstCfReadout *readout = report->kind->readouts;
       readout->field && readings->count < GST_CF_MAX_READINGS; readout++) {
    GstCfReading *reading = &readings->reading[readings->count];

    *reading = (GstCfReading){ for_zone ? readout->name_in_zone : readout->name,
      units[readout->quantity], readout->color ? readout->color : GST_CF_PALE };
    readings->count += reading->name &&
        gst_cf_print_field (
            report, fields, readout->field, readout->quantity, reading->number);
  }
}

void
gst_cf_readings_add_frame (
    GstCfReadings *readings, const GstCfReport *report, gboolean is_named)
{
  int heading = readings->count;

  if (is_named && heading < GST_CF_MAX_READINGS)
    readings->reading[readings->count++] =
        (GstCfReading){ gst_structure_get_string (report->results, "source"),
          "", GST_CF_WHITE };
  add_readings (readings, report, report->results, FALSE);
  if (is_named && readings->count == heading + 1)
    readings->count = heading;
}

void
gst_cf_readings_add_zone (GstCfReadings *readings, const GstCfReport *report,
    const GstStructure *fields)
{
  add_readings (readings, report, fields, TRUE);
}
