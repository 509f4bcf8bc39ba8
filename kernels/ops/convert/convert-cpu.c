/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Works on two rows at a time, with a row of floats for each component. */
#include "kernels/ops/convert/bytes-cpu.h"
#include "kernels/pixel/filter-cpu.h"
#include "kernels/pixel/move-cpu.h"

/* A row of the picture. Components that are not read stay zeros. */
typedef struct {
  float *value[4];
} Row;

/* Three rows, two that average them, and the converter's working space. */
#define N_LINES (5 * 4 + 11)

/* The rows of a turned picture are the frame's columns. Read one by one, they
 * would cost a cache line for each sample, so they are read in bands. */
#define BAND_ROWS 32
/* Filters go back this far, to rows that they have read before. */
#define BAND_OVERLAP 2

typedef struct {
  uint8_t *memory;
  CfView view;
  int top, bottom;
} Band;

typedef struct {
  const CfConvertTask *task;
  Band *bands; /* for each component, or NULL */
  Row rows[3], averages[2];
  double *totals; /* for filters longer than a run */
  float *sums, *samples, *spare;
  uint32_t *codes[4];
} Converter;

static CF_VECTORIZED void
add_weighted (float *restrict sums, const float *restrict samples, float weight,
    int count)
{
  for (int i = 0; i < count; i++)
    sums[i] = fmaf (weight, samples[i], sums[i]);
}

static void
read_from_band (const Converter *self, int c, int y, int count, float *codes)
{
  const CfConvertPlan *plan = &self->task->plan;
  Band *band = &self->bands[c];

  if (y < band->top || y >= band->bottom) {
    band->top = MAX (y - BAND_OVERLAP, 0);
    band->bottom = MIN (
        band->top + BAND_ROWS, cf_convert_filters (plan, c)->y.source_size);
    band->view = cf_view_move_rows (band->memory, &plan->view[c], band->top,
        band->bottom - band->top, count);
  }
  cf_view_read_row (&band->view, 0, y - band->top, count, codes);
}

static void
read_source (const Converter *self, int c, int y, int count, float *codes)
{
  const CfConvertPlan *plan = &self->task->plan;

  if (plan->is_mosaic)
    cf_mosaic_read_row (
        &plan->mosaic, plan->view, c, y, count, codes, self->spare);
  else if (self->bands)
    read_from_band (self, c, y, count, codes);
  else
    cf_view_read_row (&plan->view[c], 0, y, count, codes);
}

static void
filter_down (const Converter *self, int c, int y, float *sums)
{
  const CfFilterPair *filters = cf_convert_filters (&self->task->plan, c);
  const CfFilter *filter = &filters->y;
  int count = filters->x.source_size;

  if (filter->taps == 1) {
    read_source (self, c, filter->first[y], count, sums);
    return;
  }

  for (int run = 0; run < filter->taps; run += CF_FILTER_RUN) {
    memset (sums, 0, count * sizeof (float));
    for (int k = run; k < MIN (filter->taps, run + CF_FILTER_RUN); k++) {
      read_source (self, c, filter->first[y] + k, count, self->samples);
      add_weighted (
          sums, self->samples, filter->weights[k * filter->size + y], count);
    }
    if (filter->taps <= CF_FILTER_RUN)
      return;
    for (int i = 0; i < count; i++)
      self->totals[i] = (run ? self->totals[i] : 0) + sums[i];
  }
  for (int i = 0; i < count; i++)
    sums[i] = self->totals[i];
}

static void
resample (const Converter *self, int c, int y, float *values)
{
  const CfConvertPlan *plan = &self->task->plan;
  const CfFilterPair *filters = cf_convert_filters (plan, c);

  if (cf_axis_is_identity (
          &self->task->filters.axes[filters - plan->filters].x)) {
    filter_down (self, c, y, values);
  } else {
    filter_down (self, c, y, self->sums);
    cf_filter_channel (values, 1, self->sums, 1, filters->x);
  }
}

static CF_VECTORIZED void
tone (const CfConvertPlan *restrict plan, int c, int y, float *restrict values)
{
  const CfRect *picture = &plan->picture;
  const float *factors = plan->gain_map ? plan->gain_map +
          (size_t) (picture->y + y) * plan->out.width + picture->x
                                        : NULL;
  float max_code = c < 3 ? plan->in_max : plan->view[c].max_code;

  if (c < 3 && plan->has_levels) {
    for (int x = 0; x < picture->width; x++)
      values[x] =
          cf_convert_level (plan, c, values[x], factors ? factors + x : NULL);
  } else if (plan->overshoots) {
    for (int x = 0; x < picture->width; x++)
      values[x] = cf_convert_saturate (values[x], max_code);
  }
}

static CF_VECTORIZED void
apply_palette (const CfConvertPlan *restrict plan, float *restrict red,
    float *restrict green, float *restrict blue)
{
  for (int x = 0; x < plan->picture.width; x++) {
    int color =
        plan->palette[cf_convert_gray (plan, red[x], green[x], blue[x])];

    red[x] = color >> 16;
    green[x] = color >> 8 & 0xff;
    blue[x] = color & 0xff;
  }
}

