/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The first kernel reads a tile's pixels, and writes its records and the seam
 * entries of its edges. */
#pragma once

#include "kernels/ops/blobs/tally.cuh"
#include "kernels/ops/blobs/tile.cuh"
#include "kernels/pixel/reader.cuh"

/* These are the bits in a pixel's index within a tile, and in a key that ranks
 * the blobs of a tile. */
constexpr int PLACE_BITS = 13, TILE_KEY_BITS = 2 * PLACE_BITS;
static_assert (1 << PLACE_BITS == TILE_WIDTH * TILE_HEIGHT);

/* Returns a bit for each sample of @run, set if it is at least @least. */
template <int SIZE>
CF_DEVICE uint32_t
compare_run (const GrayRun<SIZE> &run, uint32_t least)
{
  /* Multiplying by this gathers the lowest bit of each sample at the top of the
   * word. */
  constexpr uint32_t GATHER = SIZE == 1 ? 0x10204080 : 0x40008000;
  uint32_t bits = 0;

#pragma unroll
  for (int i = 4 * SIZE - 1; i >= 0; i--) {
    uint32_t reached = SIZE == 1 ? __vsetgeu4 (run[i], least * EACH_BYTE)
                                 : __vsetgeu2 (run[i], least * EACH_HALFWORD);

    bits = __funnelshift_l (reached * GATHER, bits, 4 / SIZE);
  }
  return bits;
}

/* Returns a bit for each of the 32 pixels from @x on, set if it reaches the
 * threshold. */
template <CfPacking PACKING>
CF_DEVICE uint32_t
compare_word (const CfBlobsArguments &args, int x, int y)
{
  const CfGrayReader &reader = args.plan.reader;
  uint32_t least = args.least_value ? *args.least_value : args.plan.least_value;
  RawRun<PACKING> runs[WORD / CF_RUN];
  uint32_t word = 0;

  load_runs<PACKING> (
      reader, runs, [&] (int i) { return make_int2 (x + i * CF_RUN, y); });
#pragma unroll
  for (int i = 0; i < WORD / CF_RUN; i++)
    word |= compare_run<SAMPLE_SIZE<PACKING>> (
                gray_values<PACKING> (reader, reader.mix, runs[i]), least)
        << i * CF_RUN;
  return word;
}

/* This takes the place of compare_word() if an earlier kernel has compared. */
CF_DEVICE uint32_t
fetch_word (const CfBlobsArguments &args, int x, int y)
{
  return args.bits[y * args.plan.words_per_row + x / WORD];
}

using WordSource = uint32_t (const CfBlobsArguments &args, int x, int y);

template <WordSource SOURCE>
CF_DEVICE uint32_t
read_word (const CfBlobsArguments &args)
{
  const CfBlobsPlan &plan = args.plan;
  int x = tile_origin ().x + own_place ().x;
  int y = tile_origin ().y + own_place ().y;
  int index = y * plan.words_per_row + x / WORD;

  if (x >= plan.reader.width || y >= plan.reader.height)
    return 0;

  uint32_t allowed = args.mask
      ? __ldg (args.mask + index)
      : __funnelshift_lc (UINT32_MAX, 0, plan.reader.width - x);
  uint32_t word = (SOURCE (args, x, y) ^ plan.flip) & allowed;
  if (args.bits)
    args.bits[index] = word;
  return word;
}

/* A part is a connected component within one tile, in the tile's
 * coordinates. */
struct Part {
  uint32_t left, right, bottom, area, first, sum_x, sum_y;

  __device__ __forceinline__ bool is_piece () const
  {
    return area > 0 &&
        (left == 0 || right == TILE_WIDTH - 1 || first < TILE_WIDTH ||
            bottom == TILE_HEIGHT - 1);
  }

  /* Returns a key that ranks as cf_blobs_key() does, or 0 unless the part is a
   * whole blob that counts. */
  __device__ __forceinline__ uint32_t key (const CfBlobsPlan &plan) const
  {
    CfBlob blob = blob_of (record ());

    return area > 0 && !is_piece () && cf_blobs_counts (&plan, &blob)
        ? ((area + 1) << PLACE_BITS) - 1 - first
        : 0;
  }

  __device__ __forceinline__ CfBlobsRecord record () const
  {
    uint2 at = tile_origin ();

    return { at.x + left, at.x + right, at.y + bottom, area,
      (at.y + first / TILE_WIDTH) << 16 | at.x + first % TILE_WIDTH,
      sum_x + at.x * area, sum_y + at.y * area };
  }
};

/* Parts are measured in batches, with one part for each thread. */
struct Batch {
  Part parts[THREADS];
  uint32_t record_of[THREADS];
  uint32_t n_records, last_record;
  Ranking ranking;
};

struct ScanMemory {
  Tile tile;
  union {
    uint32_t parents[CF_BLOBS_TILE_PARTS];
    Batch batch;
  };
  Counts counts;
};

/* Returns part number @start + threadIdx.x, whose area is 0 if there is no such
 * part. All threads of the block must call this. */
