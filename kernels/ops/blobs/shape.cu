/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These kernels measure the shapes of the listed blobs, and are in the order in
 * which they run. The first two have the scan's tiles and threads. A block adds
 * up each of its listed parts in shared memory, in the tile's coordinates, and
 * then adds the part to its blob's totals. */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/blobs/color.cuh"
#include "kernels/ops/blobs/tile.cuh"

constexpr uint32_t UNLISTED = UINT32_MAX;

/* Returns the word @dx words and @dy rows from the thread's own, or 0 if that
 * is outside the frame. */
CF_DEVICE uint32_t
word_near (const CfBlobsArguments &args, int dx, int dy)
{
  uint32_t column = (tile_origin ().x + own_place ().x) / WORD + dx;
  uint32_t y = tile_origin ().y + own_place ().y + dy;

  return column < args.plan.words_per_row && y < args.plan.reader.height
      ? args.bits[y * args.plan.words_per_row + column]
      : 0;
}

CF_DEVICE Neighbours
neighbours_in_row (const CfBlobsArguments &args, int dy)
{
  uint32_t word = word_near (args, 0, dy);

  return { __funnelshift_l (word_near (args, -1, dy), word, 1), word,
    __funnelshift_r (word, word_near (args, 1, dy), 1) };
}

/* Returns the place in the list of the blob that @record belongs to. */
CF_DEVICE uint32_t
find_place (const CfBlobsArguments &args, uint32_t record)
{
  if (!record)
    return UNLISTED;

  uint32_t parent = args.parents[record];
  uint64_t key = args.keys[parent == CF_BLOBS_WHOLE || parent == record
          ? record
          : find_root (args.parents, parent)];
  return key & CF_BLOBS_LISTED ? (uint32_t) key : UNLISTED;
}

/* Goes through the tile's listed parts in batches, with a thread for each part.
 * All threads of the block must call this.
 *
 * @place_of turns a part's entry in the labels' records into its place in the
 * list. @start returns a new Part for a blob's totals, @add adds a stretch to a
 * Part, given its first bit and its length, and @finish adds a Part to the
 * totals. */
template <class Part, class PlaceOf, class Start, class Add, class Finish>
CF_DEVICE void
measure_parts (const CfBlobsArguments &args, uint32_t n_parts, uint32_t word,
    PlaceOf place_of, Start start, Add add, Finish finish)
{
  __shared__ Part parts[THREADS];
  __shared__ bool is_listed[THREADS];
  uint32_t base = tile_index () * CF_BLOBS_TILE_PARTS;

  for (uint32_t first = 0; first < n_parts; first += THREADS) {
    uint32_t place = first + threadIdx.x < n_parts
        ? place_of (args.labels.records[base + first + threadIdx.x])
        : UNLISTED;

    is_listed[threadIdx.x] = place != UNLISTED;
    if (place != UNLISTED)
      parts[threadIdx.x] = start (args.totals[place]);
    if (!__syncthreads_or (place != UNLISTED))
      continue;

    for_each_stretch (word, [&] (uint32_t node, int bit) {
      uint32_t index = n_parts > 1 ? args.labels.parts[base + node] - first : 0;

      if (index < THREADS && is_listed[index])
        add (parts[index], bit, stretch_length (word, bit));
    });
    __syncthreads ();
    if (place != UNLISTED)
      finish (parts[threadIdx.x], args.totals[place]);
  }
}

struct Moments {
  uint32_t area, x, y, xx, xy, yy, samples[3];
  int cycles;

  __device__ __forceinline__ void add_stretch (uint32_t left, uint32_t length)
  {
    uint32_t row = own_place ().y, right = left + length - 1;
    uint32_t sum = length * (left + right) / 2;

    atomicAdd (&area, length);
    atomicAdd (&x, sum);
    atomicAdd (&y, length * row);
    atomicAdd (&xx, cf_blob_sum_squares (left, length));
    atomicAdd (&xy, sum * row);
    atomicAdd (&yy, length * row * row);
  }

  __device__ __forceinline__ void add_to (CfBlobTotals &totals) const
  {
    unsigned long long left = tile_origin ().x, top = tile_origin ().y;

    atomicAdd (&totals.sum_xx, xx + left * (2 * x + left * area));
    atomicAdd (&totals.sum_xy, xy + left * y + top * (x + left * area));
    atomicAdd (&totals.sum_yy, yy + top * (2 * y + top * area));
    atomicAdd ((unsigned long long *) &totals.cycles, (long long) cycles);
#pragma unroll
    for (int c = 0; c < 3; c++)
      atomicAdd (&totals.sample_sums[c], samples[c]);
  }
};

/* Returns the sum of the samples of @run that have a bit in @bits. */
template <int SIZE>
CF_DEVICE uint32_t
add_samples (const GrayRun<SIZE> &run, uint32_t bits)
{
  uint32_t sum = 0;

#pragma unroll
  for (int i = 0; i < 4; i++) {
    uint32_t ones = bytes_from_bits (bits >> 4 * i) & EACH_BYTE;

    if constexpr (SIZE == 1)
      sum = __dp4a (run[i], ones, sum);
    else
      sum = __dp2a_hi (run[2 * i + 1], ones, __dp2a_lo (run[2 * i], ones, sum));
  }
  return sum;
}

