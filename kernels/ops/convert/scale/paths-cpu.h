/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CPU paths for a call that only scales share these definitions. */
#pragma once

#include "kernels/ops/convert/plan.h"
#include "kernels/pixel/filter-cpu.h"

/* This many samples are a whole number of float vectors, and of pixels in any
 * layout. */
#define CF_SCALE_PATTERN 384

/* This holds the levels for each sample of a row. They repeat every
 * CF_SCALE_PATTERN samples. */
typedef struct {
  float pivot[CF_SCALE_PATTERN], gain[CF_SCALE_PATTERN],
      offset[CF_SCALE_PATTERN], map_offset[CF_SCALE_PATTERN],
      bias[CF_SCALE_PATTERN];
} CfLevelPattern;

typedef struct {
  const CfScalePlan *plan;
  const CfImage *out;
  int plane;
  float *factors; /* This is working space for one row. */
  CfLevelPattern pattern;
} CfPlaneWriter;

static inline int
cf_row_samples (const CfImage *image, int plane)
{
  return cf_image_row_bytes (image, plane) / image->format.sample_size;
}

/* The longest row is not always in the first plane: NV24's chroma rows have
 * twice as many samples as its luma rows. */
static inline int
cf_longest_row_samples (const CfImage *image)
{
  int longest = 0;

  for (int i = 0; i < image->format.n_planes; i++)
    longest = MAX (longest, cf_row_samples (image, i));
  return longest;
}

static inline const CfScaleChannel *
cf_scale_lead_channel (const CfScalePlan *plan, int plane)
{
  const CfScaleChannel *channel = plan->channel;

  while (channel->to.plane != plane)
    channel++;
  return channel;
}

static inline CfRows
cf_scale_input_rows (const CfImage *in, int plane)
{
  return (CfRows){ in->plane[plane].data, in->plane[plane].stride,
    cf_row_samples (in, plane), in->format.sample_size, in->format.shift };
}

/* Returns whether an output plane has the same layout as its input plane. */
static inline bool
cf_scale_keeps_layout (const CfScalePlan *plan, int plane)
{
  const CfScaleChannel *lead = cf_scale_lead_channel (plan, plane);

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

static inline bool
cf_scale_changes_width (const CfScalePlan *plan)
{
  return plan->filters[0].x.size != plan->filters[0].x.source_size;
}

/* Returns whether @task does nothing but a linear resize of 8-bit samples, each
 * of which keeps its place in its pixel. */
static inline bool
cf_scale_is_linear_in_bytes (const CfTask *task)
{
  const CfConvertTask *self = (const CfConvertTask *) task;
  const CfScalePlan *plan = &self->scale;
  const CfScaleParams *params =
      &((const CfConvertParams *) task->call.params)->scale;
  bool is_linear = self->only_scales && !plan->has_levels &&
      plan->in_max == G_MAXUINT8 && plan->out_max == G_MAXUINT8 &&
      params->method == CF_SCALE_LINEAR &&
      params->picture.width == task->call.out->width &&
      params->picture.height == task->call.out->height;

  for (int i = 0; is_linear && i < plan->n_channels; i++)
    is_linear = !plan->channel[i].blank &&
        cf_scale_keeps_layout (plan, plan->channel[i].to.plane);
  return is_linear;
}

CF_INLINE float
cf_scale_blend (
    float first_weight, float first, float second_weight, float second)
{
  return fmaf (second_weight, second, first_weight * first);
}

/* Rounds a blend of bytes. No weight is negative, so it need not be clamped. */
CF_INLINE uint32_t
cf_scale_round_blend (float value)
{
  return cf_float_bits (value + CF_BIAS) & 0xffU;
}

void cf_plane_writer_init (
    CfPlaneWriter *writer, const CfTask *task, int plane, float *factors);

/* Writes row @y from @values, which it overwrites. @values must be padded to a
 * multiple of CF_SCALE_PATTERN. */
void cf_plane_write_row (
    const CfPlaneWriter *writer, int y, bool in_picture, float *values);

void cf_scale_configure_cpu (CfTask *task);
void cf_scale_in_rows (const CfTask *task, const CfSlice *slice);

gboolean cf_scale_suits_reorder (const CfTask *task);
void cf_scale_reorder (const CfTask *task, const CfSlice *slice);

gboolean cf_scale_suits_halve (const CfTask *task);
void cf_scale_halve (const CfTask *task, const CfSlice *slice);

gboolean cf_scale_suits_words (const CfTask *task);
void cf_scale_in_words (const CfTask *task, const CfSlice *slice);

gboolean cf_scale_suits_shuffles (const CfTask *task);
gboolean cf_scale_in_shuffles (CfTask *task, GError **error);

gboolean cf_scale_suits_bands (const CfTask *task);
void cf_scale_configure_bands (CfTask *task);
void cf_scale_in_bands (const CfTask *task, const CfSlice *slice);

gboolean cf_scale_suits_byte_gain (const CfTask *task);
void cf_scale_apply_byte_gain (const CfTask *task, const CfSlice *slice);
