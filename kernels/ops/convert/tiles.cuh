/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This kernel applies filters of up to two taps, at any crop and orientation.
 * The threads gather a tile into shared memory; a warp always reads along the
 * input's rows, whichever way those run in the output. They then write the tile
 * out in runs. */
#pragma once

#include "kernels/ops/convert/taps.cuh"

constexpr int TILE_WIDTH = CF_CONVERT_TILE_WIDTH,
              TILE_HEIGHT = CF_CONVERT_TILE_HEIGHT;
/* A thread gathers this many samples, along a column of the input. */
constexpr int LINE = TILE_WIDTH * TILE_HEIGHT / THREADS;

/* The tile has a plane for each component that is read. The pixel to the left
 * of each row is stored after the row's end. */
extern __shared__ __align__ (
    16) float tile[][TILE_HEIGHT][CF_CONVERT_TILE_PITCH];

/* For each filter, these hold the taps of the tile's columns, of the column to
 * their left, and of the tile's rows. */
__shared__ Taps taps_across[2][TILE_WIDTH + 1], taps_down[2][TILE_HEIGHT];

CF_DEVICE void
stage_taps (const CfConvertPlan &plan, int thread)
{
  const CfRect &picture = plan.writer.picture;
  int x = blockIdx.x * TILE_WIDTH + (thread < TILE_WIDTH ? thread : -1);
  int row = thread - (THREADS - TILE_HEIGHT);

#pragma unroll
  for (int k = 0; k < 2; k++) {
    if (k > plan.has_chroma)
      break;
    if (thread <= TILE_WIDTH)
      taps_across[k][thread] = load_taps (plan.filters[k].x,
          in_picture (x, picture.x, picture.width), SCALE_ACROSS);
    else if (row >= 0)
      taps_down[k][row] = load_taps (plan.filters[k].y,
          in_picture (
              blockIdx.y * TILE_HEIGHT + row, picture.y, picture.height),
          SCALE_DOWN);
  }
}

/* This resamples one component. The address is computed in two steps, so that
 * the compiler finds the start of a thread's line only once. */
template <CfSampleKind KIND, bool BLENDS> struct ComponentSource {
  static constexpr int N_VALUES = 1, AT_ONCE = BLENDS ? 8 : LINE;
  const CfView &view;
  const CfFilterPair &filters;

  template <bool ROTATED>
  __device__ __forceinline__ void get (
      const Taps &across, const Taps &down, float *value) const
  {
    int x_step = view.x_step, y_step = view.y_step;
    auto sample_value = [&] (int x, int y) {
      const uint8_t *line = advance (view.origin, 1,
          x * (filters.x.taps - 1) * x_step +
              y * (filters.y.taps - 1) * y_step +
              (ROTATED ? down.first * y_step : across.first * x_step));

      return load_value<KIND> (view,
          ROTATED ? advance (line, across.first, x_step)
                  : advance (line, down.first, y_step));
    };

    *value = BLENDS ? blend (across, down, sample_value) : sample_value (0, 0);
  }
};

template <CfSampleKind KIND, bool BLENDS> struct BayerSource {
  static constexpr int N_VALUES = 3, AT_ONCE = 4;
  const CfView &view;
  const CfBayer &bayer;

  template <bool ROTATED>
  __device__ __forceinline__ void get (
      const Taps &across, const Taps &down, float *values) const
  {
    constexpr int SIDE = BLENDS ? 4 : 3;
    const CfRect &frame = bayer.frame;
    int xs[4] = { cf_bayer_neighbour (across.first, -1, frame.x, frame.width),
      across.first };
    int ys[4] = { cf_bayer_neighbour (down.first, -1, frame.y, frame.height),
      down.first };
    int samples[SIDE][SIDE];

#pragma unroll
    for (int i = 2; i < SIDE; i++) {
      xs[i] = cf_bayer_neighbour (xs[i - 1], 1, frame.x, frame.width);
      ys[i] = cf_bayer_neighbour (ys[i - 1], 1, frame.y, frame.height);
    }
#pragma unroll
    for (int i = 0; i < SIDE * SIDE; i++)
      samples[i / SIDE][i % SIDE] = load_value<KIND> (view,
          advance (advance (view.origin, ys[i / SIDE], view.y_step),
              xs[i % SIDE], view.x_step));

    bool other_column = (across.first ^ bayer.red_x) & 1;
    bool other_row = (down.first ^ bayer.red_y) & 1;
#pragma unroll
    for (int c = 0; c < 3; c++) {
      auto sample_value = [&] (int x, int y) {
        auto around = [&] (int column) {
          return samples[y][column] + samples[y + 2][column];
        };

        return cf_demosaic (c, other_column != x, other_row != y,
            samples[y + 1][x + 1], samples[y + 1][x] + samples[y + 1][x + 2],
            around (x + 1), around (x) + around (x + 2));
      };

      if constexpr (BLENDS)
        values[c] = blend (across, down, sample_value);
      else
        values[c] = sample_value (0, 0);
    }
  }
};

