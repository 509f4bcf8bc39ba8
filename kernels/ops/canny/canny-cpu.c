/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CPU finds the peaks and stores them in a map with a byte for each pixel.
 * It then follows the edges through the map, and draws them. Each slice follows
 * edges within its own rows. One thread then follows the edges that cross into
 * another slice, as far as they go. */
#include "kernels/ops/canny/rows.h"

#include <string.h>

#define N_NEIGHBOURS 8

typedef struct {
  CfCannySmoother smoother;
  uint8_t *smoothed[3], *magnitudes[3]; /* These are ring buffers of rows. */
  uint8_t *no_magnitudes; /* A row of zeros, for the rows beyond the frame. */
  uint8_t *columns, *mask, *chroma_marks; /* These rows are used for drawing. */
  /* This receives the directions of the rows just outside the slice. */
  uint8_t *spare_directions;
  uint8_t *map; /* The map covers the whole frame. */
  ptrdiff_t map_stride;
  int top, bottom; /* Only these rows of the map may be accessed. */
  gsize size;
} Workspace;

/* A row of the map is whole cache lines. It ends in at least one byte of
 * CF_CANNY_NO_PEAK, so that no edge wraps around to the next row. */
static ptrdiff_t
map_stride (const CfCannyPlan *plan)
{
  return (plan->reader.width / CF_MEMORY_ALIGNMENT + 1) * CF_MEMORY_ALIGNMENT;
}

static uint8_t *
take_row (Workspace *work, uint8_t *memory, gsize bytes)
{
  gsize start = work->size + CF_CANNY_MARGIN;

  work->size = start + (bytes / CF_CANNY_MARGIN + 2) * CF_CANNY_MARGIN;
  return memory ? memory + start : NULL;
}

/* Returns the workspace of @slice. If the slice has no scratch memory, only the
 * map and the size can be used. */
static Workspace
lay_out (const CfTask *task, const CfSlice *slice)
{
  const CfCannyTask *self = (const CfCannyTask *) task;
  const CfCannyPlan *plan = &self->plan;
  uint8_t *memory = slice->scratch;
  gsize width = plan->reader.width;
  gsize row_bytes = width * cf_packing_sample_size (plan->reader.packing);
  Workspace work = {
    .map_stride = map_stride (plan), .top = slice->top, .bottom = slice->bottom
  };

  for (int i = 0; i <= 2 * plan->blur.radius; i++)
    work.smoother.copies[i] = take_row (&work, memory, row_bytes);
  work.smoother.column_sums = take_row (&work, memory, 2 * row_bytes);
  for (int i = 0; i < 3; i++) {
    work.smoothed[i] = take_row (&work, memory, row_bytes);
    work.magnitudes[i] = take_row (&work, memory, width * sizeof (int64_t));
  }
  work.no_magnitudes = take_row (&work, memory, width * sizeof (int64_t));
  work.columns = take_row (&work, memory, width);
  work.mask = take_row (&work, memory, row_bytes);
  work.chroma_marks = take_row (&work, memory, row_bytes);
  work.spare_directions = take_row (&work, memory, width);
  work.map = self->map.data;
  return work;
}

static uint8_t *
map_row (const Workspace *work, int y)
{
  return work->map + y * work->map_stride;
}

static void
smooth_row (const CfCannyPlan *plan, Workspace *work, int y)
{
  int size = cf_packing_sample_size (plan->reader.packing);
  int width = plan->reader.width;
  uint8_t *row = work->smoothed[y % 3];

  cf_canny_smooth_row (plan, &work->smoother, y, row);
  cf_sample_set (row, -1, size, cf_sample_get (row, 0, size));
  cf_sample_set (row, width, size, cf_sample_get (row, width - 1, size));
}

static void
measure_row (const CfCannyPlan *plan, const Workspace *work, int y)
{
  uint8_t *const gray[] = { work->smoothed[MAX (y - 1, 0) % 3],
    work->smoothed[y % 3],
    work->smoothed[MIN (y + 1, plan->reader.height - 1) % 3] };
  bool is_own = y >= work->top && y < work->bottom;

  cf_canny_measure_row (plan, gray, work->magnitudes[y % 3],
      is_own ? map_row (work, y) : work->spare_directions);
}

static void
classify_row (const CfCannyPlan *plan, const Workspace *work, int y)
{
  uint8_t *const magnitudes[] = {
    y > 0 ? work->magnitudes[(y - 1) % 3] : work->no_magnitudes,
    work->magnitudes[y % 3],
    y + 1 < plan->reader.height ? work->magnitudes[(y + 1) % 3]
                                : work->no_magnitudes,
  };
  uint8_t *pixels = map_row (work, y);

  cf_canny_classify_row (plan, magnitudes, pixels);
  memset (pixels + plan->reader.width, CF_CANNY_NO_PEAK,
      work->map_stride - plan->reader.width);
}

/* Each step needs the next row of the step before, and so lags it by one. */
static void
find_peaks (const CfCannyPlan *plan, Workspace *work)
{
  int height = plan->reader.height;

  for (int y = MAX (work->top - 2, 0); y < work->bottom + 2; y++) {
    if (y < height)
      smooth_row (plan, work, y);
    if (y >= MAX (work->top, 1) && y <= height)
      measure_row (plan, work, y - 1);
    if (y >= work->top + 2)
      classify_row (plan, work, y - 2);
  }
}

/* This is the part of the map in which edges are followed. */
typedef struct {
  uint8_t *first;
  gsize size;
  ptrdiff_t steps[N_NEIGHBOURS];
} Ground;

