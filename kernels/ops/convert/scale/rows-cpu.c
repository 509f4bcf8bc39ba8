/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This path works row by row, on floats that are laid out like the samples of a
 * plane. */
#include "kernels/ops/convert/scale/paths-cpu.h"

/* A scaler needs this many rows of floats. Its totals are doubles, and so take
 * two rows. */
#define N_ROWS (CF_MAX_PLANES + 4)

typedef struct {
  const CfImage *in, *out;
  CfScalePlan plan;

  float *source[CF_MAX_PLANES]; /* These hold a row of each input plane. */
  float *values; /* This holds a row of an output plane. */
  double *totals; /* Filters of over CF_FILTER_RUN taps use this. */
} Scaler;

/* Filters the source rows into a row of output @plane. */
static void
filter_horizontally (const Scaler *scaler, float *to, int plane)
{
  const CfScalePlan *plan = &scaler->plan;
  const CfScaleChannel *lead = cf_scale_lead_channel (plan, plane);

  if (cf_scale_keeps_layout (plan, plane) && !cf_scale_changes_width (plan)) {
    memcpy (to + lead->left * lead->to.step, scaler->source[plane],
        plan->filters[lead->filters].x.size * lead->to.step * sizeof (float));
    return;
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

/* Returns a bit mask of the input planes that output @plane is made from. */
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

/* Computes output row @y of @vertical, and then applies the horizontal
 * filter. */
static void
resize_row (
    Scaler *scaler, float *to, int plane, const CfFilter *vertical, int y)
{
  unsigned sources = source_planes (&scaler->plan, plane);

  for (int i = 0; i < CF_MAX_PLANES; i++) {
    if (sources >> i & 1)
      cf_filter_rows (scaler->totals, scaler->source[i],
          cf_scale_input_rows (scaler->in, i), vertical, y);
  }
  filter_horizontally (scaler, to, plane);
}

static void
scale_plane (Scaler *scaler, const CfPlaneWriter *writer, int top, int bottom)
{
  const CfScalePlan *plan = &scaler->plan;
  int plane = writer->plane;
  const CfScaleChannel *lead = cf_scale_lead_channel (plan, plane);
  const CfFilter *vertical = &plan->filters[lead->filters].y;

  cf_image_plane_rows (scaler->out, plane, &top, &bottom);
  for (int y = top; y < bottom; y++) {
    int row = y - lead->top;
    bool in_picture = row >= 0 && row < vertical->size;

    if (in_picture)
      resize_row (scaler, scaler->values, plane, vertical, row);
    cf_plane_write_row (writer, y, in_picture, scaler->values);
  }
}

/* Returns the length of each of the scaler's rows, in floats. */
static size_t
row_length (const CfCall *call)
{
  int longest = MAX (
      cf_longest_row_samples (call->in), cf_longest_row_samples (call->out));

  return (size_t) (longest / CF_SCALE_PATTERN + 2) * CF_SCALE_PATTERN;
}

void
cf_scale_configure_cpu (CfTask *task)
{
  task->slice_bytes = MAX (
      task->slice_bytes, N_ROWS * row_length (&task->call) * sizeof (float));
  if (cf_scale_suits_bands (task))
    cf_scale_configure_bands (task);
}

void
cf_scale_in_rows (const CfTask *task, const CfSlice *slice)
{
  const CfScalePlan *plan = &((const CfConvertTask *) task)->scale;
  size_t length = row_length (&task->call);
  float *rows = slice->scratch;
  Scaler scaler = {
    .in = task->call.in,
    .out = task->call.out,
    .plan = *plan,
    .totals = slice->scratch,
    .values = rows + 2 * length,
  };

  for (int i = 0; i < CF_MAX_PLANES; i++)
    scaler.source[i] = rows + (4 + i) * length;
  for (int plane = 0; plane < scaler.out->format.n_planes; plane++) {
    CfPlaneWriter writer;

    cf_plane_writer_init (&writer, task, plane, rows + 3 * length);
    scale_plane (&scaler, &writer, slice->top, slice->bottom);
  }
}
