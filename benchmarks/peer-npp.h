/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* NVIDIA's Performance Primitives doing the same workloads. */
#pragma once

#include "benchmarks/timing.h"
#include "benchmarks/workload.h"

char *npp_version (void);

/* Microseconds for NPP's fastest way, or NAN if it has none. */
double npp_time (Bench *bench, const Workload *workload);