/* Row @y of the frame, or the nearest one of the picture. */
static void
make_row (const Converter *self, int y, const Row *row)
{
  const CfConvertPlan *plan = &self->task->plan;

  y = CLAMP (y - plan->picture.y, 0, plan->picture.height - 1);
  for (int c = 0; c < 4; c++) {
    if (cf_convert_reads (plan, c)) {
      resample (self, c, y, row->value[c]);
      tone (plan, c, y, row->value[c]);
    }
  }
  if (plan->palette)
    apply_palette (plan, row->value[0], row->value[1], row->value[2]);
}

static CF_VECTORIZED void
average_across (bool straddles, const float *restrict values, int width,
    float *restrict means)
{
  int last = (width - 1) / 2;

  for (ptrdiff_t i = 1; i < last; i++)
    means[i] = cf_convert_average (
        straddles, values[2 * i - 1], values[2 * i], values[2 * i + 1]);
  means[0] =
      cf_convert_average (straddles, values[0], values[0], values[width > 1]);
  means[last] = cf_convert_average (straddles, values[MAX (2 * last - 1, 0)],
      values[2 * last], values[width - 1]);
}

static CF_VECTORIZED void
average_down (bool straddles, const float *restrict before,
    float *restrict first, const float *restrict second, int count)
{
  for (int i = 0; i < count; i++)
    first[i] = cf_convert_average (straddles, before[i], first[i], second[i]);
}

/* For the chroma of the converter's row @index, and with 4:2:0 the next. */
static const Row *
average_rows (const Converter *self, int index)
{
  const CfConvertPlan *plan = &self->task->plan;
  int width = plan->picture.width;

  for (int c = 0; c < 3; c++) {
    float *means = self->averages[0].value[c],
          *next = self->averages[1].value[c];

    average_across (
        plan->straddles_x, self->rows[index].value[c], width, means);
    if (!plan->out.format.component[1].y_shift)
      continue;
    if (plan->straddles_y)
      average_across (
          plan->straddles_x, self->rows[2].value[c], width, self->sums);
    average_across (plan->straddles_x, self->rows[1].value[c], width, next);
    average_down (
        plan->straddles_y, self->sums, means, next, cf_subsampled (width, 1));
  }
  return &self->averages[0];
}

CF_INLINE void
round_outputs (const CfConvertPlan *restrict plan, int c, Row row, int count,
    uint32_t *restrict codes)
{
  float max_code = cf_component_max_code (&plan->out.format, c);

  for (int x = 0; x < count; x++) {
    CfPixel pixel = { { row.value[0][x], row.value[1][x], row.value[2][x],
        row.value[3][x] } };

    codes[x] = cf_nearest_code (cf_convert_output (plan, c, &pixel), max_code) &
        UINT16_MAX;
  }
}

/* Component @c of a row of the frame. Without @row, all of it is border. */
static CF_VECTORIZED void
make_codes (const CfConvertPlan *plan, int c, const Row *row, uint32_t *codes)
{
  int shift = plan->out.format.component[c].x_shift;
  int left = plan->picture.x >> shift,
      width = cf_subsampled (plan->out.width, shift);
  int count = row ? cf_subsampled (plan->picture.width, shift) : 0;
  uint32_t border = plan->border[c];

  for (int x = 0; x < left; x++)
    codes[x] = border;
  if (row && c < 3)
    round_outputs (plan, MIN (c, 2), *row, count, codes + left);
  else if (row)
    round_outputs (plan, 3, *row, count, codes + left);
  for (int x = left + count; x < width; x++)
    codes[x] = border;
}

static CF_VECTORIZED void
store_component (
    const CfImage *out, int c, int y, const uint32_t *restrict codes)
{
  const CfFormat format = out->format;
  const CfComponent place = format.component[c];
  uint8_t *restrict row = cf_component_row (out, c, y >> place.y_shift);
  ptrdiff_t count = cf_subsampled (out->width, place.x_shift);

  if (place.step == 1) {
    for (ptrdiff_t x = 0; x < count; x++)
      row[x] = codes[x];
  } else if (format.sample_size == 1) {
    for (ptrdiff_t x = 0; x < count; x++)
      row[x * place.step] = codes[x];
  } else {
    for (ptrdiff_t x = 0; x < count; x++)
      cf_format_store (&format, row + x * place.step, codes[x]);
  }
}

static CF_VECTORIZED void
store_words (const CfImage *out, int y, uint32_t *const codes[4])
{
  const CfComponent *place = out->format.component;
  uint8_t *restrict row = out->plane[0].data + y * out->plane[0].stride;
  const uint32_t *a = codes[0], *b = codes[1], *c = codes[2], *d = codes[3];
  int bits = out->format.depth, width = out->width;
  int shift[] = { bits * place[0].offset, bits * place[1].offset,
    bits * place[2].offset, bits * place[3].offset };

  for (ptrdiff_t x = 0; x < width; x++) {
    uint32_t word = GUINT32_TO_LE (a[x] << shift[0] | b[x] << shift[1] |
        c[x] << shift[2] | d[x] << shift[3]);

    memcpy (row + x * sizeof word, &word, sizeof word);
  }
}

