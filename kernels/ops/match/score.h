/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Both back ends use this FAST-9 detector. A pixel is a corner if nine
 * contiguous pixels, on a ring of sixteen around it, are all brighter or all
 * darker by more than the threshold. Nothing here branches, so that the CPU's
 * loops can be vectorized. */
#pragma once

#include "kernels/core/image.h"

#define CF_MATCH_RING_RADIUS 3
#define CF_MATCH_RING 16
#define CF_MATCH_SCORES 256

CF_INLINE uint8_t
cf_match_darker (uint8_t a, uint8_t b)
{
  return a < b ? a : b;
}

CF_INLINE uint8_t
cf_match_brighter (uint8_t a, uint8_t b)
{
  return a > b ? a : b;
}

CF_INLINE uint8_t
cf_match_excess (uint8_t a, uint8_t b)
{
  return cf_match_brighter (a, b) - b;
}

/* Any nine contiguous pixels include one of each pair of opposite pixels.
 * Testing two such pairs rules out most of a picture. */
CF_INLINE bool
cf_match_may_be_corner (
    const uint8_t *pixel, ptrdiff_t stride, uint8_t threshold)
{
  uint8_t up = pixel[-3 * stride], down = pixel[3 * stride];
  uint8_t bright = cf_match_darker (
      cf_match_brighter (up, down), cf_match_brighter (pixel[-3], pixel[3]));
  uint8_t dark = cf_match_brighter (
      cf_match_darker (up, down), cf_match_darker (pixel[-3], pixel[3]));

  return cf_match_brighter (cf_match_excess (bright, *pixel),
             cf_match_excess (*pixel, dark)) > threshold;
}

/* Returns how much brighter than @centre the best arc of nine pixels is, after
 * all sample values are XORed with @flip. The arcs are tested in pairs that
 * share eight pixels. */
CF_INLINE uint8_t
cf_match_arc_contrast (
    const uint8_t ring[CF_MATCH_RING], uint8_t centre, uint8_t flip)
{
  uint8_t twos[8], fours[8], best = 0;

  for (int i = 0; i < 8; i++)
    twos[i] = cf_match_darker (ring[2 * i] ^ flip, ring[2 * i + 1] ^ flip);
  for (int i = 0; i < 8; i++)
    fours[i] = cf_match_darker (twos[i], twos[(i + 1) % 8]);
  for (int i = 0; i < 8; i++) {
    uint8_t eight = cf_match_darker (fours[i], fours[(i + 2) % 8]);
    uint8_t ninth =
        cf_match_brighter (ring[(2 * i + 15) % CF_MATCH_RING] ^ flip,
            ring[(2 * i + 8) % CF_MATCH_RING] ^ flip);

    best = cf_match_brighter (best, cf_match_darker (eight, ninth));
  }
  return cf_match_excess (best, centre ^ flip);
}

/* Returns OpenCV's score: the largest threshold at which @pixel is a corner, or
 * 0 if that is below @threshold. */
CF_INLINE uint8_t
cf_match_score (const uint8_t *pixel, ptrdiff_t stride, uint8_t threshold)
{
  const uint8_t ring[CF_MATCH_RING] = { pixel[-3 * stride],
    pixel[-3 * stride + 1], pixel[-2 * stride + 2], pixel[-stride + 3],
    pixel[3], pixel[stride + 3], pixel[2 * stride + 2], pixel[3 * stride + 1],
    pixel[3 * stride], pixel[3 * stride - 1], pixel[2 * stride - 2],
    pixel[stride - 3], pixel[-3], pixel[-stride - 3], pixel[-2 * stride - 2],
    pixel[-3 * stride - 1] };
  uint8_t contrast = cf_match_brighter (cf_match_arc_contrast (ring, *pixel, 0),
      cf_match_arc_contrast (ring, *pixel, UINT8_MAX));

  return contrast > threshold ? contrast - 1 : 0;
}

/* Returns the score at @x in @row if it exceeds its eight neighbours, and
 * otherwise 0. */
CF_INLINE uint8_t
cf_match_peak (
    const uint8_t *above, const uint8_t *row, const uint8_t *below, ptrdiff_t x)
{
  uint8_t rival = cf_match_brighter (row[x - 1], row[x + 1]);

  for (int i = -1; i <= 1; i++)
    rival = cf_match_brighter (
        rival, cf_match_brighter (above[x + i], below[x + i]));
  return row[x] > rival ? row[x] : 0;
}
