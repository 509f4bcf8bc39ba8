/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CPU works on one tile at a time. Its rows and its cells each fill a
 * vector of 16 floats. */
#pragma once

#include "kernels/ops/denoise/plan.h"

typedef struct {
  /* 8-bit values have CF_BIAS added, as on the GPU. */
  float value[CF_TILE_SIDE][CF_TILE_SIDE];
  float difference[CF_TILE_SIDE][CF_TILE_SIDE];
  /* These are the moments of each cell, and of the sums of its slot's cells. */
  float sum[CF_TILE_CELLS], squares[CF_TILE_CELLS];
  float slot_sum[CF_TILE_CELLS], slot_squares[CF_TILE_CELLS];
  /* These are the members of each cell's CfBlend. */
  float keep[CF_TILE_CELLS], offset[CF_TILE_CELLS], limit[CF_TILE_CELLS];
  float noise_left[CF_TILE_CELLS];
  /* A tile at the plane's edge is read and written through this. */
  uint8_t padded[CF_TILE_SIDE][2 * CF_TILE_SIDE];
} Tile;

/* This says where a tile's data are. */
typedef struct {
  CfPlane in, out;
  uint8_t *history;
  uint32_t *gains;
} Place;

CF_INLINE Place
find_place (const CfDenoisePlane *plane, int size, int column, int row)
{
  ptrdiff_t index = (ptrdiff_t) row * plane->tile_columns + column;
  ptrdiff_t offset = (ptrdiff_t) column * CF_TILE_SIDE * size;
  Place place = { plane->in, plane->out,
    plane->history + index * CF_TILE_SAMPLES * 2 * size,
    plane->gains + index * CF_TILE_CELLS };

  place.in.data += place.in.stride * row * CF_TILE_SIDE + offset;
  place.out.data += place.out.stride * row * CF_TILE_SIDE + offset;
  return place;
}

CF_INLINE void
read_tile (Tile *restrict tile, const Place *place, int size, int shift)
{
  uint8_t samples[CF_TILE_SAMPLES * 2];
  float *values = (float *) tile->value;
  float *differences = (float *) tile->difference;

  for (ptrdiff_t y = 0; y < CF_TILE_SIDE; y++)
    memcpy (samples + y * CF_TILE_SIDE * size,
        place->in.data + y * place->in.stride, (size_t) CF_TILE_SIDE * size);
  for (int i = 0; i < CF_TILE_SAMPLES; i++) {
    if (size == 1) {
      int value = samples[i] << CF_DENOISE_FRACTION_BITS;

      values[i] = value + CF_BIAS;
      differences[i] = value - ((const uint16_t *) place->history)[i];
    } else {
      values[i] = (int) cf_sample_get (samples, i, 2) >> shift;
      differences[i] = values[i] - ((const float *) place->history)[i];
    }
  }
}

/* Adds up the four columns of each cell. */
CF_INLINE void
add_columns (const float *restrict columns, int period, float *restrict cells)
{
  for (ptrdiff_t group = 0; group < CF_TILE_CELLS / period; group++) {
    for (int slot = 0; slot < period; slot++) {
      const float *first = columns + group * CF_CELL_SIDE * period + slot;

      cells[group * period + slot] = cf_add_four (first[0], first[period],
          first[(ptrdiff_t) 2 * period], first[(ptrdiff_t) 3 * period]);
    }
  }
}

/* Returns the total over a slot's cells, in the order that the GPU adds in. */
CF_INLINE float
slot_total (const float *of_cells, int period, int slot)
{
  float rows[CF_ROW_CELLS];

  for (int y = 0; y < CF_ROW_CELLS; y++) {
    rows[y] = of_cells[y * CF_ROW_CELLS + slot];
    for (int x = slot + period; x < CF_ROW_CELLS; x += period)
      rows[y] += of_cells[y * CF_ROW_CELLS + x];
  }
  return cf_add_four (rows[0], rows[1], rows[2], rows[3]);
}

/* Gives each cell the total over the cells of its slot. */
CF_INLINE void
spread_totals (
    const float *restrict of_cells, int period, float *restrict totals)
{
  float slots[CF_MAX_SLOTS];

  for (int slot = 0; slot < period; slot++)
    slots[slot] = slot_total (of_cells, period, slot);
#pragma GCC unroll 16
  for (int i = 0; i < CF_TILE_CELLS; i++)
    totals[i] = slots[i % period];
}

CF_INLINE void
find_cell_moments (Tile *restrict tile, int period)
{
  float sums[CF_ROW_CELLS * CF_TILE_SIDE], squares[CF_ROW_CELLS * CF_TILE_SIDE];

  for (ptrdiff_t y = 0; y < CF_ROW_CELLS; y++) {
    float (*rows)[CF_TILE_SIDE] = tile->difference + y * CF_CELL_SIDE;

    for (int x = 0; x < CF_TILE_SIDE; x++) {
      CfMoments column =
          cf_column_moments (rows[0][x], rows[1][x], rows[2][x], rows[3][x]);

      sums[y * CF_TILE_SIDE + x] = column.sum;
      squares[y * CF_TILE_SIDE + x] = column.squares;
    }
  }
  add_columns (sums, period, tile->sum);
  add_columns (squares, period, tile->squares);
}

CF_INLINE void
find_moments (Tile *restrict tile, int period)
{
  float squares[CF_TILE_CELLS];

  find_cell_moments (tile, period);
  for (int i = 0; i < CF_TILE_CELLS; i++)
    squares[i] = tile->sum[i] * tile->sum[i];
  spread_totals (tile->sum, period, tile->slot_sum);
  spread_totals (squares, period, tile->slot_squares);
}

/* With a constant size and period, the compiler vectorises the loops. */
#define WITH_CONSTANTS(function, size, period, ...) \
  switch ((size) *8 + (period)) { \
    case 8 + 1: \
      function (__VA_ARGS__, 1, 1); \
      break; \
    case 8 + 2: \
      function (__VA_ARGS__, 1, 2); \
      break; \
    case 8 + 4: \
      function (__VA_ARGS__, 1, 4); \
      break; \
    case 16 + 1: \
      function (__VA_ARGS__, 2, 1); \
      break; \
    case 16 + 2: \
      function (__VA_ARGS__, 2, 2); \
      break; \
    default: \
      function (__VA_ARGS__, 2, 4); \
  }

/* Updates the noise of each slot of @plane, whose samples have @size bytes. */
void cf_denoise_survey_cpu (
    const CfDenoisePlan *plan, const CfDenoisePlane *plane, int size);