/* Fills the tile's planes from @plane on, with the taps of filter @k. With a
 * STRIDE of 2, every second sample of a line repeats the one before it. */
template <bool ROTATED, int STRIDE, class Source>
CF_DEVICE void
gather_line (const Source &source, int plane, int k)
{
  constexpr int N = Source::N_VALUES, AT_ONCE = Source::AT_ONCE * STRIDE;
  int thread = threadIdx.y * WARP + threadIdx.x;
  int own = thread % (ROTATED ? TILE_HEIGHT : TILE_WIDTH);
  int start = thread / (ROTATED ? TILE_HEIGHT : TILE_WIDTH) * LINE;
  const Taps own_taps = ROTATED ? taps_down[k][own] : taps_across[k][own];

#pragma unroll 1
  for (int first = start; first < start + LINE; first += AT_ONCE) {
    float values[AT_ONCE / STRIDE][N];

#pragma unroll
    for (int i = 0; i < AT_ONCE; i += STRIDE) {
      const Taps other =
          ROTATED ? taps_across[k][first + i] : taps_down[k][first + i];

      source.template get<ROTATED> (ROTATED ? other : own_taps,
          ROTATED ? own_taps : other, values[i / STRIDE]);
    }
#pragma unroll
    for (int i = 0; i < AT_ONCE * N; i += ROTATED ? 4 : 1) {
      int c = i / AT_ONCE, index = i % AT_ONCE;
      auto value = [&] (int j) { return values[(index + j) / STRIDE][c]; };

      if constexpr (ROTATED)
        *(float4 *) &tile[plane + c][own][first + index] =
            make_float4 (value (0), value (1), value (2), value (3));
      else
        tile[plane + c][first + index][own] = value (0);
    }
  }
}

template <int STRIDE = 1, class Source>
CF_DEVICE void
gather (const CfTileArguments &args, const Source &source, int plane, int k)
{
  if (args.transposes)
    gather_line<true, STRIDE> (source, plane, k);
  else
    gather_line<false, STRIDE> (source, plane, k);

  if (args.plan.writer.straddles_x && threadIdx.y == 0) {
    float values[Source::N_VALUES];

    source.template get<true> (
        taps_across[k][TILE_WIDTH], taps_down[k][threadIdx.x], values);
#pragma unroll
    for (int c = 0; c < Source::N_VALUES; c++)
      tile[plane + c][threadIdx.x][TILE_WIDTH] = values[c];
  }
}

template <CfSampleKind KIND>
CF_DEVICE void
gather_components (const CfTileArguments &args)
{
  const CfConvertPlan &plan = args.plan;

#pragma unroll 1
  for (int plane = 0; plane < plan.n_colors + plan.reads_alpha; plane++) {
    int c = plane < plan.n_colors ? plane : 3,
        k = plan.has_chroma && (c == 1 || c == 2);
    const CfFilterPair &filters = plan.filters[k];

    if (filters.x.taps + filters.y.taps == 2)
      gather (args, ComponentSource<KIND, false>{ plan.view[c], filters },
          plane, k);
    else if (k && args.chroma_repeats)
      gather<2> (
          args, ComponentSource<KIND, true>{ plan.view[c], filters }, plane, k);
    else
      gather (
          args, ComponentSource<KIND, true>{ plan.view[c], filters }, plane, k);
  }
}

