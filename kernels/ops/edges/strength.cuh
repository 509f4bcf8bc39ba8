/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Computes the edge strength of one run. Where gradients stay below 2048, half
 * precision handles two pixels at once. Integers handle the other cases. */
#pragma once

#include "kernels/ops/edges/launch.h"
#include "kernels/pixel/tile.cuh"

constexpr int HALF_RUN = CF_RUN / 2;

/* This holds a run as words, so that one instruction does a step of the filter
 * on a word. The neighbours of a word's pixels are in the adjacent words. */
template <int COUNT, int RADIUS> struct Columns {
  uint32_t column[COUNT + 2 * RADIUS];
};

/* At 8 bits, the two halfwords hold pixels that are half a run apart. */
template <int RADIUS>
CF_DEVICE Columns<HALF_RUN, RADIUS>
make_columns (const WideRun<1> &wide)
{
  Columns<HALF_RUN, RADIUS> columns;
  uint32_t *pair = columns.column + RADIUS;

#pragma unroll
  for (int i = 0; i < HALF_RUN; i += 2) {
    uint32_t both = __byte_perm (
        wide.run[i / 4], wide.run[i / 4 + 2], i % 4 ? 0x7632 : 0x5410);

    pair[i] = even_bytes (both);
    pair[i + 1] = odd_bytes (both);
  }
#pragma unroll
  for (int i = 0; i < RADIUS; i++) {
    pair[-1 - i] =
        __byte_perm (wide.before, pair[HALF_RUN - 1 - i], 0x5453 - i);
    pair[HALF_RUN + i] = __byte_perm (pair[i], wide.after, 0x3432 + (i << 8));
  }
  return columns;
}

template <int RADIUS>
CF_DEVICE Columns<CF_RUN, RADIUS>
make_columns (const WideRun<2> &wide)
{
  Columns<CF_RUN, RADIUS> columns;
  uint32_t *pixel = columns.column + RADIUS;

#pragma unroll
  for (int i = 0; i < CF_RUN; i++)
    pixel[i] = sample_of<2> (wide.run, i);
#pragma unroll
  for (int i = 0; i < RADIUS; i++) {
    pixel[-1 - i] = sample_of<2> (&wide.before, 1 - i);
    pixel[CF_RUN + i] = sample_of<2> (&wide.after, i);
  }
  return columns;
}

using Pairs = Columns<HALF_RUN, 1>;

/* A halfword, read as half precision, counts in units of 2^-24. That is also
 * the last place of the float 0.5, so adding 0.5 rounds to a whole unit and
 * leaves it in the low bits. */
CF_DEVICE uint32_t
round_to_halfwords (float first, float second)
{
  return join_halfwords (
      __float_as_uint (first + 0.5F), __float_as_uint (second + 0.5F));
}

/* The approximate square root rounds correctly for lengths up to 512. */
template <CfEdgesNorm NORM>
CF_DEVICE uint32_t
pair_magnitude (half2 gx, half2 gy)
{
  if (NORM == CF_EDGES_L1)
    return as_halfwords (__habs2 (gx) + __habs2 (gy));

  float2 x = __half22float2 (gx), y = __half22float2 (gy);
  return round_to_halfwords (cf_edges_rough_sqrt (fmaf (x.x, x.x, y.x * y.x)),
      cf_edges_rough_sqrt (fmaf (x.y, x.y, y.y * y.y)));
}

CF_DEVICE uint32_t
pair_gain (uint32_t magnitudes, float gain)
{
  constexpr float MAX_STRENGTH = UINT8_MAX * 0x1p-24F;
  float2 both = __half22float2 (as_halves (magnitudes));

  return round_to_halfwords (
      fminf (both.x * gain, MAX_STRENGTH), fminf (both.y * gain, MAX_STRENGTH));
}

struct PairGradients {
  half2 x[HALF_RUN], y[HALF_RUN];
};

CF_DEVICE PairGradients
pair_gradients (const CfPairTaps &taps, const Pairs &above, const Pairs &middle,
    const Pairs &below)
{
  half2 centre = as_halves (taps.centre);
  auto sample = [&] (int i) { return as_halves (middle.column[i]); };
  auto derived = [&] (int i) {
    return as_halves (below.column[i]) - as_halves (above.column[i]);
  };
  auto smoothed = [&] (int i) {
    return __hfma2 (sample (i), centre,
        as_halves (below.column[i]) + as_halves (above.column[i]));
  };
  PairGradients g;

  if (taps.smooths) {
#pragma unroll
    for (int i = 0; i < HALF_RUN; i++) {
      g.x[i] = smoothed (i + 2) - smoothed (i);
      g.y[i] = __hfma2 (derived (i + 1), centre, derived (i) + derived (i + 2));
    }
  } else {
#pragma unroll
    for (int i = 0; i < HALF_RUN; i++) {
      g.x[i] = sample (i + 2) - sample (i);
      g.y[i] = derived (i + 1);
    }
  }
  return g;
}

