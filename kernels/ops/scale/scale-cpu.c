/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Works row by row, on floats laid out like the samples of a plane. */
#include "kernels/pixel/sample.h"
#include "kernels/pixel/filter-cpu.h"
#include "kernels/ops/scale/task.h"

/* Whole vectors of floats, and whole pixels of any layout. */
#define PATTERN 384

/* A scaler's rows of floats; its totals count twice. */
#define N_ROWS (CF_MAX_PLANES + 4)

/* The levels of the samples of a row, which repeat. */
typedef struct {
  float pivot[PATTERN], gain[PATTERN], offset[PATTERN], map_offset[PATTERN];
} LevelPattern;

typedef struct {
  const CfImage *in, *out;
  CfScalePlan plan;

  float *source[CF_MAX_PLANES]; /* a row of each input plane */
  float *values, *factors; /* a row of an output plane */
  double *totals; /* for filters longer than a run */
  float *narrowed; /* horizontal first: all input rows of an output plane */
} Scaler;

static int
row_samples (const CfImage *image, int plane)
{
  return cf_image_row_bytes (image, plane) / image->format.sample_size;
}

static const CfScaleChannel *
channel_of_plane (const CfScalePlan *plan, int plane)
{
  const CfScaleChannel *channel = plan->channel;

  while (channel->to.plane != plane)
    channel++;
  return channel;
}

static CfRows
input_rows (const CfImage *in, int plane)
{
  return (CfRows){ in->plane[plane].data, in->plane[plane].stride,
    row_samples (in, plane), in->format.sample_size, in->format.shift };
}

/* Whether an output plane is its input plane, but for the size. */
static bool
keeps_layout (const CfScalePlan *plan, int plane)
{
  const CfScaleChannel *lead = channel_of_plane (plan, plane);

  for (int i = 0; i < plan->n_channels; i++) {
    const CfScaleChannel *channel = &plan->channel[i];

    if (channel->to.plane == plane &&
        (channel->from.plane != plane ||
            channel->from.offset != channel->to.offset ||
            channel->from.step != lead->to.step ||
            channel->to.step != lead->to.step))
      return false;
  }
  return true;
}

/* From the source rows to a row of output @plane. */
static void
filter_horizontally (const Scaler *scaler, float *to, int plane)
{
  const CfScalePlan *plan = &scaler->plan;
  const CfScaleChannel *lead = channel_of_plane (plan, plane);
  const CfFilter *filter = &plan->filters[lead->filters].x;

  if (keeps_layout (plan, plane)) {
    float *picture = to + lead->left * lead->to.step;

    if (plan->filters[0].x.size == scaler->in->width) {
      memcpy (picture, scaler->source[plane],
          filter->size * lead->to.step * sizeof (float));
      return;
    }
    if (lead->to.step > 1 && filter->taps <= CF_FILTER_RUN) {
      cf_filter_pixels (picture, scaler->source[plane], lead->to.step, *filter);
      return;
    }
  }

  for (int i = 0; i < plan->n_channels; i++) {
    const CfScaleChannel *channel = &plan->channel[i];

    if (channel->to.plane == plane && !channel->blank)
      cf_filter_channel (
          to + channel->to.offset + channel->left * channel->to.step,
          channel->to.step,
          scaler->source[channel->from.plane] + channel->from.offset,
          channel->from.step, plan->filters[channel->filters].x);
  }
}

CF_INLINE CfLevels
levels_at (const LevelPattern *pattern, int i)
{
  return (CfLevels){ pattern->pivot[i], pattern->gain[i], pattern->offset[i],
    pattern->map_offset[i] };
}

/* Turns values into output codes, in place. Rows are padded to the pattern. */
static CF_VECTORIZED void
apply_levels (float *restrict values, const float *restrict factors, int length,
    const LevelPattern *restrict pattern, float in_max, float bias)
{
  for (int start = 0; start < length; start += PATTERN) {
    for (int i = 0; i < PATTERN; i++) {
      CfLevels levels = levels_at (pattern, i);
      float value =
          cf_levels_apply (levels, cf_biased (values[start + i], bias, in_max));

      values[start + i] = factors
          ? cf_levels_apply_map (levels, value, factors[start + i])
          : value;
    }
  }
}

