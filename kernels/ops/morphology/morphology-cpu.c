/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Rows stream through each stage. The vertical pass uses van Herk's method: the
 * rows come in blocks as tall as a window, so a window is the end of one block
 * plus the start of the next. A row thus costs the same at any radius. */
#include "kernels/window/window-cpu.h"
#include "kernels/ops/morphology/plan.h"

typedef struct {
  const CfWindowRows *rows;
  uint16_t flip;
  /* The bytes from one row below to the next. All of them have margins. */
  gsize pitch;
  /* The rows before @place belong to the current block. The rest belong to the
   * previous block, and each holds the maximum from itself to that block's
   * end. */
  uint8_t *block;
  int place;
  uint8_t *so_far; /* The maximum of the current block's rows. */
  /* The row as filtered with the odd samples' window, if that differs. */
  uint8_t *others;
  uint8_t *work[2];
} Stage;

CF_INLINE void
take_larger_of (uint8_t *to, const uint8_t *a, const uint8_t *b, int count,
    int size, uint16_t flip)
{
  for (int i = 0; i < count; i++) {
    if (size == 1)
      to[i] = MAX (a[i], b[i]) ^ flip;
    else
      ((CfSample16 *) to)[i] =
          MAX (((const CfSample16 *) a)[i], ((const CfSample16 *) b)[i]) ^ flip;
  }
}

/* @to may be @a. The bits of @flip are inverted in the result. */
static CF_VECTORIZED void
take_larger_and_flip (uint8_t *to, const uint8_t *a, const uint8_t *b,
    int count, int size, uint16_t flip)
{
  if (size == 1)
    take_larger_of (to, a, b, count, 1, flip);
  else
    take_larger_of (to, a, b, count, 2, flip);
}

static void
take_larger (
    uint8_t *to, const uint8_t *a, const uint8_t *b, int count, int size)
{
  take_larger_and_flip (to, a, b, count, size, 0);
}

/* Writes to @to the maximum of each of @parity's windows in the row @input. */
static void
filter_across (const Stage *stage, uint8_t *to, const uint8_t *input,
    const CfWindowParity *parity)
{
  const CfWindowPlane *plane = stage->rows->plane;
  int size = stage->rows->sample_size, reach = parity->radius * parity->step;
  int count = plane->length + 2 * reach, ahead;
  uint8_t *from = stage->work[0], *next = stage->work[1];

  cf_window_copy_values (from, input, stage->rows, stage->flip);
  memset (from - reach * size, 0, reach * size);
  memset (from + plane->length * size, 0, reach * size);
  if (plane->spare >= 0)
    from[plane->spare] = 0;

  for (int span = 1; (ahead = cf_morphology_look_ahead (parity, span));
       span *= 2) {
    uint8_t *done = next;

    count -= ahead;
    take_larger (next - reach * size, from - reach * size,
        from + (ahead - reach) * size, count, size);
    next = from;
    from = done;
  }
  take_larger (to, from + cf_morphology_first_span (parity) * size,
      from + cf_morphology_last_span (parity) * size, plane->length, size);
}

/* Takes the next row, or NULL for one beyond the frame. Unless @to is NULL,
 * writes the result of the window that ends with that row. */
static void
push_row (Stage *stage, const uint8_t *input, uint8_t *to)
{
  const CfWindowPlane *plane = stage->rows->plane;
  int size = stage->rows->sample_size, length = plane->length;
  uint8_t *row = stage->block + stage->place * stage->pitch;

  if (!input)
    memset (row, 0, length * size);
  else
    filter_across (stage, row, input, &plane->parity[0]);
  if (input && cf_window_parities_differ (plane)) {
    filter_across (stage, stage->others, input, &plane->parity[1]);
    cf_window_take_odd_bytes (row, stage->others, length);
  }
  take_larger (
      stage->so_far, stage->place ? stage->so_far : row, row, length, size);

  if (++stage->place > 2 * plane->radius_y) {
    for (; row > stage->block; row -= stage->pitch)
      take_larger (row - stage->pitch, row - stage->pitch, row, length, size);
    stage->place = 0;
  }

  if (to)
    take_larger_and_flip (to, stage->block + stage->place * stage->pitch,
        stage->so_far, length, size, stage->flip << plane->shift);
}

static gsize
row_pitch (const CfTask *task)
{
  return cf_window_padded_length (task) * task->call.in->format.sample_size;
}