template <CfSampleKind KIND>
CF_DEVICE void
gather_bayer (const CfTileArguments &args)
{
  const CfConvertPlan &plan = args.plan;

  if (plan.filters[0].x.taps + plan.filters[0].y.taps == 2)
    gather (args, BayerSource<KIND, false>{ plan.view[0], plan.bayer }, 0, 0);
  else
    gather (args, BayerSource<KIND, true>{ plan.view[0], plan.bayer }, 0, 0);
}

/* Reads the runs at (@x, @y) of the tile, and the pixel before each. */
CF_DEVICE void
take_runs (
    const CfConvertPlan &plan, int x, int y, Runs &runs, CfPixel (&before)[2])
{
#pragma unroll
  for (int c = 0; c < 3; c++) {
    /* The matrix ignores the colours that gray lacks. */
    auto rows = tile[c < plan.n_colors ? c : 0] + y;

#pragma unroll
    for (int i = 0; i < 2 * RUN; i += 4) {
      float4 values = *(const float4 *) &rows[i / RUN][x + i % RUN];

#pragma unroll
      for (int j = 0; j < 4; j++)
        runs[i + j].value[c] = (&values.x)[j];
    }
#pragma unroll
    for (int row = 0; plan.writer.straddles_x && row < 2; row++)
      before[row].value[c] = rows[row][x ? x - 1 : TILE_WIDTH];
  }
}

/* Returns a mask with a bit set for each pixel of the runs at (@x, @y) that
 * lies outside @picture. */
CF_DEVICE uint32_t
find_border (const CfRect &picture, int x, int y)
{
  auto first_bits = [] (int count) {
    return (1U << max (min (count, RUN), 0)) - 1;
  };
  uint32_t columns =
      first_bits (picture.x + picture.width - x) & ~first_bits (picture.x - x);
  auto row = [&] (int i) {
    return (unsigned) (y + i - picture.y) < (unsigned) picture.height ? columns
                                                                      : 0;
  };

  return ~(row (0) | row (1) << RUN);
}

template <bool IS_BAYER>
CF_DEVICE void
convert_tile (const CfTileArguments &args)
{
  constexpr int LANES = TILE_WIDTH / RUN;
  const CfConvertPlan &plan = args.plan;
  int thread = threadIdx.y * WARP + threadIdx.x;
  int x = thread % LANES * RUN, y = thread / LANES * 2;
  Runs runs = {};
  CfPixel before[2] = {};

  stage_taps (plan, thread);
  stage_palette (plan);
  __syncthreads ();
  if (args.kind == CF_SAMPLES_BYTES)
    (IS_BAYER ? gather_bayer<CF_SAMPLES_BYTES>
              : gather_components<CF_SAMPLES_BYTES>) (args);
  else if (args.kind == CF_SAMPLES_ALIGNED)
    (IS_BAYER ? gather_bayer<CF_SAMPLES_ALIGNED>
              : gather_components<CF_SAMPLES_ALIGNED>) (args);
  else
    (IS_BAYER ? gather_bayer<CF_SAMPLES_ANY>
              : gather_components<CF_SAMPLES_ANY>) (args);
  __syncthreads ();

  take_runs (plan, x, y, runs, before);
  tone (plan, plan.n_colors, staged_palette, runs);
  if (plan.writer.straddles_x)
    tone (plan, plan.n_colors, staged_palette, before);

  /* The warp no longer needs its rows of the first plane, so they are
   * reused. */
  uint4 *exchange =
      (uint4 *) tile[0][threadIdx.y * TILE_HEIGHT / CF_CONVERT_WARPS];
  const float *alpha = &tile[plan.n_colors][y][x];
  x += blockIdx.x * TILE_WIDTH;
  y += blockIdx.y * TILE_HEIGHT;
  RunWriter<LANES, true, CF_CONVERT_TILE_PITCH>{ plan.writer, args.sizes, runs,
    x, y, exchange, find_border (plan.writer.picture, x, y), before, alpha }
      .write ();
}
