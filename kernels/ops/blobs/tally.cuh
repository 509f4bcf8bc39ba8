/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a block counts blobs, and finds which of them are the largest. */
#pragma once

#include "kernels/device/reduce.cuh"
#include "kernels/ops/blobs/launch.h"

CF_DEVICE CfBlob
blob_of (const CfBlobsRecord &record)
{
  return { record.left, record.first >> 16, record.right, record.bottom,
    record.area, record.first & 0xffff, record.sum_x, record.sum_y };
}

/* In shared memory, with a barrier between its three steps. */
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

    /* Bounds come first, so that lanes then search their zones side by side. */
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

/* In shared memory, for find_cutoff(). */
struct Ranking {
  uint32_t n_keys[N_DIGITS];
  uint32_t digit; /* of the cutoff */
  uint32_t wanted; /* of the keys with that digit; 0 if all are */

  /* For the first warp. Takes keys from the highest digit down. */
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

/* For all threads of a block. Returns a number above 0 that just the @wanted
 * largest keys reach, or all if there are fewer. @for_each_key calls its
 * argument with the thread's own keys. Those are distinct and have @bits, but
 * for zeros, which are no keys. */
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
