/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This path writes packed RGB from 8-bit YUV in which pairs of pixels share
 * chroma. The linear chroma weights are multiples of 1/4 along each axis, so
 * integer sixteenths give the same result as the general path's floats. */
#include "kernels/ops/convert/bytes-cpu.h"

typedef struct {
  /* The rows are in the order of the pixel's bytes, and take chroma in
   * sixteenths. */
  float matrix[3][4];
  int luma_shift; /* Luma starts at this bit of a packed pair. */
  int color_shift;
  uint32_t opaque;
  bool is_packed, is_cosited;
  int n_pairs;
} Mixer;

/* Returns U in the low halfword and V in the high one. @rows point at units of
 * @step bytes, and @shifts are the bit positions of U and V in a unit. */
CF_INLINE uint32_t
chroma_at (const uint8_t *const rows[2], const int shifts[2], int step, int i)
{
  uint32_t unit = cf_unit_get (rows[0], i, step);

  if (step == 1)
    return unit | rows[1][i] << 16;
  return (unit >> shifts[0] & 0xff) | (unit >> shifts[1] & 0xff) << 16;
}

CF_INLINE void
read_chroma_by (const CfTask *task, int y, int step, uint32_t *restrict chroma)
{
  const CfConvertPlan *plan = &((const CfConvertTask *) task)->plan;
  const CfComponent *place = task->call.in->format.component;
  const int shifts[] = { 8 * place[1].offset, 8 * place[2].offset };
  const uint8_t *const rows[] = { cf_convert_input_row (task, 1, y),
    cf_convert_input_row (task, 2, y) };
  int count = plan->writer.picture.width / 2;

  for (int i = 0; i < count; i++)
    chroma[i] = chroma_at (rows, shifts, step, i);
  chroma[-1] = chroma[0];
  chroma[count] = chroma[count - 1];
}

/* Reads row @y of the input's chroma, and repeats the sample at each end. */
static CF_VECTORIZED void
read_chroma (const CfTask *task, int y, uint32_t *chroma)
{
  int step = task->call.in->format.component[1].step;

  if (step == 1)
    read_chroma_by (task, y, 1, chroma);
  else if (step == 2)
    read_chroma_by (task, y, 2, chroma);
  else
    read_chroma_by (task, y, 4, chroma);
}

/* Blends two rows of chroma. The results are in quarters of a sample value, and
 * neither halfword can overflow into the other. */
static CF_VECTORIZED void
blend_chroma (uint32_t *restrict to, const uint32_t *upper,
    const uint32_t *lower, uint32_t upper_quarters, int count)
{
  for (int i = 0; i < count; i++)
    to[i] = 4 * lower[i] + upper_quarters * (upper[i] - lower[i]);
}

CF_INLINE uint32_t
mix_pixel (const Mixer *mixer, int luma, uint32_t chroma)
{
  uint32_t word = 0;

  /* The float's bits above each sample value are shifted out, or overwritten by
   * alpha. */
  for (int i = 0; i < 3; i++)
    word |= cf_round_sample (cf_color_mix (mixer->matrix[i], luma,
                                 (int) (chroma & 0xffff), (int) (chroma >> 16)),
                UINT8_MAX)
        << 8 * i;
  return word << mixer->color_shift | mixer->opaque;
}

CF_INLINE void
mix_pairs (Mixer mixer, bool is_packed, bool is_cosited, const uint8_t *lumas,
    const uint32_t *chroma, uint8_t *restrict words)
{
  for (ptrdiff_t i = 0; i < mixer.n_pairs; i++) {
    uint32_t pair = is_packed ? cf_word_get (lumas, i) >> mixer.luma_shift
                              : cf_sample_get (lumas, i, 2);
    uint32_t own = chroma[i], next = chroma[i + 1];
    uint32_t left = is_cosited ? 4 * own : 3 * own + chroma[i - 1];
    uint32_t right = is_cosited ? 2 * (own + next) : 3 * own + next;

    cf_word_set (words, 2 * i, mix_pixel (&mixer, pair & 0xff, left));
    cf_word_set (words, 2 * i + 1,
        mix_pixel (&mixer, pair >> (is_packed ? 16 : 8) & 0xff, right));
  }
}

static CF_VECTORIZED_FMA void
mix_row (const Mixer *mixer, const uint8_t *lumas, const uint32_t *chroma,
    uint8_t *words)
{
  if (mixer->is_packed && mixer->is_cosited)
    mix_pairs (*mixer, true, true, lumas, chroma, words);
  else if (mixer->is_packed)
    mix_pairs (*mixer, true, false, lumas, chroma, words);
  else if (mixer->is_cosited)
    mix_pairs (*mixer, false, true, lumas, chroma, words);
  else
    mix_pairs (*mixer, false, false, lumas, chroma, words);
}

static CF_VECTORIZED void
store_triples (const uint8_t *words, uint8_t *row, int width)
{
  cf_words_to_triples (words, row, width);
}

static Mixer
mixer_new (const CfConvertPlan *plan, const CfImage *in)
{
  const CfFormat *out = &plan->writer.out.format;
  int first = cf_format_first_color (out);
  Mixer mixer = {
    .luma_shift = 8 * in->format.component[0].offset,
    .color_shift = 8 * first,
    .opaque = first ? 0xff : 0xff000000,
    .is_packed = in->format.n_planes == 1,
    .is_cosited = in->cosited_x,
    .n_pairs = plan->writer.picture.width / 2,
  };

  for (int c = 0; c < 3; c++) {
    float *row = mixer.matrix[out->component[c].offset - first];

    memcpy (row, plan->writer.matrix[c], sizeof plan->writer.matrix[c]);
    row[1] /= 16;
    row[2] /= 16;
  }
  return mixer;
}

gboolean
cf_convert_suits_to_rgb (const CfTask *task)
{
  const CfConvertParams *params = task->call.params;

  return cf_convert_only_changes_format (task) &&
      params->scale.method == CF_SCALE_LINEAR &&
      cf_format_has_pairs (&task->call.in->format) &&
      cf_format_is_packed_rgb8 (&task->call.out->format);
}

void
cf_convert_to_rgb (const CfTask *task, const CfSlice *slice)
{
  const CfConvertPlan *plan = &((const CfConvertTask *) task)->plan;
  const CfFilter *down = &plan->filters[1].y;
  const Mixer mixer = mixer_new (plan, task->call.in);
  bool has_triples = plan->writer.out.format.component[0].step == 3;
  uint8_t *words = cf_convert_scratch_row (task, slice, 0);
  uint32_t *blended = (uint32_t *) cf_convert_scratch_row (task, slice, 1);
  uint32_t *ring[] = { (uint32_t *) cf_convert_scratch_row (task, slice, 2),
    (uint32_t *) cf_convert_scratch_row (task, slice, 3) };
  /* This is the first chroma row that has not been loaded into the ring
   * buffer. */
  int unread = 0;

  for (int y = slice->top; y < slice->bottom; y++) {
    uint8_t *row =
        plan->writer.out.plane[0].data + y * plan->writer.out.plane[0].stride;
    int upper = down->first[y], lower = upper + down->taps - 1;

    for (unread = MAX (unread, upper); unread <= lower; unread++)
      read_chroma (task, unread, ring[unread % 2]);
    blend_chroma (blended - 1, ring[upper % 2] - 1, ring[lower % 2] - 1,
        4 * down->weights[y], mixer.n_pairs + 2);
    mix_row (&mixer, cf_convert_input_row (task, 0, y), blended,
        has_triples ? words : row);
    if (has_triples)
      store_triples (words, row, plan->writer.out.width);
  }
}
