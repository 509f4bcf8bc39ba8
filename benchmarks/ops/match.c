/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/match/match.h"

/* Each frame is matched with the one before. */
#define MATCH(features) \
  (&(const CfMatchParams){ .threshold = 5, \
      .max_features = (features), \
      .has_reference = true, \
      .becomes_reference = true })

/* In noise, a tenth of the pixels are corners, and there is no motion to find
 * between two frames. */
static void
on_noise (Workload *workload)
{
  CfMatchParams *params = workload->params;
  CfArea *area = workload->operand = g_new (CfArea, 1);
  int width = workload->in.width, height = workload->in.height;

  *area = (CfArea){ { 0, 0, width, height }, width * height, &area->bounds, 1 };
  params->areas = area;
  params->n_areas = 1;
  /* A task caches its areas by serial, so each frame size needs its own. */
  params->serial = width;
  workload_read_gray (workload);
  workload->bytes_written = 0;
}

/* A tiled picture repeats itself, which leaves few unambiguous matches. So pass
 * a --picture that is as large as the frame. */
static void
on_picture (Workload *workload)
{
  on_noise (workload);
  workload->draw = picture_draw;
}

static const Recipe recipes[] = {
  { "match-1000", MATCH (1000), on_picture },
  { "match-1000-noise", MATCH (1000), on_noise },
  { "match-8192-noise", MATCH (CF_MATCH_MAX_FEATURES), on_noise },
  { NULL },
};

static const Group groups[] = {
  { "match-1000", "GRAY8|NV12|RGBA", "1080p|4K" },
  { "match-1000-noise|match-8192-noise", "GRAY8", "1080p|4K" },
  { NULL },
};

static const Target targets[] = {
  { "match-1000.*", ".*", .max_1080p_microseconds = 250 },
  { ".*", ".*" },
  { NULL },
};

const Benchmark benchmark_match = { &cf_match_operation, sizeof (CfMatchParams),
  recipes, groups, targets, offsetof (CfMatchSummary, n_features),
  .ends_on_host = TRUE };