CF_DEVICE Part
measure_batch (ScanMemory &memory, uint32_t word, uint32_t start)
{
  Part *parts = memory.batch.parts;

  parts[threadIdx.x] = { UINT32_MAX, 0, 0, 0, UINT32_MAX, 0, 0 };
  __syncthreads ();
  for_each_stretch (word, [&] (uint32_t node, int bit) {
    uint32_t index = memory.tile.part_of[node] - start;

    if (index >= THREADS)
      return;

    uint32_t length = stretch_length (word, bit), y = own_place ().y;
    uint32_t left = own_place ().x + bit, right = left + length - 1;
    Part &part = parts[index];
    atomicMin (&part.left, left);
    atomicMax (&part.right, right);
    atomicMax (&part.bottom, y);
    atomicAdd (&part.area, length);
    atomicMin (&part.first, y * TILE_WIDTH + left);
    atomicAdd (&part.sum_x, length * (left + right) / 2);
    atomicAdd (&part.sum_y, length * y);
  });
  __syncthreads ();
  return parts[threadIdx.x];
}

/* Returns the lowest key that the tile keeps. A tile keeps no more whole blobs
 * than the list can hold, which bounds the memory for records. */
CF_DEVICE uint32_t
find_tile_cutoff (const CfBlobsPlan &plan, ScanMemory &memory, uint32_t word,
    uint32_t n_parts)
{
  uint32_t keys[CF_BLOBS_TILE_PARTS / THREADS];
  int n_keys = 0;

  if (n_parts <= plan.max_listed)
    return 1;
#pragma unroll 1
  for (uint32_t start = 0; plan.max_listed && start < n_parts; start += THREADS)
    keys[n_keys++] = measure_batch (memory, word, start).key (plan);
  return find_cutoff<uint32_t> (memory.batch.ranking, plan.max_listed,
      TILE_KEY_BITS, [&] (auto function) {
#pragma unroll 1
        for (int i = 0; i < n_keys; i++)
          function (keys[i]);
      });
}

/* Returns the number of a new record if @need is set, and 0 otherwise. All
 * threads of the block must call this. */
CF_DEVICE uint32_t
take_records (const CfBlobsArguments &args, Batch &batch, bool need)
{
  uint32_t rank = need ? atomicAdd (&batch.n_records, 1) : 0;

  __syncthreads ();
  if (threadIdx.x == 0) {
    if (uint32_t count = atomicExch (&batch.n_records, 0))
      batch.last_record = atomicAdd (&args.state->n_records, count);
  }
  __syncthreads ();
  return need ? batch.last_record + 1 + rank : 0;
}

/* Calls @function for each pixel on the tile's edges that this thread handles,
 * with its x, its y and its entry in the seams. */
template <class Function>
CF_DEVICE void
for_each_edge_pixel (const CfBlobsArguments &args, Function function)
{
  static_assert (THREADS == 2 * TILE_WIDTH && TILE_HEIGHT <= TILE_WIDTH);
  uint32_t is_last = threadIdx.x / TILE_WIDTH, along = threadIdx.x % TILE_WIDTH;

  function (along, is_last * (TILE_HEIGHT - 1),
      args.rows.lines[(2 * blockIdx.y + is_last) * args.rows.length +
          tile_origin ().x + along]);
  if (along < TILE_HEIGHT)
    function (is_last * (TILE_WIDTH - 1), along,
        args.columns.lines[(2 * blockIdx.x + is_last) * args.columns.length +
            tile_origin ().y + along]);
}

CF_DEVICE void
record_batch (const CfBlobsArguments &args, ScanMemory &memory, uint32_t word,
    uint32_t start, uint32_t cutoff)
{
  Part part = measure_batch (memory, word, start);
  uint32_t key = part.key (args.plan);
  uint32_t record =
      take_records (args, memory.batch, part.is_piece () || key >= cutoff);

  if (record) {
    args.records[record] = part.record ();
    args.parents[record] = part.is_piece () ? record : CF_BLOBS_WHOLE;
  }
  if (key)
    memory.counts.add (args, blob_of (part.record ()));
  memory.batch.record_of[threadIdx.x] = record;
  if (args.totals && part.area)
    args.labels
        .records[tile_index () * CF_BLOBS_TILE_PARTS + start + threadIdx.x] =
        record;
  __syncthreads ();

  for_each_edge_pixel (args, [&] (int x, int y, uint32_t &piece) {
    uint32_t index = memory.tile.part_at (x, y) - start;

    if (index < THREADS)
      piece = memory.batch.record_of[index];
  });
}

CF_DEVICE void
save_labels (const CfBlobsLabels &labels, const Tile &tile, uint32_t word,
    uint32_t n_parts)
{
  if (threadIdx.x == 0)
    labels.n_parts[tile_index ()] = n_parts;
  for_each_stretch (word, [&] (uint32_t node, int) {
    labels.parts[tile_index () * CF_BLOBS_TILE_PARTS + node] =
        tile.part_of[node];
  });
}

template <WordSource SOURCE>
CF_DEVICE void
scan_tile (const CfBlobsArguments &args)
{
  __shared__ ScanMemory memory;
  uint32_t word = read_word<SOURCE> (args);

  for_each_edge_pixel (args, [] (int, int, uint32_t &piece) { piece = 0; });

  uint32_t n_parts =
      memory.tile.find_parts (word, memory.parents, args.plan.diagonals);
  if (args.totals)
    save_labels (args.labels, memory.tile, word, n_parts);
  if (n_parts == 0)
    return;

  memory.counts.clear ();
  if (threadIdx.x == 0)
    memory.batch.n_records = 0;

  uint32_t cutoff = find_tile_cutoff (args.plan, memory, word, n_parts);
  for (uint32_t start = 0; start < n_parts; start += THREADS)
    record_batch (args, memory, word, start, cutoff);
  memory.counts.publish (args);
}
