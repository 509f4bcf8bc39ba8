/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions decide which pixels are set, by each of the methods. */
#include "kernels/core/cpu.h"
#include "kernels/ops/blobs/steps-cpu.h"

#include <string.h>

/* Neighbouring bytes are counted in this many separate histograms, so that an
 * increment seldom has to wait for the one before. */
#define BYTE_HISTOGRAMS 4

static int
sample_size (const CfBlobsTask *self)
{
  return cf_packing_sample_size (self->plan.reader.packing);
}

/* Returns a row of the gray that Otsu's and the local method read. The frame's
 * first and last rows are repeated beyond it. */
static const uint8_t *
gray_row (const CfBlobsTask *self, int y)
{
  const CfPlane *plane = &self->gray.plane[0];

  return plane->data + CLAMP (y, 0, self->gray.height - 1) * plane->stride;
}

gsize
cf_blobs_histogram_size (const CfBlobsTask *self)
{
  return sizeof (uint32_t) *
      (sample_size (self) == 1 ? BYTE_HISTOGRAMS << 8 : 1 << 16);
}

CF_INLINE void
count_row (const CfBlobsTask *self, int y, int size, uint32_t *restrict bins)
{
  const uint8_t *gray = gray_row (self, y);
  const uint32_t *mask =
      self->mask ? self->mask + y * self->plan.words_per_row : NULL;
  int width = self->gray.width, x = 0;

  for (; size == 1 && !mask && x + BYTE_HISTOGRAMS <= width;
       x += BYTE_HISTOGRAMS) {
    for (int i = 0; i < BYTE_HISTOGRAMS; i++)
      bins[gray[x + i] * BYTE_HISTOGRAMS + i]++;
  }
  for (; x < width; x++)
    bins[cf_sample_get (gray, x, size) * (size == 1 ? BYTE_HISTOGRAMS : 1)] +=
        !mask || mask[x / CF_BLOBS_WORD] >> x % CF_BLOBS_WORD & 1;
}

static void
count_slice (const CfTask *task, const CfSlice *slice)
{
  const CfBlobsTask *self = (const CfBlobsTask *) task;

  memset (slice->scratch, 0, cf_blobs_histogram_size (self));
  for (int y = slice->top; y < slice->bottom; y++) {
    if (sample_size (self) == 1)
      count_row (self, y, 1, slice->scratch);
    else
      count_row (self, y, 2, slice->scratch);
  }
}

gboolean
cf_blobs_choose_threshold (CfBlobsTask *self, GError **error)
{
  CfTask *task = &self->task;
  uint32_t n_counters = cf_blobs_histogram_size (self) / sizeof (uint32_t);
  uint32_t per_bin = sample_size (self) == 1 ? BYTE_HISTOGRAMS : 1;
  CfBlobsClass all = { 0 }, dark = { 0 };
  double best = 0;

  if (!cf_task_run_slices (task, count_slice, error))
    return FALSE;

  uint32_t *counters = cf_task_slice_scratch (task, 0);
  for (int slice = 1; slice < task->n_slices; slice++) {
    const uint32_t *other = cf_task_slice_scratch (task, slice);

    for (uint32_t i = 0; i < n_counters; i++)
      counters[i] += other[i];
  }
  for (uint32_t i = 0; i < n_counters; i++)
    cf_blobs_class_add (&all, i / per_bin, counters[i]);

  self->plan.least_value = 1;
  for (uint32_t i = 0; i < n_counters; i++) {
    cf_blobs_class_add (&dark, i / per_bin, counters[i]);

    double score = (i + 1) % per_bin ? 0 : cf_blobs_otsu_score (dark, all);
    if (score > best) {
      best = score;
      self->plan.least_value = i / per_bin + 1;
    }
  }
  return TRUE;
}

static CF_VECTORIZED void
compare_row (
    const CfBlobsPlan *plan, const uint8_t *gray, uint8_t *restrict flags)
{
  int width = plan->reader.width;
  uint16_t least = plan->least_value;
  uint8_t flip = plan->flip & 1;

  if (cf_packing_sample_size (plan->reader.packing) == 1) {
    for (int x = 0; x < width; x++)
      flags[x] = (gray[x] >= (uint8_t) least) ^ flip;
  } else {
    for (int x = 0; x < width; x++)
      flags[x] = (((const CfSample16 *) gray)[x] >= least) ^ flip;
  }
}

