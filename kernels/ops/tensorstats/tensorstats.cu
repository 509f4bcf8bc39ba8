/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/device/reduce.cuh"
#include "kernels/ops/tensorstats/launch.h"

constexpr int THREADS = CF_TENSORSTATS_THREADS, WARPS = THREADS / WARP;

template <CfTensorType TYPE>
CF_DEVICE void
add_vectors (CfTensorTotals &totals, const uint4 *vectors, uint32_t start)
{
  /* 8-bit samples are bound by arithmetic, and need the registers for that. */
  constexpr int IN_FLIGHT = TYPE <= CF_TENSOR_INT8 ? 1 : 4;
  const int size = cf_tensor_sample_size (TYPE), samples = VECTOR_BYTES / size;

#pragma unroll 1
  for (int first = threadIdx.x % WARP;
       first < CF_TENSORSTATS_PIECE_BYTES / VECTOR_BYTES;
       first += IN_FLIGHT * WARP) {
    ulonglong2 loaded[IN_FLIGHT];

#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++)
      loaded[i] = __ldg ((const ulonglong2 *) vectors + first + i * WARP);
#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++) {
#pragma unroll
      for (int byte = 0; byte < VECTOR_BYTES; byte += size)
        cf_tensor_totals_add (&totals, TYPE,
            (byte < 8 ? loaded[i].x : loaded[i].y) >> byte % 8 * 8,
            start + (first + i * WARP) * samples + byte / size);
    }
  }
}

/* This is add_vectors() for samples that fit a float. Only the sums need double
 * precision, and the rest is much faster without it. */
template <CfTensorType TYPE>
CF_DEVICE void
add_floats (CfTensorTotals &totals, const uint4 *vectors, uint32_t start)
{
  constexpr int IN_FLIGHT = 4;
  constexpr int SAMPLES = TYPE == CF_TENSOR_FLOAT32 ? 4 : 8;

#pragma unroll 1
  for (int first = threadIdx.x % WARP;
       first < CF_TENSORSTATS_PIECE_BYTES / VECTOR_BYTES;
       first += IN_FLIGHT * WARP) {
    Words<4 * IN_FLIGHT> words;
    auto sample = [&] (int i) {
      return TYPE == CF_TENSOR_FLOAT32
          ? __uint_as_float (words[i])
          : __half2float (__ushort_as_half (sample_of<2> (words, i)));
    };

#pragma unroll
    for (int i = 0; i < IN_FLIGHT; i++)
      words.set_vector (i, __ldg (vectors + first + i * WARP));

    /* Any number replaces an extreme that is NaN. */
    float min = totals.count ? (float) totals.min : NAN;
    float max = totals.count ? (float) totals.max : NAN;
    int min_at = -1, max_at = -1, count = 0;
    if (totals.count == 0) {
      float pivot = 0;

#pragma unroll
      for (int i = IN_FLIGHT * SAMPLES - 1; i >= 0; i--)
        pivot = isnan (sample (i)) ? pivot : sample (i);
      totals.real.pivot = pivot;
    }

#pragma unroll
    for (int i = 0; i < IN_FLIGHT * SAMPLES; i++) {
      int at = i / SAMPLES * WARP * SAMPLES + i % SAMPLES;
      float number = sample (i);
      bool counts = !isnan (number);
      double distance = number - totals.real.pivot;

      if (counts & !(number >= min)) {
        min = number;
        min_at = at;
      }
      if (counts & !(number <= max)) {
        max = number;
        max_at = at;
      }
      if (counts) {
        count++;
        totals.real.sum += distance;
        totals.real.squares = fma (distance, distance, totals.real.squares);
      }
    }

    totals.count += count;
    totals.nan_count += IN_FLIGHT * SAMPLES - count;
    if (min_at >= 0) {
      totals.min = min;
      totals.min_at = start + first * SAMPLES + min_at;
    }
    if (max_at >= 0) {
      totals.max = max;
      totals.max_at = start + first * SAMPLES + max_at;
    }
  }
}

template <CfTensorType TYPE>
CF_DEVICE void
add_piece (CfTensorTotals &totals, const uint8_t *data, CfTensorPiece piece)
{
  const size_t size = cf_tensor_sample_size (TYPE);
  const uint8_t *bytes = data + piece.start * size;

  if (piece.length * size == CF_TENSORSTATS_PIECE_BYTES &&
      (uintptr_t) bytes % VECTOR_BYTES == 0) {
    if constexpr (TYPE == CF_TENSOR_FLOAT16 || TYPE == CF_TENSOR_FLOAT32)
      add_floats<TYPE> (totals, (const uint4 *) bytes, piece.start);
    else
      add_vectors<TYPE> (totals, (const uint4 *) bytes, piece.start);
    return;
  }

  for (uint32_t i = threadIdx.x % WARP; i < piece.length; i += WARP) {
    uint64_t bits = 0;

#pragma unroll
    for (int byte = 0; byte < size; byte++)
      bits |= (uint64_t) bytes[i * size + byte] << 8 * byte;
    cf_tensor_totals_add (&totals, TYPE, bits, piece.start + i);
  }
}

/* This gives the totals as words, so that __ldcg() can load them past the L1
 * cache. */