static CF_VECTORIZED void
store_codes (uint8_t *restrict row, const float *restrict values, int length,
    float max_code, int shift)
{
  if (max_code == G_MAXUINT8) {
    for (int i = 0; i < length; i++)
      row[i] = cf_nearest_code (values[i], max_code);
  } else {
    for (int i = 0; i < length; i++)
      cf_sample_set (row, i, 2, cf_nearest_code (values[i], max_code) << shift);
  }
}

/* A plain gain on bytes, which need not pass through rows of floats. */
static CF_VECTORIZED void
level_bytes (uint8_t *restrict to, const uint8_t *restrict from, int length,
    const LevelPattern *restrict pattern, float bias)
{
  for (; length > 0; length -= PATTERN, from += PATTERN, to += PATTERN) {
    for (int i = 0; i < MIN (length, PATTERN); i++)
      to[i] = cf_nearest_code (
          cf_levels_apply (levels_at (pattern, i), from[i] + bias), G_MAXUINT8);
  }
}

static void
make_pattern (LevelPattern *pattern, const CfScalePlan *plan, int plane)
{
  for (int c = 0; c < plan->n_channels; c++) {
    const CfScaleChannel *channel = &plan->channel[c];

    for (int i = channel->to.offset; channel->to.plane == plane && i < PATTERN;
         i += channel->to.step) {
      pattern->pivot[i] = channel->levels.pivot;
      pattern->gain[i] = channel->levels.gain;
      pattern->offset[i] = channel->levels.offset;
      pattern->map_offset[i] = channel->levels.map_offset;
    }
  }
}

static void
spread_factors (const Scaler *scaler, const CfScaleChannel *channel, int y)
{
  const float *map = scaler->plan.gain_map[channel->filters].factors +
      (size_t) y * channel->to.width;
  float *factors = scaler->factors + channel->to.offset;

  for (int x = 0; x < channel->to.width; x++)
    factors[x * channel->to.step] = channel->mapped ? map[x] : 1;
}

static void
fill_values (
    float *values, const CfScaleChannel *channel, int from, int to, int code)
{
  for (int x = from; x < to; x++)
    values[channel->to.offset + x * channel->to.step] = code;
}

/* Turns the scaler's values into those of row @y of @plane, with borders. */
static void
finish_values (const Scaler *scaler, int plane, int y, bool in_picture,
    const LevelPattern *pattern)
{
  const CfScalePlan *plan = &scaler->plan;
  int length = row_samples (scaler->out, plane);
  float *values = scaler->values;
  bool mapped = plan->gain_map[0].factors != NULL;

  if (in_picture && plan->has_levels) {
    for (int i = 0; mapped && i < plan->n_channels; i++) {
      if (plan->channel[i].to.plane == plane)
        spread_factors (scaler, &plan->channel[i], y);
    }
    apply_levels (values, mapped ? scaler->factors : NULL, length, pattern,
        plan->in_max, plan->bias);
  }

  for (int i = 0; i < plan->n_channels; i++) {
    const CfScaleChannel *channel = &plan->channel[i];
    int right = channel->left;

    if (channel->to.plane != plane)
      continue;
    if (in_picture && !channel->blank)
      right += plan->filters[channel->filters].x.size;
    fill_values (values, channel, 0, channel->left, channel->fill);
    fill_values (values, channel, right, channel->to.width, channel->fill);
  }
}

/* The input planes, as bits, that output @plane is made from. */
static unsigned
source_planes (const CfScalePlan *plan, int plane)
{
  unsigned planes = 0;

  for (int i = 0; i < plan->n_channels; i++) {
    if (plan->channel[i].to.plane == plane && !plan->channel[i].blank)
      planes |= 1U << plan->channel[i].from.plane;
  }
  return planes;
}

/* Output row @y of @vertical, with the horizontal filter applied after it. */
static void
resize_row (
    Scaler *scaler, float *to, int plane, const CfFilter *vertical, int y)
{
  unsigned sources = source_planes (&scaler->plan, plane);

  for (int i = 0; i < CF_MAX_PLANES; i++) {
    if (sources >> i & 1)
      cf_filter_rows (scaler->totals, scaler->source[i],
          input_rows (scaler->in, i), vertical, y);
  }
  filter_horizontally (scaler, to, plane);
}

