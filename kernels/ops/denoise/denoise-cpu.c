/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/denoise/tile-cpu.h"

/* This has the noise of each cell's slot. */
typedef struct {
  float per_detail[CF_TILE_CELLS], per_cells[CF_TILE_CELLS];
  float limit[CF_TILE_CELLS];
} CellNoise;

CF_INLINE void
filter_cells (Tile *restrict tile, int period, const CellNoise *noise,
    float min_gain, uint32_t *restrict gains)
{
  float shares[CF_TILE_CELLS], energy[CF_TILE_CELLS];

  find_moments (tile, period);
  /* GCC vectorises these loops only if it has not unrolled them. */
#pragma GCC unroll 1
  for (int i = 0; i < CF_TILE_CELLS; i++)
    shares[i] = cf_cell_share ((CfMoments){ tile->sum[i], tile->squares[i] },
        period, noise->per_detail[i]);
  spread_totals (shares, period, energy);
#pragma GCC unroll 1
  for (int i = 0; i < CF_TILE_CELLS; i++) {
    CfBlend blend = cf_filter_cell (
        (CfMoments){ tile->sum[i], tile->squares[i] },
        (CfMoments){ tile->slot_sum[i], tile->slot_squares[i] }, energy[i],
        period,
        (CfNoise){ noise->per_detail[i], noise->per_cells[i], noise->limit[i] },
        min_gain, &gains[i]);

    tile->keep[i] = blend.keep;
    tile->offset[i] = blend.offset;
    tile->limit[i] = blend.limit;
    tile->noise_left[i] = blend.noise_left;
  }
}

/* Gives each column of the tile's row @top the value of its cell. */
CF_INLINE void
spread_cells (const float *restrict of_cells, int top, int period,
    float *restrict columns)
{
#pragma GCC unroll 16
  for (int x = 0; x < CF_TILE_SIDE; x++)
    columns[x] = of_cells[top / CF_CELL_SIDE * CF_ROW_CELLS +
        cf_column_cell (period, x)];
}

/* Replaces the tile's values with their new history. */
CF_INLINE void
blend_cells (Tile *restrict tile, int period)
{
  for (int top = 0; top < CF_TILE_SIDE; top += CF_CELL_SIDE) {
    float keep[CF_TILE_SIDE], offset[CF_TILE_SIDE], limit[CF_TILE_SIDE];

    spread_cells (tile->keep, top, period, keep);
    spread_cells (tile->offset, top, period, offset);
    spread_cells (tile->limit, top, period, limit);
    for (int y = top; y < top + CF_CELL_SIDE; y++) {
#pragma GCC unroll 1
      for (int x = 0; x < CF_TILE_SIDE; x++)
        tile->value[y][x] =
            cf_blend_apply ((CfBlend){ keep[x], offset[x], limit[x] },
                tile->value[y][x], tile->difference[y][x]);
    }
  }
}

/* Replaces the tile's differences with those from each cell's first value. */
CF_INLINE void
find_deviations (Tile *restrict tile, int period)
{
  for (int top = 0; top < CF_TILE_SIDE; top += CF_CELL_SIDE) {
    float first[CF_TILE_SIDE];

#pragma GCC unroll 16
    for (int x = 0; x < CF_TILE_SIDE; x++)
      first[x] = tile->value[top][cf_cell_column (
          period, cf_column_cell (period, x), 0)];
    for (int y = top; y < top + CF_CELL_SIDE; y++) {
#pragma GCC unroll 1
      for (int x = 0; x < CF_TILE_SIDE; x++)
        tile->difference[y][x] = tile->value[y][x] - first[x];
    }
  }
}

/* Replaces the tile's new history with its output. */
CF_INLINE void
smooth_cells (Tile *restrict tile, int period, float max_share)
{
  float shares[CF_TILE_CELLS], offsets[CF_TILE_CELLS];

  find_deviations (tile, period);
  find_cell_moments (tile, period);
#pragma GCC unroll 1
  for (int i = 0; i < CF_TILE_CELLS; i++) {
    CfSmoothing smoothing =
        cf_smooth_cell ((CfMoments){ tile->sum[i], tile->squares[i] },
            tile->noise_left[i], max_share);

    shares[i] = smoothing.share;
    offsets[i] = smoothing.offset;
  }
  for (int top = 0; top < CF_TILE_SIDE; top += CF_CELL_SIDE) {
    float share[CF_TILE_SIDE], offset[CF_TILE_SIDE];

    spread_cells (shares, top, period, share);
    spread_cells (offsets, top, period, offset);
    for (int y = top; y < top + CF_CELL_SIDE; y++) {
#pragma GCC unroll 1
      for (int x = 0; x < CF_TILE_SIDE; x++)
        tile->value[y][x] =
            cf_smoothing_apply ((CfSmoothing){ share[x], offset[x] },
                tile->value[y][x], tile->difference[y][x]);
    }
  }
}

CF_INLINE void
blend_alike (Tile *restrict tile, CfBlend blend)
{
  float *values = (float *) tile->value;
  const float *differences = (const float *) tile->difference;

  for (int i = 0; i < CF_TILE_SAMPLES; i++)
    values[i] = cf_blend_apply (blend, values[i], differences[i]);
}

CF_INLINE void
store_history (Tile *restrict tile, uint8_t *restrict history, int size)
{
  float *values = (float *) tile->value;

  for (int i = 0; i < CF_TILE_SAMPLES; i++) {
    if (size == 1) {
      values[i] = cf_narrow_history (values[i]);
      ((uint16_t *) history)[i] = cf_float_bits (values[i]);
    } else {
      ((float *) history)[i] = values[i];
    }
  }
}

