/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfcube.h"

#include "gst/elements/gstcffile.h"

#include <gst/gst.h>
#include <math.h>

/* These limits keep all arithmetic on a LUT finite in single precision. */
#define MAX_NUMBER 1e6
#define MIN_DOMAIN 1e-6

#define MAX_QUOTED 40
#define BLANKS " \t"
#define UTF8_BOM "\xef\xbb\xbf"

typedef struct {
  CfLut *lut;
  int line; /* Lines are numbered from 1. */
  const char *text; /* This is the line, without its comment. */
  int n_points; /* This many lines of numbers have been read. */
  /* DOMAIN_MIN and DOMAIN_MAX belong to the first part, whichever that is. */
  CfLutPart domain;
  gboolean has_domain;
} Reader;

G_GNUC_PRINTF (3, 4)
static gboolean
refuse (const Reader *reader, GError **error, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error,
      g_error_new_valist (
          GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, format, arguments));
  va_end (arguments);

  if (reader) {
    g_autofree char *start = g_utf8_make_valid (
        reader->text, (gssize) strnlen (reader->text, MAX_QUOTED));

    for (char *c = start; *c; c++)
      *c = g_ascii_iscntrl (*c) ? ' ' : *c;
    g_prefix_error (error, "line %d, \"%s\", ", reader->line, start);
  }
  return FALSE;
}

/* @text must hold exactly @count numbers. */
static gboolean
read_numbers (const Reader *reader, const char *text, int count, float *numbers,
    GError **error)
{
  int found = 0;

  for (char *end; *(text += strspn (text, BLANKS)); text = end, found++) {
    gdouble number = g_ascii_strtod (text, &end);

    if (end == text || !strchr (BLANKS, *end))
      return refuse (reader, error,
          "should have numbers with a decimal point, and spaces between them");
    if (!(fabs (number) <= MAX_NUMBER))
      return refuse (reader, error, "has a number that is not within %.0f of 0",
          MAX_NUMBER);
    if (found < count)
      numbers[found] = number;
  }
  return found == count ||
      refuse (reader, error, "should have %d number%s, and has %d", count,
          count == 1 ? "" : "s", found);
}

static int
count_points (const CfLut *lut)
{
  return lut->curves.size + lut->cube.size * lut->cube.size * lut->cube.size;
}

static gboolean
read_size (const Reader *reader, const char *text, CfLutPart *part, int limit,
    GError **error)
{
  float size = 0;

  if (!read_numbers (reader, text, 1, &size, error))
    return FALSE;
  if (part->size)
    return refuse (reader, error, "gives the size a second time");
  if (size < 2 || size > limit || size != floorf (size))
    return refuse (reader, error, "should give a size from 2 to %d", limit);
  part->size = size;
  return TRUE;
}

static gboolean
read_range (
    const Reader *reader, const char *text, CfLutPart *part, GError **error)
{
  float range[2] = { 0 };

  if (!read_numbers (reader, text, 2, range, error))
    return FALSE;
  for (int c = 0; c < 3; c++) {
    part->low[c] = range[0];
    part->high[c] = range[1];
  }
  return TRUE;
}

static gboolean
starts_with (const char *text, const char *keyword)
{
  gsize length = strlen (keyword);

  return g_ascii_strncasecmp (text, keyword, length) == 0 &&
      strchr (BLANKS "\"", text[length]);
}

static gboolean
read_keyword (Reader *reader, GError **error)
{
  const char *text = reader->text, *rest = text + strcspn (text, BLANKS);
  CfLut *lut = reader->lut;

  if (starts_with (text, "TITLE"))
    return TRUE;
  if (reader->n_points > 0)
    return refuse (reader, error, "should have three numbers");

  if (starts_with (text, "LUT_1D_SIZE"))
    return read_size (reader, rest, &lut->curves, CF_LUT_MAX_1D_SIZE, error);
  if (starts_with (text, "LUT_3D_SIZE"))
    return read_size (reader, rest, &lut->cube, CF_LUT_MAX_3D_SIZE, error);
  if (starts_with (text, "LUT_1D_INPUT_RANGE"))
    return read_range (reader, rest, &lut->curves, error);
  if (starts_with (text, "LUT_3D_INPUT_RANGE"))
    return read_range (reader, rest, &lut->cube, error);

  gboolean is_min = starts_with (text, "DOMAIN_MIN");
  if (!is_min && !starts_with (text, "DOMAIN_MAX"))
    return refuse (reader, error,
        "starts with no keyword that is supported; a comment starts with #");
  reader->has_domain = TRUE;
  return read_numbers (reader, rest, 3,
      is_min ? reader->domain.low : reader->domain.high, error);
}

