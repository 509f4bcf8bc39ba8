/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Works row by row, on floats laid out like the samples of a plane. */
#include "kernels/ops/scale/paths-cpu.h"

/* A scaler's rows of floats; its totals count twice. */
#define N_ROWS (CF_MAX_PLANES + 4)

typedef struct {
  const CfImage *in, *out;
  CfScalePlan plan;

  float *source[CF_MAX_PLANES]; /* a row of each input plane */
  float *values; /* a row of an output plane */
  double *totals; /* for filters longer than a run */
  float *narrowed; /* horizontal first: all input rows of an output plane */
} Scaler;

/* From the source rows to a row of output @plane. */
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
  int length = cf_row_samples (scaler->out, plane);
  CfRows narrowed = { (const uint8_t *) scaler->narrowed,
    length * sizeof (float), length, sizeof (float), 0 };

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
    cf_plane_write_row (writer, y, in_picture, scaler->values);
  }
}

/* Of the scaler's rows. */
static size_t
row_length (const CfCall *call)
{
  int longest = MAX (
      cf_longest_row_samples (call->in), cf_longest_row_samples (call->out));

  return (size_t) (longest / CF_SCALE_PATTERN + 2) * CF_SCALE_PATTERN;
}

static gboolean
configure (CfTask *task, GError **error)
{
  const CfCall *call = &task->call;
  size_t floats = N_ROWS * row_length (call);

  /* Every slice would narrow all of the input. */
  if (((CfScaleTask *) task)->plan.horizontal_first) {
    task->n_slices = 1;
    floats += (size_t) cf_longest_row_samples (call->out) * call->in->height +
        CF_SCALE_PATTERN;
  }
  task->slice_bytes = floats * sizeof (float);
  if (cf_scale_suits_bands (task))
    cf_scale_configure_bands (task);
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
    .narrowed = plan->horizontal_first ? rows + N_ROWS * length : NULL,
  };

  for (int i = 0; i < CF_MAX_PLANES; i++)
    scaler.source[i] = rows + (4 + i) * length;
  for (int plane = 0; plane < scaler.out->format.n_planes; plane++) {
    CfPlaneWriter writer;

    cf_plane_writer_init (&writer, task, plane, rows + 3 * length);
    scale_plane (&scaler, &writer, slice->top, slice->bottom);
  }
}

const CfImplementation cf_scale_cpu = {
  .configure = configure,
  .paths = {
      { "reorder", cf_scale_suits_reorder, .run_slice = cf_scale_reorder },
      { "byte-gain", cf_scale_suits_byte_gain, .run_slice = cf_scale_apply_byte_gain },
      { "halve", cf_scale_suits_halve, .run_slice = cf_scale_halve },
      { "bands", cf_scale_suits_bands, .run_slice = cf_scale_in_bands },
      { "general", .run_slice = scale_slice },
  },
  .slices_per_thread = 4,
};
