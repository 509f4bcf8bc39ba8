/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This runs the same workloads with NVIDIA Performance Primitives (NPP). */
#pragma once

#include "benchmarks/timing.h"
#include "benchmarks/workload.h"

char *npp_version (void);

/* Returns the microseconds of NPP's fastest function for @workload, or NAN if
 * it has none. */
double npp_time (Bench *bench, const Workload *workload);
