/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/report.h"

#include "tests/support/gpu.h"

#include <math.h>
#include <stdlib.h>

static const ReportColumn *columns;
static int n_columns;
static GString *facts, *rows; /* These hold JSON text. */

void
report_start (const ReportColumn *all_columns, int count)
{
  columns = all_columns;
  n_columns = count;
  facts = g_string_new (NULL);
  rows = g_string_new (NULL);
}

static void
append_quoted (GString *json, const char *text)
{
  g_string_append_c (json, '"');
  for (; *text; text++) {
    if (*text == '"' || *text == '\\' || g_ascii_iscntrl (*text))
      g_string_append_printf (json, "\\u%04x", *text);
    else
      g_string_append_c (json, *text);
  }
  g_string_append_c (json, '"');
}

static void
append_member (GString *json, const char *name, const ReportCell *cell)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  append_quoted (json, name);
  g_string_append (json, ": ");
  if (cell->text)
    append_quoted (json, cell->text);
  else if (isfinite (cell->number))
    g_string_append (
        json, g_ascii_formatd (number, sizeof number, "%.6g", cell->number));
  else
    g_string_append (json, "null");
}

void
report_add_fact (const char *name, const char *value)
{
  g_print ("%s: %s\n", name, value);
  g_string_append (facts, "  ");
  append_member (facts, name, &(ReportCell){ value });
  g_string_append (facts, ",\n");
}

void
report_add_row (const ReportCell *cells)
{
  g_autoptr (GString) line = g_string_new (NULL);
  gboolean first = rows->len == 0;

  for (int i = 0; first && i < n_columns; i++)
    g_string_append_printf (line, "%*s%c", columns[i].width, columns[i].name,
        i + 1 < n_columns ? ' ' : '\n');

  g_string_append (rows, first ? "    {" : ",\n    {");
  for (int i = 0; i < n_columns; i++) {
    const ReportColumn *column = &columns[i];

    if (cells[i].text || !isfinite (cells[i].number))
      g_string_append_printf (
          line, "%*s ", column->width, cells[i].text ? cells[i].text : "-");
    else
      g_string_append_printf (
          line, "%*.*f ", column->width, column->decimals, cells[i].number);

    append_member (rows, column->name, &cells[i]);
    g_string_append (rows, i + 1 < n_columns ? ", " : "}");
  }
  g_print ("%s\n", g_strchomp (line->str));
}

void
report_finish (const char *json_path)
{
  g_autofree char *json = g_strdup_printf (
      "{\n%s  \"rows\": [\n%s\n  ]\n}\n", facts->str, rows->str);
  GError *error = NULL;

  if (json_path)
    g_file_set_contents (json_path, json, -1, &error);
  exit_on_error (error);
}

static int
compare_doubles (const void *a, const void *b)
{
  double left = *(const double *) a, right = *(const double *) b;

  return (left > right) - (left < right);
}

double
report_percentile (double *values, gsize count, double share)
{
  qsort (values, count, sizeof *values, compare_doubles);
  return values[MIN ((gsize) (share * count), count - 1)];
}
