/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These kernels compare each pixel with the mean of its window, in a time that
 * hardly depends on the radius.
 *
 * From one row to the next, the sum over a column of the window changes by the
 * pixel that enters and the one that leaves. The first kernel adds up those
 * changes, to give each band of rows its starting sums. The second slides down
 * a band, and takes each window as the difference of two prefix sums along the
 * row. */
#pragma once

#include "kernels/device/reduce.cuh"
#include "kernels/ops/blobs/foreground.h"
#include "kernels/pixel/reader.cuh"

#include <type_traits>

/* Loads a run. The frame's first and last rows are repeated beyond it. */
template <CfPacking PACKING>
CF_DEVICE RawRun<PACKING>
load_repeating (const CfGrayReader &reader, int x, int y)
{
  return load_run<PACKING, true> (
      reader, make_int2 (x, min (max (y, 0), reader.height - 1)));
}

/* Adds @factor times each sample of @run to @sums, with one dot product
 * each. */
template <int SIZE>
CF_DEVICE void
add_run (Words<CF_RUN> &sums, const GrayRun<SIZE> &run, int8_t factor)
{
#pragma unroll
  for (int i = 0; i < CF_RUN; i++) {
    uint32_t pick = (uint32_t) (uint8_t) factor << i % (4 / SIZE) * 8;

    if (SIZE == 1)
      asm("dp4a.u32.s32 %0, %1, %2, %0;"
          : "+r"(sums[i])
          : "r"(run[i / 4]), "r"(pick));
    else
      asm("dp2a.lo.u32.s32 %0, %1, %2, %0;"
          : "+r"(sums[i])
          : "r"(run[i * SIZE / 4]), "r"(pick));
  }
}

/* Adds the @sums of all earlier bands of the block's strip to the thread's. */
CF_DEVICE void
scan_bands (Words<CF_RUN> &sums)
{
  constexpr int RUNS = CF_BLOBS_STRIP_RUNS;
  static_assert (RUNS * CF_RUN == WARP);
  __shared__ __align__ (VECTOR_BYTES)
      uint32_t warps[CF_BLOBS_MAX_BANDS * RUNS / WARP][WARP];
  int lane = threadIdx.x % WARP;
  uint4 *own = (uint4 *) &warps[threadIdx.x / WARP][lane % RUNS * CF_RUN];

#pragma unroll
  for (int distance = RUNS; distance < WARP; distance *= 2) {
#pragma unroll
    for (int i = 0; i < CF_RUN; i++) {
      uint32_t earlier = __shfl_up_sync (WHOLE_WARP, sums[i], distance);

      sums[i] += lane >= distance ? earlier : 0;
    }
  }
#pragma unroll
  for (int i = 0; i < CF_RUN / 4; i++) {
    if (lane >= WARP - RUNS)
      own[i] = sums.vector (i);
  }
  __syncthreads ();
  if (threadIdx.x < WARP) {
    uint32_t total = 0;

#pragma unroll 8
    for (int warp = 0; warp < blockDim.x / WARP; warp++) {
      uint32_t sum = warps[warp][lane];

      warps[warp][lane] = total;
      total += sum;
    }
  }
  __syncthreads ();
#pragma unroll
  for (int i = 0; i < CF_RUN / 4; i++) {
    uint4 earlier = own[i], four = sums.vector (i);

    sums.set_vector (i,
        make_uint4 (four.x + earlier.x, four.y + earlier.y, four.z + earlier.z,
            four.w + earlier.w));
  }
}

template <CfPacking PACKING>
CF_DEVICE void
sum_columns (const CfBlobsLocalArguments &args)
{
  constexpr int SIZE = SAMPLE_SIZE<PACKING>, RUNS = CF_BLOBS_STRIP_RUNS;
  int x = (blockIdx.x * RUNS + threadIdx.x % RUNS) * CF_RUN;
  int band = threadIdx.x / RUNS - args.lead_bands, radius = args.window.radius;
  auto load = [&] (int y) {
    return load_repeating<PACKING> (args.reader, x, y);
  };
  Words<CF_RUN> sums = {};

  if (threadIdx.x < RUNS) {
    auto top = load (0);

    sums = make_words<CF_RUN> (
        [&] (int i) { return sample_of<SIZE> (top, i) * (2 * radius + 1); });
  } else {
#pragma unroll 4 / SIZE
    for (int i = 0; i < args.band_rows; i++) {
      int y = (band - 1) * args.band_rows + i;

      add_run<SIZE> (sums, load (y + radius), 1);
      add_run<SIZE> (sums, load (y - radius - 1), -1);
    }
  }
  scan_bands (sums);
  if (band < 0 || band >= args.n_bands || x >= args.padded_width)
    return;

#pragma unroll
  for (int i = 0; i < CF_RUN / 4; i++)
    ((uint4 *) &args.columns[band * args.padded_width + x])[i] =
        sums.vector (i);
}

/* A span is the part of a row that a block sums, with a thread for each run.
 * Its prefix sums are in shared memory, and go on beyond both ends as if the
 * outermost columns were repeated. They may wrap around, because the sum of a
 * window fits. */
