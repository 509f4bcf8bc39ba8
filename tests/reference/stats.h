/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/stats/stats.h"
#include "tests/reference/picture.h"

/* An empty params->region stands for the whole frame. @previous is read only
 * with CF_DIFFERENCE_COMPARE. */
CfStats ref_measure (const RefPicture *in, const RefPicture *previous,
    const CfStatsParams *params);
/* This measures only the pixels whose byte in @inside is not zero, and adds
 * them to @histogram. */
CfStats ref_measure_area (const RefPicture *in, const RefPicture *previous,
    const CfStatsParams *params, const guint8 *inside, guint32 *histogram);
double ref_stats_mean (const CfStats *stats);
double ref_stats_stddev (const CfStats *stats);
/* Returns NULL, or a message to free that names the first member that differs.
 */
char *ref_stats_compare (const CfStats *expected, const CfStats *actual);
