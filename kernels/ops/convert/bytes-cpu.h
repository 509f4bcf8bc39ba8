/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CPU's fast paths, for the formats of cameras, codecs and screens: bytes,
 * as packed RGB or as YUV whose pairs of pixels share chroma. */
#pragma once

#include "kernels/ops/convert/move.h"
#include "kernels/pixel/words-cpu.h"

/* Whether the call changes nothing but the format and its colours, of whole
 * pairs of pixels. */
static inline bool
cf_convert_only_recodes (const CfTask *task)
{
  const CfConvertParams *params = task->call.params;
  const CfRect *crop = &params->crop, *picture = &params->scale.picture;
  const CfImage *out = task->call.out;

  return !((const CfConvertTask *) task)->plan.has_levels && !params->palette &&
      cf_orientation_is_upright (params->orientation) &&
      crop->width == out->width && picture->width == out->width &&
      crop->height == out->height && picture->height == out->height &&
      (crop->x | crop->width) % 2 == 0;
}

static inline bool
cf_format_has_pairs (const CfFormat *format)
{
  return format->sample_size == 1 && format->component[1].x_shift;
}

/* Where the first colour lies in a packed pixel: 0, or 1 behind alpha. */
static inline int
cf_format_first_color (const CfFormat *format)
{
  return MIN (format->component[0].offset, format->component[2].offset);
}

/* The start of the pixel or pair that has the first sample of component @c, in
 * its row @y of the crop. */
static inline const uint8_t *
cf_convert_input_row (const CfTask *task, int c, int y)
{
  const CfView *view = &((const CfConvertTask *) task)->plan.view[c];

  return view->origin + y * view->y_step -
      task->call.in->format.component[c].offset;
}

/* Row @index of a slice's scratch memory, with a word for each pixel and some
 * to spare at either end. */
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
