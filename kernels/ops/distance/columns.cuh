/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The gaps are stored in a quarter of a byte for each pixel. Each band of a
 * column has a bit for each row that marks the sites, and the gaps to the
 * nearest sites above and below the band. */
#pragma once

#include "kernels/ops/distance/launch.h"
#include "kernels/pixel/reader.cuh"

/* Returns a byte for each pixel of a run: 0xff for a site, and otherwise 0. */
template <int SIZE>
CF_DEVICE Words<4>
find_sites (const CfDistancePlan &plan, const GrayRun<SIZE> &gray)
{
  return make_words<4> ([&] (int i) {
    uint32_t bright;

    if constexpr (SIZE == 1) {
      bright = __vcmpgeu4 (gray[i], plan.threshold * EACH_BYTE);
    } else {
      uint32_t threshold = plan.threshold * EACH_HALFWORD;

      bright = __byte_perm (__vcmpgeu2 (gray[2 * i], threshold),
          __vcmpgeu2 (gray[2 * i + 1], threshold), 0x6420);
    }
    return plan.invert ? ~bright : bright;
  });
}

/* Returns a byte for each column of the run at @x, whose bits mark the sites in
 * the rows from @y on. */
template <CfPacking PACKING>
CF_DEVICE Words<4>
mark_rows (const CfDistancePlan &plan, int x, int y)
{
  constexpr int AT_ONCE = RUN_VECTORS<PACKING> <= 2 ? CF_DISTANCE_MARK_ROWS : 2;
  const CfGrayReader &reader = plan.reader;
  Words<4> marks = {};

#pragma unroll 1
  for (int first = 0; first < CF_DISTANCE_MARK_ROWS; first += AT_ONCE) {
    RawRun<PACKING> runs[AT_ONCE];

    load_runs<PACKING> (reader, runs, [&] (int i) {
      return make_int2 (x, min (y + first + i, reader.height - 1));
    });
#pragma unroll
    for (int i = 0; i < AT_ONCE; i++) {
      uint32_t bit = y + first + i < reader.height ? EACH_BYTE << first + i : 0;
      Words<4> sites = find_sites<SAMPLE_SIZE<PACKING>> (
          plan, gray_run<PACKING> (reader, runs[i]));

      marks = make_words<4> ([&] (int k) { return marks[k] | sites[k] & bit; });
    }
  }
  return make_words<4> (
      [&] (int k) { return marks[k] & first_bytes (k, reader.width - x); });
}

/* Each warp marks one byte of the words, and each thread then joins the bytes
 * of four columns. */
template <CfPacking PACKING>
CF_DEVICE void
mark_sites (const CfDistanceArguments &args)
{
  __shared__ uint4 bytes[4][WARP];
  int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
  int left = blockIdx.x * CF_DISTANCE_MARK_COLUMNS, band = blockIdx.y;

  if (left + lane * CF_RUN < args.pitch)
    bytes[warp][lane] = mark_rows<PACKING> (args.plan, left + lane * CF_RUN,
        band * CF_DISTANCE_BAND + warp * CF_DISTANCE_MARK_ROWS)
                            .vector (0);
  __syncthreads ();

  int x = left + 4 * threadIdx.x;
  if (x >= args.pitch)
    return;

  auto from = make_words<4> (
      [&] (int i) { return ((const uint32_t *) bytes[i])[threadIdx.x]; });
  auto words = make_words<4> ([&] (int i) {
    return join_halfwords (__byte_perm (from[0], from[1], 0x40 + 0x11 * i),
        __byte_perm (from[2], from[3], 0x40 + 0x11 * i));
  });
  *(uint4 *) (args.sites + band * args.pitch + x) = words.vector (0);
}

/* Fills in the gaps above or below each band. A thread walks down one column,
 * or up it. */
CF_DEVICE void
link_bands (const CfDistanceArguments &args)
{
  constexpr int AT_ONCE = 24;
  int x = blockIdx.x * CF_DISTANCE_LINK_THREADS + threadIdx.x;
  bool upwards = blockIdx.y;
  int step = upwards ? -args.pitch : args.pitch;
  int at = upwards ? (args.n_bands - 1) * args.pitch + x : x;
  uint16_t *gaps = upwards ? args.below : args.above;
  int gap = CF_DISTANCE_NO_SITE;

  if (x >= args.pitch)
    return;
  for (int left = args.n_bands; left > 0; left -= AT_ONCE) {
    auto sites = make_words<AT_ONCE> (
        [&] (int i) { return i < left ? args.sites[at + i * step] : 0; });

#pragma unroll
    for (int i = 0; i < AT_ONCE; i++, at += step) {
      if (i < left)
        gaps[at] = gap;
      gap = sites[i] ? __clz (upwards ? __brev (sites[i]) : sites[i]) + 1
                     : min (gap + CF_DISTANCE_BAND, CF_DISTANCE_NO_SITE);
    }
  }
}

/* Returns the gaps in row @y of the four columns that start at @x. */
CF_DEVICE Words<4>
load_gaps (const CfDistanceArguments &args, int x, uint32_t y)
{
  int at = y / CF_DISTANCE_BAND * args.pitch + x;
  int rows_above = y % CF_DISTANCE_BAND;
  int rows_below = CF_DISTANCE_BAND - 1 - rows_above;
  uint2 above = *(const uint2 *) (args.above + at);
  uint2 below = *(const uint2 *) (args.below + at);
  Words<4> sites, beyond = { above.x, above.y, below.x, below.y };

  sites.set_vector (0, *(const uint4 *) (args.sites + at));
  return make_words<4> ([&] (int i) {
    uint32_t up = sites[i] << rows_below, down = sites[i] >> rows_above;
    /* Both directions now have their nearest row in the top bit, so one __clz()
     * finds the nearer site. */
    uint32_t near = up | __brev (down);

    return min (near ? __clz (near) : UINT32_MAX,
        min (rows_above + sample_of<2> (beyond, i),
            rows_below + sample_of<2> (beyond, 4 + i)));
  });
}
