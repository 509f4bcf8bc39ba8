/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A block converts one row's gaps to distances.
 *
 * A pixel's nearest site is never to the left of an earlier pixel's. So once
 * two pixels know their sites, the pixels between them search only the columns
 * between those sites. Each round settles the pixels halfway between the
 * settled ones, and so looks at each column about once, wherever the sites
 * are. */
#pragma once

#include "kernels/device/reduce.cuh"
#include "kernels/ops/distance/columns.cuh"

constexpr int QUAD = CF_DISTANCE_QUAD, STRETCH = CF_DISTANCE_STRETCH;

/* A lane searches up to this many quads alone. For more, its whole warp
 * helps. */
constexpr int ALONE_FOR_PIXEL = 10, ALONE_FOR_STRETCH = 4;

struct Row {
  uint4 *quads; /* Element k of a quad holds gap^2 + k^2 for its column k. */
  /* For each stretch, the quad with the site nearest to its first pixel. */
  uint16_t *nearest;
  int n_quads, n_stretches;
};

/* A span is a range of quads that includes both ends. */
struct Span {
  int first, last;
};

constexpr Span NO_QUADS = { 0, -1 };

/* Returns the least squared distance from a pixel to the sites of @quad, which
 * starts @offset columns before the pixel. */
CF_DEVICE uint32_t
least_square (uint4 quad, int offset)
{
  int least =
      min (__vimin3_s32 (quad.x, quad.y - 2 * offset, quad.z - 4 * offset),
          (int) quad.w - 6 * offset);

  return (uint32_t) least + offset * offset;
}

CF_DEVICE uint32_t
warp_min (uint32_t value)
{
  return cg::reduce (this_warp (), value, cg::less<uint32_t> ());
}

/* Returns the span between the nearest quads of two stretches. Either stretch
 * may lie outside the row. */
CF_DEVICE Span
span_between (const Row &row, int before, int after)
{
  return { before >= 0 ? row.nearest[before] : 0,
    after < row.n_stretches ? row.nearest[after] : row.n_quads - 1 };
}

/* The whole warp calls @search for each lane that @needs_help, with that lane's
 * number and @span. */
template <class Function>
CF_DEVICE void
help_lanes (bool needs_help, Span span, Function search)
{
  for (uint32_t lanes = __ballot_sync (WHOLE_WARP, needs_help); lanes;
       lanes &= lanes - 1) {
    int lane = __ffs (lanes) - 1;

    search (lane,
        Span{ __shfl_sync (WHOLE_WARP, span.first, lane),
            __shfl_sync (WHOLE_WARP, span.last, lane) });
  }
}

struct Nearest {
  uint32_t square;
  int quad;
};

CF_DEVICE Nearest
search_for_pixel (const Row &row, int x, int first, int last, int step)
{
  Nearest nearest = { UINT32_MAX };

#pragma unroll 1
  for (int quad = first; quad <= last; quad += step) {
    uint32_t square = least_square (row.quads[quad], x - QUAD * quad);

    if (square < nearest.square)
      nearest = { square, quad };
  }
  return nearest;
}

/* Narrows @span to the columns within the pixel's own gap, because no site
 * further away can be the nearest. */
CF_DEVICE Span
narrow_to_gap (const Row &row, int x, Span span)
{
  int gap = __fsqrt_ru (__uint2float_ru (row.quads[x / QUAD].x));

  return { max (span.first, (x - gap) >> 2), min (span.last, (x + gap) >> 2) };
}

/* Settles the first pixels of the stretches @half - 1, 3 * @half - 1 and so on.
 * The stretches @half before and after each of them are already settled. */
CF_DEVICE void
settle_round (const Row &row, int half, int count)
{
  int lane = threadIdx.x % WARP, n_warps = blockDim.x / WARP;
  /* A round with few pixels has long spans, so its pixels are spread over all
   * warps. */
  int share = min (WARP, max (count >> 31 - __clz (n_warps), 1));

  for (int first = threadIdx.x / WARP * share; first < count;
       first += n_warps * share) {
    auto stretch_of = [&] (int lane) {
      return (2 * (first + lane) + 1) * half - 1;
    };
    bool has_pixel = lane < share && first + lane < count;
    int stretch = stretch_of (lane), x = STRETCH * stretch, quad = 0;
    Span span = NO_QUADS;

    if (has_pixel)
      span = narrow_to_gap (
          row, x, span_between (row, stretch - half, stretch + half));

    bool needs_help = span.last - span.first >= ALONE_FOR_PIXEL;
    if (!needs_help)
      quad = search_for_pixel (row, x, span.first, span.last, 1).quad;
    help_lanes (needs_help, span, [&] (int owner, Span span) {
      Nearest mine = search_for_pixel (row, STRETCH * stretch_of (owner),
          span.first + lane, span.last, WARP);
      uint32_t least = warp_min (mine.square);
      int found = warp_min (mine.square == least ? mine.quad : UINT32_MAX);

      quad = lane == owner ? found : quad;
    });
    if (has_pixel)
      row.nearest[stretch] = quad;
  }
}

