/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Extreme ratios, which no tile holds: one pass for each axis, in either order,
 * through a frame of floats for each slot. The grid's z is the slot. */
#pragma once

#include "kernels/ops/scale/finish.cuh"
#include "kernels/pixel/filter.cuh"

CF_DEVICE const CfScalePart &
part_of_slot (const CfScaleArguments &args, int slot)
{
  int index = 0;

  while (slot >= args.part[index].first_slot + args.part[index].n_slots)
    index++;
  return args.part[index];
}

CF_DEVICE void
first_pass (const CfScaleArguments &args)
{
  const CfScaleSlot &slot = args.slot[blockIdx.z];
  const CfScalePart &part = part_of_slot (args, blockIdx.z);
  bool across = args.horizontal_first;
  int width = across ? slot.filter.size : slot.filter.source_size;
  int height = across ? part.filter.source_size : part.filter.size;
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;

  /* Slots of one component share the frame of the first. */
  if (x >= width || y >= height || slot.source < 0 || slot.phase > 0)
    return;

  const CfPlane &in = args.in[part.first_source + slot.source];
  args.between[blockIdx.z][y * width + x] = apply_filter (
      across ? slot.filter : part.filter, across ? x : y, [&] (int i) {
        return (float) (cf_sample_get (plane_row (in, across ? y : i),
                            slot.source_offset +
                                (across ? i : x) * slot.source_step,
                            args.in_size) >>
            args.shift);
      });
}

CF_DEVICE void
second_pass (const CfScaleArguments &args)
{
  const CfScaleSlot &slot = args.slot[blockIdx.z];
  const CfScalePart &part = part_of_slot (args, blockIdx.z);
  int unit = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y;
  int x = unit * slot.per_unit + slot.phase - slot.left, y = row - part.top;
  float value[1] = {};

  if (unit >= part.units || row >= part.rows)
    return;

  if (slot.source >= 0 && in_range (x, slot.filter.size) &&
      in_range (y, part.filter.size)) {
    bool down = args.horizontal_first;
    const float *line =
        args.between[blockIdx.z] + (down ? x : y * slot.filter.source_size);
    int step = down ? slot.filter.size : 1;

    value[0] = apply_filter (down ? part.filter : slot.filter, down ? y : x,
        [&] (int i) { return line[i * step]; });
  }
  finish_column (value, args, part, slot, unit, row);
}
