/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The turn, zoom and shift that matches agree on, of which many may be wrong or
 * lie on things that move. The same matches always give the same estimate. */
#pragma once

#include "kernels/ops/match/match.h"

typedef struct {
  const CfMatchPair *matches;
  int n_matches;
  CfRect textured; /* holds the features, matched or not */
  CfRect bounds; /* about whose centre the picture turns */
  double tolerance; /* how far an inlier may be off, in pixels */
} CfMatchEvidence;

/* Fills in the estimate and its number of inliers, if it can be trusted.
 * @inliers may be the evidence's own matches. */
void cf_match_estimate (const CfMatchEvidence *evidence,
    CfMatchSummary *summary, CfMatchPair *inliers);
