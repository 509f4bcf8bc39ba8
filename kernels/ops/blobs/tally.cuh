/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* With these, a block counts blobs and finds the largest of them. */
#pragma once

#include "kernels/device/reduce.cuh"
#include "kernels/ops/blobs/launch.h"

CF_DEVICE CfBlob
blob_of (const CfBlobsRecord &record)
{
  return { record.left, record.first >> 16, record.right, record.bottom,
    record.area, record.first & 0xffff, record.sum_x, record.sum_y };
}

/* A block's counts lie in shared memory. clear(), add() and publish() need
 * barriers between them. */
struct Counts {
  uint32_t counts[1 + CF_BLOBS_MAX_ZONES];

  __device__ __forceinline__ void clear ()
  {
    if (threadIdx.x <= CF_BLOBS_MAX_ZONES)
      counts[threadIdx.x] = 0;
  }

  __device__ __forceinline__ void add (
      const CfBlobsArguments &args, const CfBlob &blob)
  {
    atomicAdd (&counts[0], 1);
    if (!args.zones)
      return;

    int x = cf_blobs_center (&args.plan, blob.sum_x, blob.area);
    int y = cf_blobs_center (&args.plan, blob.sum_y, blob.area);
    uint64_t near = 0;

    /* All bounding boxes are tested first, so that the lanes then search their
     * own zones in parallel. */
#pragma unroll 8
    for (int i = 0; i < args.plan.n_zones; i++)
      near |= (uint64_t) cf_blobs_rect_holds (args.zones->bounds[i], x, y) << i;
    for (; near; near &= near - 1) {
      int zone = __ffsll (near) - 1;

      if (cf_blobs_zone_holds (args.zones, zone, x, y))
        atomicAdd (&counts[1 + zone], 1);
    }
  }

  __device__ __forceinline__ void publish (const CfBlobsArguments &args) const
  {
    if (threadIdx.x <= CF_BLOBS_MAX_ZONES && counts[threadIdx.x])
      atomicAdd (&args.state->counts[threadIdx.x], counts[threadIdx.x]);
  }
};

constexpr int DIGIT_BITS = 8, N_DIGITS = 1 << DIGIT_BITS;

/* This is the shared memory for the radix selection in find_cutoff(). */
struct Ranking {
  uint32_t n_keys[N_DIGITS];
  uint32_t digit; /* The digit of the cutoff that was chosen last. */
  /* How many of the keys with that digit are wanted, or 0 if all are. */
  uint32_t wanted;

  /* Finds the digit at which @n_wanted keys are reached, counting from the
   * highest digit down. The first warp calls this. */
  __device__ __forceinline__ void choose_digit (uint32_t n_wanted)
  {
    constexpr int EACH = N_DIGITS / WARP;
    int highest = N_DIGITS - 1 - EACH * threadIdx.x;
    uint32_t own = 0;

#pragma unroll
    for (int i = 0; i < EACH; i++)
      own += n_keys[highest - i];

    uint32_t above = cg::exclusive_scan (this_warp (), own);
#pragma unroll
    for (int i = 0; i < EACH; i++) {
      uint32_t count = n_keys[highest - i];

      if (above < n_wanted && (above + count >= n_wanted || highest == i)) {
        digit = highest - i;
        wanted = above + count > n_wanted ? n_wanted - above : 0;
      }
      above += count;
    }
  }
};

/* Returns a cutoff above 0 that exactly the @wanted largest keys reach, or that
 * all keys reach if there are fewer. All threads of the block must call this.
 *
 * @for_each_key calls its argument with each of the thread's own keys. Keys are
 * distinct and have at most @bits bits. Zeros are ignored. */
template <class Key, class Function>
CF_DEVICE Key
find_cutoff (Ranking &ranking, uint32_t wanted, int bits, Function for_each_key)
{
  Key cutoff = wanted ? 0 : ~(Key) 0;

  for (int shift = (bits - 1) & -DIGIT_BITS; wanted; shift -= DIGIT_BITS) {
    if (threadIdx.x < N_DIGITS)
      ranking.n_keys[threadIdx.x] = 0;
    __syncthreads ();
    for_each_key ([&] (Key key) {
      Key digit = (key ^ cutoff) >> shift;

      if (key && digit < N_DIGITS)
        atomicAdd (&ranking.n_keys[digit], 1);
    });
    __syncthreads ();
    if (threadIdx.x < WARP)
      ranking.choose_digit (wanted);
    __syncthreads ();
    cutoff |= (Key) ranking.digit << shift;
    wanted = ranking.wanted;
  }
  return cutoff ? cutoff : 1;
}
