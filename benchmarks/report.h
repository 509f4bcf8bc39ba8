/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A benchmark's results: a table printed row by row, and the same as JSON. */
#pragma once

#include <glib.h>

typedef struct {
  const char *name; /* The heading, which is also the key in JSON. */
  int width; /* The width in characters. A negative one aligns left. */
  int decimals;
} ReportColumn;

/* A cell shows its text, or its number if the text is NULL. NAN is printed as
 * "-", and is null in JSON. */
typedef struct {
  const char *text;
  double number;
} ReportCell;

/* A program has one report. The columns must outlive it. */
void report_start (const ReportColumn *all_columns, int count);

/* Adds a fact about the whole run, such as the name of the GPU. */
void report_add_fact (const char *name, const char *value);
/* Takes a cell for each column. */
void report_add_row (const ReportCell *cells);

/* Unless the path is NULL, writes the facts and an array "rows". */
void report_finish (const char *json_path);

/* Sorts @values. A @share of 0.5 gives the median. */
double report_percentile (double *values, gsize count, double share);
