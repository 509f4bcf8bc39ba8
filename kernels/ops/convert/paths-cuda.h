/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launchers of the CUDA paths share these declarations. */
#pragma once

#include "kernels/device/units.h"
#include "kernels/ops/convert/launch.h"

static inline const CfConvertPlan *
plan_of (const CfTask *task)
{
  return &((const CfConvertTask *) task)->plan;
}

static inline const CfConvertParams *
params_of (const CfTask *task)
{
  return task->call.params;
}

static inline bool
has_byte_quads (const CfImage *image)
{
  return image->format.depth == 8 && image->format.component[0].step == 4 &&
      cf_image_is_aligned (image, 4);
}

static inline bool
has_int_offsets (const CfImage *image)
{
  bool fits = true;

  for (int i = 0; i < image->format.n_planes; i++)
    fits &= image->plane[i].stride * image->height <= G_MAXINT;
  return fits;
}

/* Returns whether a thread can write its pixels as soon as it has read them, as
 * in the paths of runs, squares and tiles. */
static inline bool
can_write_runs (const CfConvertPlan *plan)
{
  return !plan->overshoots && !plan->gain_map[0].factors && !plan->offset_map &&
      !plan->writer.straddles_y &&
      cf_image_is_aligned (&plan->writer.out, VECTOR_BYTES);
}

static inline CfSampleKind
find_sample_kind (const CfImage *image)
{
  const CfFormat *format = &image->format;

  if (format->sample_size == 1)
    return CF_SAMPLES_BYTES;
  return format->big_endian || format->is_bit_packed ||
          !cf_image_is_aligned (image, 2)
      ? CF_SAMPLES_ANY
      : CF_SAMPLES_ALIGNED;
}

/* This path subtracts an offset map from frames that keep their format and
 * size. It has a kernel of its own, so that the others need not test for such a
 * map. */
gboolean cf_convert_suits_maps (const CfTask *task);
gboolean cf_convert_apply_maps (CfTask *task, GError **error);

/* These paths crop, mirror and rotate without floats. */
gboolean cf_convert_suits_quads (const CfTask *task);
gboolean cf_convert_move_quads (CfTask *task, GError **error);
gboolean cf_convert_moves_rows (const CfTask *task);

gboolean cf_convert_suits_planes (const CfTask *task);
gboolean cf_convert_move_planes (CfTask *task, GError **error);

gboolean cf_convert_suits_pairs (const CfTask *task);
gboolean cf_convert_move_pairs (CfTask *task, GError **error);

/* This path resizes and converts between the formats of cameras, codecs and
 * screens. */
gboolean cf_convert_suits_squares (const CfTask *task);
gboolean cf_convert_in_squares (CfTask *task, GError **error);
