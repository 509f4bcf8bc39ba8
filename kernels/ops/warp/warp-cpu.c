/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/warp/plan.h"
#include "kernels/pixel/words-cpu.h"

/* A row is computed in runs of this many units, which stay in the cache. */
#define RUN 256
#define MAX_STEP 8

typedef struct {
  int x[RUN], y[RUN];
  /* The two units above each position, and the two below it. */
  uint8_t upper[2 * MAX_STEP * RUN], lower[2 * MAX_STEP * RUN];
  uint8_t made[4 * RUN]; /* Results of three bytes are made here, as words. */
} Run;

CF_VECTORIZED_FMA static void
locate_run (const CfWarpLocator *restrict locator, CfWarpFormula formula,
    bool snaps, int left, int y, int count, Run *restrict run)
{
#define LOCATE(FORMULA) \
  for (int i = 0; formula == CF_WARP_##FORMULA && i < count; i++) { \
    CfWarpPosition at = cf_warp_position ( \
        cf_warp_locate (locator, CF_WARP_##FORMULA, left + i, y)); \
\
    run->x[i] = at.x; \
    run->y[i] = at.y; \
  }
  CF_FOR_EACH_WARP_FORMULA (LOCATE)

  for (int i = 0; snaps && i < count; i++) {
    run->x[i] = cf_warp_snap (run->x[i]);
    run->y[i] = cf_warp_snap (run->y[i]);
  }
}

CF_INLINE CfWarpPosition
position_in (const Run *run, int i)
{
  return (CfWarpPosition){ run->x[i], run->y[i] };
}

CF_VECTORIZED_FMA static void
write_each_unit (const CfWarpPlan *plan, const CfWarpLayer *layer, int left,
    int y, int count, Run *run)
{
  for (int i = 0; i < count; i++) {
    CfWarpPosition at = position_in (run, i);

    if (plan->method != CF_SCALE_CUBIC)
      cf_warp_write_linear (plan, layer, left + i, y, at);
    else if (plan->sample_size == 1)
      cf_warp_write_cubic (plan, layer, 1, left + i, y, at);
    else
      cf_warp_write_cubic (plan, layer, 2, left + i, y, at);
  }
}

/* Copies the neighbours of each position side by side, so that the arithmetic
 * can be vectorised. Returns whether all positions are interior; the others get
 * the input's first units. */
CF_INLINE bool
gather (const CfWarpLayer *layer, int step, int count, Run *restrict run)
{
  const uint8_t *in = layer->in;
  ptrdiff_t stride = layer->in_stride;
  uint32_t offsets[RUN];
  int n_interior = 0;

  for (int i = 0; i < count; i++) {
    bool is_interior = cf_warp_is_interior (layer, position_in (run, i));
    uint32_t offset = (run->y[i] >> CF_WARP_FRACTION_BITS) * (uint32_t) stride +
        (run->x[i] >> CF_WARP_FRACTION_BITS) * (uint32_t) step;

    offsets[i] = is_interior ? offset : 0;
    n_interior += is_interior;
  }
  for (int i = 0; i < count; i++) {
    cf_pair_copy (run->upper, i, in + offsets[i], step);
    cf_pair_copy (run->lower, i, in + stride + offsets[i], step);
  }
  return n_interior == count;
}

static void
write_borders (const CfWarpPlan *plan, const CfWarpLayer *layer, int left,
    int y, int count, const Run *run)
{
  for (int i = 0; i < count; i++) {
    if (!cf_warp_is_interior (layer, position_in (run, i)))
      cf_warp_write_linear (plan, layer, left + i, y, position_in (run, i));
  }
}

/* A unit is @step bytes long, and has a sample of @size bytes after each
 * @spacing bytes. */
CF_INLINE void
interpolate (const CfWarpPlan *plan, const CfWarpLayer *layer, int step,
    int size, int spacing, int left, int y, int count, Run *restrict run)
{
  int first = spacing == size ? 0 : layer->offset[0] % spacing;
  int shift = size == 1 ? 0 : plan->shift;
  uint32_t mask = size == 1 ? UINT8_MAX : plan->max_value;
  uint8_t *restrict out =
      layer->out + y * layer->out_stride + left * step + first;
  bool is_interior = gather (layer, step, count, run);

#define TAP(row, right) \
  (cf_sample_get (&run->row[(2 * i + (right)) * step + k + first], 0, size) >> \
          shift & \
      mask)
  for (int i = 0; i < count; i++) {
    for (int k = 0; k < step; k += spacing)
      cf_sample_set (out + i * step + k, 0, size,
          cf_warp_mix (position_in (run, i), TAP (upper, 0), TAP (upper, 1),
              TAP (lower, 0), TAP (lower, 1))
              << shift);
  }
  if (!is_interior)
    write_borders (plan, layer, left, y, count, run);
}

/* Does interpolate() for units of three or four 8-bit samples, as words. */
CF_INLINE void
interpolate_words (const CfWarpPlan *plan, const CfWarpLayer *layer, int step,
    int left, int y, int count, Run *restrict run)
{
  uint8_t *out = layer->out + y * layer->out_stride + left * step;
  uint8_t *restrict words = step == 3 ? run->made : out;
  bool is_interior = gather (layer, step, count, run);

#define BYTE(row, right) cf_pair_get (run->row, i, right, k, step)
  for (int i = 0; i < count; i++) {
    uint32_t word = 0;

    for (int k = 0; k < step; k++)
      word |= cf_warp_mix (position_in (run, i), BYTE (upper, 0),
                  BYTE (upper, 1), BYTE (lower, 0), BYTE (lower, 1))
          << 8 * k;
    cf_word_set (words, i, word);
  }
  if (step == 3)
    cf_words_to_triples (words, out, count);
  if (!is_interior)
    write_borders (plan, layer, left, y, count, run);
}

CF_VECTORIZED static void
interpolate_run (const CfWarpPlan *plan, const CfWarpLayer *layer, int left,
    int y, int count, Run *run)
{
#define LAYOUT(STEP, SIZE, SAMPLES) \
  if (layer->step == (STEP) && plan->sample_size == (SIZE) && \
      layer->n_samples == (SAMPLES)) \
  interpolate (plan, layer, STEP, SIZE, (STEP) / (SAMPLES), left, y, count, run)

  LAYOUT (1, 1, 1);
  LAYOUT (2, 1, 1);
  LAYOUT (2, 1, 2);
  LAYOUT (4, 1, 2);
  LAYOUT (2, 2, 1);
  LAYOUT (4, 2, 2);
  LAYOUT (8, 2, 4);
  if (layer->step == 3)
    interpolate_words (plan, layer, 3, left, y, count, run);
  if (layer->step == 4 && layer->n_samples == 4)
    interpolate_words (plan, layer, 4, left, y, count, run);
}

static void
warp_slice (const CfTask *task, const CfSlice *slice)
{
  const CfWarpPlan *plan = &((const CfWarpTask *) task)->plan;
  const CfWarpLayer *first = plan->layers;

  for (const CfWarpLayer *layer = first; layer < first + plan->n_layers;
       layer++) {
    int shift = layer->out_height < first->out_height;

    for (int y = cf_subsampled (slice->top, shift);
         y < cf_subsampled (slice->bottom, shift); y++) {
      for (int left = 0; left < layer->out_width; left += RUN) {
        int count = MIN (RUN, layer->out_width - left);

        locate_run (&layer->locator, plan->formula,
            plan->method == CF_SCALE_NEAREST, left, y, count, slice->scratch);
        (task->path->suits ? interpolate_run : write_each_unit) (
            plan, layer, left, y, count, slice->scratch);
      }
    }
  }
  for (int y = slice->top; plan->spare >= 0 && y < slice->bottom; y++)
    first->out[y * first->out_stride + plan->spare] = 0;
}

static gboolean
configure (CfTask *task, GError **error)
{
  task->slice_bytes = sizeof (Run);
  return TRUE;
}

const CfImplementation cf_warp_cpu = {
  .configure = configure,
  .paths = {
      { "linear", cf_warp_can_gather, .run_slice = warp_slice },
      { "general", .run_slice = warp_slice },
  },
  .slices_per_thread = 4,
};
