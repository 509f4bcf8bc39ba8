/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The median needs no more than a CfWindowTask. */
#pragma once

#include "kernels/ops/box/plan.h"
#include "kernels/ops/median/median.h"

#ifndef __CUDACC__
extern const CfImplementation cf_median_cpu, cf_median_cuda;
#endif
