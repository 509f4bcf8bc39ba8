/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These paths write 8-bit YUV in which pairs of pixels share chroma, from
 * packed RGB or from other such YUV. Each component is computed as a row of
 * bytes, and those rows are then interleaved. */
#include "kernels/ops/convert/bytes-cpu.h"

#define EVEN_BYTES 0x00ff00ff
#define PREFETCHED 128 /* This many pixels are prefetched at a time. */

enum {
  ROW_COMPONENTS,
  ROW_CHROMA = ROW_COMPONENTS + 3, /* This row holds U and V, interleaved. */
  ROW_SUMS,
  ROW_WORDS = ROW_SUMS + 2, /* Three rows form a ring buffer. */
};

typedef struct {
  /* The chroma rows are scaled for inputs that are 16 times the average. */
  float matrix[3][4];
  int color_shift;
  bool red_is_last, straddles;
  int width, step;
} Mixer;

static CF_VECTORIZED void
interleave (
    uint8_t *restrict to, const uint8_t *even, const uint8_t *odd, int count)
{
  for (ptrdiff_t i = 0; i < count; i++) {
    to[2 * i] = even[i];
    to[2 * i + 1] = odd[i];
  }
}

/* Returns where to put component @c of row @y: in the frame if the component
 * has its own plane, or else in scratch memory. */
static uint8_t *
component_row (const CfTask *task, const CfSlice *slice, int c, int y)
{
  const CfImage *out = task->call.out;
  const CfComponent *place = &out->format.component[c];

  return place->step == 1
      ? cf_component_row (out, c, y >> place->y_shift)
      : cf_convert_scratch_row (task, slice, ROW_COMPONENTS + c);
}

static bool
has_chroma (const CfImage *image, int y)
{
  return !(y & image->format.component[1].y_shift);
}

/* Interleaves those of @rows that share a plane, and writes them to the
 * frame. */
static void
store_row (const CfTask *task, const CfSlice *slice, int y,
    const uint8_t *const rows[3])
{
  const CfImage *out = task->call.out;
  const CfComponent *place = out->format.component;
  int first = place[1].offset < place[2].offset ? 1 : 2;
  bool is_packed = out->format.n_planes == 1, is_luma_first = !place->offset;

  if (place[1].step == 1 || !has_chroma (out, y))
    return;

  uint8_t *chroma = is_packed
      ? cf_convert_scratch_row (task, slice, ROW_CHROMA)
      : cf_component_row (out, first, y >> place[1].y_shift);
  interleave (chroma, rows[first], rows[3 - first], out->width / 2);
  if (is_packed)
    interleave (cf_component_row (out, 0, y) - place->offset,
        is_luma_first ? rows[0] : chroma, is_luma_first ? chroma : rows[0],
        out->width);
}

CF_INLINE uint8_t
mix_value (const float row[4], bool red_is_last, int first, int green, int last)
{
  return cf_round_sample (cf_color_mix (row, red_is_last ? last : first, green,
                              red_is_last ? first : last),
      UINT8_MAX);
}

CF_INLINE void
mix_luma_as (Mixer mixer, bool red_is_last, const uint8_t *words,
    const uint8_t *later, uint8_t *restrict luma)
{
  for (int start = 0; start < mixer.width; start += PREFETCHED) {
    cf_prefetch (later + start * mixer.step, PREFETCHED * mixer.step);
    for (int x = start; x < MIN (start + PREFETCHED, mixer.width); x++) {
      uint32_t word = cf_word_get (words, x) >> mixer.color_shift;

      luma[x] = mix_value (mixer.matrix[0], red_is_last, word & 0xff,
          word >> 8 & 0xff, word >> 16 & 0xff);
    }
  }
}

/* Computes a row of luma, and meanwhile prefetches a @later row of the
 * input. */
static CF_VECTORIZED_FMA void
mix_luma (const Mixer *mixer, const uint8_t *words, const uint8_t *later,
    uint8_t *luma)
{
  if (mixer->red_is_last)
    mix_luma_as (*mixer, true, words, later, luma);
  else
    mix_luma_as (*mixer, false, words, later, luma);
}

/* Adds up the three @rows, with the first counted twice. Each word of @outer
 * gets the sums of red and blue as its halfwords. */