/* Returns the size of a stage's block of rows, plus its four other rows. */
static gsize
stage_bytes (const CfTask *task)
{
  int block_rows = 2 * ((const CfWindowTask *) task)->window.radius_y + 1;

  return (block_rows + 4) * row_pitch (task);
}

static Stage
begin_stage (const CfWindowRows *rows, int index)
{
  const CfMorphologyTask *task = (const CfMorphologyTask *) rows->task;
  gsize pitch = row_pitch (rows->task);
  uint8_t *memory = (uint8_t *) rows->scratch +
      index * stage_bytes (rows->task) + CF_WINDOW_MARGIN * rows->sample_size;

  return (Stage){ rows, task->erodes[index] ? UINT16_MAX : 0, pitch,
    .so_far = memory, .others = memory + pitch,
    .work = { memory + 2 * pitch, memory + 3 * pitch },
    .block = memory + 4 * pitch };
}

static void
filter_rows (const CfWindowRows *rows)
{
  const CfWindowPlane *plane = rows->plane;
  int n_stages = ((const CfMorphologyTask *) rows->task)->n_stages;
  int radius = plane->radius_y, reach = n_stages * radius;
  Stage stages[CF_MORPHOLOGY_MAX_STAGES];

  for (int i = 0; i < n_stages; i++)
    stages[i] = begin_stage (rows, i);

  /* Each stage's output lags @radius rows behind its input. */
  for (int y = rows->top - reach; y < rows->bottom + reach; y++) {
    const uint8_t *row = cf_window_input_row (plane, y);

    for (int i = 0; i < n_stages; i++) {
      int given = y - i * radius, made = given - radius;
      bool is_last = i == n_stages - 1;
      uint8_t *to = NULL;

      if (made >= rows->top - (is_last ? 0 : radius))
        to = is_last ? cf_window_output_row (plane, made) : stages[i].work[1];
      push_row (&stages[i], given >= 0 && given < plane->rows ? row : NULL, to);
      if (!to)
        break;
      row = to;
    }
  }
}

/* The bits of @before are inverted in the inputs, and those of @after in the
 * result. */
static CF_VECTORIZED void
take_largest_bytes (uint8_t *restrict to, const uint8_t *a, const uint8_t *b,
    const uint8_t *c, int count, uint8_t before, uint8_t after)
{
  for (int i = 0; i < count; i++) {
    uint8_t first = a[i] ^ before, second = b[i] ^ before,
            third = c[i] ^ before;
    uint8_t larger = MAX (first, second);

    to[i] = MAX (larger, third) ^ after;
  }
}

/* So small a window takes fewer passes without van Herk's method. */
static void
filter_3x3 (const CfWindowRows *rows)
{
  const CfWindowPlane *plane = rows->plane;
  Stage stage = begin_stage (rows, 0);
  uint8_t *columns = stage.work[0];
  int step = plane->parity->step;

  memset (columns - step, 0, step);
  memset (columns + plane->length, 0, step);
  for (int y = rows->top; y < rows->bottom; y++) {
    take_largest_bytes (columns, cf_window_input_row (plane, MAX (y - 1, 0)),
        cf_window_input_row (plane, y),
        cf_window_input_row (plane, MIN (y + 1, plane->rows - 1)),
        plane->length, stage.flip, 0);
    take_largest_bytes (cf_window_output_row (plane, y), columns - step,
        columns, columns + step, plane->length, 0, stage.flip);
  }
}

static gboolean
suits_3x3 (const CfTask *task)
{
  const CfFormat *format = &task->call.in->format;
  bool suits = ((const CfMorphologyTask *) task)->n_stages == 1 &&
      format->sample_size == 1;

  for (int i = 0; i < format->n_planes; i++) {
    const CfWindowPlane *plane = &((const CfWindowTask *) task)->plane[i];

    suits &= plane->radius_y == 1 && plane->parity->radius == 1 &&
        !cf_window_parities_differ (plane);
  }
  return suits;
}

static gboolean
configure (CfTask *task, GError **error)
{
  cf_window_set_slice_bytes (
      task, ((CfMorphologyTask *) task)->n_stages * stage_bytes (task));
  return TRUE;
}

const CfImplementation cf_morphology_cpu = {
  .configure = configure,
  .paths = {
      { "3x3", suits_3x3, .run_slice = cf_window_run_slice, .data = filter_3x3 },
      { "general", .run_slice = cf_window_run_slice, .data = filter_rows },
  },
};
