/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/device/reduce.cuh"
#include "kernels/ops/tensorstats/launch.h"

constexpr int THREADS = CF_TENSORSTATS_THREADS, WARPS = THREADS / WARP;

template <CfTensorType TYPE>
CF_DEVICE void
add_vectors (CfTensorTotals &totals, const uint4 *vectors, uint32_t start)
{
  /* Bytes are bound by their arithmetic, and need the registers. */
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

template <CfTensorType TYPE>
CF_DEVICE void
add_piece (CfTensorTotals &totals, const uint8_t *data, CfTensorPiece piece)
{
  const size_t size = cf_tensor_sample_size (TYPE);
  const uint8_t *bytes = data + piece.start * size;

  if (piece.length * size == CF_TENSORSTATS_PIECE_BYTES &&
      (uintptr_t) bytes % VECTOR_BYTES == 0) {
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

/* Totals as words, in which they cross lanes and pass the first-level cache. */
union TotalWords {
  static constexpr int COUNT = sizeof (CfTensorTotals) / 8;
  CfTensorTotals totals;
  unsigned long long words[COUNT];
};

/* Lane 0 gets those of the first @n_lanes. */
CF_DEVICE CfTensorTotals
merge_lanes (bool is_float, CfTensorTotals totals, int n_lanes)
{
#pragma unroll 1
  for (int distance = n_lanes / 2; distance > 0; distance /= 2) {
    TotalWords other = { totals };

#pragma unroll
    for (unsigned long long &word : other.words)
      word = __shfl_down_sync (WHOLE_WARP, word, distance);
    totals = cf_tensor_totals_merge (is_float, totals, other.totals);
  }
  return totals;
}

/* Thread 0 gets those of all. */
CF_DEVICE CfTensorTotals
merge_block (bool is_float, CfTensorTotals totals)
{
  __shared__ CfTensorTotals of_warps[WARPS];

  totals = merge_lanes (is_float, totals, WARP);
  if (threadIdx.x % WARP == 0)
    of_warps[threadIdx.x / WARP] = totals;
  __syncthreads ();
  return threadIdx.x < WARP
      ? merge_lanes (is_float, of_warps[threadIdx.x % WARPS], WARPS)
      : totals;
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