/* Returns the least squared distance for each pixel of the stretch at @x. */
CF_DEVICE Words<STRETCH>
search_for_stretch (const Row &row, int x, int first, int last, int step)
{
  auto squares = make_words<STRETCH> ([] (int) { return UINT32_MAX; });

#pragma unroll 1
  for (int quad = first; quad <= last; quad += step) {
    uint4 columns = row.quads[quad];

    squares = make_words<STRETCH> ([&] (int i) {
      return min (squares[i], least_square (columns, x - QUAD * quad + i));
    });
  }
  return squares;
}

static __device__ __noinline__ uint32_t
exact_value (uint32_t square, double gain, uint32_t white)
{
  return cf_distance_value (square, gain, white);
}

/* Most GPUs are slow in double precision, so it is used only where the
 * single-precision result is too near halfway between two sample values. */
CF_DEVICE uint32_t
value_of (const CfDistanceArguments &args, uint32_t square)
{
  /* Adding this rounds to a whole number, and leaves that in the low bits. */
  constexpr float ROUNDER = 0x1p23F;
  constexpr float RELATIVE_ERROR = 0x1p-21F;
  float root;

  asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"((float) square));

  float sample = fminf (root * args.rough_gain, args.plan.white);
  float rounded = sample + ROUNDER;
  if (fmaf (sample, RELATIVE_ERROR, fabsf (sample - (rounded - ROUNDER))) >=
      0.5F)
    return exact_value (square, args.plan.gain, args.plan.white);
  return __float_as_uint (rounded);
}

CF_DEVICE void
write_stretch (const CfDistanceArguments &args, int x, int y,
    const Words<STRETCH> &squares)
{
  const CfDistancePlan &plan = args.plan;
  auto values = make_words<4> ([] (int) { return UINT32_MAX; });

  /* If one pixel finds no site, the frame has none. */
  if (cf_distance_has_site (squares[0]))
    values = pack_samples<2, 4> (
        [&] (int i) { return value_of (args, squares[i]); });
  if (plan.sample_size == 2) {
    store_words (plan.out, y, 2 * x, 2 * plan.reader.width, values);
    return;
  }

  uint8_t *to = plane_row (plan.out, y) + x;
  uint2 bytes = { __byte_perm (values[0], values[1], 0x6420),
    __byte_perm (values[2], values[3], 0x6420) };
  if (plane_is_aligned (plan.out) && x + STRETCH <= plan.reader.width)
    *(uint2 *) to = bytes;
  else
    store_unaligned (
        to, min (STRETCH, plan.reader.width - x), { bytes.x, bytes.y });
}

CF_DEVICE void
finish_stretches (const CfDistanceArguments &args, const Row &row, int y)
{
  int lane = threadIdx.x % WARP;

  for (int first = threadIdx.x - lane; first < row.n_stretches;
       first += blockDim.x) {
    int stretch = first + lane, x = STRETCH * stretch;
    bool has_stretch = stretch < row.n_stretches;
    Span span =
        has_stretch ? span_between (row, stretch, stretch + 1) : NO_QUADS;
    bool needs_help = span.last - span.first >= ALONE_FOR_STRETCH;
    auto squares =
        search_for_stretch (row, x, span.first, needs_help ? -1 : span.last, 1);

    help_lanes (needs_help, span, [&] (int owner, Span span) {
      auto mine = search_for_stretch (
          row, STRETCH * (first + owner), span.first + lane, span.last, WARP);

      squares = make_words<STRETCH> ([&] (int i) {
        uint32_t least = warp_min (mine[i]);

        return lane == owner ? least : squares[i];
      });
    });
    if (has_stretch)
      write_stretch (args, x, y, squares);
  }
}

CF_DEVICE void
search_row (const CfDistanceArguments &args, int y, uint4 *memory)
{
  int width = args.plan.reader.width, n_quads = cf_distance_quads (width);
  Row row = { memory, (uint16_t *) (memory + n_quads), n_quads,
    cf_distance_stretches (width) };

#pragma unroll 4
  for (int quad = threadIdx.x; quad < n_quads; quad += blockDim.x) {
    Words<QUAD> gaps = load_gaps (args, QUAD * quad, y);

    row.quads[quad] = make_words<QUAD> ([&] (int k) {
      return gaps[k] * gaps[k] + k * k;
    }).vector (0);
  }
  __syncthreads ();

  for (int shift = 31 - __clz (row.n_stretches); shift >= 0; shift--) {
    settle_round (row, 1 << shift, ((row.n_stretches >> shift) + 1) / 2);
    __syncthreads ();
  }
  finish_stretches (args, row, y);
}
