/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A benchmark's results: a table printed row by row, and the same as JSON. */
#pragma once

#include <glib.h>

typedef struct {
  const char *name; /* the heading, and the key in JSON */
  int width; /* negative aligns to the left */
  int decimals;
} ReportColumn;

/* Text if there is any, else the number. NAN is "-", and null in JSON. */
typedef struct {
  const char *text;
  double number;
} ReportCell;

typedef struct _Report Report;

/* @columns must outlive the report. */
Report *report_new (const ReportColumn *columns, int n_columns);
void report_free (Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Report, report_free)

/* Something true of the whole run, such as the card. */
void report_add_fact (Report *report, const char *name, const char *value);
/* Takes a cell for each column. */
void report_add_row (Report *report, const ReportCell *cells);

/* Writes one object: the facts, and "rows", an array of objects. */
gboolean report_write_json (
    const Report *report, const char *path, GError **error);

/* Sorts @values. A @share of 0.5 gives the median. */
double report_percentile (double *values, gsize count, double share);
