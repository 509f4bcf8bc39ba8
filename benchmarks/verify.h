/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Checks whole results of the card against the CPU back end, which the tests
 * tie to the reference. Only checksums leave the card. */
#pragma once

#include "benchmarks/rows.h"
#include "benchmarks/timing.h"

/* Fills in what each row must give, on many threads. */
void verify_prepare (Bench *bench, GPtrArray *rows);

gboolean verify_row (Bench *bench, const Row *row);
