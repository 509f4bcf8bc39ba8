/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Checks the GPU's complete results against the CPU back end, which the tests
 * compare with the reference. Only checksums of output frames are
 * downloaded. */
#pragma once

#include "benchmarks/rows.h"
#include "benchmarks/timing.h"

/* Computes the expected checksum of each row, on several threads. */
void verify_prepare (Bench *bench, GPtrArray *rows);

gboolean verify_row (Bench *bench, const Row *row);
