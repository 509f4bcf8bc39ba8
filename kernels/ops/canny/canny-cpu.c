/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds the peaks into a map with a byte for each pixel, follows the edges
 * through it, and draws them. An edge may wind through the whole frame, so
 * there is one slice. */
#include "kernels/ops/canny/rows.h"

#include <string.h>

#define N_NEIGHBOURS 8

typedef struct {
  CfCannySmoother smoother;
  uint8_t *smoothed[3], *magnitudes[3]; /* rings */
  uint8_t *no_magnitudes; /* for beyond the frame */
  uint8_t *columns, *mask, *chroma_marks; /* for drawing */
  uint8_t *map; /* with a border of one pixel that is no peak */
  ptrdiff_t map_stride;
  gsize rows_size, size; /* of all that lies before the map, and of all */
} Workspace;

static uint8_t *
take_row (Workspace *work, uint8_t *memory, gsize bytes)
{
  gsize start = work->size + CF_CANNY_MARGIN;

  work->size = start + (bytes / CF_CANNY_MARGIN + 2) * CF_CANNY_MARGIN;
  return memory ? memory + start : NULL;
}

/* Without @memory, only the sizes are of use. */
static Workspace
lay_out (const CfCannyPlan *plan, uint8_t *memory)
{
  gsize width = plan->reader.width;
  gsize row_bytes = width * cf_packing_sample_size (plan->reader.packing);
  Workspace work = { .map_stride = width + 2 };

  for (int i = 0; i <= 2 * plan->blur.radius; i++)
    work.smoother.gray[i] = take_row (&work, memory, row_bytes);
  work.smoother.column_sums = take_row (&work, memory, 2 * row_bytes);
  work.smoother.sums = take_row (&work, memory, 4 * row_bytes);
  for (int i = 0; i < 3; i++) {
    work.smoothed[i] = take_row (&work, memory, row_bytes);
    work.magnitudes[i] = take_row (&work, memory, width * sizeof (int64_t));
  }
  work.no_magnitudes = take_row (&work, memory, width * sizeof (int64_t));
  work.columns = take_row (&work, memory, width);
  work.mask = take_row (&work, memory, row_bytes);
  work.chroma_marks = take_row (&work, memory, row_bytes);

  work.rows_size = work.size;
  work.size += work.map_stride * (plan->reader.height + 2);
  work.map = memory ? memory + work.rows_size + work.map_stride + 1 : NULL;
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

  cf_canny_measure_row (plan, gray, work->magnitudes[y % 3], map_row (work, y));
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
  pixels[-1] = pixels[plan->reader.width] = CF_CANNY_NO_PEAK;
}

/* Each step needs the next row of the step before, and so lags it by one. */
static void
find_peaks (const CfCannyPlan *plan, Workspace *work)
{
  int height = plan->reader.height;

  memset (map_row (work, -1) - 1, CF_CANNY_NO_PEAK, work->map_stride);
  memset (map_row (work, height) - 1, CF_CANNY_NO_PEAK, work->map_stride);
  for (int y = 0; y < height + 2; y++) {
    if (y < height)
      smooth_row (plan, work, y);
    if (y >= 1 && y <= height)
      measure_row (plan, work, y - 1);
    if (y >= 2)
      classify_row (plan, work, y - 2);
  }
}

/* Makes edges of all pending pixels that are connected to @start, depth first.
 * Each notes the step that led to it, so the way back needs no stack. */
static void
follow_edge (uint8_t *start, const ptrdiff_t steps[N_NEIGHBOURS])
{
  uint8_t *pixel = start;
  int next = 0;

  *start = CF_CANNY_EDGE;
  while (next < N_NEIGHBOURS || pixel != start) {
    if (next == N_NEIGHBOURS) {
      next = *pixel % N_NEIGHBOURS;
      pixel -= steps[next++];
    } else if (pixel[steps[next]] == CF_CANNY_PENDING) {
      pixel += steps[next];
      *pixel = CF_CANNY_EDGE | next;
      next = 0;
    } else {
      next++;
    }
  }
}

static void
follow_edges (const CfCannyPlan *plan, const Workspace *work)
{
  ptrdiff_t down = work->map_stride;
  const ptrdiff_t steps[N_NEIGHBOURS] = { 1, -1, down, down + 1, down - 1,
    -down, 1 - down, -1 - down };
  uint8_t *end = map_row (work, plan->reader.height);

  for (uint8_t *pixel = work->map;
       (pixel = memchr (pixel, CF_CANNY_PENDING, end - pixel)); pixel++) {
    uint8_t around = 0;

    for (int i = 0; i < N_NEIGHBOURS; i++)
      around |= pixel[steps[i]];
    if (around & CF_CANNY_EDGE)
      follow_edge (pixel, steps);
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

/* Leaves in the mask row what the thickened edges cover of row @y. */
static CF_VECTORIZED void
find_mask (const CfCannyPlan *plan, const Workspace *work, int y)
{
  int width = plan->reader.width, size = plan->writer.image.format.sample_size;
  int bottom = MIN (y + plan->reach_after, plan->reader.height - 1);

  memset (work->columns, 0, width);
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
  task->n_slices = 1;
  task->slice_bytes = lay_out (&((CfCannyTask *) task)->plan, NULL).size;
  return TRUE;
}

static void
find_edges (const CfTask *task, const CfSlice *slice)
{
  const CfCannyPlan *plan = &((const CfCannyTask *) task)->plan;
  Workspace work = lay_out (plan, slice->scratch);

  /* The rows' margins must be zeros, wherever the last frame had its rows. */
  memset (slice->scratch, 0, work.rows_size);
  find_peaks (plan, &work);
  follow_edges (plan, &work);

  for (int y = 0; y < plan->reader.height; y++) {
    find_mask (plan, &work, y);
    if (plan->output == CF_EDGES_OVERLAY)
      cf_paint_row (
          &plan->writer, &plan->paint, y, work.mask, work.chroma_marks);
    else
      cf_gray_write_row (&plan->writer, y, work.mask);
  }
}

const CfImplementation cf_canny_cpu = {
  .configure = configure,
  .paths = { { "general", .run_slice = find_edges } },
};
