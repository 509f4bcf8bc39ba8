/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is the listing kernel. Each block counts the joined blobs in its share
 * of the records, and chooses those with the highest keys as finalists. The
 * last block to finish lists the best of the finalists. */
#pragma once

#include "kernels/ops/blobs/tally.cuh"

constexpr uint32_t LIST_THREADS = CF_BLOBS_LIST_THREADS;
/* A block takes at least this many records, as fewer are not worth a block. */
constexpr uint32_t LEAST_SHARE = 4 * LIST_THREADS;

struct ListMemory {
  Counts counts;
  Ranking ranking;
  uint32_t n_listed;
};

/* Returns the key of a record, or 0 if it is not a blob that counts. A joined
 * blob is also added to @counts; the first kernel has counted the whole
 * ones. */
CF_DEVICE uint64_t
count_record (const CfBlobsArguments &args, Counts &counts, uint32_t record)
{
  uint32_t parent = args.parents[record];
  CfBlob blob = blob_of (args.records[record]);

  if (parent != CF_BLOBS_WHOLE) {
    if (parent != record || !cf_blobs_counts (&args.plan, &blob))
      return 0;
    counts.add (args, blob);
  }
  return cf_blobs_key (&args.plan, &blob);
}

/* Calls @function with the index of each of the max_listed highest @keys from
 * @start up to, but not including, @end. All threads of the block must call
 * this. */
template <class Function>
CF_DEVICE void
for_each_best (const CfBlobsPlan &plan, Ranking &ranking, const uint64_t *keys,
    uint32_t start, uint32_t end, Function function)
{
  uint64_t cutoff = end - start <= plan.max_listed
      ? 1
      : find_cutoff<uint64_t> (
            ranking, plan.max_listed, 2 * plan.place_bits, [&] (auto take_key) {
              for (uint32_t i = start + threadIdx.x; i < end; i += LIST_THREADS)
                take_key (keys[i]);
            });

  for (uint32_t i = start + threadIdx.x; i < end; i += LIST_THREADS) {
    if (keys[i] >= cutoff)
      function (i);
  }
}

CF_DEVICE void
name_finalists (const CfBlobsArguments &args, ListMemory &memory)
{
  uint32_t n_records = args.state->n_records;
  uint32_t share = max (n_records / gridDim.x + 1, LEAST_SHARE);
  uint32_t start = 1 + blockIdx.x * share;
  uint32_t end = min (start + share, 1 + n_records);

  if (start >= end)
    return;

  memory.counts.clear ();
  __syncthreads ();
  for (uint32_t i = start + threadIdx.x; i < end; i += LIST_THREADS)
    args.keys[i] = count_record (args, memory.counts, i);
  __syncthreads ();
  memory.counts.publish (args);

  for_each_best (
      args.plan, memory.ranking, args.keys, start, end, [&] (uint32_t record) {
        uint32_t place = atomicAdd (&args.state->n_finalists, 1);

        args.finalists[place] = record;
        args.finalist_keys[place] = args.keys[record];
      });
}

CF_DEVICE void
write_results (const CfBlobsArguments &args, ListMemory &memory)
{
  CfBlobsState &state = *args.state;
  CfBlobs &results = *args.results;

  if (threadIdx.x <= CF_BLOBS_MAX_ZONES) {
    (threadIdx.x ? results.zone_counts[threadIdx.x - 1] : results.count) =
        state.counts[threadIdx.x];
    state.counts[threadIdx.x] = 0;
  }
  for_each_best (args.plan, memory.ranking, args.finalist_keys, 0,
      state.n_finalists, [&] (uint32_t finalist) {
        uint32_t place = atomicAdd (&memory.n_listed, 1);
        uint32_t record = args.finalists[finalist];
        CfBlob blob = blob_of (args.records[record]);

        if (args.totals) {
          args.totals[place] = cf_blob_totals_new (blob);
          args.keys[record] = CF_BLOBS_LISTED | place;
        } else {
          results.listed[place] = blob;
        }
      });
  __syncthreads ();
  if (threadIdx.x == 0) {
    results.n_listed = state.n_listed = memory.n_listed;
    state.n_records = state.n_finalists = 0;
  }
}

CF_DEVICE void
list_blobs (const CfBlobsArguments &args)
{
  __shared__ ListMemory memory;

  if (threadIdx.x == 0)
    memory.n_listed = 0;
  name_finalists (args, memory);
  __syncthreads ();
  if (__syncthreads_or (
          threadIdx.x == 0 && is_last_block (&args.state->blocks_done)))
    write_results (args, memory);
}
