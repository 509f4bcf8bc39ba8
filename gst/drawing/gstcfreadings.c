/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/drawing/gstcfreadings.h"

#include <math.h>

typedef enum {
  CODE,
  NUMBER,
  FRACTION,
} Quantity;

typedef struct {
  const char *analyser, *field;
  const char *name, *name_in_label; /* without the second, labels omit it */
  Quantity quantity;
  guint32 color; /* 0 for the usual */
} Kind;

static const Kind kinds[] = {
  { "cudaminmax", "max", "Max", "max", CODE, GST_CF_HOT },
  { "cudaminmax", "mean", "Mean", NULL, CODE },
  { "cudaminmax", "min", "Min", NULL, CODE, GST_CF_COLD },
  { "cudaminmax", "sharpness", "Sharpness", NULL, NUMBER },
  { "cudaminmax", "dark-fraction", "Dark", NULL, FRACTION },
  { "cudaminmax", "bright-fraction", "Bright", NULL, FRACTION },
  { "cudaminmax", "changed-fraction", "Changed", NULL, FRACTION },
  { "cudaminmax", "difference", "Difference", NULL, NUMBER },
  { "cudablobs", "count", "Blobs", "blobs", NUMBER },
  { "cudamotion", "count", "Moving", "moving", NUMBER },
  { "cudamotion", "moving-fraction", "Motion", "motion", FRACTION },
};

/* Digit by digit, as printf would take a tenth of an overlay's time. */
static void
print_number (gdouble number, int decimals, char text[GST_CF_NUMBER_SIZE])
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

/* A unit gets one decimal, or more if the whole range of codes is worth little.
 */
void
gst_cf_print_code (const GstCfReport *report, gdouble code, int decimals,
    char text[GST_CF_NUMBER_SIZE])
{
  if (!report || !report->unit) {
    print_number (code, decimals, text);
    return;
  }

  gdouble range = fabs (report->value_scale) * (report->white - report->black);
  print_number (code * report->value_scale + report->value_offset,
      range >= 50        ? 1
          : range >= 5   ? 2
          : range >= 0.5 ? 3
                         : 4,
      text);
}

static gboolean
print_field (const GstCfReport *report, const GstStructure *fields,
    const char *name, Quantity quantity, char text[GST_CF_NUMBER_SIZE])
{
  const GValue *value = gst_structure_get_value (fields, name);

  if (!value)
    return FALSE;

  gboolean is_whole = G_VALUE_HOLDS_INT (value);
  gdouble number =
      is_whole ? g_value_get_int (value) : g_value_get_double (value);
  if (quantity == FRACTION)
    number *= 100;
  if (quantity == CODE)
    gst_cf_print_code (report, number, !is_whole, text);
  else
    print_number (number, !is_whole && number < 1000, text);
  return TRUE;
}

gboolean
gst_cf_print_reading (const GstCfReport *report, const GstStructure *fields,
    const char *name, char text[GST_CF_NUMBER_SIZE])
{
  return print_field (report, fields, name, CODE, text);
}

const char *
gst_cf_report_unit (const GstCfReport *report)
{
  return report && report->unit ? report->unit : "";
}

static void
add_readings (GstCfReadings *readings, const GstCfReport *report,
    const GstStructure *fields, gboolean for_label)
{
  for (const Kind *kind = kinds; kind < kinds + G_N_ELEMENTS (kinds) &&
       readings->count < GST_CF_MAX_READINGS;
       kind++) {
    GstCfReading *reading = &readings->reading[readings->count];
    const char *name = for_label ? kind->name_in_label : kind->name;

    if (!name || !gst_structure_has_name (report->results, kind->analyser))
      continue;
    *reading = (GstCfReading){ name,
      kind->quantity == CODE           ? gst_cf_report_unit (report)
          : kind->quantity == FRACTION ? "%"
                                       : "",
      kind->color ? kind->color : GST_CF_PALE };
    readings->count += print_field (
        report, fields, kind->field, kind->quantity, reading->number);
  }
}

void
gst_cf_readings_add_frame (GstCfReadings *readings, const GstCfReport *report)
{
  add_readings (readings, report, report->results, FALSE);
}

void
gst_cf_readings_add_zone (GstCfReadings *readings, const GstCfReport *report,
    const GstStructure *fields)
{
  add_readings (readings, report, fields, TRUE);
}
