/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Every operation, written for plainness. It shares the kernels' parameter
 * structures, and none of their code. Each function returns a new picture. */
#pragma once

#include "kernels/ops/annotate/annotate.h"
#include "kernels/ops/box/box.h"
#include "kernels/ops/edges/edges.h"
#include "kernels/ops/gray/gray.h"
#include "kernels/ops/scale/scale.h"
#include "kernels/ops/stats/stats.h"
#include "tests/reference/picture.h"

/* GRAY8, or GRAY16_LE if @format is deeper than 8 bits. */
GstVideoFormat ref_gray_format (GstVideoFormat format);

/* @format is the input's, or ref_gray_format() of it. */
RefPicture *ref_gray (
    const RefPicture *in, GstVideoFormat format, const CfGrayParams *params);
RefPicture *ref_edges (
    const RefPicture *in, GstVideoFormat format, const CfEdgesParams *params);

/* Turns their full-range gray into limited range. */
void ref_limit_gray (RefPicture *gray);

RefPicture *ref_box (const RefPicture *in, const CfBoxParams *params);

/* An empty params->picture stands for the whole output. */
RefPicture *ref_scale (const RefPicture *in, GstVideoFormat format, int width,
    int height, const CfScaleParams *params);
/* How far a right result may be from @out, which ref_scale() returned. */
int ref_scale_tolerance (
    const RefPicture *in, const RefPicture *out, const CfScaleParams *params);

/* An empty params->region stands for the whole frame. @previous is read only
 * with CF_DIFFERENCE_COMPARE. */
CfStats ref_measure (const RefPicture *in, const RefPicture *previous,
    const CfStatsParams *params);
double ref_stats_mean (const CfStats *stats);
double ref_stats_stddev (const CfStats *stats);
/* NULL, or a message to free, which names the first field that differs. */
char *ref_stats_compare (const CfStats *expected, const CfStats *actual);

/* The overlay has no formula, so this is one picture of it: for the @stats that
 * it fills in, on an 8-bit square of this side. */
#define REF_ANNOTATED_SIDE 64
RefPicture *ref_annotate (const RefPicture *in, CfStats *stats);
