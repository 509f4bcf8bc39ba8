/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/report.h"

#include <math.h>
#include <stdlib.h>

struct _Report {
  const ReportColumn *columns;
  int n_columns;
  GString *facts, *rows; /* as JSON */
};

Report *
report_new (const ReportColumn *columns, int n_columns)
{
  Report report = { columns, n_columns, g_string_new (NULL),
    g_string_new (NULL) };

  return g_memdup2 (&report, sizeof report);
}

void
report_free (Report *report)
{
  g_string_free (report->facts, TRUE);
  g_string_free (report->rows, TRUE);
  g_free (report);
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
report_add_fact (Report *report, const char *name, const char *value)
{
  g_print ("%s: %s\n", name, value);
  g_string_append (report->facts, "  ");
  append_member (report->facts, name, &(ReportCell){ value });
  g_string_append (report->facts, ",\n");
}

void
report_add_row (Report *report, const ReportCell *cells)
{
  g_autoptr (GString) line = g_string_new (NULL);
  gboolean first = report->rows->len == 0;

  for (int i = 0; first && i < report->n_columns; i++)
    g_string_append_printf (line, "%*s%c", report->columns[i].width,
        report->columns[i].name, i + 1 < report->n_columns ? ' ' : '\n');

  g_string_append (report->rows, first ? "    {" : ",\n    {");
  for (int i = 0; i < report->n_columns; i++) {
    const ReportColumn *column = &report->columns[i];

    if (cells[i].text || !isfinite (cells[i].number))
      g_string_append_printf (
          line, "%*s ", column->width, cells[i].text ? cells[i].text : "-");
    else
      g_string_append_printf (
          line, "%*.*f ", column->width, column->decimals, cells[i].number);

    append_member (report->rows, column->name, &cells[i]);
    g_string_append (report->rows, i + 1 < report->n_columns ? ", " : "}");
  }
  g_print ("%s\n", g_strchomp (line->str));
}

gboolean
report_write_json (const Report *report, const char *path, GError **error)
{
  g_autofree char *json = g_strdup_printf ("{\n%s  \"rows\": [\n%s\n  ]\n}\n",
      report->facts->str, report->rows->str);

  return g_file_set_contents (path, json, -1, error);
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
