/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These kernels handle the most common case entirely in registers: a 3x3
 * operator on an aligned 8-bit frame, with the strength as GRAY8 output. A warp
 * handles a strip of a few rows. */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/edges/strength.cuh"

constexpr int BLOCK_THREADS = WARP * CF_DIRECT_BLOCK_HEIGHT;
constexpr int WINDOW_ROWS = CF_DIRECT_THREAD_ROWS + 2;

/* Wide pixels need more registers, to have their loads in flight together. */
template <CfPacking PACKING>
constexpr int RESIDENT_WARPS = IS_RGB<PACKING> ? 16 : 32;

/* Returns the frame row that is row @i of the window of the strip at @top. */
CF_DEVICE int
window_row (const CfEdgesPlan &plan, int top, int i)
{
  int y = top + i - 1;

  if (i == 0 && y < 0)
    return plan.halo_y.before[0];
  return i > 1 && y >= plan.reader.height ? plan.halo_y.after[0] : y;
}

/* Fills in the border after the last pixel of a run that the frame's width cuts
 * short. The border repeats a pixel of that run or, if the run has only one, a
 * pixel of the word before. */
CF_DEVICE void
end_short_run (const CfEdgesPlan &plan, int x, WideRun<1> &wide)
{
  int from = plan.halo_x.after[0] - x;
  uint32_t word = wide.before;

#pragma unroll
  for (int i = 0; i < 4; i++)
    word = from >= 4 * i ? wide.run[i] : word;
  wide.run = make_words<4> ([&] (int i) {
    uint32_t inside = first_bytes (i, plan.reader.width - x);

    return (wide.run[i] & inside) |
        (__byte_perm (word, 0, (from & 3) * 0x1111) & ~inside);
  });
}

/* Adds the pixels on either side of @run, from the adjacent lanes or from the
 * border. */
template <bool EXPANDS, bool USUAL>
CF_DEVICE Pairs
widen_run (const CfEdgesPlan &plan, int x, const GrayRun<1> &run)
{
  int columns_left = plan.reader.width - x;
  WideRun<1> wide = { __shfl_up_sync (WHOLE_WARP, run[3], 1), run,
    __shfl_down_sync (WHOLE_WARP, run[0], 1) };

  if (x == 0)
    wide.before = run[0] << (24 - 8 * plan.halo_x.before[0]);
  if (columns_left == CF_RUN)
    wide.after = run[3] >> 8 * (plan.halo_x.after[0] & 3);
  if (!USUAL && columns_left > 0 && columns_left < CF_RUN)
    end_short_run (plan, x, wide);

  Pairs pairs = make_columns<1> (wide);
#pragma unroll
  for (uint32_t &pair : pairs.column)
    pair = EXPANDS ? expand_halfwords (pair) : pair;
  return pairs;
}

/* With USUAL, the conditions that is_usual() checks are compile-time constants,
 * and the code has almost no branches. */
template <bool EXPANDS, CfEdgesNorm NORM, bool USUAL>
CF_DEVICE void
filter_runs (const CfEdgesArguments &arguments, int x, int top,
    const GrayRun<1> (&runs)[WINDOW_ROWS])
{
  const CfEdgesPlan &plan = arguments.plan;
  const CfPlane &output = plan.writer.image.plane[0];
  CfPairTaps taps = arguments.pair_taps;
  bool in_strip = threadIdx.x > 0 && threadIdx.x <= CF_DIRECT_STRIP_RUNS;
  int count = in_strip ? plan.reader.width - x : 0;
  bool is_whole = count >= CF_RUN && (USUAL || plane_is_aligned (output));
  uint8_t *to = plane_row (output, top) + x;
  Pairs pairs[WINDOW_ROWS];

  if (USUAL)
    taps.smooths = taps.plain = true;

#pragma unroll
  for (int i = 0; i < WINDOW_ROWS; i++) {
    /* This branch also keeps the compiler from interleaving all the rows, which
     * would need too many registers. */
    if (i > 2 && top + i - 2 >= plan.reader.height)
      break;
    pairs[i] = widen_run<EXPANDS, USUAL> (plan, x, runs[i]);
    if (i < 2)
      continue;

    uint4 strength =
        pair_strength<NORM> (taps, pairs[i - 2], pairs[i - 1], pairs[i])
            .vector (0);
    if (is_whole)
      *(uint4 *) to = strength;
    else if (!USUAL && count > 0)
      store_unaligned (to, count, strength);
    to += output.stride;
  }
}

CF_DEVICE bool
is_usual (const CfEdgesArguments &arguments)
{
  const CfGrayReader &reader = arguments.plan.reader;

  return arguments.pair_taps.smooths && arguments.pair_taps.plain &&
      plane_is_aligned (arguments.plan.writer.image.plane[0]) &&
      (reader.width % CF_RUN == 0 || blockIdx.x + 1 < gridDim.x);
}

template <CfPacking PACKING, bool EXPANDS, CfEdgesNorm NORM>
CF_DEVICE void
find_edges (const CfEdgesArguments &arguments)
{
  const CfEdgesPlan &plan = arguments.plan;
  const CfGrayReader &reader = plan.reader;
  int x = (blockIdx.x * CF_DIRECT_STRIP_RUNS + threadIdx.x - 1) * CF_RUN;
  int top = (blockIdx.y * CF_DIRECT_BLOCK_HEIGHT + threadIdx.y) *
      CF_DIRECT_THREAD_ROWS;
  GrayRun<1> runs[WINDOW_ROWS];

  if (top >= reader.height)
    return;
#pragma unroll
  for (int i = 0; i < WINDOW_ROWS; i++)
    runs[i] = gray_values<PACKING> (reader, reader.mix,
        load_run<PACKING, true> (
            reader, make_int2 (max (x, 0), window_row (plan, top, i))));

  /* Kernels for wider pixels are bound by memory, so the branches cost them
   * nothing. */
  if (PACKING == CF_PACKING_PLANE8 && is_usual (arguments))
    filter_runs<EXPANDS, NORM, true> (arguments, x, top, runs);
  else
    filter_runs<EXPANDS, NORM, false> (arguments, x, top, runs);
}

#define DIRECT_KERNEL(PACKING, EXPANDS, NORM) \
  CF_KERNEL (cf_edges_##PACKING##_##EXPANDS##_##NORM, CfEdgesArguments, \
      (BLOCK_THREADS, \
          RESIDENT_WARPS<CF_PACKING_##PACKING> / CF_DIRECT_BLOCK_HEIGHT), \
      find_edges<CF_PACKING_##PACKING, EXPANDS, CF_EDGES_##NORM>)
#define DIRECT_KERNELS(PACKING, EXPANDS) \
  DIRECT_KERNEL (PACKING, EXPANDS, L1) DIRECT_KERNEL (PACKING, EXPANDS, L2)

CF_FOR_EACH_DIRECT (DIRECT_KERNELS)
