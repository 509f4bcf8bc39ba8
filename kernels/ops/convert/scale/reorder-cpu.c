/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This path converts between packed 8-bit RGB formats, a word at a time. */
#include "kernels/ops/convert/scale/paths-cpu.h"
#include "kernels/pixel/words-cpu.h"

/* The words of this many pixels stay in the L1 cache. */
#define CHUNK 1024

typedef struct {
  /* For each channel, the word is rotated left by @rotation bits, and then
   * masked with @kept. */
  uint32_t rotation[4], kept[4];
  uint32_t opaque;
  int in_step, out_step;
} Order;

static CF_VECTORIZED void
reorder_chunk (Order order, const uint8_t *from, uint8_t *to, int count)
{
  _Alignas(CF_MEMORY_ALIGNMENT) uint8_t read[4 * CHUNK], made[4 * CHUNK];
  uint8_t *restrict words = order.out_step == 3 ? made : to;

  if (order.in_step == 3) {
    cf_words_from_triples (read, from, count);
    from = read;
  }
  for (int x = 0; x < count; x++) {
    uint32_t word = cf_word_get (from, x), result = order.opaque;

    for (int c = 0; c < 4; c++)
      result |=
          (word << order.rotation[c] | word >> (-order.rotation[c] & 31)) &
          order.kept[c];
    cf_word_set (words, x, result);
  }
  if (order.out_step == 3)
    cf_words_to_triples (words, to, count);
}

gboolean
cf_scale_suits_reorder (const CfTask *task)
{
  const CfConvertPlan *plan = &((const CfConvertTask *) task)->plan;

  return cf_scale_suits (task) && !plan->has_levels &&
      cf_convert_keeps_size (plan) &&
      cf_format_is_packed_rgb8 (&task->call.in->format) &&
      cf_format_is_packed_rgb8 (&task->call.out->format);
}

void
cf_scale_reorder (const CfTask *task, const CfSlice *slice)
{
  const CfScalePlan *plan = &((const CfConvertTask *) task)->scale;
  const CfPlane *in = task->call.in->plane, *out = task->call.out->plane;
  int width = task->call.out->width;
  Order order = { .in_step = plan->channel->from.step,
    .out_step = plan->channel->to.step };

  for (int c = 0; c < plan->n_channels; c++) {
    const CfScaleChannel *channel = &plan->channel[c];

    order.rotation[c] = 8 * ((channel->to.offset - channel->from.offset) & 3);
    *(channel->blank ? &order.opaque : &order.kept[c]) = 0xffU
        << 8 * channel->to.offset;
  }
  for (int y = slice->top; y < slice->bottom; y++) {
    for (int x = 0; x < width; x += CHUNK)
      reorder_chunk (order, in->data + y * in->stride + x * order.in_step,
          out->data + y * out->stride + x * order.out_step,
          MIN (width - x, CHUNK));
  }
}
