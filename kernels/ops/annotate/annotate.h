/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies a frame, with markers on the extremes and a readout drawn on it. */
#pragma once

#include "kernels/ops/stats/stats.h"

CF_DECLARE_OPERATION (annotate, CfStats)
