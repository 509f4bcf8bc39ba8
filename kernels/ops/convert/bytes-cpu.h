/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These are the CPU's fast paths for the 8-bit formats of cameras, codecs and
 * screens: packed RGB, and YUV in which pairs of pixels share chroma. */
#pragma once

#include "kernels/ops/convert/move.h"
#include "kernels/pixel/words-cpu.h"

/* Returns whether the call changes only the format and the colorimetry, apart
 * from a crop that keeps whole pairs of pixels. */
static inline bool
cf_convert_only_changes_format (const CfTask *task)
{
  const CfConvertParams *params = task->call.params;
  const CfConvertPlan *plan = &((const CfConvertTask *) task)->plan;

  return !plan->has_levels && !params->palette &&
      cf_orientation_is_upright (params->orientation) &&
      cf_convert_keeps_size (plan) &&
      (params->crop.x | params->crop.width) % 2 == 0;
}

static inline bool
cf_format_has_pairs (const CfFormat *format)
{
  return format->sample_size == 1 && format->component[1].x_shift;
}

/* Returns the byte offset of the first colour in a packed pixel: 0, or 1 if
 * alpha comes first. */
static inline int
cf_format_first_color (const CfFormat *format)
{
  return MIN (format->component[0].offset, format->component[2].offset);
}

/* Returns the start of row @y of component @c in the crop. It points at the
 * pixel or pair that holds the first sample, not at the sample itself. */
static inline const uint8_t *
cf_convert_input_row (const CfTask *task, int c, int y)
{
  const CfView *view = &((const CfConvertTask *) task)->plan.view[c];

  return view->origin + y * view->y_step -
      task->call.in->format.component[c].offset;
}

/* Returns row @index of a slice's scratch memory. A row has a word for each
 * pixel, and some spare words at either end. */
static inline uint8_t *
cf_convert_scratch_row (const CfTask *task, const CfSlice *slice, int index)
{
  gsize pitch =
      (task->call.out->width * sizeof (uint32_t) / CF_MEMORY_ALIGNMENT + 2) *
      CF_MEMORY_ALIGNMENT;

  return (uint8_t *) slice->scratch + CF_MEMORY_ALIGNMENT + index * pitch;
}

gsize cf_convert_move_scratch_bytes (const CfTask *task);
void cf_convert_move (const CfTask *task, const CfSlice *slice);

gboolean cf_convert_suits_to_rgb (const CfTask *task);
void cf_convert_to_rgb (const CfTask *task, const CfSlice *slice);

gboolean cf_convert_suits_from_rgb (const CfTask *task);
void cf_convert_from_rgb (const CfTask *task, const CfSlice *slice);

gboolean cf_convert_suits_repack (const CfTask *task);
void cf_convert_repack (const CfTask *task, const CfSlice *slice);
