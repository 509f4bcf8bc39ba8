/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/scale/launch.h"
#include "kernels/units.h"

/* Wider tiles would leave a small enlargement with too few blocks. */
#define MAX_TILE_SAMPLES 1024

/* Adds the samples of a unit of output @plane to @job, in memory order. */
static void
add_slots (CfScaleArgs *args, CfScaleJob *job, const CfScalePlan *plan,
    const CfImage *in, const CfImage *out, int plane)
{
  const CfScaleChannel *end = plan->channel + plan->n_channels;
  CfScaleSlot *slots = &args->slot[job->first_slot + job->n_slots];
  int unit = 1;

  for (const CfScaleChannel *channel = plan->channel; channel < end; channel++)
    unit = channel->plane == plane ? MAX (unit, channel->step) : unit;

  for (const CfScaleChannel *channel = plan->channel; channel < end;
       channel++) {
    if (channel->plane != plane)
      continue;
    if (job->n_sources == 1 && !channel->blank)
      job->first_source = channel->source_plane;
    job->filter = plan->filters[channel->filters].y;
    job->top = channel->top;

    for (int i = channel->offset, phase = 0; i < unit; i += channel->step)
      slots[i] = (CfScaleSlot){
        .out = { out->plane[plane].data + i * args->out_size,
            out->plane[plane].stride },
        .filter = plan->filters[channel->filters].x,
        .levels = channel->levels,
        .out_step = unit * args->out_size,
        .per_unit = unit / channel->step,
        .phase = phase++,
        .left = channel->left,
        .width = channel->width,
        .fill = channel->fill,
        .source =
            channel->blank ? -1 : channel->source_plane - job->first_source,
        .source_offset = channel->source_offset,
        .source_step = channel->source_step,
        .gain_map = channel->mapped ? channel->filters : -1,
      };
  }

  job->n_slots += unit;
  job->rows = cf_image_rows (out, plane);
  job->units = cf_image_row_bytes (out, plane) / (unit * args->out_size);
  job->source_length =
      cf_image_row_bytes (in, job->first_source) / args->in_size;
}

static bool
has_plain_words (const CfScaleArgs *args)
{
  for (int i = 0; i < 4; i++) {
    const CfScaleSlot *slot = &args->slot[i];

    if (slot->source != 0 || slot->source_offset != i ||
        slot->source_step != 4 || slot->out_step != 4)
      return false;
  }
  return args->out_aligned && !args->has_levels;
}

void
cf_scale_args_init (CfScaleArgs *args, const CfScalePlan *plan,
    const CfImage *in, const CfImage *out)
{
  bool splits = in->format.n_planes == 1, joins = out->format.n_planes == 1;
  int n_slots = 0;

  *args = (CfScaleArgs){
    .gain_map = { plan->gain_map[0].factors, plan->gain_map[1].factors },
    .in_max = plan->in_max,
    .bias = plan->bias,
    .out_max = plan->out_max,
    .shift = plan->shift,
    .in_size = in->format.sample_size,
    .out_size = out->format.sample_size,
    .in_aligned = cf_image_is_aligned (in, VECTOR_BYTES),
    .out_aligned = cf_image_is_aligned (out, 4),
    .has_levels = plan->has_levels,
    .splits = splits && !joins,
    .horizontal_first = plan->horizontal_first,
  };
  memcpy (args->in, in->plane, sizeof args->in);

  for (int plane = 0; plane < out->format.n_planes; plane++) {
    if (plane == 0 || !splits)
      args->job[args->n_jobs++] = (CfScaleJob){
        .first_slot = n_slots,
        .n_sources = joins ? in->format.n_planes : 1,
      };

    CfScaleJob *job = &args->job[args->n_jobs - 1];
    add_slots (args, job, plan, in, out, plane);
    n_slots = job->first_slot + job->n_slots;
  }
  args->plain_words = has_plain_words (args);
}

int
cf_scale_job_tile_units (const CfScaleArgs *args, const CfScaleJob *job)
{
  const CfScaleSlot *slots = &args->slot[job->first_slot];
  int max_vertical_taps =
      args->in_size == 1 ? CF_FILTER_MAX_QUANTIZED : CF_FILTER_RUN;
  int units = MAX_TILE_SAMPLES / job->n_slots;

  for (int i = 0; i < job->n_slots; i++) {
    const CfFilter *filter = &slots[i].filter;
    double ratio = (double) filter->source_size / filter->size;
    /* Each window holds its centre; the span's ends are rounded to 4. */
    int pixels = (CF_TILE_SPAN / job->n_sources - 6) / slots[i].source_step;
    double room = pixels - 2 * filter->taps;

    /* Packed luma and chroma of an odd width drift apart by up to a unit. */
    if (slots[0].per_unit != slots[job->n_slots > 1].per_unit)
      room -= 2 * (ratio + 1) * slots[i].per_unit + 2 * filter->taps;
    if (filter->taps > CF_FILTER_RUN || room < 0)
      return 0;
    units = MIN (units, (room / ratio + 1) / slots[i].per_unit);
  }

  /* Whole warps store whole sectors. */
  int round = job->n_slots == 3 || args->splits ? WARP : WARP / job->n_slots;
  if (units > 2 * round)
    units -= units % round;
  return job->filter.taps > max_vertical_taps ? 0 : units;
}

int
cf_scale_job_bytes_per_window (const CfScaleArgs *args, const CfScaleJob *job)
{
  const CfScaleSlot *first = &args->slot[job->first_slot];
  const CfScaleSlot *second = first + (job->n_slots > 1);

  if (job->filter.taps > 2 || first->filter.taps > 2 || second->filter.taps > 2)
    return 0;
  /* Tiles are faster where they share a blend between several samples. */
  if (args->in_size == 2)
    return job->n_slots <= 2 && first->filter.size <= first->filter.source_size
        ? 2
        : 0;
  if (job->n_slots == 3 || first->source_step != job->n_slots ||
      second->source_step != job->n_slots)
    return 1;
  if (job->n_slots == 1)
    return first->filter.source_size <= 3 * first->filter.size ? 2 : 1;
  return job->n_slots;
}
