/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The rows of the pipelines' report: races, and the bare copies beside them. */
#pragma once

#include "benchmarks/pipelines/race.h"

typedef struct {
  double seconds; /* for each race */
  char *only; /* a regular expression for "job format source by", or NULL */
} TableOptions;

extern TableOptions table_options;

void table_start (void);

gboolean table_wants (const char *job, const Race *race, const char *by);
void table_add_row (
    const char *job, const Race *race, const char *by, RaceResult result);

/* These add their rows if they are wanted. */
void table_add_race (
    const char *job, Race race, const char *by, const char *filters);

/* An upload and a download, in turn and at once, with a spinning wait. */
void table_add_copies (
    const char *job, const Race *race, gsize in_size, gsize out_size);

/* The frame's copy into pinned memory, on one thread and on several. */
void table_add_staging (const char *job, const Race *race);
