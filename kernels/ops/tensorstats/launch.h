/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The areas share the blocks that the GPU can run at once, and a warp handles
 * one piece at a time. An area's last block to finish merges the totals of all
 * its blocks. */
#pragma once

#include "kernels/ops/tensorstats/plan.h"

#define CF_TENSORSTATS_THREADS 512
#define CF_TENSORSTATS_BLOCKS_PER_MULTIPROCESSOR 2

typedef struct {
  const uint8_t *data;
  const CfTensorPiece *pieces;
  CfTensorTotals *block_totals, *totals;
  uint32_t *blocks_done;
  /* These hold each area's first piece and first block, followed by the total
   * numbers. */
  int first_piece[CF_TENSORSTATS_MAX_AREAS + 1];
  int first_block[CF_TENSORSTATS_MAX_AREAS + 1];
} CfTensorStatsLaunch;