static void
scale_plane (Scaler *scaler, int plane, int top, int bottom)
{
  const CfScalePlan *plan = &scaler->plan;
  const CfPlane *out = &scaler->out->plane[plane];
  const CfScaleChannel *lead = channel_of_plane (plan, plane);
  const CfFilter *vertical = &plan->filters[lead->filters].y;
  int length = row_samples (scaler->out, plane);
  CfRows narrowed = { (const uint8_t *) scaler->narrowed,
    length * sizeof (float), length, sizeof (float), 0 };
  LevelPattern pattern;

  make_pattern (&pattern, plan, plane);
  for (int y = 0; scaler->narrowed && y < vertical->source_size; y++) {
    const float one = 1;
    const CfFilter pick_row = { 1, 1, 1, &y, &one };

    resize_row (
        scaler, scaler->narrowed + (size_t) y * length, plane, &pick_row, 0);
  }

  cf_image_plane_rows (scaler->out, plane, &top, &bottom);
  for (int y = top; y < bottom; y++) {
    int row = y - lead->top;
    bool in_picture = row >= 0 && row < vertical->size;

    if (in_picture && scaler->narrowed)
      cf_filter_rows (scaler->totals, scaler->values, narrowed, vertical, row);
    else if (in_picture)
      resize_row (scaler, scaler->values, plane, vertical, row);
    finish_values (scaler, plane, y, in_picture, &pattern);
    store_codes (out->data + y * out->stride, scaler->values, length,
        plan->out_max, plan->shift);
  }
}

/* Of the scaler's rows. No plane has longer ones than the first, but for a
 * spare chroma sample. */
static size_t
row_length (const CfCall *call)
{
  int longest = MAX (row_samples (call->in, 0), row_samples (call->out, 0)) + 1;

  return (size_t) (longest / PATTERN + 2) * PATTERN;
}

static gboolean
configure (CfTask *task, GError **error)
{
  const CfCall *call = &task->call;
  size_t floats = N_ROWS * row_length (call);

  /* Every slice would narrow all of the input. */
  if (((CfScaleTask *) task)->plan.horizontal_first) {
    task->n_slices = 1;
    floats +=
        (size_t) (row_samples (call->out, 0) + 1) * call->in->height + PATTERN;
  }
  task->slice_bytes = floats * sizeof (float);
  return TRUE;
}

static void
scale_slice (const CfTask *task, const CfSlice *slice)
{
  const CfScalePlan *plan = &((const CfScaleTask *) task)->plan;
  size_t length = row_length (&task->call);
  float *rows = slice->scratch;
  Scaler scaler = {
    .in = task->call.in,
    .out = task->call.out,
    .plan = *plan,
    .totals = slice->scratch,
    .values = rows + 2 * length,
    .factors = rows + 3 * length,
    .narrowed = plan->horizontal_first ? rows + N_ROWS * length : NULL,
  };

  for (int i = 0; i < CF_MAX_PLANES; i++)
    scaler.source[i] = rows + (4 + i) * length;
  for (int plane = 0; plane < scaler.out->format.n_planes; plane++)
    scale_plane (&scaler, plane, slice->top, slice->bottom);
}

static gboolean
suits_byte_gain (const CfTask *task)
{
  const CfScalePlan *plan = &((const CfScaleTask *) task)->plan;

  return plan->plain_gain && plan->in_max == G_MAXUINT8;
}

static void
apply_byte_gain (const CfTask *task, const CfSlice *slice)
{
  const CfScalePlan *plan = &((const CfScaleTask *) task)->plan;
  const CfImage *out = task->call.out;
  LevelPattern pattern;

  for (int plane = 0; plane < out->format.n_planes; plane++) {
    const CfPlane *from = &task->call.in->plane[plane],
                  *to = &out->plane[plane];
    int length = row_samples (out, plane), top = slice->top,
        bottom = slice->bottom;

    make_pattern (&pattern, plan, plane);
    cf_image_plane_rows (out, plane, &top, &bottom);
    for (int y = top; y < bottom; y++)
      level_bytes (to->data + y * to->stride, from->data + y * from->stride,
          length, &pattern, plan->bias);
  }
}

const CfImplementation cf_scale_cpu = {
  .configure = configure,
  .paths = {
      { "byte-gain", suits_byte_gain, .run_slice = apply_byte_gain },
      { "general", .run_slice = scale_slice },
  },
};