/* Adds row @entering to the columns' sums, and subtracts row @leaving. */
static CF_VECTORIZED void
move_window_down (const CfBlobsTask *self, int entering, int leaving,
    uint32_t *restrict columns)
{
  const uint8_t *in = gray_row (self, entering),
                *out = gray_row (self, leaving);
  int width = self->gray.width;

  if (sample_size (self) == 1) {
    for (int x = 0; x < width; x++)
      columns[x] += in[x] - out[x];
  } else {
    for (int x = 0; x < width; x++)
      columns[x] += cf_sample_get (in, x, 2) - cf_sample_get (out, x, 2);
  }
}

/* The first and last columns are repeated beyond the frame. */
static void
add_up_columns (
    const uint32_t *columns, int width, int radius, uint64_t *restrict prefixes)
{
  uint64_t sum = 0;

  for (int i = 0; i <= radius; i++, sum += columns[0])
    *prefixes++ = sum;
  sum -= columns[0];
#pragma GCC unroll 4
  for (int x = 0; x < width; x++)
    *prefixes++ = sum += columns[x];
  for (int i = 0; i < radius; i++)
    *prefixes++ = sum += columns[width - 1];
}

CF_INLINE void
compare_sums (const CfBlobsTask *self, const uint8_t *gray, int size,
    const uint64_t *prefixes, uint8_t *restrict flags)
{
  const CfBlobsWindow window = self->window;
  const uint64_t *ahead = prefixes + 2 * window.radius + 1;
  int width = self->gray.width;
  uint8_t flip = self->plan.flip & 1;

  for (int x = 0; x < width; x++) {
    uint64_t excess = ahead[x] - prefixes[x] + window.bias -
        (uint64_t) cf_sample_get (gray, x, size) * window.n_pixels;

    flags[x] = excess >> 63 ^ flip;
  }
}

static CF_VECTORIZED void
compare_with_means (
    const CfBlobsTask *self, const CfBlobsForeground *foreground, int y)
{
  const uint8_t *gray = gray_row (self, y);
  int radius = self->window.radius;

  move_window_down (self, y + radius, y - radius - 1, foreground->columns);
  add_up_columns (
      foreground->columns, self->gray.width, radius, foreground->prefixes);
  if (sample_size (self) == 1)
    compare_sums (self, gray, 1, foreground->prefixes, foreground->flags);
  else
    compare_sums (self, gray, 2, foreground->prefixes, foreground->flags);
}

/* @samples has a row for each component, and a spare one. */
static CF_VECTORIZED_FMA void
compare_colors (const CfBlobsTask *self, int y, float *restrict samples,
    uint8_t *restrict flags)
{
  const CfFormat *format = &self->task.call.in->format;
  const CfBlobsColorRange range = self->color_range;
  int width = self->plan.reader.width;
  int pitch = self->plan.words_per_row * CF_BLOBS_WORD;
  uint8_t flip = self->plan.flip & 1;

  for (int c = 0; c < cf_format_colors (format); c++) {
    const CfComponent *place = &format->component[c];
    int count = cf_subsampled (width, place->x_shift);
    float *row = samples + c * pitch, *spare = samples + 3 * pitch;

    cf_view_read_row (&self->views[c], 0, y >> place->y_shift, count,
        place->x_shift ? spare : row);
    for (ptrdiff_t i = 0; i < (place->x_shift ? count : 0); i++)
      row[2 * i] = row[2 * i + 1] = spare[i];
  }
  for (int x = 0; x < width; x++) {
    float pixel[3] = { samples[x], samples[pitch + x], samples[2 * pitch + x] };

    flags[x] = cf_blobs_color_matches (&range, false, pixel) ^ flip;
  }
}

