/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/floats.cuh"
#include "kernels/device/kernel.cuh"
#include "kernels/device/units.h"
#include "kernels/ops/warp/plan.h"

constexpr int ROWS = CF_WARP_THREAD_ROWS;
/* Four weights add up to twice this. */
constexpr uint32_t HALF = CF_WARP_ONE * CF_WARP_ONE / 2;

/* A thread computes ROWS units below each other, from this one on. */
struct Column {
  const CfWarpLayer &layer;
  int x, top;
};

CF_DEVICE Column
find_column (const CfWarpLayer &layer)
{
  return { layer, (int) (blockIdx.x * WARP + threadIdx.x),
    (int) (((blockIdx.y - layer.first_block) * CF_WARP_BLOCK_WARPS +
               threadIdx.y) *
        ROWS) };
}

CF_DEVICE const CfWarpLayer &
find_layer (const CfWarpPlan &plan)
{
  int i = plan.n_layers - 1;

  while ((int) blockIdx.y < plan.layers[i].first_block)
    i--;
  return plan.layers[i];
}

CF_DEVICE bool
is_inside (const Column &column)
{
  return column.x < column.layer.out_width &&
      column.top < column.layer.out_height;
}

/* With the simpler formulas, all rays of a column are seen if those at its ends
 * are. */
template <CfWarpFormula FORMULA, int COUNT>
CF_DEVICE void
locate_by (const Column &column, float2 (&points)[COUNT])
{
  float x = column.x, top = column.top;
  bool is_seen[COUNT];

#pragma unroll
  for (int i = 0; i < COUNT; i++) {
    CfWarpPoint point =
        cf_warp_locate (&column.layer.locator, FORMULA, x, top + i);

    points[i] = make_float2 (point.x, point.y);
    is_seen[i] = point.is_seen;
  }
  if (FORMULA < CF_WARP_RATIONAL &&
      __all_sync (__activemask (), is_seen[0] && is_seen[COUNT - 1]))
    return;
#pragma unroll
  for (int i = 0; i < COUNT; i++)
    points[i].x = is_seen[i] ? points[i].x : CF_WARP_NOWHERE;
}

