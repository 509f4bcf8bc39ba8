/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions add the report's rows: races, and plain copies to compare
 * them with. */
#pragma once

#include "benchmarks/pipelines/race.h"

typedef struct {
  double seconds; /* The duration of each race. */
  char *only; /* A regular expression for "job format source by", or NULL. */
} TableOptions;

extern TableOptions table_options;

void table_start (void);

gboolean table_wants (const char *job, const Race *race, const char *by);
void table_add_row (
    const char *job, const Race *race, const char *by, RaceResult result);

/* These add their rows if they are wanted. */
void table_add_race (
    const char *job, Race race, const char *by, const char *filters);

/* Times an upload and a download, first one after the other and then at the
 * same time. The host spins while it waits. */
void table_add_copies (
    const char *job, const Race *race, gsize in_size, gsize out_size);

/* Times the frame's copy into pinned memory, on one thread and on several. */
void table_add_staging (const char *job, const Race *race);
