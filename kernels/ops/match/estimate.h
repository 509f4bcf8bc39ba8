/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Estimates the rotation, zoom and shift that the matches agree on. Many
 * matches may be wrong, or lie on moving objects. The same matches always give
 * the same estimate. */
#pragma once

#include "kernels/ops/match/match.h"

typedef struct {
  const CfMatchPair *matches;
  int n_matches;
  CfRect textured; /* The bounding box of all features, matched or not. */
  CfRect bounds; /* The picture rotates about the centre of this. */
  double tolerance; /* An inlier may be off by this many pixels. */
} CfMatchEvidence;

/* Fills in the estimate and its number of inliers, if it can be trusted.
 * @inliers may be the evidence's own matches. */
void cf_match_estimate (const CfMatchEvidence *evidence,
    CfMatchSummary *summary, CfMatchPair *inliers);