/* This also replaces each part's record by its place, for the next kernel. */
template <CfPacking PACKING>
CF_DEVICE void
add_moments (const CfBlobsShapeArguments &shape)
{
  constexpr int SIZE = SAMPLE_SIZE<PACKING>;
  const CfBlobsArguments &args = shape.blobs;
  uint32_t n_parts = args.labels.n_parts[tile_index ()];
  Neighbours row = neighbours_in_row (args, 0);
  ColorRun<PACKING> runs[WORD / CF_RUN] = {};
  Contacts contacts = {};

  if (n_parts == 0)
    return;
  if (row.own) {
    contacts =
        find_contacts (row, neighbours_in_row (args, -1), args.plan.diagonals);
#pragma unroll
    for (int i = 0; i < WORD / CF_RUN; i++)
      runs[i] = read_colors<PACKING> (shape.reader,
          tile_origin ().x + own_place ().x + i * CF_RUN,
          tile_origin ().y + own_place ().y);
  }

  measure_parts<Moments> (
      args, n_parts, row.own,
      [&] (uint32_t &entry) { return entry = find_place (args, entry); },
      [] (const CfBlobTotals &) { return Moments{}; },
      [&] (Moments &part, int bit, uint32_t length) {
        uint32_t bits = __funnelshift_lc (UINT32_MAX, 0, length) << bit;

        part.add_stretch (own_place ().x + bit, length);
        /* A stretch that goes on from the previous word is not a new one. */
        if (int cycles =
                __popc ((contacts.straight | contacts.leftward) & bits) +
                __popc (contacts.rightward & bits) - __popc (~row.left & bits))
          atomicAdd (&part.cycles, cycles);
#pragma unroll
        for (int c = 0; c < 3; c++) {
          if (uint32_t sum = add_samples<SIZE> (runs[0].components[c], bits) +
                  add_samples<SIZE> (runs[1].components[c], bits >> CF_RUN))
            atomicAdd (&part.samples[c], sum);
        }
      },
      [] (const Moments &part, CfBlobTotals &totals) { part.add_to (totals); });
}

struct Reach {
  CfBlobAxis axis;
  int ways[CF_BLOBS_WAYS];
};

CF_DEVICE void
extend_reach (const CfBlobsShapeArguments &shape)
{
  const CfBlobsArguments &args = shape.blobs;

  measure_parts<Reach> (
      args, args.labels.n_parts[tile_index ()], word_near (args, 0, 0),
      [] (uint32_t place) { return place; },
      [] (const CfBlobTotals &totals) {
        return Reach{ cf_blob_axis (&totals),
          { INT32_MIN, INT32_MIN, INT32_MIN, INT32_MIN } };
      },
      [] (Reach &part, int bit, uint32_t length) {
        CfBlobAxis axis = part.axis;

#pragma unroll
        for (int way = 0; way < CF_BLOBS_WAYS; way++) {
          CfBlobAxis to = cf_blob_way (axis, way);
          int x = own_place ().x + bit + (to.x > 0 ? length - 1 : 0);

          atomicMax (&part.ways[way], x * to.x + (int) own_place ().y * to.y);
        }
      },
      [] (const Reach &part, CfBlobTotals &totals) {
        long long left = tile_origin ().x, top = tile_origin ().y;

#pragma unroll
        for (int way = 0; way < CF_BLOBS_WAYS; way++) {
          CfBlobAxis to = cf_blob_way (part.axis, way);

          atomicMax (
              &totals.reach[way], part.ways[way] + left * to.x + top * to.y);
        }
      });
}

/* Copies the totals to the host. */
CF_DEVICE void
publish_totals (const CfBlobsShapeArguments &shape)
{
  static_assert (sizeof (CfBlobTotals) % VECTOR_BYTES == 0);
  uint32_t n_vectors =
      shape.blobs.state->n_listed * (sizeof (CfBlobTotals) / VECTOR_BYTES);

  for (uint32_t i = blockIdx.x * THREADS + threadIdx.x; i < n_vectors;
       i += gridDim.x * THREADS)
    ((uint4 *) shape.host_totals)[i] = ((uint4 *) shape.blobs.totals)[i];
}

#define MOMENTS_KERNEL(PACKING) \
  CF_EARLY_KERNEL (cf_blobs_add_moments_##PACKING, CfBlobsShapeArguments, \
      (THREADS, 4 / SAMPLE_SIZE<CF_PACKING_##PACKING>), \
      add_moments<CF_PACKING_##PACKING>)
CF_FOR_EACH_PACKING (MOMENTS_KERNEL)

CF_EARLY_KERNEL (
    cf_blobs_extend_reach, CfBlobsShapeArguments, (THREADS, 4), extend_reach)
CF_EARLY_KERNEL (
    cf_blobs_publish_totals, CfBlobsShapeArguments, (THREADS), publish_totals)
