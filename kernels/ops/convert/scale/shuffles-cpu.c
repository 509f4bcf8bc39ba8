/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This path resizes bytes with two taps along each axis, to more than half
 * their width. The taps of a group of up to eight samples then lie within 16
 * bytes, so one shuffle puts them side by side. */
#include "kernels/ops/convert/scale/paths-cpu.h"
#include "kernels/pixel/shuffle-cpu.h"

#define WINDOW ((int) sizeof (CfBytes))
/* The taps of this many samples stay in the L1 cache. It is a whole number of
 * groups. */
#define CHUNK (2 * CF_SCALE_PATTERN)

/* This is a horizontal filter, for each sample of a row. */
typedef struct {
  int length, group;
  float *left, *right;
  int *starts; /* A group's window starts at this byte of the input's row. */
  uint8_t *indices; /* These are each sample's two taps in that window. */
} Columns;

static ptrdiff_t
padded_length (const CfTask *task, int plane)
{
  return (cf_row_samples (task->call.out, plane) / WINDOW + 2) * WINDOW;
}

static Columns
get_columns (const CfConvertTask *self, int plane)
{
  int step = cf_scale_lead_channel (&self->scale, plane)->to.step;
  ptrdiff_t padded = padded_length (&self->task, plane);
  float *words = self->shuffles[plane].table.data;

  return (Columns){ cf_row_samples (self->task.call.out, plane),
    WINDOW / 2 / step * step, words, words + padded,
    (int *) (words + 2 * padded), (uint8_t *) (words + 3 * padded) };
}

static void
fill_columns (Columns columns, const CfFilter *filter, int step)
{
  for (ptrdiff_t i = 0; i < columns.length; i++) {
    int x = (int) i / step, first = filter->first[x] * step;
    int *start = &columns.starts[i / columns.group];

    if (i % columns.group == 0)
      *start = MIN (first, filter->source_size * step - WINDOW);
    columns.left[i] = filter->weights[x];
    columns.right[i] = filter->weights[filter->size + x];
    columns.indices[2 * i] = first + i % step - *start;
    columns.indices[2 * i + 1] = columns.indices[2 * i] + step;
  }
}

static gboolean
update_columns (CfConvertTask *self, int plane, GError **error)
{
  const CfScaleChannel *lead = cf_scale_lead_channel (&self->scale, plane);
  CfScaleShuffles *known = &self->shuffles[plane];

  if (!cf_task_reserve (&self->task, &known->table, CF_MEMORY_HOST,
          4 * sizeof (float) * padded_length (&self->task, plane), error))
    return FALSE;
  if (known->serial != self->scale_filters.serial ||
      known->filters != lead->filters || known->step != lead->to.step)
    fill_columns (get_columns (self, plane),
        &self->scale.filters[lead->filters].x, lead->to.step);
  *known = (CfScaleShuffles){ known->table, self->scale_filters.serial,
    lead->filters, lead->to.step };
  return TRUE;
}

/* A short group's last bytes are overwritten by the next group. */
static CF_VECTORIZED_FMA void
resize_samples (uint8_t *restrict to, CfPlane from, const Columns *columns,
    const float down[2], int start)
{
  _Alignas(CF_MEMORY_ALIGNMENT) uint8_t upper[2 * CHUNK + WINDOW];
  _Alignas(CF_MEMORY_ALIGNMENT) uint8_t lower[2 * CHUNK + WINDOW];
  const float *left = columns->left + start, *right = columns->right + start;
  const int *starts = columns->starts + start / columns->group;
  const uint8_t *indices = columns->indices + 2 * start;
  int count = MIN (columns->length - start, CHUNK), group = columns->group;
  float above = down[0], below = down[1];

  for (ptrdiff_t i = 0; i < count; i += group) {
    const uint8_t *window = from.data + *starts++;
    CfBytes taps = cf_bytes_load (indices + 2 * i);

    cf_bytes_store (
        upper + 2 * i, cf_bytes_pick (cf_bytes_load (window), taps));
    cf_bytes_store (lower + 2 * i,
        cf_bytes_pick (cf_bytes_load (window + from.stride), taps));
  }
  for (ptrdiff_t i = 0; i < count; i++) {
    int high = cf_sample_get (upper, i, 2), low = cf_sample_get (lower, i, 2);

    to[i] = cf_scale_round_blend (cf_scale_blend (left[i],
        cf_scale_blend (above, high & 0xff, below, low & 0xff), right[i],
        cf_scale_blend (above, high >> 8, below, low >> 8)));
  }
}

static void
resize_slice (const CfTask *task, const CfSlice *slice)
{
  const CfConvertTask *self = (const CfConvertTask *) task;
  const CfImage *out = task->call.out;

  for (int plane = 0; plane < out->format.n_planes; plane++) {
    const CfScaleChannel *lead = cf_scale_lead_channel (&self->scale, plane);
    const CfFilter *down = &self->scale.filters[lead->filters].y;
    const CfPlane *from = &task->call.in->plane[plane],
                  *to = &out->plane[plane];
    const Columns columns = get_columns (self, plane);
    int top = slice->top, bottom = slice->bottom;

    cf_image_plane_rows (out, plane, &top, &bottom);
    for (int y = top; y < bottom; y++) {
      CfPlane rows = { from->data + down->first[y] * from->stride,
        from->stride };
      const float weights[] = { down->weights[y],
        down->weights[down->size + y] };

      for (int x = 0; x < columns.length; x += CHUNK)
        resize_samples (
            to->data + y * to->stride + x, rows, &columns, weights, x);
    }
  }
}

gboolean
cf_scale_suits_shuffles (const CfTask *task)
{
  const CfScalePlan *plan = &((const CfConvertTask *) task)->scale;
  bool suits = cf_scale_is_linear_in_bytes (task) &&
      task->call.in->width < 2 * task->call.out->width;

  for (int i = 0; suits && i < plan->n_channels; i++) {
    const CfFilterPair *filters = &plan->filters[plan->channel[i].filters];

    suits = filters->x.taps == 2 && filters->y.taps == 2 &&
        filters->x.source_size * plan->channel[i].to.step >= WINDOW;
  }
  return suits;
}

gboolean
cf_scale_in_shuffles (CfTask *task, GError **error)
{
  for (int plane = 0; plane < task->call.out->format.n_planes; plane++) {
    if (!update_columns ((CfConvertTask *) task, plane, error))
      return FALSE;
  }
  return cf_task_run_slices (task, resize_slice, error);
}
