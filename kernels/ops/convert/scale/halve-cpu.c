/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This path halves an 8-bit picture in integer arithmetic. Each output is a
 * weighted sum of 2x2 samples. The weights are multiples of 1/16, so the floats
 * of the other paths give the same result. */
#include "kernels/ops/convert/scale/paths-cpu.h"

/* The sums for this many output samples stay in the L1 cache. It is a whole
 * number of pixels in any layout. */
#define CHUNK 1536

/* These are the weights of a square's left and upper samples, in quarters. They
 * are both 2 unless chroma is cosited. */
typedef struct {
  uint8_t left, upper;
} Weights;

/* Returns the rounded blend of sample @i and its neighbour on the right. */
CF_INLINE uint8_t
blend_across (const uint16_t *sums, uint8_t left, ptrdiff_t i, int step)
{
  /* The static analyser cannot tell that the caller has set these sums. */
  /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult) */
  uint16_t sum = left * sums[i] + (CF_QUARTERS - left) * sums[i + step];

  return cf_round_sixteenths (sum);
}

CF_INLINE void
halve_across (uint8_t *restrict to, const uint16_t *sums, uint8_t left,
    int count, int step)
{
  for (ptrdiff_t x = 0; x < count / step; x++) {
    for (int c = 0; c < step; c++)
      to[x * step + c] = blend_across (sums, left, 2 * x * step + c, step);
  }
}

/* Vector code cannot pick every other pixel of three bytes. This function
 * blends all of them, and then copies the wanted ones as overlapping words. */
CF_INLINE void
halve_triples (
    uint8_t *restrict to, const uint16_t *sums, uint8_t left, int count)
{
  _Alignas(CF_MEMORY_ALIGNMENT) uint8_t all[2 * CHUNK];
  ptrdiff_t last = count - 3;

  for (ptrdiff_t i = 0; i < 2 * count - 3; i++)
    all[i] = blend_across (sums, left, i, 3);
#pragma GCC unroll 4
  for (ptrdiff_t i = 0; i < last; i += 3)
    memcpy (to + i, all + 2 * i, 4);
  memcpy (to + last, all + 2 * last, 3);
}

/* Computes @count samples, at most CHUNK. A pixel has @step samples. */
static CF_VECTORIZED void
halve_chunk (uint8_t *to, const uint8_t *from, ptrdiff_t stride,
    Weights weights, int count, int step)
{
  _Alignas(CF_MEMORY_ALIGNMENT) uint16_t sums[2 * CHUNK];
  uint8_t lower = CF_QUARTERS - weights.upper;

  for (ptrdiff_t i = 0; i < 2 * count; i++)
    sums[i] = weights.upper * from[i] + lower * from[stride + i];

  if (step == 1)
    halve_across (to, sums, weights.left, count, 1);
  else if (step == 2)
    halve_across (to, sums, weights.left, count, 2);
  else if (step == 3)
    halve_triples (to, sums, weights.left, count);
  else
    halve_across (to, sums, weights.left, count, 4);
}

/* At a ratio of exactly two, all outputs have the weights of the first. */
static bool
halves (const CfAxis *axis, const CfFilter *filter)
{
  float quarters = CF_QUARTERS * filter->weights[0];

  return axis->ratio == 2 && filter->source_size == 2 * filter->size &&
      filter->taps == 2 && quarters == (int) quarters;
}

gboolean
cf_scale_suits_halve (const CfTask *task)
{
  const CfConvertTask *self = (const CfConvertTask *) task;
  const CfScalePlan *plan = &self->scale;
  bool suits = cf_scale_is_linear_in_bytes (task);

  for (int i = 0; suits && i < plan->n_channels; i++) {
    const CfScaleChannel *channel = &plan->channel[i];
    const CfAxisPair *axes = &self->scale_filters.axes[channel->filters];
    const CfFilterPair *filters = &plan->filters[channel->filters];

    suits = halves (&axes->x, &filters->x) && halves (&axes->y, &filters->y);
  }
  return suits;
}

void
cf_scale_halve (const CfTask *task, const CfSlice *slice)
{
  const CfScalePlan *plan = &((const CfConvertTask *) task)->scale;
  const CfImage *out = task->call.out;

  for (int plane = 0; plane < out->format.n_planes; plane++) {
    const CfScaleChannel *lead = cf_scale_lead_channel (plan, plane);
    const CfFilterPair *filters = &plan->filters[lead->filters];
    const CfPlane *from = &task->call.in->plane[plane],
                  *to = &out->plane[plane];
    Weights weights = { CF_QUARTERS * filters->x.weights[0],
      CF_QUARTERS * filters->y.weights[0] };
    int length = cf_row_samples (out, plane), top = slice->top,
        bottom = slice->bottom;

    cf_image_plane_rows (out, plane, &top, &bottom);
    for (int y = top; y < bottom; y++) {
      for (int i = 0; i < length; i += CHUNK)
        halve_chunk (to->data + y * to->stride + i,
            from->data + 2 * (y * from->stride + i), from->stride, weights,
            MIN (length - i, CHUNK), lead->to.step);
    }
  }
}
