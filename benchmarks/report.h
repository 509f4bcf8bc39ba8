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

/* A program has one report. The columns must outlive it. */
void report_start (const ReportColumn *all_columns, int count);

/* Something true of the whole run, such as the card. */
void report_add_fact (const char *name, const char *value);
/* Takes a cell for each column. */
void report_add_row (const ReportCell *cells);

/* Unless the path is NULL, writes the facts and an array "rows". */
void report_finish (const char *json_path);

/* Sorts @values. A @share of 0.5 gives the median. */
double report_percentile (double *values, gsize count, double share);