template <CfEdgesNorm NORM>
CF_DEVICE GrayRun<1>
pair_strength (const CfPairTaps &taps, const Pairs &above, const Pairs &middle,
    const Pairs &below)
{
  PairGradients g = pair_gradients (taps, above, middle, below);
  uint32_t strength[HALF_RUN];

  if (taps.plain) {
#pragma unroll
    for (int i = 0; i < HALF_RUN; i++)
      strength[i] = __vminu2 (
          pair_magnitude<NORM> (g.x[i], g.y[i]), UINT8_MAX * EACH_HALFWORD);
  } else {
#pragma unroll
    for (int i = 0; i < HALF_RUN; i++)
      strength[i] =
          pair_gain (pair_magnitude<NORM> (g.x[i] * as_halves (taps.uses_x),
                         g.y[i] * as_halves (taps.uses_y)),
              taps.gain);
  }

  return make_words<4> ([&] (int i) {
    const uint32_t *four = strength + 4 * (i % 2);

    return __byte_perm (join_bytes (four[0], four[1]),
        join_bytes (four[2], four[3]), i < 2 ? 0x5410 : 0x7632);
  });
}

/* Returns the gradient of pixel @x from sums of whole words. A negative low
 * halfword has borrowed from the high one, and rounding undoes the borrow. */
template <int SIZE>
CF_DEVICE int
gradient_of (const uint32_t *columns, int x)
{
  if (SIZE == 2)
    return columns[x];
  return x < HALF_RUN ? (int16_t) columns[x]
                      : (int) (columns[x - HALF_RUN] + 0x8000) >> 16;
}

/* @row (i) returns the WideRun that lies i rows below the output row. */
template <int SIZE, int RADIUS, class Function>
CF_DEVICE GrayRun<SIZE>
integer_strength (const CfEdgesPlan &plan, Function row)
{
  constexpr int COUNT = SIZE * HALF_RUN, WIDE = COUNT + 2 * RADIUS;
  constexpr uint32_t MAX_STRENGTH = SIZE == 1 ? UINT8_MAX : UINT16_MAX;
  const CfEdgesTaps &columns = plan.along_columns, &rows = plan.along_rows;
  uint32_t smoothed[WIDE], derived[WIDE] = {}, gx[COUNT] = {}, gy[COUNT];
  auto middle = make_columns<RADIUS> (row (0));

#pragma unroll
  for (int x = 0; x < WIDE; x++)
    smoothed[x] = columns.smoothing[0] * middle.column[x];
#pragma unroll
  for (int i = 1; i <= RADIUS; i++) {
    auto above = make_columns<RADIUS> (row (-i));
    auto below = make_columns<RADIUS> (row (i));

#pragma unroll
    for (int x = 0; x < WIDE; x++) {
      smoothed[x] += columns.smoothing[i] * (below.column[x] + above.column[x]);
      derived[x] += columns.derivative[i] * (below.column[x] - above.column[x]);
    }
  }

#pragma unroll
  for (int x = 0; x < COUNT; x++) {
    int at = x + RADIUS;

    gy[x] = rows.smoothing[0] * derived[at];
#pragma unroll
    for (int i = 1; i <= RADIUS; i++) {
      gx[x] += rows.derivative[i] * (smoothed[at + i] - smoothed[at - i]);
      gy[x] += rows.smoothing[i] * (derived[at + i] + derived[at - i]);
    }
  }

  uint32_t magnitude[CF_RUN];
  auto measure = [&] (auto norm) {
#pragma unroll
    for (int x = 0; x < CF_RUN; x++)
      magnitude[x] =
          norm (gradient_of<SIZE> (gx, x), gradient_of<SIZE> (gy, x));
  };
  if (plan.norm == CF_EDGES_L2)
    measure ([] (int x, int y) { return cf_edges_length (x, y); });
  else
    measure ([] (int x, int y) { return __sad (x, 0, abs (y)); });

  if (plan.gain == 1)
    return pack_samples<SIZE, 4 * SIZE> (
        [&] (int x) { return min (magnitude[x], MAX_STRENGTH); });
  return pack_samples<SIZE, 4 * SIZE> ([&] (int x) {
    return cf_edges_apply_gain (magnitude[x], plan.gain, MAX_STRENGTH);
  });
}