static CF_VECTORIZED void
sum_chroma_down (Mixer mixer, const uint8_t *const rows[3],
    uint32_t *restrict outer, uint32_t *restrict green)
{
  const uint8_t *first = rows[0], *second = rows[1], *third = rows[2];

  for (int x = 0; x < mixer.width; x++) {
    uint32_t a = cf_word_get (first, x) >> mixer.color_shift;
    uint32_t b = cf_word_get (second, x) >> mixer.color_shift;
    uint32_t c = cf_word_get (third, x) >> mixer.color_shift;

    outer[x] = 2 * (a & EVEN_BYTES) + (b & EVEN_BYTES) + (c & EVEN_BYTES);
    green[x] = (2 * (a & 0xff00) + (b & 0xff00) + (c & 0xff00)) >> 8;
  }
  outer[-1] = outer[0];
  green[-1] = green[0];
}

/* Returns four times what cf_color_average() would. @others is @sums - 1 if the
 * chroma sample straddles, or else @sums + 1. */
CF_INLINE uint32_t
sum_across (const uint32_t *sums, const uint32_t *others, ptrdiff_t i)
{
  return 2 * sums[2 * i] + sums[2 * i + 1] + others[2 * i];
}

static CF_VECTORIZED_FMA void
mix_chroma (Mixer mixer, const uint32_t *outer, const uint32_t *green,
    uint8_t *restrict u, uint8_t *restrict v)
{
  int other = mixer.straddles ? -1 : 1, red_shift = mixer.red_is_last ? 16 : 0;

  for (int i = 0; i < mixer.width / 2; i++) {
    uint32_t both = sum_across (outer, outer + other, i);
    int red = both >> red_shift & 0xffff,
        blue = both >> (16 - red_shift) & 0xffff;
    int middle = sum_across (green, green + other, i);

    u[i] = mix_value (mixer.matrix[1], false, red, middle, blue);
    v[i] = mix_value (mixer.matrix[2], false, red, middle, blue);
  }
}

static CF_VECTORIZED void
load_triples (uint8_t *words, const uint8_t *row, int width)
{
  cf_words_from_triples (words, row, width);
}

/* Returns row @y of the input as words. @unread is the first row that has not
 * been loaded into the ring buffer. */
static const uint8_t *
word_row (const CfTask *task, const CfSlice *slice, int y, int *unread)
{
  const uint8_t *row = cf_convert_input_row (task, 0, y);
  uint8_t *words = cf_convert_scratch_row (task, slice, ROW_WORDS + y % 3);

  if (task->call.in->format.component[0].step == 4)
    return row;
  if (y >= *unread) {
    load_triples (words, row, task->call.out->width);
    *unread = y + 1;
  }
  return words;
}

static Mixer
mixer_new (const CfConvertPlan *plan, const CfFormat *in)
{
  Mixer mixer = {
    .color_shift = 8 * cf_format_first_color (in),
    .red_is_last = in->component[0].offset > in->component[2].offset,
    .straddles = plan->writer.straddles_x,
    .width = plan->writer.out.width,
    .step = in->component[0].step,
  };

  memcpy (mixer.matrix, plan->writer.matrix, sizeof mixer.matrix);
  for (int i = 0; i < 3; i++) {
    mixer.matrix[1][i] /= 16;
    mixer.matrix[2][i] /= 16;
  }
  return mixer;
}

gboolean
cf_convert_suits_from_rgb (const CfTask *task)
{
  return cf_convert_only_changes_format (task) &&
      cf_format_is_packed_rgb8 (&task->call.in->format) &&
      cf_format_has_pairs (&task->call.out->format);
}