/* Packs 32 bytes that are each 0 or 1 into the bits of a word. */
static uint32_t
pack_flags (const uint8_t *flags)
{
  const uint64_t to_top_byte = 0x0102040810204080;
  uint64_t eights[CF_BLOBS_WORD / 8], any = 0;
  uint32_t word = 0;

  memcpy (eights, flags, sizeof eights);
  for (gsize i = 0; i < G_N_ELEMENTS (eights); i++)
    any |= eights[i];
  for (gsize i = 0; any && i < G_N_ELEMENTS (eights); i++)
    word |= GUINT64_FROM_LE (eights[i]) * to_top_byte >> 56 << 8 * i;
  return word;
}

CF_INLINE void
unpack_words (const uint32_t *words, int n_words, int size, uint8_t *gray)
{
  for (int i = 0; i < n_words; i++, gray += size * CF_BLOBS_WORD) {
    uint32_t word = words[i];

    for (int bit = 0; bit < CF_BLOBS_WORD; bit++)
      cf_sample_set (gray, bit, size, -(word >> bit & 1));
  }
}

static CF_VECTORIZED void
draw_foreground (
    const CfBlobsTask *self, const uint32_t *words, int y, uint8_t *gray)
{
  if (sample_size (self) == 1)
    unpack_words (words, self->plan.words_per_row, 1, gray);
  else
    unpack_words (words, self->plan.words_per_row, 2, gray);
  cf_gray_write_row (&self->writer, y, gray);
}

CfBlobsForeground
cf_blobs_foreground_new (const CfBlobsTask *self, gpointer memory, gsize *used)
{
  gsize width = (gsize) self->plan.words_per_row * CF_BLOBS_WORD;
  gsize padded = width + 2 * self->window.radius + 1;
  CfBlobsForeground foreground = { 0 };

  foreground.gray = cf_blobs_take (memory, used, width * sizeof (uint16_t));
  foreground.flags = cf_blobs_take (memory, used, width);
  foreground.words = cf_blobs_take (memory, used, width / 8);
  if (self->method == CF_BLOBS_LOCAL) {
    foreground.columns =
        cf_blobs_take (memory, used, width * sizeof (uint32_t));
    foreground.prefixes =
        cf_blobs_take (memory, used, padded * sizeof (uint64_t));
  } else if (self->method == CF_BLOBS_COLOR) {
    foreground.samples =
        cf_blobs_take (memory, used, 4 * width * sizeof (float));
  }
  return foreground;
}

void
cf_blobs_foreground_start (
    const CfBlobsTask *self, const CfBlobsForeground *foreground, int top)
{
  gsize width = (gsize) self->plan.words_per_row * CF_BLOBS_WORD;
  int radius = self->window.radius;

  memset (foreground->flags, 0, width);
  if (self->method == CF_BLOBS_COLOR)
    memset (foreground->samples, 0, 3 * width * sizeof (float));
  if (self->method != CF_BLOBS_LOCAL)
    return;

  /* The window of the row above starts as copies of the frame's first row,
   * which its real rows then replace. */
  for (int x = 0; x < self->gray.width; x++)
    foreground->columns[x] = (2 * radius + 1) *
        cf_sample_get (gray_row (self, 0), x, sample_size (self));
  for (int y = MAX (top - 1 - radius, 1); y < top + radius; y++)
    move_window_down (self, y, 0, foreground->columns);
}

const uint32_t *
cf_blobs_foreground_find (
    const CfBlobsTask *self, const CfBlobsForeground *foreground, int y)
{
  const CfBlobsPlan *plan = &self->plan;
  int n_words = plan->words_per_row, first = y * n_words;
  const uint8_t *flags = foreground->flags;
  uint32_t *words = self->bits ? self->bits + first : foreground->words;

  if (self->method == CF_BLOBS_LOCAL)
    compare_with_means (self, foreground, y);
  else if (self->method == CF_BLOBS_COLOR)
    compare_colors (self, y, foreground->samples, foreground->flags);
  else
    compare_row (plan,
        cf_gray_peek_row (
            &plan->reader, 0, y, plan->reader.width, foreground->gray),
        foreground->flags);

  for (ptrdiff_t i = 0; i < n_words; i++)
    words[i] = pack_flags (flags + i * CF_BLOBS_WORD);
  for (int i = 0; self->mask && i < n_words; i++)
    words[i] &= self->mask[first + i];
  if (self->task.call.out)
    draw_foreground (self, words, y, foreground->gray);
  return words;
}