union TotalWords {
  static constexpr int COUNT = sizeof (CfTensorTotals) / 8;
  CfTensorTotals totals;
  unsigned long long words[COUNT];
};

template <class Number>
CF_DEVICE Number
sum_lanes (Number number)
{
#pragma unroll
  for (int distance = WARP / 2; distance > 0; distance /= 2)
    number += __shfl_xor_sync (WHOLE_WARP, number, distance);
  return number;
}

/* Returns the lane with the greatest @number among those for which @competes is
 * set. A tie goes to the lowest index @at. */
CF_DEVICE int
find_greatest (bool competes, double number, uint32_t at)
{
  /* Adding 0.0 changes -0.0 to +0.0. The keys then sort as the numbers do. */
  long long bits = __double_as_longlong (number + 0.0);
  uint64_t key = bits ^ (bits >> 63 | INT64_MIN);
  const uint32_t parts[] = { (uint32_t) (key >> 32), (uint32_t) key, ~at };

#pragma unroll
  for (uint32_t part : parts)
    competes &= part == warp_max (competes ? part : 0);
  return __ffs (__ballot_sync (WHOLE_WARP, competes)) - 1;
}

/* Does what cf_tensor_totals_merge() does, over a warp. Every lane gets the
 * result. */
CF_DEVICE CfTensorTotals
merge_lanes (bool is_float, const CfTensorTotals &own)
{
  CfTensorTotals all = {};

  all.count = warp_sum (own.count);
  all.nan_count = warp_sum (own.nan_count);
  if (all.count == 0)
    return all;

  int lowest = find_greatest (own.count, -own.min, own.min_at);
  int highest = find_greatest (own.count, own.max, own.max_at);
  all.min = __shfl_sync (WHOLE_WARP, own.min, lowest);
  all.min_at = __shfl_sync (WHOLE_WARP, own.min_at, lowest);
  all.max = __shfl_sync (WHOLE_WARP, own.max, highest);
  all.max_at = __shfl_sync (WHOLE_WARP, own.max_at, highest);

  if (is_float) {
    all.real.pivot = __shfl_sync (WHOLE_WARP, own.real.pivot,
        __ffs (__ballot_sync (WHOLE_WARP, own.count)) - 1);

    double shift = own.count ? own.real.pivot - all.real.pivot : 0;
    double shifted_sum = own.real.sum + own.count * shift;
    all.real.sum = sum_lanes (shifted_sum);
    all.real.squares =
        sum_lanes (own.real.squares + shift * (own.real.sum + shifted_sum));
  } else {
    all.whole.sum = sum_lanes (own.whole.sum);
    all.whole.low_squares = sum_lanes (own.whole.low_squares);
    all.whole.high_squares = sum_lanes (own.whole.high_squares);
  }
  return all;
}

/* Returns the whole block's totals to thread 0. */
CF_DEVICE CfTensorTotals
merge_block (bool is_float, CfTensorTotals totals)
{
  __shared__ CfTensorTotals of_warps[WARPS];

  totals = merge_lanes (is_float, totals);
  if (threadIdx.x % WARP == 0)
    of_warps[threadIdx.x / WARP] = totals;
  __syncthreads ();
  if (threadIdx.x >= WARP)
    return totals;
  return merge_lanes (
      is_float, threadIdx.x < WARPS ? of_warps[threadIdx.x] : CfTensorTotals{});
}

template <CfTensorType TYPE>
CF_DEVICE void
measure (const CfTensorStatsLaunch &args)
{
  const bool is_float = cf_tensor_is_float (TYPE);
  CfTensorTotals totals = {};
  int area = 0;

  while (args.first_block[area + 1] <= blockIdx.x)
    area++;

  int first_block = args.first_block[area],
      n_blocks = args.first_block[area + 1] - first_block;
  for (int i = args.first_piece[area] + (blockIdx.x - first_block) * WARPS +
           threadIdx.x / WARP;
       i < args.first_piece[area + 1]; i += n_blocks * WARPS)
    add_piece<TYPE> (totals, args.data, args.pieces[i]);

  totals = merge_block (is_float, totals);
  if (threadIdx.x == 0)
    args.block_totals[blockIdx.x] = totals;
  if (!__syncthreads_or (threadIdx.x == 0 &&
          is_last_block (&args.blocks_done[area], n_blocks)))
    return;

  totals = {};
  for (int i = threadIdx.x; i < n_blocks; i += THREADS) {
    TotalWords *theirs = (TotalWords *) &args.block_totals[first_block + i],
               copy;

#pragma unroll
    for (int k = 0; k < TotalWords::COUNT; k++)
      copy.words[k] = __ldcg (&theirs->words[k]);
    totals = cf_tensor_totals_merge (is_float, totals, copy.totals);
  }
  totals = merge_block (is_float, totals);
  if (threadIdx.x == 0)
    args.totals[area] = totals;
}

#define TENSORSTATS_KERNEL(TYPE) \
  CF_KERNEL (cf_tensorstats_##TYPE, CfTensorStatsLaunch, \
      (THREADS, CF_TENSORSTATS_BLOCKS_PER_MULTIPROCESSOR), measure<TYPE>)

CF_FOR_EACH_TENSOR_TYPE (TENSORSTATS_KERNEL)
