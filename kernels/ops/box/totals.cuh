/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A block keeps running totals of the column sums along its strip of a row. A
 * window's sum is the difference of two totals. */
#pragma once

#include "kernels/ops/box/columns.cuh"

constexpr int STRIP_WARPS = CF_BOX_MAX_STRIP / WARP;

template <int SAMPLE_SIZE> struct Totals {
  static constexpr int SAMPLES = VECTOR_BYTES / SAMPLE_SIZE;
  static constexpr int PITCH = CF_BOX_MAX_STRIP + 1;

  /* The first index is the sample and the second the thread, so that a warp
   * always reads adjacent words. Each column continues with the next thread's
   * totals, so that a vector's worth lies at constant offsets from any
   * start. */
  uint32_t running[2 * SAMPLES][PITCH];
  uint32_t of_warp[4][STRIP_WARPS]; /* The first index is the channel. */

  /* The totals before the strip are zeros, and need no thread of their own. */
  __device__ __forceinline__ void start ()
  {
    if (threadIdx.x < SAMPLES)
      running[threadIdx.x][0] = 0;
  }

  __device__ __forceinline__ void set (int k, uint32_t total)
  {
    running[k][threadIdx.x + 1] = running[SAMPLES + k][threadIdx.x] = total;
  }

  /* Returns the running totals that start @distance samples after the thread's
   * first sample. */
  __device__ __forceinline__ const uint32_t *from (int distance) const
  {
    return running[distance & (SAMPLES - 1)] + threadIdx.x + 1 +
        (distance >> (5 - SAMPLE_SIZE));
  }
};

/* Fills @totals from the block's column sums. The totals may wrap around, but
 * their differences are still correct. */
template <int SAMPLE_SIZE, typename Step>
CF_DEVICE void
accumulate (Totals<SAMPLE_SIZE> &totals, const ColumnSums &sums)
{
  constexpr int SAMPLES = Totals<SAMPLE_SIZE>::SAMPLES, PERIOD = Step::PERIOD;
  int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  uint32_t own[SAMPLES], last[PERIOD], before[PERIOD];

#pragma unroll
  for (int k = 0; k < SAMPLES; k++) {
    uint32_t previous = k < Step::of (k) ? 0 : own[k - Step::of (k)];

    /* The dot product selects a halfword and adds it in one instruction. */
    own[k] = SAMPLE_SIZE == 2 ? sums[k] + previous
                              : __dp2a_lo (sums[k / 4 * 2 + k % 2],
                                    k % 4 < 2 ? 1U : 0x100U, previous);
  }

  /* Channels are numbered from a thread's first sample. With three channels,
   * the numbering rotates from one thread to the next. */
#pragma unroll
  for (int c = 0; c < PERIOD; c++)
    before[c] = last[c] =
        own[c + (SAMPLES - 1 - c) / Step::of (c) * Step::of (c)];
#pragma unroll
  for (int distance = 1; distance < WARP; distance *= 2) {
    uint32_t left[PERIOD];

#pragma unroll
    for (int c = 0; c < PERIOD; c++)
      left[c] = __shfl_up_sync (
          WHOLE_WARP, before[(c + distance * SAMPLES) % PERIOD], distance);
#pragma unroll
    for (int c = 0; c < PERIOD; c++)
      before[c] += lane >= distance ? left[c] : 0;
  }

  auto channel = [] (int c) { return (c + threadIdx.x * SAMPLES) % PERIOD; };
#pragma unroll
  for (int c = 0; c < PERIOD; c++) {
    if (lane == 31)
      totals.of_warp[channel (c)][warp] = before[c];
  }
  __syncthreads ();

  /* Each group of eight lanes adds up one channel of the earlier warps. */
  uint32_t earlier = lane % STRIP_WARPS < warp && lane / STRIP_WARPS < PERIOD
      ? totals.of_warp[lane / STRIP_WARPS][lane % STRIP_WARPS]
      : 0;
#pragma unroll
  for (int distance = 1; distance < STRIP_WARPS; distance *= 2)
    earlier += __shfl_xor_sync (WHOLE_WARP, earlier, distance);
#pragma unroll
  for (int c = 0; c < PERIOD; c++)
    before[c] +=
        __shfl_sync (WHOLE_WARP, earlier, channel (c) * STRIP_WARPS) - last[c];

#pragma unroll
  for (int k = 0; k < SAMPLES; k++)
    totals.set (k, own[k] + before[k % PERIOD]);
  __syncthreads ();
}

template <int SAMPLE_SIZE>
CF_DEVICE uint4
window_means (const Totals<SAMPLE_SIZE> &totals, const CfWindowParity *parities,
    int shift)
{
  return pack_samples<SAMPLE_SIZE, 4> ([&] (int k) {
    const CfWindowParity &parity = parities[k % 2];
    int reach = parity.radius * parity.step;
    int row = k * Totals<SAMPLE_SIZE>::PITCH;
    uint32_t sum =
        totals.from (reach)[row] - totals.from (-reach - parity.step)[row];

    return cf_window_mean (sum, parity.divisor)
        << (SAMPLE_SIZE == 2 ? shift : 0);
  }).vector (0);
}
