/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This kernel resizes a tile. It filters vertically from the input into shared
 * memory, regardless of the layout. From there it filters horizontally, with a
 * column of samples for each thread. */
#pragma once

#include "kernels/ops/convert/scale/finish.cuh"

/* A tile's row is divided into segments, and a thread loads four samples at
 * once from each. */
constexpr int SEGMENT = 4 * WARP, SEGMENTS = CF_TILE_SPAN / SEGMENT;

/* A span is a range of samples in an input row. */
struct Span {
  int begin, end;

  /* Returns how many floats each of a part's sources takes in a row of the
   * tile. */
  __device__ __forceinline__ int padded_length () const
  {
    return (end - begin + 3) & -4;
  }
};

/* Returns the input samples that the units from @first to @last are made from.
 * The other slots of a part need no samples beyond those of its first two. */
CF_DEVICE Span
source_span (
    const CfScaleArguments &args, const CfScalePart &part, int first, int last)
{
  Span span = { INT_MAX, 0 };

#pragma unroll
  for (int i = 0; i < 2; i++) {
    const CfScaleSlot &slot =
        args.slot[part.first_slot + min (i, part.n_slots - 1)];
    auto first_tap = [&] (int x) {
      return __ldg (
          slot.filter.first + clamp_index (x - slot.left, slot.filter.size));
    };

    span.begin =
        min (span.begin, first_tap (first * slot.per_unit) * slot.source_step);
    span.end = max (span.end,
        (first_tap ((last + 1) * slot.per_unit - 1) + slot.filter.taps) *
            slot.source_step);
  }
  span.begin &= -4;
  return span;
}

/* A Quad holds the vertical filter's sums for four adjacent samples, times
 * SCALE. They are exact dot products for 8-bit samples, and floats for deeper
 * ones. */
template <int SAMPLE_SIZE> struct Quad;

template <> struct Quad<1> {
  using Samples = uint32_t;
  static constexpr int BATCH = 3;
  static constexpr float SCALE = CF_FILTER_ONE;
  int sum[4] = {};

  template <int TAPS>
  __device__ __forceinline__ void add (
      const Samples *rows, const float *weights, int)
  {
    if constexpr (TAPS > 1) {
      uint32_t pair = join_weights (weights[0], weights[1]);

#pragma unroll
      for (int i = 0; i < 4; i++)
        sum[i] = dot_bytes (pair,
            __byte_perm (rows[0], rows[1], i < 2 ? 0x5140 : 0x7362), i % 2,
            sum[i]);
    }
    /* A weight of zero skips the neighbouring byte. */
    if constexpr (TAPS % 2) {
      float weight = weights[TAPS - 1];

#pragma unroll
      for (int i = 0; i < 4; i++)
        sum[i] = dot_bytes (
            i % 2 ? join_weights (0, weight) : join_weights (weight, 0),
            rows[TAPS - 1], i / 2, sum[i]);
    }
  }
};

template <> struct Quad<2> {
  using Samples = uint2;
  static constexpr int BATCH = 2;
  static constexpr float SCALE = DENORMAL * ENLARGED;
  float sum[4] = {};

  template <int TAPS>
  __device__ __forceinline__ void add (
      const Samples *rows, const float *weights, int shift)
  {
#pragma unroll
    for (int k = 0; k < TAPS; k++) {
      const uint32_t words[] = { rows[k].x, rows[k].y };

#pragma unroll
      for (int i = 0; i < 4; i++)
        sum[i] = fmaf (weights[k] * ENLARGED,
            __uint_as_float (sample_of<2> (words, i) >> shift), sum[i]);
    }
  }
};

/* Adds the @TAPS taps from @tap on, whose loads are in flight together. */
template <int TAPS, int SAMPLE_SIZE>
CF_DEVICE void
add_taps (Quad<SAMPLE_SIZE> *quads, const CfPlane &column, int remaining,
    const float *weights, int weight_step, int tap, int shift)
{
  using Samples = typename Quad<SAMPLE_SIZE>::Samples;
  Samples samples[SEGMENTS][TAPS];
  float weight[TAPS];

#pragma unroll
  for (int k = 0; k < TAPS; k++) {
    auto *from = (const Samples *) column_row (column, tap + k);

    weight[k] = __ldg (weights + (tap + k) * weight_step);
#pragma unroll
    for (int s = 0; s < SEGMENTS; s++)
      samples[s][k] =
          s * SEGMENT < remaining ? __ldg (from + WARP * s) : Samples{};
  }
#pragma unroll
  for (int s = 0; s < SEGMENTS; s++)
    quads[s].template add<TAPS> (samples[s], weight, shift);
}