static Ground
ground_of (const Workspace *work)
{
  ptrdiff_t down = work->map_stride;

  return (Ground){ map_row (work, work->top), (work->bottom - work->top) * down,
    { 1, -1, down, down + 1, down - 1, -down, 1 - down, -1 - down } };
}

CF_INLINE uint8_t
neighbour (const Ground *ground, const uint8_t *pixel, int which)
{
  gsize place = pixel - ground->first + ground->steps[which];

  return place < ground->size ? ground->first[place] : CF_CANNY_NO_PEAK;
}

/* Marks as edges all pending pixels that are connected to @start, depth first.
 * Each pixel stores the step that led to it, so backtracking needs no stack. */
CF_INLINE void
follow_edge (const Ground *ground, uint8_t *start)
{
  uint8_t *pixel = start;
  int next = 0;

  *start = CF_CANNY_EDGE;
  while (next < N_NEIGHBOURS || pixel != start) {
    if (next == N_NEIGHBOURS) {
      next = *pixel % N_NEIGHBOURS;
      pixel -= ground->steps[next++];
    } else if (neighbour (ground, pixel, next) == CF_CANNY_PENDING) {
      pixel += ground->steps[next];
      *pixel = CF_CANNY_EDGE | next;
      next = 0;
    } else {
      next++;
    }
  }
}

/* Follows the edges that touch a pending pixel in the rows from @top up to, but
 * not including, @bottom. */
static void
follow_edges (const Workspace *work, int top, int bottom)
{
  const Ground ground = ground_of (work);
  uint8_t *end = map_row (work, bottom);

  for (uint8_t *pixel = map_row (work, top);
       (pixel = memchr (pixel, CF_CANNY_PENDING, end - pixel)); pixel++) {
    uint8_t around = 0;

    for (int i = 0; i < N_NEIGHBOURS; i++)
      around |= neighbour (&ground, pixel, i);
    if (around & CF_CANNY_EDGE)
      follow_edge (&ground, pixel);
  }
}

CF_INLINE void
merge_pixels (uint8_t *restrict into, const uint8_t *restrict from, int count)
{
  for (int x = 0; x < count; x++)
    into[x] |= from[x];
}

CF_INLINE void
mark_edges (
    uint8_t *restrict mask, const uint8_t *restrict pixels, int count, int size)
{
  for (int x = 0; x < count; x++)
    cf_sample_set (mask, x, size,
        cf_sample_get (mask, x, size) |
            (pixels[x] & CF_CANNY_EDGE ? UINT16_MAX : 0));
}

/* Fills the mask row with the pixels of row @y that the thickened edges
 * cover. */
static CF_VECTORIZED void
find_mask (const CfCannyPlan *plan, const Workspace *work, int y)
{
  int width = plan->reader.width, size = plan->writer.image.format.sample_size;
  int bottom = MIN (y + plan->reach_after, plan->reader.height - 1);

  memset (work->columns - CF_CANNY_MARGIN, 0, width + 2 * CF_CANNY_MARGIN);
  for (int row = MAX (y - plan->reach_before, 0); row <= bottom; row++)
    merge_pixels (work->columns, map_row (work, row), width);

  memset (work->mask, 0, width * size);
  for (int i = -plan->reach_before; i <= plan->reach_after; i++) {
    if (size == 1)
      mark_edges (work->mask, work->columns + i, width, 1);
    else
      mark_edges (work->mask, work->columns + i, width, 2);
  }
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfCannyTask *self = (CfCannyTask *) task;

  if (!cf_task_reserve (task, &self->map, CF_MEMORY_HOST,
          map_stride (&self->plan) * self->plan.reader.height, error))
    return FALSE;
  task->slice_bytes = lay_out (task, &(CfSlice){ 0 }).size;
  return TRUE;
}

static void
find_own_edges (const CfTask *task, const CfSlice *slice)
{
  Workspace work = lay_out (task, slice);

  if (slice->top == slice->bottom)
    return;
  /* The rows' margins must be zeros, and the last frame may have had a
   * different layout. */
  memset (slice->scratch, 0, work.size);
  find_peaks (&((const CfCannyTask *) task)->plan, &work);
  follow_edges (&work, slice->top, slice->bottom);
}

static void
join_slices (const CfTask *task)
{
  int height = task->call.in->height;
  Workspace frame = lay_out (task, &(CfSlice){ 0, height });

  for (int i = 1; i < task->n_slices; i++) {
    int top = cf_task_slice_top (task, i);

    follow_edges (&frame, MAX (top - 1, 0), MIN (top + 1, height));
  }
}

static void
draw_edges (const CfTask *task, const CfSlice *slice)
{
  const CfCannyPlan *plan = &((const CfCannyTask *) task)->plan;
  Workspace work = lay_out (task, slice);

  for (int y = slice->top; y < slice->bottom; y++) {
    find_mask (plan, &work, y);
    if (plan->output == CF_EDGES_OVERLAY)
      cf_paint_row (
          &plan->writer, &plan->paint, y, work.mask, work.chroma_marks);
    else
      cf_gray_write_row (&plan->writer, y, work.mask);
  }
}

static gboolean
find_edges (CfTask *task, GError **error)
{
  if (!cf_task_run_slices (task, find_own_edges, error))
    return FALSE;
  join_slices (task);
  return cf_task_run_slices (task, draw_edges, error);
}

const CfImplementation cf_canny_cpu = {
  .configure = configure,
  .paths = { { "general", .launch = find_edges } },
  .slices_per_thread = 2,
};
