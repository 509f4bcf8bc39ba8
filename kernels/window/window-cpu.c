/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/window/window-cpu.h"

#define NO_REGION (-1)

/* The regions are linked into lists by their first row in the slice, so that a
 * row finds the regions that start on it without a search. */
typedef struct {
  int *first; /* This holds the head of the list for each row of the slice. */
  int *next; /* This holds each region's successor in its list. */
  /* For each sample, this holds the row at which its regions end. */
  uint32_t *covered_until;
} Cover;

gsize
cf_window_padded_length (const CfTask *task)
{
  const CfWindowPlane *plane = ((const CfWindowTask *) task)->plane;
  gsize length = 0;

  for (int i = 0; i < task->call.in->format.n_planes; i++)
    length = MAX (length, (gsize) plane[i].length);
  return (length / CF_MEMORY_ALIGNMENT + 1) * CF_MEMORY_ALIGNMENT +
      2 * CF_WINDOW_MARGIN;
}

void
cf_window_set_slice_bytes (CfTask *task, gsize size)
{
  gsize cover_items = cf_window_padded_length (task) + task->call.in->height +
      cf_window_region_capacity ((CfWindowTask *) task);

  task->slice_bytes = MAX (size, cover_items * sizeof (int));
}

CfWindowBorder
cf_window_border_3x3 (const CfWindowPlane *plane)
{
  CfWindowBorder border = { 0 };
  int reach = cf_window_reach (plane);

  for (int i = -reach; i < 0; i++)
    border.to[border.count++] = i;
  for (int i = cf_window_pixels_end (plane); i < plane->length + reach; i++)
    border.to[border.count++] = i;
  for (int i = 0; i < border.count; i++)
    border.from[i] = cf_window_column (plane, border.to[i]);
  return border;
}

static void
chain_regions (const Cover *cover, const CfWindowRows *rows)
{
  const CfWindowParams *window = &((const CfWindowTask *) rows->task)->window;

  for (int y = rows->top; y < rows->bottom; y++)
    cover->first[y - rows->top] = NO_REGION;

  for (int n = 0; n < window->n_regions; n++) {
    CfRect region =
        cf_window_region (rows->plane, rows->plane->parity, window->regions[n]);

    if (region.y < rows->bottom && region.y + region.height > rows->top) {
      int *first = &cover->first[MAX (region.y - rows->top, 0)];

      cover->next[n] = *first;
      *first = n;
    }
  }
}

static CF_VECTORIZED void
open_region (uint32_t *covered_until, const CfWindowPlane *plane, CfRect region)
{
  for (int odd = 0; odd < 2; odd++) {
    CfRect span = cf_window_region (plane, &plane->parity[odd], region);
    uint32_t bottom = span.y + span.height;

    for (int i = span.x; i < span.x + span.width; i++)
      covered_until[i] = MAX (covered_until[i], (i & 1) == odd ? bottom : 0);
  }
}

/* Restores the input wherever no region covers row @y. */
static CF_VECTORIZED void
restore_row (uint8_t *restrict row, const uint8_t *input,
    const uint32_t *covered_until, uint32_t y, int length, int sample_size,
    int shift)
{
  for (int i = 0; i < length; i++) {
    uint32_t filtered = cf_sample_get (row, i, sample_size);
    uint32_t original = cf_sample_get (input, i, sample_size) >> shift << shift;

    cf_sample_set (
        row, i, sample_size, y < covered_until[i] ? filtered : original);
  }
}

static void
restore_rows (const CfWindowRows *rows)
{
  const CfWindowParams *window = &((const CfWindowTask *) rows->task)->window;
  const CfWindowPlane *plane = rows->plane;
  Cover cover = { .covered_until = rows->scratch };

  cover.first = (int *) rows->scratch + plane->length;
  cover.next = cover.first + plane->rows;
  chain_regions (&cover, rows);
  memset (cover.covered_until, 0, plane->length * sizeof (uint32_t));

  for (int y = rows->top; y < rows->bottom; y++) {
    for (int n = cover.first[y - rows->top]; n != NO_REGION; n = cover.next[n])
      open_region (cover.covered_until, plane, window->regions[n]);
    restore_row (cf_window_output_row (plane, y),
        cf_window_input_row (plane, y), cover.covered_until, y, plane->length,
        rows->sample_size, plane->shift);
  }
}

void
cf_window_run_slice (const CfTask *task, const CfSlice *slice)
{
  CfWindowFunc filter = task->path->data;
  const CfWindowTask *self = (const CfWindowTask *) task;
  const CfImage *in = task->call.in;

  for (int i = 0; i < in->format.n_planes; i++) {
    CfWindowRows all = { task, &self->plane[i], i, in->format.sample_size,
      slice->top, slice->bottom, slice->scratch };

    cf_image_plane_rows (in, i, &all.top, &all.bottom);

    CfWindowRows covered = all;
    covered.top = MAX (all.top, all.plane->top);
    covered.bottom = MIN (all.bottom, all.plane->bottom);
    if (covered.top < covered.bottom)
      filter (&covered);
    if (self->window.n_regions > 0)
      restore_rows (&all);
  }
}

static CF_VECTORIZED void
take_odd_bytes (uint8_t *restrict to, const uint8_t *from, int count)
{
  for (int i = 0; i < count; i++) {
    uint8_t even = to[i], odd = from[i];

    to[i] = (uint8_t) i & 1 ? odd : even;
  }
}

static CF_VECTORIZED void
copy_values (uint8_t *restrict to, const uint8_t *from,
    const CfWindowRows *rows, uint16_t flip)
{
  int length = rows->plane->length;
  uint16_t bits = UINT16_MAX << rows->plane->shift;

  if (rows->sample_size == 1) {
    for (int i = 0; i < length; i++)
      to[i] = from[i] ^ flip;
  } else {
    for (int i = 0; i < length; i++)
      cf_sample_set (to, i, 2, (cf_sample_get (from, i, 2) ^ flip) & bits);
  }
}

/* These wrappers exist because GCC exports a CF_VECTORIZED function from the
 * library unless it is static. */

void
cf_window_take_odd_bytes (uint8_t *restrict to, const uint8_t *from, int count)
{
  take_odd_bytes (to, from, count);
}

void
cf_window_copy_values (uint8_t *restrict to, const uint8_t *from,
    const CfWindowRows *rows, uint16_t flip)
{
  copy_values (to, from, rows, flip);
}