static bool
in_picture (const CfConvertPlan *plan, int y)
{
  return y >= plan->picture.y && y < plan->picture.y + plan->picture.height;
}

static void
write_row (const Converter *self, int y)
{
  const CfConvertPlan *plan = &self->task->plan;
  const CfFormat *format = &plan->out.format;
  bool has_words = format->n_components == 4 && format->component[0].step == 4;
  const Row *pixels = in_picture (plan, y) ? &self->rows[y % 2] : NULL;
  bool has_chroma = !(y & format->component[1].y_shift);
  const Row *chroma = pixels && has_chroma && format->component[1].x_shift
      ? average_rows (self, y % 2)
      : pixels;

  for (int c = 0; c < format->n_components; c++) {
    bool subsampled = format->component[c].x_shift;

    if (subsampled && !has_chroma)
      continue;
    make_codes (plan, c, subsampled ? chroma : pixels, self->codes[c]);
    if (!has_words)
      store_component (&plan->out, c, y, self->codes[c]);
  }
  if (has_words)
    store_words (&plan->out, y, self->codes);
}

static size_t
line_length (const CfConvertPlan *plan)
{
  return (MAX (plan->filters[0].x.source_size, plan->out.width) / 16 + 2) * 16;
}

static size_t
lines_bytes (const CfConvertPlan *plan)
{
  return N_LINES * line_length (plan) * sizeof (float);
}

/* Of one component's band. There is none if most rows are skipped. */
static size_t
band_bytes (const CfTask *task)
{
  const CfConvertPlan *plan = &((const CfConvertTask *) task)->plan;
  const CfConvertParams *params = task->call.params;
  const CfFilterPair *filters = &plan->filters[0];

  if (!params->orientation.transposes || plan->is_mosaic ||
      filters->y.source_size > 2 * filters->y.taps * filters->y.size)
    return 0;
  return (size_t) BAND_ROWS * filters->x.source_size *
      cf_view_sample_size (&plan->view[0]);
}

static gboolean
configure (CfTask *task, GError **error)
{
  task->slice_bytes = lines_bytes (&((CfConvertTask *) task)->plan) +
      task->call.in->format.n_components * band_bytes (task);
  if (cf_convert_only_moves (task))
    task->slice_bytes =
        MAX (task->slice_bytes, cf_convert_move_scratch_bytes (task));
  return TRUE;
}

static Converter
converter_new (const CfTask *task, float *lines)
{
  Converter self = { (const CfConvertTask *) task };
  size_t length = line_length (&self.task->plan);

  memset (lines, 0, lines_bytes (&self.task->plan));
  for (int c = 0; c < 4; c++, lines += 6 * length) {
    for (int i = 0; i < 3; i++)
      self.rows[i].value[c] = lines + i * length;
    self.averages[0].value[c] = lines + 3 * length;
    self.averages[1].value[c] = lines + 4 * length;
    self.codes[c] = (uint32_t *) (lines + 5 * length);
  }
  self.totals = (double *) lines;
  self.sums = lines + 2 * length;
  self.samples = lines + 3 * length;
  self.spare = lines + 4 * length;
  return self;
}

static void
convert_slice (const CfTask *task, const CfSlice *slice)
{
  Converter self = converter_new (task, slice->scratch);
  const CfConvertPlan *plan = &self.task->plan;
  Band bands[4] = { 0 };

  for (int c = 0; c < task->call.in->format.n_components; c++)
    bands[c].memory =
        (uint8_t *) slice->scratch + lines_bytes (plan) + c * band_bytes (task);
  self.bands = band_bytes (task) ? bands : NULL;

  for (int y = slice->top; y < slice->bottom; y += 2) {
    if (in_picture (plan, y) || in_picture (plan, y + 1)) {
      make_row (&self, y, &self.rows[0]);
      make_row (&self, y + 1, &self.rows[1]);
      if (plan->straddles_y)
        make_row (&self, y - 1, &self.rows[2]);
    }
    write_row (&self, y);
    if (y + 1 < slice->bottom)
      write_row (&self, y + 1);
  }
}

const CfImplementation cf_convert_cpu = {
  .configure = configure,
  .paths = {
      { "move", cf_convert_only_moves, .run_slice = cf_convert_move },
      { "to-rgb", cf_convert_suits_to_rgb, .run_slice = cf_convert_to_rgb },
      { "from-rgb", cf_convert_suits_from_rgb,
          .run_slice = cf_convert_from_rgb },
      { "repack", cf_convert_suits_repack, .run_slice = cf_convert_repack },
      { "general", .run_slice = convert_slice },
  },
  .slices_per_thread = 4,
};