template <class Sum> struct Span {
  const CfBlobsLocalArguments &args;
  int n_runs;

  /* Returns the sum of the columns before the one that lies @i pixels from the
   * start of @run. */
  __device__ __forceinline__ Sum &prefix (int run, int i) const
  {
    extern __shared__ uint64_t prefixes[];

    return ((Sum *) prefixes)[run * cf_blobs_prefix_place (CF_RUN) +
        cf_blobs_prefix_place (args.halo + i)];
  }

  /* All threads of the block must call this, with the sums of their columns. */
  __device__ __forceinline__ void add_up (const Words<CF_RUN> &columns) const
  {
    constexpr int WARPS = CF_BLOBS_SPAN_RUNS / WARP;
    __shared__ __align__ (VECTOR_BYTES) Sum warps[WARPS];
    __shared__ uint32_t first, last;
    uint32_t own = 0;

#pragma unroll
    for (int i = 0; i < CF_RUN; i++)
      own += columns[i];
    own = threadIdx.x < n_runs ? own : 0;

    Sum sum = cg::inclusive_scan (this_warp (), (Sum) own), total = 0;
    if (threadIdx.x % WARP == WARP - 1)
      warps[threadIdx.x / WARP] = sum;
    if (threadIdx.x == 0)
      first = columns[0];
    if (threadIdx.x == n_runs - 1)
      last = columns[CF_RUN - 1];
    __syncthreads ();

    sum -= own;
#pragma unroll
    for (int warp = 0; warp < WARPS; warp++) {
      sum += warp == threadIdx.x / WARP ? total : 0;
      total += warp * WARP < n_runs ? warps[warp] : 0;
    }
    if (threadIdx.x < n_runs) {
      Sum *own_prefixes = &prefix (threadIdx.x, 0);

#pragma unroll
      for (int i = 0; i < CF_RUN; sum += columns[i++])
        own_prefixes[i] = sum;
    }
#pragma unroll 1
    for (int i = threadIdx.x; i <= args.window.radius; i += blockDim.x) {
      prefix (0, -i - 1) = -(Sum) (i + 1) * first;
      prefix (n_runs, i) = total + (Sum) i * last;
    }
    __syncthreads ();
  }

  /* Returns a bit for each pixel of the thread's @run, set if it is bright
   * enough. */
  template <int SIZE>
  __device__ __forceinline__ uint32_t compare (const GrayRun<SIZE> &run) const
  {
    const CfBlobsWindow &window = args.window;
    uint32_t bits = 0;

#pragma unroll
    for (int i = CF_RUN - 1; i >= 0; i--) {
      Sum excess = prefix (threadIdx.x, i + window.radius + 1) -
          prefix (threadIdx.x, i - window.radius) + (Sum) window.bias -
          (Sum) sample_of<SIZE> (run, i) * window.n_pixels;

      bits = __funnelshift_l (excess >> 32 * (SIZE - 1), bits, 1);
    }
    return bits;
  }
};

/* These are the runs that a thread needs for one row. */
template <CfPacking PACKING> struct WindowRuns {
  RawRun<PACKING> entering, leaving, middle;
};

template <CfPacking PACKING>
CF_DEVICE void
compare_with_means (const CfBlobsLocalArguments &args)
{
  constexpr int SIZE = SAMPLE_SIZE<PACKING>;
  int left = blockIdx.x * args.step, radius = args.window.radius;
  int start = max (left - args.halo, 0);
  int end = min (left + args.step + args.halo, args.padded_width);
  int own_x = start + threadIdx.x * CF_RUN, x = min (own_x, end - CF_RUN);
  bool decides = own_x >= left && own_x < min (left + args.step, end);
  int top = blockIdx.y * args.band_rows;
  int bottom = min (top + args.band_rows, args.reader.height);
  Span<std::conditional_t<SIZE == 1, uint32_t, uint64_t>> span = { args,
    (end - start) / CF_RUN };
  auto load = [&] (int y) {
    return WindowRuns<PACKING>{
      load_repeating<PACKING> (args.reader, x, y + radius),
      load_repeating<PACKING> (args.reader, x, y - radius - 1),
      load_repeating<PACKING> (args.reader, x, y),
    };
  };
  WindowRuns<PACKING> next = load (top);
  Words<CF_RUN> columns;

#pragma unroll
  for (int i = 0; i < CF_RUN / 4; i++)
    columns.set_vector (
        i, ((uint4 *) &args.columns[blockIdx.y * args.padded_width + x])[i]);

#pragma unroll 1
  for (int y = top; y < bottom; y++) {
    WindowRuns<PACKING> runs = next;

    if (y + 1 < bottom)
      next = load (y + 1);
    add_run<SIZE> (columns, runs.entering, 1);
    add_run<SIZE> (columns, runs.leaving, -1);
    /* The frame's last column is repeated to the end of its run. */
    if (x + CF_RUN > args.reader.width) {
#pragma unroll
      for (int i = 1; i < CF_RUN; i++)
        columns[i] = x + i < args.reader.width ? columns[i] : columns[i - 1];
    }
    span.add_up (columns);
    if (decides)
      *cf_blobs_run_bits (args.bits, args.words_per_row, x, y) =
          span.template compare<SIZE> (runs.middle);
  }
}