void
cf_convert_from_rgb (const CfTask *task, const CfSlice *slice)
{
  const CfConvertPlan *plan = &((const CfConvertTask *) task)->plan;
  const Mixer mixer = mixer_new (plan, &task->call.in->format);
  uint32_t *outer = (uint32_t *) cf_convert_scratch_row (task, slice, ROW_SUMS);
  uint32_t *green =
      (uint32_t *) cf_convert_scratch_row (task, slice, ROW_SUMS + 1);
  int down = plan->writer.out.format.component[1].y_shift, unread = 0;

  for (int y = slice->top; y < slice->bottom; y++) {
    uint8_t *rows[3];

    for (int c = 0; c < 3; c++)
      rows[c] = component_row (task, slice, c, y);
    if (has_chroma (&plan->writer.out, y)) {
      const uint8_t *before = word_row (task, slice,
          MAX (y - (down && plan->writer.straddles_y), 0), &unread);
      const uint8_t *own = word_row (task, slice, y, &unread);
      const uint8_t *next = word_row (
          task, slice, MIN (y + down, plan->writer.out.height - 1), &unread);

      sum_chroma_down (mixer,
          (const uint8_t *[]){
              own, next, plan->writer.straddles_y ? before : next },
          outer, green);
      mix_chroma (mixer, outer, green, rows[1], rows[2]);
    }
    mix_luma (&mixer, word_row (task, slice, y, &unread),
        cf_convert_input_row (
            task, 0, MIN (y + 1 + down, plan->writer.out.height - 1)),
        rows[0]);
    store_row (task, slice, y, (const uint8_t *const *) rows);
  }
}

/* Ties go to the even value, as they do in floating point. */
CF_INLINE void
average_by (uint8_t *restrict to, const uint8_t *const rows[4], int step,
    int shift, int count)
{
  const uint8_t *a = rows[0], *b = rows[1], *c = rows[2], *d = rows[3];

  if (a == d) {
    for (int i = 0; i < count; i++)
      to[i] = cf_unit_get (a, i, step) >> shift;
    return;
  }
  for (int i = 0; i < count; i++) {
    uint32_t sum = (cf_unit_get (a, i, step) >> shift & 0xff) +
        (cf_unit_get (b, i, step) >> shift & 0xff) +
        (cf_unit_get (c, i, step) >> shift & 0xff) +
        (cf_unit_get (d, i, step) >> shift & 0xff);

    to[i] = (sum + 1 + (sum >> 2 & 1)) >> 2;
  }
}

/* Averages a component over four @rows, which are in ascending order. With a
 * constant shift, the vectors need not be widened. */
static CF_VECTORIZED void
average_rows (
    uint8_t *to, const uint8_t *const rows[4], CfComponent place, int count)
{
  if (place.step == 1)
    average_by (to, rows, 1, 0, count);
  else if (place.step == 2 && place.offset == 0)
    average_by (to, rows, 2, 0, count);
  else if (place.step == 2)
    average_by (to, rows, 2, 8, count);
  else
    average_by (to, rows, 4, 8 * place.offset, count);
}

/* The chroma of output row @y is the mean of four input rows, which may repeat.
 * Returns the one at index @quarter. */
static int
chroma_source (const CfTask *task, int y, int quarter)
{
  const CfConvertPlan *plan = &((const CfConvertTask *) task)->plan;
  const CfFilter *down = &plan->filters[1].y;

  if (plan->writer.out.format.component[1].y_shift >
      task->call.in->format.component[1].y_shift)
    return CLAMP (y + (quarter + 2 - plan->writer.straddles_y) / 2 - 1, 0,
        plan->writer.out.height - 1);
  return down->first[y] + (quarter >= 4 * down->weights[y]);
}

gboolean
cf_convert_suits_repack (const CfTask *task)
{
  const CfImage *in = task->call.in, *out = task->call.out;
  const CfConvertParams *params = task->call.params;

  return cf_convert_only_changes_format (task) && params->crop.y % 2 == 0 &&
      params->scale.method == CF_SCALE_LINEAR &&
      cf_format_has_pairs (&in->format) && cf_format_has_pairs (&out->format) &&
      cf_image_same_color (in, out);
}

void
cf_convert_repack (const CfTask *task, const CfSlice *slice)
{
  const CfImage *out = task->call.out;

  for (int y = slice->top; y < slice->bottom; y++) {
    uint8_t *rows[3];

    for (int c = 0; c < 3; c++)
      rows[c] = component_row (task, slice, c, y);
    for (int c = 0; c < (has_chroma (out, y) ? 3 : 1); c++) {
      const uint8_t *sources[4];

      for (int i = 0; i < 4; i++)
        sources[i] =
            cf_convert_input_row (task, c, c ? chroma_source (task, y, i) : y);
      average_rows (rows[c], sources, task->call.in->format.component[c],
          c ? out->width / 2 : out->width);
    }
    store_row (task, slice, y, (const uint8_t *const *) rows);
  }
}
