/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A sweep down the frame and one up it give the gaps. In a row, each column's
 * squares are a parabola over x, and one pass finds the lowest parabolas. */
#include "kernels/ops/distance/plan.h"

#include <string.h>

/* Every slice sweeps the whole frame, so more would only add work. */
#define MAX_SLICES 16

/* The squares of one column are x^2 - 2 x column + height. */
typedef struct {
  int column;
  uint32_t height;
} Parabola;

/* A slice's memory. Each has an element for each column. */
typedef struct {
  Parabola *lowest;
  uint32_t *squares;
  uint16_t *gaps; /* to the sites that the sweep has passed */
  uint8_t *gray;
} Rows;

static gboolean
configure (CfTask *task, GError **error)
{
  const CfImage *in = task->call.in;

  task->n_slices = MIN (task->n_slices, MAX_SLICES);
  task->slice_bytes = in->width *
      (sizeof (Parabola) + sizeof (uint32_t) + sizeof (uint16_t) +
          in->format.sample_size);
  return cf_task_reserve (task, &((CfDistanceTask *) task)->columns,
             CF_MEMORY_HOST, sizeof (uint16_t) * in->width * in->height,
             error) != NULL;
}

static void
start_sweep (uint16_t *gaps, int width)
{
  for (int x = 0; x < width; x++)
    gaps[x] = CF_DISTANCE_NO_SITE;
}

CF_INLINE void
pass_samples (const CfDistancePlan *plan, int size,
    const uint8_t *restrict gray, uint16_t *restrict gaps)
{
  uint16_t threshold = plan->threshold, invert = plan->invert ? UINT16_MAX : 0;
  int width = plan->reader.width;

  for (int x = 0; x < width; x++) {
    uint16_t code = cf_sample_get (gray, x, size), longer = gaps[x] + 1;
    uint16_t no_site = (code < threshold ? UINT16_MAX : 0) ^ invert;

    gaps[x] = MIN (longer, CF_DISTANCE_NO_SITE) & no_site;
  }
}

static CF_VECTORIZED void
pass_row (const CfDistancePlan *plan, int y, const Rows *rows)
{
  const CfGrayReader *reader = &plan->reader;
  const uint8_t *gray =
      cf_gray_peek_row (reader, 0, y, reader->width, rows->gray);

  if (cf_packing_sample_size (reader->packing) == 1)
    pass_samples (plan, 1, gray, rows->gaps);
  else
    pass_samples (plan, 2, gray, rows->gaps);
}

/* Whether @middle is nowhere below both its neighbours. */
CF_INLINE bool
is_hidden (Parabola left, Parabola middle, Parabola right)
{
  return ((int64_t) middle.height - left.height) *
      (right.column - middle.column) >=
      ((int64_t) right.height - middle.height) * (middle.column - left.column);
}

/* Keeps the parabolas that are the lowest somewhere, and returns how many. */
CF_INLINE int
find_lowest (
    const uint16_t *above, const uint16_t *below, int width, Parabola *lowest)
{
  int count = 0;

  for (int x = 0; x < width; x++) {
    uint32_t gap = MIN (above[x], below[x]);
    Parabola next = { x, gap * gap + x * x };

    if (gap == CF_DISTANCE_NO_SITE)
      continue;
    while (count >= 2 && is_hidden (lowest[count - 2], lowest[count - 1], next))
      count--;
    lowest[count++] = next;
  }
  return count;
}

CF_INLINE uint32_t
square_at (Parabola parabola, uint32_t x)
{
  return parabola.height + x * (x - 2 * parabola.column);
}

CF_INLINE void
follow_lowest (const Parabola *lowest, int count, int width, uint32_t *squares)
{
  const Parabola *last = lowest + count - 1;

  for (int x = 0; x < width; x++) {
    while (lowest < last && square_at (lowest[1], x) < square_at (*lowest, x))
      lowest++;
    squares[x] = square_at (*lowest, x);
  }
}

CF_INLINE void
write_codes (const CfDistancePlan *plan, int size,
    const uint32_t *restrict squares, uint8_t *restrict out)
{
  int width = plan->reader.width, white = plan->white;
  double gain = plan->gain;

  for (int x = 0; x < width; x++)
    cf_sample_set (out, x, size, cf_distance_code (squares[x], gain, white));
}

static CF_VECTORIZED void
finish_row (
    const CfDistancePlan *plan, int y, const uint16_t *above, const Rows *rows)
{
  int width = plan->reader.width;
  int count = find_lowest (above, rows->gaps, width, rows->lowest);
  uint8_t *out = plan->out.data + y * plan->out.stride;

  if (count == 0) {
    memset (out, UINT8_MAX, (gsize) width * plan->sample_size);
    return;
  }
  follow_lowest (rows->lowest, count, width, rows->squares);
  if (plan->sample_size == 1)
    write_codes (plan, 1, rows->squares, out);
  else
    write_codes (plan, 2, rows->squares, out);
}

static void
sweep (const CfTask *task, const CfSlice *slice)
{
  const CfDistanceTask *self = (const CfDistanceTask *) task;
  const CfDistancePlan *plan = &self->plan;
  gsize width = plan->reader.width;
  uint16_t *above = self->columns.data;
  Rows rows = { slice->scratch };

  rows.squares = (uint32_t *) (rows.lowest + width);
  rows.gaps = (uint16_t *) (rows.squares + width);
  rows.gray = (uint8_t *) (rows.gaps + width);

  start_sweep (rows.gaps, width);
  for (int y = 0; y < slice->bottom; y++) {
    pass_row (plan, y, &rows);
    if (y >= slice->top)
      memcpy (above + y * width, rows.gaps, width * sizeof *above);
  }

  start_sweep (rows.gaps, width);
  for (int y = plan->reader.height - 1; y >= slice->top; y--) {
    pass_row (plan, y, &rows);
    if (y < slice->bottom)
      finish_row (plan, y, above + y * width, &rows);
  }
}

const CfImplementation cf_distance_cpu = {
  .configure = configure,
  .paths = { { "general", .run_slice = sweep } },
};