/* Both parts share one allocation, in the order of the file. */
static gboolean
read_point (Reader *reader, GError **error)
{
  CfLut *lut = reader->lut;
  int n_points = count_points (lut);

  if (n_points == 0)
    return refuse (reader, error, "comes before LUT_3D_SIZE or LUT_1D_SIZE");
  if (reader->n_points == n_points)
    return refuse (reader, error,
        "follows the last of the %d points that the size asks for", n_points);
  if (reader->n_points == 0) {
    lut->curves.values = g_new (float, 3 * n_points);
    lut->cube.values = lut->curves.values + 3 * lut->curves.size;
  }
  return read_numbers (reader, reader->text, 3,
      lut->curves.values + 3 * reader->n_points++, error);
}

/* A line may end in LF, CR LF or CR. This overwrites the line ends. */
static gboolean
read_lines (Reader *reader, char *text, GError **error)
{
  for (char *next; *text; text = next) {
    char *end = text + strcspn (text, "\r\n");

    next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    text[strcspn (text, "#")] = '\0';
    reader->line++;
    reader->text = text += strspn (text, BLANKS);
    if (*text &&
        !(g_ascii_isalpha (*text) ? read_keyword : read_point) (reader, error))
      return FALSE;
  }
  return TRUE;
}

/* Some tools write sample values, such as 0 to 1023. The picture would then be
 * white. A table from log to linear light has fewer results above 2. */
static gboolean
check_scale (const CfLut *lut, GError **error)
{
  int first = lut->cube.size ? 3 * lut->curves.size : 0;
  int end = 3 * count_points (lut), n_above = 0;
  float largest = 0;

  for (int i = first; i < end; i++) {
    n_above += lut->curves.values[i] > 2;
    largest = MAX (largest, lut->curves.values[i]);
  }
  return 2 * n_above < end - first ||
      refuse (NULL, error, "its results run up to %.0f, but white must be 1",
          largest);
}

static gboolean
finish (Reader *reader, GError **error)
{
  CfLut *lut = reader->lut;
  CfLutPart *first = lut->curves.size ? &lut->curves : &lut->cube;

  if (count_points (lut) == 0)
    return refuse (NULL, error, "it has no LUT_3D_SIZE or LUT_1D_SIZE");
  if (reader->n_points < count_points (lut))
    return refuse (NULL, error, "it ends at line %d, after %d of its %d points",
        reader->line, reader->n_points, count_points (lut));

  if (reader->has_domain) {
    memcpy (first->low, reader->domain.low, sizeof first->low);
    memcpy (first->high, reader->domain.high, sizeof first->high);
  }
  for (int c = 0; c < 3; c++) {
    if (lut->curves.high[c] - lut->curves.low[c] < MIN_DOMAIN ||
        lut->cube.high[c] - lut->cube.low[c] < MIN_DOMAIN)
      return refuse (NULL, error,
          "its DOMAIN_MAX or INPUT_RANGE does not end above its start");
  }
  return check_scale (lut, error);
}

static char *
read_text (const char *location, GError **error)
{
  gsize length;
  g_autofree char *text =
      gst_cf_file_read (location, GST_CF_CUBE_MAX_BYTES >> 20, &length, error);

  if (!text || strlen (text) == length)
    return g_steal_pointer (&text);
  refuse (NULL, error, "it is not ASCII or UTF-8 text");
  return NULL;
}

CfLut *
gst_cf_cube_load (const char *location, GError **error)
{
  static gint serial;
  const CfLutPart unit = { .high = { 1, 1, 1 } };
  g_autofree char *text = read_text (location, error);
  Reader reader = { g_new (CfLut, 1), .domain = unit };

  *reader.lut = (CfLut){ unit, unit, g_atomic_int_add (&serial, 1) + 1 };
  if (text &&
      read_lines (&reader,
          text + (g_str_has_prefix (text, UTF8_BOM) ? strlen (UTF8_BOM) : 0),
          error) &&
      finish (&reader, error))
    return reader.lut;

  g_autofree char *name = g_filename_display_name (location);
  g_prefix_error (error, "Cannot use the LUT \"%s\": ", name);
  gst_cf_cube_free (reader.lut);
  return NULL;
}

void
gst_cf_cube_free (CfLut *lut)
{
  g_free (lut->curves.values);
  g_free (lut);
}
