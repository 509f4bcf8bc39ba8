/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the gray kernels and their launcher agree on. */
#pragma once

#include "kernels/gray/plan.h"

/* A thread takes one run. */
#define CF_GRAY_BLOCK_RUNS 32
#define CF_GRAY_BLOCK_ROWS 8