/* The warp fills @to with @span of output row @y of the vertical filter. */
template <int SAMPLE_SIZE>
CF_DEVICE void
filter_aligned_row (float *to, const CfPlane &in, Span span,
    const CfFilter &filter, int y, int shift)
{
  int own = 4 * (threadIdx.x % WARP), remaining = span.end - span.begin - own;
  const CfPlane column = { plane_row (in, __ldg (filter.first + y)) +
        (span.begin + own) * SAMPLE_SIZE,
    in.stride };
  constexpr int BATCH = Quad<SAMPLE_SIZE>::BATCH;
  const float *weights = filter.weights + y;
  int tap = 0, taps = filter.taps, step = filter.size;
  Quad<SAMPLE_SIZE> quads[SEGMENTS];

#pragma unroll 1
  for (; tap + BATCH <= taps; tap += BATCH)
    add_taps<BATCH> (quads, column, remaining, weights, step, tap, shift);
#pragma unroll 1
  for (; tap < taps; tap++)
    add_taps<1> (quads, column, remaining, weights, step, tap, shift);

#pragma unroll
  for (int s = 0; s < SEGMENTS; s++) {
    const auto *sum = quads[s].sum;

    if (s * SEGMENT < remaining)
      *(float4 *) (to + own + s * SEGMENT) =
          make_float4 (sum[0], sum[1], sum[2], sum[3]);
  }
}

/* This is filter_aligned_row() for any alignment. It loads single samples. */
template <int SAMPLE_SIZE>
CF_DEVICE void
filter_unaligned_row (float *to, const CfPlane &in, Span span,
    const CfFilter &filter, int y, int shift)
{
  constexpr int BATCH = 8;
  int first = __ldg (filter.first + y), length = span.end - span.begin;

  for (int own = threadIdx.x % WARP; own < length; own += WARP * BATCH) {
    float sums[BATCH] = {};

#pragma unroll 2
    for (int k = 0; k < filter.taps; k++) {
      const uint8_t *from =
          plane_row (in, first + k) + (span.begin + own) * SAMPLE_SIZE;
      float weight = __ldg (filter.weights + k * filter.size + y) *
          Quad<SAMPLE_SIZE>::SCALE;

#pragma unroll
      for (int i = 0; i < BATCH; i++) {
        if (own + WARP * i < length)
          sums[i] = fmaf (weight,
              cf_sample_get (from, WARP * i, SAMPLE_SIZE) >> shift, sums[i]);
      }
    }
#pragma unroll
    for (int i = 0; i < BATCH; i++) {
      if (own + WARP * i < length)
        to[own + WARP * i] = sums[i];
    }
  }
}

/* Filters a column of the output horizontally. Its first tap is at @from in the
 * tile. */
CF_DEVICE void
filter_column (float (&sums)[CF_TILE_ROWS], const float *from, int step,
    const CfFilter &filter, int x, float scale)
{
#pragma unroll 3
  for (int k = 0; k < filter.taps; k++, from += step, x += filter.size) {
    float weight = __ldg (filter.weights + x) * (1 / scale);

#pragma unroll
    for (int r = 0; r < CF_TILE_ROWS; r++)
      sums[r] = fmaf (weight, from[r * CF_TILE_PITCH], sums[r]);
  }
}

/* Writes the units from @left up to @right, a column of samples at a time. */
template <int SAMPLE_SIZE>
CF_DEVICE void
filter_samples (const CfTile &tile, const CfScaleArguments &args,
    const CfScalePart &part, Span span, int left, int right, int top)
{
  /* A warp's stores are adjacent: it takes all slots of a packed output, and
   * one slot of a planar one. */
  int log_run = args.splits ? 5 : 0, run = threadIdx.x >> log_run;
  int group = unit_of (run, part.n_slots);
  int groups = unit_of (CF_TILE_THREADS >> log_run, part.n_slots);
  int own_unit = threadIdx.x + ((group - run) << log_run);
  const CfScaleSlot slot = tile.slot[run - group * part.n_slots];
  int origin = max (slot.source, 0) * span.padded_length () +
      slot.source_offset - span.begin;

  if (group >= groups)
    return;
#pragma unroll 1
  for (int unit = left + own_unit; unit < right; unit += groups << log_run) {
    int x = clamp_index (
        unit * slot.per_unit + slot.phase - slot.left, slot.filter.size);
    int first = origin + __ldg (slot.filter.first + x) * slot.source_step;
    float values[CF_TILE_ROWS] = {};

    filter_column (values, tile.value[0] + first, slot.source_step, slot.filter,
        x, Quad<SAMPLE_SIZE>::SCALE);
    finish_column<SAMPLE_SIZE> (values, args, part, slot, unit, top);
  }
}