template <int COUNT>
CF_DEVICE void
locate (const CfWarpPlan &plan, const Column &column, float2 (&points)[COUNT])
{
#define LOCATE(FORMULA) \
  if (plan.formula == CF_WARP_##FORMULA) \
    locate_by<CF_WARP_##FORMULA> (column, points); \
  else
  CF_FOR_EACH_WARP_FORMULA (LOCATE)
  __builtin_unreachable ();

  if (plan.method != CF_SCALE_NEAREST)
    return;
#pragma unroll
  for (int i = 0; i < COUNT; i++)
    points[i] = make_float2 (cf_warp_snap (cf_warp_round (points[i].x)),
        cf_warp_snap (cf_warp_round (points[i].y)));
}

CF_DEVICE CfWarpPosition
round_point (float2 point)
{
  return { cf_warp_round (point.x), cf_warp_round (point.y) };
}

/* This computes a column in any format. CUBIC_SIZE is the size of a sample, or
 * 0 for the other methods. */
template <int CUBIC_SIZE>
CF_DEVICE void
warp_any (const CfWarpPlan &plan)
{
  const CfWarpLayer &layer = find_layer (plan);
  Column column = find_column (layer);
  int end = min (column.top + ROWS, layer.out_height);

#pragma unroll 1
  for (; column.x < layer.out_width && column.top < end; column.top++) {
    float2 point[1];

    locate (plan, column, point);
    if (CUBIC_SIZE > 0)
      cf_warp_write_cubic (&plan, &layer, CUBIC_SIZE, column.x, column.top,
          round_point (*point));
    else
      cf_warp_write_linear (
          &plan, &layer, column.x, column.top, round_point (*point));
    if (plan.spare >= 0 && &layer == plan.layers && column.x == 0)
      layer.out[column.top * layer.out_stride + plan.spare] = 0;
  }
}

/* A unit of up to four bytes is held in a word. */
template <int BYTES>
CF_DEVICE uint32_t
load_unit (const uint8_t *unit)
{
  if (BYTES == 3)
    return __ldg (unit) | __ldg (unit + 1) << 8 | __ldg (unit + 2) << 16;
  return BYTES == 1 ? __ldg (unit)
      : BYTES == 2  ? __ldg ((const uint16_t *) unit)
                    : __ldg ((const uint32_t *) unit);
}

template <int BYTES>
CF_DEVICE void
store_unit (uint8_t *unit, uint32_t word)
{
  if (BYTES == 4)
    *(uint32_t *) unit = word;
  else if (BYTES == 2)
    *(uint16_t *) unit = word;
  for (int i = 0; BYTES % 2 == 1 && i < BYTES; i++)
    unit[i] = word >> 8 * i;
}

/* This is cf_warp_mix() for each byte of four units. A dot product takes a left
 * and a right sample, with weights of 16 bits. */
template <int BYTES>
CF_DEVICE uint32_t
mix_bytes (CfWarpPosition at, const uint32_t (&units)[4])
{
  uint32_t across = (at.x & (CF_WARP_ONE - 1)) * 0xffff + CF_WARP_ONE;
  uint32_t lower = across * (at.y & (CF_WARP_ONE - 1));
  uint32_t upper = across * CF_WARP_ONE - lower, sums[4] = {};

#pragma unroll
  for (int i = 0; i < BYTES; i += 2) {
    uint32_t order = i == 0 ? 0x5140 : 0x7362;
    uint32_t above = __byte_perm (units[0], units[1], order);
    uint32_t below = __byte_perm (units[2], units[3], order);

    sums[i] = __dp2a_lo (upper, above, __dp2a_lo (lower, below, HALF));
    sums[i + 1] = __dp2a_hi (upper, above, __dp2a_hi (lower, below, HALF));
  }

  /* The shift moves each result to the third byte. */
  uint32_t low = __byte_perm (sums[0] << 6, sums[1] << 6, 0x62);
  uint32_t high = __byte_perm (sums[2] << 6, sums[3] << 6, 0x62);
  return BYTES == 2 ? low : __byte_perm (low, high, 0x5410);
}

/* A single byte's upper and lower row are interpolated in one word. */
template <>
__device__ __forceinline__ uint32_t
mix_bytes<1> (CfWarpPosition at, const uint32_t (&units)[4])
{
  uint32_t left = units[0] + (units[2] << 16),
           right = units[1] + (units[3] << 16);
  uint32_t across = at.x & (CF_WARP_ONE - 1), down = at.y & (CF_WARP_ONE - 1);

  return __dp2a_lo (left * (CF_WARP_ONE - across) + right * across,
             down * 0xff + CF_WARP_ONE, HALF) >>
      2 * CF_WARP_FRACTION_BITS;
}

template <int BYTES>
CF_DEVICE uint32_t
mix_halfwords (
    const CfWarpPlan &plan, CfWarpPosition at, const uint32_t (&units)[4])
{
  uint32_t word = 0;

#pragma unroll
  for (int i = 0; i < BYTES / 2; i++) {
    int shift = 16 * i + plan.shift;
    auto value = [&] (int k) { return units[k] >> shift & plan.max_value; };

    word |= cf_warp_mix (at, value (0), value (1), value (2), value (3))
        << shift;
  }
  return word;
}

/* Returns a unit of the border's colour. */
CF_DEVICE uint32_t
border_unit (const CfWarpPlan &plan, const CfWarpLayer &layer)
{
  uint32_t word = 0;

  for (int i = 0; i < layer.n_samples; i++)
    word |= layer.border[i] << plan.shift << 8 * layer.offset[i];
  return word;
}

CF_DEVICE int
from_sign_and_magnitude (int bits)
{
  return bits < 0 ? -(bits & INT32_MAX) : bits;
}

template <int BYTES>
CF_DEVICE void
load_interior (
    const CfWarpLayer &layer, CfWarpPosition at, uint32_t (&units)[4])
{
  uint32_t x = (uint32_t) at.x / CF_WARP_ONE, y = (uint32_t) at.y / CF_WARP_ONE;
  uint32_t offset = y * (uint32_t) layer.in_stride + x * BYTES;
  const uint8_t *upper = layer.in + offset;
  const uint8_t *lower = upper + layer.in_stride;

#pragma unroll
  for (int k = 0; k < 4; k++)
    units[k] = load_unit<BYTES> ((k < 2 ? upper : lower) + k % 2 * BYTES);
}

/* Loads the units around a position near an edge of the input, or beyond it. */
template <int BYTES>
CF_DEVICE void
load_at_edge (const CfWarpPlan &plan, const CfWarpLayer &layer,
    CfWarpPosition at, uint32_t border, uint32_t (&units)[4])
{
#pragma unroll
  for (int k = 0; k < 4; k++) {
    int x = (at.x >> CF_WARP_FRACTION_BITS) + k % 2;
    int y = (at.y >> CF_WARP_FRACTION_BITS) + k / 2;
    uint32_t near_x = min (max (x, 0), layer.in_width - 1);
    uint32_t near_y = min (max (y, 0), layer.in_height - 1);

    units[k] = border;
    if (plan.replicates || (near_x == x && near_y == y))
      units[k] = load_unit<BYTES> (
          layer.in + (near_y * (uint32_t) layer.in_stride + near_x * BYTES));
  }
}

/* Interpolates the units of a column. They have BYTES bytes, in samples of SIZE
 * bytes. */
template <int BYTES, int SIZE>
CF_DEVICE void
interpolate (
    const CfWarpPlan &plan, const Column &column, uint32_t (&results)[ROWS])
{
  const CfWarpLayer &layer = column.layer;
  uint32_t units[ROWS][4], max_x = 0, max_y = 0;
  CfWarpPosition at[ROWS];
  float2 points[ROWS];

  /* This cheaper rounding makes a negative coordinate a large one. */
  locate (plan, column, points);
#pragma unroll
  for (int i = 0; i < ROWS; i++) {
    at[i] = { round_to_int (points[i].x), round_to_int (points[i].y) };
    max_x = max (max_x, (uint32_t) at[i].x);
    max_y = max (max_y, (uint32_t) at[i].y);
  }

  if (cf_warp_is_interior (&layer, { (int) max_x, (int) max_y })) {
#pragma unroll
    for (int i = 0; i < ROWS; i++)
      load_interior<BYTES> (layer, at[i], units[i]);
  } else {
    uint32_t border = border_unit (plan, layer);

#pragma unroll
    for (int i = 0; i < ROWS; i++) {
      at[i] = { from_sign_and_magnitude (at[i].x),
        from_sign_and_magnitude (at[i].y) };
      load_at_edge<BYTES> (plan, layer, at[i], border, units[i]);
    }
  }

#pragma unroll
  for (int i = 0; i < ROWS; i++)
    results[i] = SIZE == 1 ? mix_bytes<BYTES> (at[i], units[i])
                           : mix_halfwords<BYTES> (plan, at[i], units[i]);
}

template <int BYTES>
CF_DEVICE void
store_column (const Column &column, const uint32_t (&units)[ROWS])
{
  const CfWarpLayer &layer = column.layer;
  uint32_t stride = layer.out_stride;
  uint8_t *first =
      layer.out + (size_t) column.top * stride + (uint32_t) column.x * BYTES;
  int n_rows = layer.out_height - column.top;

  if (n_rows >= ROWS) {
#pragma unroll
    for (int i = 0; i < ROWS; i++)
      store_unit<BYTES> (first + (size_t) i * stride, units[i]);
    return;
  }
#pragma unroll
  for (int i = 0; i < ROWS; i++) {
    if (i < n_rows)
      store_unit<BYTES> (first + (size_t) i * stride, units[i]);
  }
}

template <int BYTES, int SIZE>
CF_DEVICE void
warp_layer (const CfWarpPlan &plan, const CfWarpLayer &layer)
{
  Column column = find_column (layer);
  uint32_t units[ROWS];

  if (!is_inside (column))
    return;
  interpolate<BYTES, SIZE> (plan, column, units);
  store_column<BYTES> (column, units);
}

/* The first layer has a branch of its own, in which its plan is at a constant
 * address. */
template <int BYTES, int OTHER_BYTES, int SIZE>
CF_DEVICE void
warp_planes (const CfWarpPlan &plan)
{
  if (OTHER_BYTES == 0 || (int) blockIdx.y < plan.layers[1].first_block)
    warp_layer<BYTES, SIZE> (plan, plan.layers[0]);
  else if constexpr (OTHER_BYTES > SIZE)
    warp_layer<OTHER_BYTES, SIZE> (plan, plan.layers[1]);
  else if constexpr (OTHER_BYTES > 0)
    warp_layer<OTHER_BYTES, SIZE> (plan, find_layer (plan));
}

/* A thread computes pairs of pixels, whose luma and chroma share a word. The
 * units that it reads hold both too, and the other's bytes are dropped. */
CF_DEVICE void
warp_packed_yuv (const CfWarpPlan &plan)
{
  Column pairs = find_column (plan.layers[1]);
  const CfWarpLayer &luma = plan.layers[0];
  uint32_t words[ROWS];

  if (!is_inside (pairs))
    return;
  interpolate<4, 1> (plan, pairs, words);

#pragma unroll 1
  for (int k = 0; k < 2; k++) {
    Column column = { luma, 2 * pairs.x + k, pairs.top };
    uint32_t mask = 0xff << 8 * (luma.offset[0] + 2 * k), units[ROWS] = {};

    if (is_inside (column))
      interpolate<2, 1> (plan, column, units);
#pragma unroll
    for (int i = 0; i < ROWS; i++)
      words[i] = (words[i] & ~mask) | (units[i] << 16 * k & mask);
  }
  store_column<4> (pairs, words);
}

#define KERNEL(name, ...) \
  CF_KERNEL ( \
      cf_warp_##name, CfWarpPlan, (WARP * CF_WARP_BLOCK_WARPS), __VA_ARGS__)

KERNEL (planar, warp_planes<1, 1, 1>)
KERNEL (semi_planar, warp_planes<1, 2, 1>)
KERNEL (planar16, warp_planes<2, 2, 2>)
KERNEL (semi_planar16, warp_planes<2, 4, 2>)
KERNEL (rgb24, warp_planes<3, 0, 1>)
KERNEL (rgb32, warp_planes<4, 0, 1>)
KERNEL (packed_yuv, warp_packed_yuv)
KERNEL (linear, warp_any<0>)
KERNEL (cubic8, warp_any<1>)
KERNEL (cubic16, warp_any<2>)
