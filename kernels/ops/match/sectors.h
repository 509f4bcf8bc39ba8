/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Decides which peaks become features. The strongest peaks of a frame can all
 * lie on glittering water or on one car, and say nothing about the camera. So
 * the frame is divided into sectors, and a peak's priority depends mostly on
 * how it compares with the other peaks of its own sector. */
#pragma once

#include "kernels/ops/match/score.h"

#define CF_MATCH_SECTORS_PER_SIDE 8
#define CF_MATCH_SECTORS (CF_MATCH_SECTORS_PER_SIDE * CF_MATCH_SECTORS_PER_SIDE)

/* A sector consists of whole tiles of this size, in pixels. */
#define CF_MATCH_TILE_WIDTH 64
#define CF_MATCH_TILE_HEIGHT 32

/* Higher counts are treated as this one, so that a priority fits in a byte. */
#define CF_MATCH_MAX_RIVALS 4095

/* This is the size of a sector, in pixels. The frame's right and bottom edges
 * may cut off some sectors, or leave them out. */
typedef struct {
  int width, height;
} CfMatchGrid;

CF_INLINE int
cf_match_sector_side (int frame_side, int tile_side)
{
  int unit = CF_MATCH_SECTORS_PER_SIDE * tile_side;

  return (frame_side + unit - 1) / unit * tile_side;
}

CF_INLINE int
cf_match_sector_at (CfMatchGrid grid, int x, int y)
{
  return y / grid.height * CF_MATCH_SECTORS_PER_SIDE + x / grid.width;
}

/* Returns about 8 log2 (@value), for a value of at least 1. It is linear
 * between the powers of two, and is rounded down. */
CF_INLINE uint32_t
cf_match_log (uint32_t value)
{
  uint32_t octave = 0;

  while (value >> octave > 1)
    octave++;
  return 8 * octave + (8 * value >> octave) - 8;
}

/* Returns the priority of a peak, from 1 to 254. It is a logarithm of the score
 * divided by the square of @rivals, which is the number of peaks in the sector
 * that score at least as high, including this one. A sector with four times the
 * contrast thus gets twice the features. */
CF_INLINE uint8_t
cf_match_priority (uint32_t score, uint32_t rivals)
{
  uint32_t counted =
      rivals < CF_MATCH_MAX_RIVALS ? rivals : CF_MATCH_MAX_RIVALS;

  return 1 + cf_match_log (score) +
      2 * (cf_match_log (CF_MATCH_MAX_RIVALS) - cf_match_log (counted));
}