CF_INLINE void
write_tile (
    const Tile *tile, const Place *place, int size, const CfDenoisePlan *plan)
{
  const int half = 1 << (CF_DENOISE_FRACTION_BITS - 1);
  const float *values = (const float *) tile->value;
  uint8_t samples[CF_TILE_SAMPLES * 2];
  float max_value = plan->max_value;
  int shift = plan->shift;

  for (int i = 0; i < CF_TILE_SAMPLES; i++)
    cf_sample_set (samples, i, size,
        size == 1 ? (uint32_t) (cf_float_bits (values[i]) + half) >>
                CF_DENOISE_FRACTION_BITS
                  : cf_round_sample (values[i], max_value) << shift);
  for (ptrdiff_t y = 0; y < CF_TILE_SIDE; y++)
    memcpy (place->out.data + y * place->out.stride,
        samples + y * CF_TILE_SIDE * size, (size_t) CF_TILE_SIDE * size);
}

static void
copy_rows (CfPlane from, CfPlane to, int n_bytes, int n_rows)
{
  for (int y = 0; y < n_rows; y++)
    memcpy (to.data + y * to.stride, from.data + y * from.stride, n_bytes);
}

/* The period is 0 for the average. */
CF_INLINE void
filter_tile (Tile *tile, const Place *place, int size, int period,
    const CfDenoisePlan *plan, const CellNoise *noise, bool is_forgotten)
{
  read_tile (tile, place, size, plan->shift);
  if (period == 0) {
    blend_alike (tile, cf_average_blend (plan, is_forgotten));
  } else {
    if (is_forgotten)
      memset (place->gains, 0, CF_TILE_CELLS * sizeof *place->gains);
    filter_cells (tile, period, noise, plan->min_gain, place->gains);
    blend_cells (tile, period);
  }
  store_history (tile, place->history, size);
  if (period > 0)
    smooth_cells (tile, period, plan->max_smoothing);
  write_tile (tile, place, size, plan);
}

CF_INLINE void
filter_tiles (Tile *tile, const CfDenoisePlan *plan,
    const CfDenoisePlane *plane, int row, int size, int period)
{
  const CfPlane padded = { (uint8_t *) tile->padded, sizeof tile->padded[0] };
  int tile_bytes = CF_TILE_SIDE * size;
  int n_rows = MIN (plane->rows - row * CF_TILE_SIDE, CF_TILE_SIDE);
  CellNoise noise;

  for (int i = 0; i < CF_TILE_CELLS; i++) {
    const CfNoise *own = &plane->noise[i % plane->period];

    noise.per_detail[i] = own->per_detail;
    noise.per_cells[i] = own->per_cells;
    noise.limit[i] = own->limit;
  }
  for (int column = 0; column * tile_bytes < plane->row_bytes; column++) {
    const Place real = find_place (plane, size, column, row);
    bool is_whole = column < plane->whole_columns && row < plane->whole_rows;
    int n_bytes = MIN (plane->row_bytes - column * tile_bytes, tile_bytes);
    Place place = real;

    if (!is_whole) {
      memset (tile->padded, 0, sizeof tile->padded);
      copy_rows (real.in, padded, n_bytes, n_rows);
      for (int y = 0; y < n_rows; y++)
        cf_clear_spare_byte (
            tile->padded[y], plane->spare - column * tile_bytes, 0, n_bytes);
      place.in = place.out = padded;
    }
    filter_tile (tile, &place, size, period, plan, &noise,
        cf_tile_is_forgotten (plan, plane, column, row));
    if (!is_whole)
      copy_rows (padded, real.out, n_bytes, n_rows);
  }
}

static CF_VECTORIZED_FMA void
denoise_tile_row (
    const CfDenoiseTask *self, const CfDenoisePlane *plane, int row, Tile *tile)
{
  int size = self->task.call.in->format.sample_size;

  if (self->is_adaptive)
    WITH_CONSTANTS (
        filter_tiles, size, plane->period, tile, &self->plan, plane, row)
  else if (size == 1)
    filter_tiles (tile, &self->plan, plane, row, 1, 0);
  else
    filter_tiles (tile, &self->plan, plane, row, 2, 0);
}

static void
filter_slice (const CfTask *task, const CfSlice *slice)
{
  const CfDenoiseTask *self = (const CfDenoiseTask *) task;

  for (int p = 0; p < task->call.in->format.n_planes; p++) {
    int top = slice->top, bottom = slice->bottom;

    cf_image_plane_rows (task->call.in, p, &top, &bottom);
    for (int y = top; y < bottom; y += CF_TILE_SIDE)
      denoise_tile_row (
          self, &self->plan.plane[p], y / CF_TILE_SIDE, slice->scratch);
  }
}

static gboolean
launch (CfTask *task, GError **error)
{
  const CfDenoiseTask *self = (const CfDenoiseTask *) task;
  const CfFormat *format = &task->call.in->format;

  for (int p = 0; self->surveys && p < format->n_planes; p++)
    cf_denoise_survey_cpu (
        &self->plan, &self->plan.plane[p], format->sample_size);
  return cf_task_run_slices (task, filter_slice, error);
}

static gboolean
configure (CfTask *task, GError **error)
{
  task->slice_bytes = sizeof (Tile);
  /* A slice must hold whole tiles of 4:2:0 chroma. */
  task->row_multiple = 2 * CF_TILE_SIDE;
  return TRUE;
}

const CfImplementation cf_denoise_cpu = {
  .configure = configure,
  .paths = { { "general", .launch = launch } },
  .slices_per_thread = 4,
};
