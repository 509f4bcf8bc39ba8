/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Areas are divided into pieces of contiguous samples, whose totals are
 * merged. */
#pragma once

#include "kernels/ops/tensorstats/tensorstats.h"

#include <math.h>

/* No piece crosses a multiple of this many bytes. */
#define CF_TENSORSTATS_PIECE_BYTES 4096

typedef struct {
  uint32_t start, length; /* in samples */
} CfTensorPiece;

/* The totals start as zeros. */
typedef struct {
  double min, max;
  uint32_t min_at, max_at, count, nan_count;
  union {
    /* Integer sums are exact. The low and the high 32 bits of the squares are
     * summed separately. */
    struct {
      int64_t sum;
      uint64_t low_squares, high_squares;
    } whole;
    /* Floats are summed as differences from @pivot, which is one of the
     * samples, so that a small deviation is not lost beside a large mean. */
    struct {
      double pivot, sum, squares;
    } real;
  };
} CfTensorTotals;

/* The sample is in the low bits of @bits. Any bits above it are ignored. */
CF_INLINE int32_t
cf_tensor_whole (CfTensorType type, uint64_t bits)
{
  return type == CF_TENSOR_UINT8 ? (uint8_t) bits
      : type == CF_TENSOR_INT8   ? (int8_t) bits
      : type == CF_TENSOR_UINT16 ? (uint16_t) bits
      : type == CF_TENSOR_INT16  ? (int16_t) bits
                                 : (int32_t) bits;
}

CF_INLINE double
cf_tensor_number (CfTensorType type, uint64_t bits)
{
  CfFloatBits single = { (uint32_t) bits };
  union {
    uint64_t bits;
    double value;
  } wide = { bits };

  switch (type) {
    case CF_TENSOR_FLOAT16:
      return cf_half_to_float (bits);
    case CF_TENSOR_FLOAT32:
      return single.value;
    case CF_TENSOR_FLOAT64:
      return wide.value;
    default:
      return cf_tensor_whole (type, bits);
  }
}

/* Samples must come in the order of their @index, so that the first wins a
 * tie. */
CF_INLINE void
cf_tensor_totals_add (
    CfTensorTotals *totals, CfTensorType type, uint64_t bits, uint32_t index)
{
  double number = cf_tensor_number (type, bits);
  bool is_first = totals->count == 0;

  if (cf_tensor_is_float (type) && isnan (number)) {
    totals->nan_count++;
    return;
  }
  totals->count++;
  if (is_first || number < totals->min) {
    totals->min = number;
    totals->min_at = index;
  }
  if (is_first || number > totals->max) {
    totals->max = number;
    totals->max_at = index;
  }

  if (cf_tensor_is_float (type)) {
    totals->real.pivot = is_first ? number : totals->real.pivot;
    number -= totals->real.pivot;
    totals->real.sum += number;
    totals->real.squares += number * number;
  } else {
    int64_t whole = cf_tensor_whole (type, bits);

    totals->whole.sum += whole;
    totals->whole.low_squares += (uint32_t) (whole * whole);
    totals->whole.high_squares += (uint64_t) (whole * whole) >> 32;
  }
}

CF_INLINE CfTensorTotals
cf_tensor_totals_merge (bool is_float, CfTensorTotals a, CfTensorTotals b)
{
  a.nan_count = b.nan_count = a.nan_count + b.nan_count;
  if (a.count == 0 || b.count == 0)
    return a.count ? a : b;

  a.count += b.count;
  if (b.min < a.min || (b.min == a.min && b.min_at < a.min_at)) {
    a.min = b.min;
    a.min_at = b.min_at;
  }
  if (b.max > a.max || (b.max == a.max && b.max_at < a.max_at)) {
    a.max = b.max;
    a.max_at = b.max_at;
  }

  if (is_float) {
    double shift = b.real.pivot - a.real.pivot,
           shifted_sum = b.real.sum + b.count * shift;

    a.real.sum += shifted_sum;
    a.real.squares += b.real.squares + shift * (b.real.sum + shifted_sum);
  } else {
    a.whole.sum += b.whole.sum;
    a.whole.low_squares += b.whole.low_squares;
    a.whole.high_squares += b.whole.high_squares;
  }
  return a;
}

#ifndef __CUDACC__
#include "kernels/cuda/table.h"

typedef struct {
  CfTask task;
  /* The parameters that the pieces were made for. */
  CfTensorStatsParams params;
  CfScratch pieces;
  /* This holds the index of each area's first piece, and then the total
   * number. */
  int first_piece[CF_TENSORSTATS_MAX_AREAS + 1];
  CfScratch totals; /* The totals of each area, in pinned memory. */
  CfTensorStats results[CF_TENSORSTATS_MAX_AREAS];

  CfScratch piece_totals; /* Only the CPU back end uses this. */

  /* Only the CUDA back end uses these. */
  CfTable device_pieces;
  CfScratch block_totals, blocks_done;
} CfTensorStatsTask;

/* Computes the results from the totals. */
gconstpointer cf_tensorstats_finish (CfTask *task, GError **error);
#endif
