/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/convert/scale/launch.h"
#include "kernels/device/units.h"

#include <glib.h>

/* Wider tiles would leave a small enlargement with too few blocks. */
#define MAX_TILE_SAMPLES 1024

/* Adds the samples of a unit of output @plane to @part, in memory order. */
static void
add_slots (CfScaleArguments *args, CfScalePart *part, const CfScalePlan *plan,
    const CfImage *in, const CfImage *out, int plane)
{
  CfRowUnit unit = cf_image_row_unit (out, plane);

  for (int i = 0; i < unit.n_slots; i++) {
    const CfScaleChannel *channel = &plan->channel[unit.slot[i].component];

    if (part->n_sources == 1 && !channel->blank)
      part->first_source = channel->from.plane;
    part->filter = plan->filters[channel->filters].y;
    part->top = channel->top;

    args->slot[part->first_slot + part->n_slots++] = (CfScaleSlot){
      .out = { out->plane[plane].data + i * args->out_size,
          out->plane[plane].stride },
      .filter = plan->filters[channel->filters].x,
      .levels = channel->levels,
      .bias = channel->bias,
      .out_step = unit.n_slots * args->out_size,
      .per_unit = unit.n_slots / channel->to.step,
      .phase = unit.slot[i].phase,
      .left = channel->left,
      .width = channel->to.width,
      .fill = channel->fill,
      .source = channel->blank ? -1 : channel->from.plane - part->first_source,
      .source_offset = channel->from.offset,
      .source_step = channel->from.step,
      .gain_map = channel->mapped ? channel->filters : -1,
    };
  }

  part->rows = unit.rows;
  part->units = unit.length / unit.n_slots;
  part->source_length =
      cf_image_row_bytes (in, part->first_source) / args->in_size;
}

static bool
has_plain_words (const CfScaleArguments *args)
{
  for (int i = 0; i < 4; i++) {
    const CfScaleSlot *slot = &args->slot[i];

    if (slot->source != 0 || slot->source_offset != i ||
        slot->source_step != 4 || slot->out_step != 4)
      return false;
  }
  return args->out_aligned && !args->has_levels;
}

/* Returns the width in units of the widest tile whose input is sure to fit in
 * shared memory, or 0 if there is none. */
static int
find_tile_units (const CfScaleArguments *args, const CfScalePart *part)
{
  const CfScaleSlot *slots = &args->slot[part->first_slot];
  int max_vertical_taps =
      args->in_size == 1 ? CF_FILTER_MAX_QUANTIZED : CF_FILTER_RUN;
  double ratio = args->ratio;
  int units = MAX_TILE_SAMPLES / part->n_slots;

  for (int i = 0; i < part->n_slots; i++) {
    const CfFilter *filter = &slots[i].filter;
    /* The span can gain 6 samples, as both ends are rounded to a multiple of 4.
     * Each output's taps include its centre, so the taps add at most their own
     * number of pixels at either end. */
    int pixels = (CF_TILE_SPAN / part->n_sources - 6) / slots[i].source_step;
    double room = pixels - 2 * filter->taps;

    /* Packed luma and chroma lie apart by up to a unit. */
    if (slots[0].per_unit != slots[part->n_slots > 1].per_unit)
      room -= 2 * (ratio + 1) * slots[i].per_unit + 2 * filter->taps;
    if (filter->taps > CF_FILTER_RUN || room < 0)
      return 0;
    units = MIN (units, (room / ratio + 1) / slots[i].per_unit);
  }

  /* The width is rounded to whole warps, so that they store whole sectors. */
  int round = part->n_slots == 3 || args->splits ? WARP : WARP / part->n_slots;
  if (units > 2 * round)
    units -= units % round;
  return part->filter.taps > max_vertical_taps ? 0 : units;
}

void
cf_scale_arguments_init (CfScaleArguments *args, const CfScalePlan *plan,
    const CfImage *in, const CfImage *out)
{
  bool splits = in->format.n_planes == 1, joins = out->format.n_planes == 1;
  int n_slots = 0;

  *args = (CfScaleArguments){
    .gain_map = { plan->gain_map[0], plan->gain_map[1] },
    .ratio = (double) in->width / plan->filters[0].x.size,
    .in_max = plan->in_max,
    .depth_gain = plan->depth_gain,
    .depth_offset = plan->depth_offset,
    .out_max = plan->out_max,
    .shift = plan->shift,
    .in_size = in->format.sample_size,
    .out_size = out->format.sample_size,
    .in_aligned = cf_image_is_aligned (in, VECTOR_BYTES),
    .out_aligned = cf_image_is_aligned (out, 4),
    .has_levels = plan->has_levels,
    .splits = splits && !joins,
  };
  memcpy (args->in, in->plane, sizeof args->in);

  for (int plane = 0; plane < out->format.n_planes; plane++) {
    if (plane == 0 || !splits)
      args->part[args->n_parts++] = (CfScalePart){
        .first_slot = n_slots,
        .n_sources = joins ? in->format.n_planes : 1,
      };

    CfScalePart *part = &args->part[args->n_parts - 1];
    add_slots (args, part, plan, in, out, plane);
    n_slots = part->first_slot + part->n_slots;
  }
  for (int i = 0; i < args->n_parts; i++)
    args->part[i].tile_units = find_tile_units (args, &args->part[i]);
  args->plain_words = has_plain_words (args);
}

int
cf_scale_part_bytes_per_window (
    const CfScaleArguments *args, const CfScalePart *part)
{
  const CfScaleSlot *first = &args->slot[part->first_slot];
  const CfScaleSlot *second = first + (part->n_slots > 1);

  if (part->filter.taps > 2 || first->filter.taps > 2 ||
      second->filter.taps > 2)
    return 0;
  /* When enlarging, the tile kernel is faster, because it shares each vertical
   * blend between several outputs. */
  if (args->in_size == 2)
    return part->n_slots <= 2 && args->ratio >= 1 ? 2 : 0;
  if (part->n_slots == 3 || first->source_step != part->n_slots ||
      second->source_step != part->n_slots)
    return 1;
  if (part->n_slots == 1)
    return args->ratio <= 3 ? 2 : 1;
  return part->n_slots;
}
