/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This path shrinks pixels of three or four bytes with two taps along each
 * axis. It copies the taps of each output side by side, so that a vector holds
 * one channel of many pixels. */
#include "kernels/ops/convert/scale/paths-cpu.h"
#include "kernels/pixel/words-cpu.h"

/* The taps of this many pixels stay in the L1 cache. */
#define CHUNK 256

CF_INLINE void
resize_pixels (uint8_t *to, CfPlane from, const CfFilterPair *filters,
    int start, int count, int y, int step)
{
  _Alignas(CF_MEMORY_ALIGNMENT) uint8_t upper[8 * CHUNK], lower[8 * CHUNK],
      made[4 * CHUNK];
  uint8_t *restrict words = step == 3 ? made : to;
  const uint8_t *row = from.data + filters->y.first[y] * from.stride;
  const int *first = filters->x.first + start;
  const float *left = filters->x.weights + start,
              *right = left + filters->x.size;
  float above = filters->y.weights[y],
        below = filters->y.weights[filters->y.size + y];

#pragma GCC unroll 4
  for (ptrdiff_t x = 0; x < count; x++) {
    cf_pair_copy (upper, x, row + step * (ptrdiff_t) first[x], step);
    cf_pair_copy (
        lower, x, row + from.stride + step * (ptrdiff_t) first[x], step);
  }

#define TAP(row, side) cf_pair_get (row, x, side, k, step)
#define COLUMN(side) \
  cf_scale_blend (above, TAP (upper, side), below, TAP (lower, side))
  for (ptrdiff_t x = 0; x < count; x++) {
    uint32_t word = 0;

    for (int k = 0; k < step; k++) {
      float value = cf_scale_blend (left[x], COLUMN (0), right[x], COLUMN (1));

      word |= cf_scale_round_blend (value) << 8 * k;
    }
    cf_word_set (words, x, word);
  }
  if (step == 3)
    cf_words_to_triples (words, to, count);
}

static CF_VECTORIZED_FMA void
resize_words (uint8_t *to, CfPlane from, const CfFilterPair *filters, int start,
    int count, int y, int step)
{
  if (step == 3)
    resize_pixels (to, from, filters, start, count, y, 3);
  else
    resize_pixels (to, from, filters, start, count, y, 4);
}

gboolean
cf_scale_suits_words (const CfTask *task)
{
  const CfScalePlan *plan = &((const CfConvertTask *) task)->scale;
  const CfFilterPair *filters = &plan->filters[0];

  return cf_scale_is_linear_in_bytes (task) && plan->n_channels >= 3 &&
      plan->channel->to.step == plan->n_channels && filters->x.taps == 2 &&
      filters->y.taps == 2 && filters->x.size < filters->x.source_size;
}

void
cf_scale_in_words (const CfTask *task, const CfSlice *slice)
{
  const CfScalePlan *plan = &((const CfConvertTask *) task)->scale;
  const CfPlane *out = task->call.out->plane;
  int width = task->call.out->width;

  for (int y = slice->top; y < slice->bottom; y++) {
    for (int x = 0; x < width; x += CHUNK)
      resize_words (out->data + y * out->stride + plan->n_channels * x,
          task->call.in->plane[0], &plan->filters[0], x, MIN (width - x, CHUNK),
          y, plan->n_channels);
  }
}