/* This is filter_samples() for whole pixels of four bytes. Adjacent lanes take
 * adjacent rows, so that no ratio causes bank conflicts. */
CF_DEVICE void
filter_pixels (const CfTile &tile, const CfScaleSlot &slot, Span span, int left,
    int right, int top)
{
  constexpr int LANES = 8, ROWS = CF_TILE_ROWS / LANES;
  const CfFilter filter = slot.filter;
  int row = threadIdx.x % LANES;

#pragma unroll 1
  for (int pixel = left + threadIdx.x / LANES; pixel < right;
       pixel += CF_TILE_THREADS / LANES) {
    int x = pixel - slot.left;
    const float *from =
        tile.value[row] + (4 * __ldg (filter.first + x) - span.begin);
    float sums[ROWS][4] = {};

#pragma unroll 3
    for (int k = 0; k < filter.taps; k++) {
      float weight =
          __ldg (filter.weights + (k * filter.size + x)) * (1 / Quad<1>::SCALE);

#pragma unroll
      for (int r = 0; r < ROWS; r++) {
        float4 tap = ((const float4 *) (from + r * LANES * CF_TILE_PITCH))[k];
        const float channels[] = { tap.x, tap.y, tap.z, tap.w };

#pragma unroll
        for (int c = 0; c < 4; c++)
          sums[r][c] = fmaf (weight, channels[c], sums[r][c]);
      }
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++)
      ((uint32_t *) plane_row (slot.out, top + row + r * LANES))[pixel] =
          saturate_bytes (sums[r]);
  }
}

template <int SAMPLE_SIZE>
CF_DEVICE void
resize_tile (const CfScaleArguments &args)
{
  extern __shared__ float4 shared[];
  CfTile &tile = *(CfTile *) shared;
  int index = cf_bands_plane (&args.bands, blockIdx.y);
  const CfScalePart &part = args.part[index];
  int top = (blockIdx.y - args.bands.first[index]) * CF_TILE_ROWS;
  int left = blockIdx.x * part.tile_units;
  int right = min (left + part.tile_units, part.units);

  if (left >= right)
    return;

  Span span = source_span (args, part, left, right - 1);

  if (threadIdx.x < part.n_slots * sizeof (CfScaleSlot) / 8)
    ((uint2 *) tile.slot)[threadIdx.x] =
        ((const uint2 *) &args.slot[part.first_slot])[threadIdx.x];
#pragma unroll 1
  for (int n = threadIdx.x / WARP; n < part.n_sources * CF_TILE_ROWS;
       n += CF_TILE_THREADS / WARP) {
    int row = (unsigned) n % CF_TILE_ROWS, i = (unsigned) n / CF_TILE_ROWS;
    int y = clamp_index (top + row - part.top, part.filter.size);
    float *to = tile.value[row] + i * span.padded_length ();
    const CfPlane &in = args.in[part.first_source + i];

    if (args.in_aligned)
      filter_aligned_row<SAMPLE_SIZE> (
          to, in, span, part.filter, y, args.shift);
    else
      filter_unaligned_row<SAMPLE_SIZE> (
          to, in, span, part.filter, y, args.shift);
  }
  __syncthreads ();

  bool inside = left >= args.slot->left &&
      right <= args.slot->left + args.slot->filter.size && top >= part.top &&
      top + CF_TILE_ROWS <= part.top + part.filter.size;
  if (SAMPLE_SIZE == 1 && args.plain_words && inside)
    filter_pixels (tile, *args.slot, span, left, right, top);
  else
    filter_samples<SAMPLE_SIZE> (tile, args, part, span, left, right, top);
}
