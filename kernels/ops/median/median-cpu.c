/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A fixed series of exchanges finds the median, so it does many samples at
 * once and takes the same time on any picture. */
#include "kernels/ops/box/window-cpu.h"
#include "kernels/ops/median/plan.h"

#define MAX_SIDE (2 * CF_MEDIAN_MAX_RADIUS + 1)
#define MAX_VALUES (MAX_SIDE * MAX_SIDE)
/* What Batcher's sort takes for 64 values. */
#define MAX_EXCHANGES 543
/* Bytes of a row whose windows fit the first cache. */
#define CHUNK 256

typedef struct {
  uint8_t low, high;
} Exchange;

typedef struct {
  int first, end;
  Exchange exchange[MAX_EXCHANGES];
} Network;

/* Makes @count bytes of medians, at most CHUNK, from @offset of @rows. */
typedef void MedianFunc (uint8_t *restrict to, const uint8_t *const *rows,
    int offset, int count, const CfWindowRows *work, const CfBoxParity *parity,
    const Network *network);

/* Batcher's odd-even merge sort, less the exchanges that cannot affect the
 * middle value. */
static void
build_network (Network *network, int n_values)
{
  uint64_t needed = UINT64_C (1) << n_values / 2;
  int end = 0;

  for (int run = 1; run < n_values; run *= 2) {
    for (int gap = run; gap > 0; gap /= 2) {
      for (int i = gap % run; i + gap < n_values; i++) {
        if ((i - gap % run) / gap % 2 == 0 &&
            i / (2 * run) == (i + gap) / (2 * run))
          network->exchange[end++] = (Exchange){ i, i + gap };
      }
    }
  }

  network->first = network->end = end;
  while (end-- > 0) {
    Exchange exchange = network->exchange[end];
    uint64_t both =
        UINT64_C (1) << exchange.low | UINT64_C (1) << exchange.high;

    if (needed & both) {
      needed |= both;
      network->exchange[--network->first] = exchange;
    }
  }
}

/* Defines the loops for samples of SIZE bytes. In a 3x3 window with sorted
 * columns, the median is the middle of three: the largest of the lows, the
 * middle of the middles and the smallest of the highs. */
#define DEFINE_LOOPS(SIZE, Sample) \
  CF_INLINE Sample middle_##SIZE (Sample a, Sample b, Sample c) \
  { \
    Sample less = MIN (a, b), more = MAX (a, b), rest = MIN (more, c); \
\
    return MAX (less, rest); \
  } \
\
  CF_INLINE void exchange_##SIZE ( \
      uint8_t *restrict low, uint8_t *restrict high) \
  { \
    for (int i = 0; i < CHUNK / (SIZE); i++) { \
      Sample a = cf_sample_get (low, i, SIZE); \
      Sample b = cf_sample_get (high, i, SIZE); \
\
      cf_sample_set (low, i, SIZE, MIN (a, b)); \
      cf_sample_set (high, i, SIZE, MAX (a, b)); \
    } \
  } \
\
  CF_INLINE void select_3x3_##SIZE (uint8_t *restrict to, \
      const uint8_t *const *rows, int offset, int count, int step) \
  { \
    Sample low[CHUNK + 2 * CF_MAX_SLOTS], middle[CHUNK + 2 * CF_MAX_SLOTS], \
        high[CHUNK + 2 * CF_MAX_SLOTS]; \
\
    for (int i = 0; i < CHUNK / (SIZE) + 2 * CF_MAX_SLOTS; i++) { \
      Sample a = cf_sample_get (rows[0] + offset, i - step, SIZE); \
      Sample b = cf_sample_get (rows[1] + offset, i - step, SIZE); \
      Sample c = cf_sample_get (rows[2] + offset, i - step, SIZE); \
      Sample less = MIN (a, b), more = MAX (a, b); \
\
      low[i] = MIN (less, c); \
      middle[i] = middle_##SIZE (a, b, c); \
      high[i] = MAX (more, c); \
    } \
    for (int i = 0; i < count / (SIZE); i++) { \
      int j = i + step, k = j + step; \
      Sample a = MAX (low[i], low[j]), c = MIN (high[i], high[j]); \
      Sample b = middle_##SIZE (middle[i], middle[j], middle[k]); \
\
      cf_sample_set ( \
          to, i, SIZE, middle_##SIZE (MAX (a, low[k]), b, MIN (c, high[k]))); \
    } \
  }

DEFINE_LOOPS (1, uint8_t)
DEFINE_LOOPS (2, uint16_t)

static CF_VECTORIZED void
select_by_network (uint8_t *restrict to, const uint8_t *const *rows, int offset,
    int count, const CfWindowRows *work, const CfBoxParity *parity,
    const Network *network)
{
  _Alignas(CF_MEMORY_ALIGNMENT) uint8_t values[MAX_VALUES][CHUNK];
  int n = 0, size = work->sample_size;

  for (int r = 0; r <= 2 * work->plane->radius_y; r++) {
    for (int k = -parity->radius; k <= parity->radius; k++)
      memcpy (values[n++], rows[r] + offset + k * parity->step * size, CHUNK);
  }
  for (int i = network->first; i < network->end; i++) {
    Exchange exchange = network->exchange[i];

    if (size == 1)
      exchange_1 (values[exchange.low], values[exchange.high]);
    else
      exchange_2 (values[exchange.low], values[exchange.high]);
  }
  memcpy (to, values[n / 2], count);
}

static CF_VECTORIZED void
select_3x3 (uint8_t *restrict to, const uint8_t *const *rows, int offset,
    int count, const CfWindowRows *work, const CfBoxParity *parity,
    const Network *network)
{
  if (work->sample_size == 1)
    select_3x3_1 (to, rows, offset, count, parity->step);
  else
    select_3x3_2 (to, rows, offset, count, parity->step);
}

/* The place of row @y in a ring of copies with margins. These are so wide that
 * a whole chunk can be read from any sample. */
static uint8_t *
ring_row (const CfWindowRows *work, int y)
{
  gsize slot = (y + MAX_SIDE) % MAX_SIDE;

  return (uint8_t *) work->scratch +
      (slot * cf_window_padded_length (work->task) + CF_WINDOW_MARGIN) *
      work->sample_size;
}

static void
copy_to_ring (const CfWindowRows *work, int y)
{
  const CfBoxPlane *plane = work->plane;
  uint8_t *copy = ring_row (work, y);

  cf_window_copy_codes (copy, cf_window_input_row (plane, y), work, 0);
  cf_window_fill_margins (plane, copy, work->sample_size, cf_box_reach (plane));
}

static void
filter_rows (const CfWindowRows *work, MedianFunc *find)
{
  const CfBoxPlane *plane = work->plane;
  int radius = plane->radius_y, row_bytes = plane->length * work->sample_size;
  const uint8_t *rows[MAX_SIDE];
  Network networks[2];

  for (int odd = 0; odd < 2; odd++)
    build_network (
        &networks[odd], (2 * plane->parity[odd].radius + 1) * (2 * radius + 1));
  for (int y = work->top - radius; y < work->top + radius; y++)
    copy_to_ring (work, y);

  for (int y = work->top; y < work->bottom; y++) {
    uint8_t *out = cf_window_output_row (plane, y), others[CHUNK];

    copy_to_ring (work, y + radius);
    for (int r = 0; r < MAX_SIDE; r++)
      rows[r] = ring_row (work, y - radius + r);

    for (int i = 0; i < row_bytes; i += CHUNK) {
      int count = MIN (row_bytes - i, CHUNK);

      find (out + i, rows, i, count, work, &plane->parity[0], &networks[0]);
      if (!cf_window_parities_differ (plane))
        continue;
      find (others, rows, i, count, work, &plane->parity[1], &networks[1]);
      cf_window_take_odd_bytes (out + i, others, count);
    }
  }
}

static gboolean
configure (CfTask *task, GError **error)
{
  cf_window_set_slice_bytes (task,
      MAX_SIDE * cf_window_padded_length (task) *
          task->call.in->format.sample_size);
  return TRUE;
}

static gboolean
suits_3x3 (const CfTask *task)
{
  const CfBoxParams *window = task->call.params;

  return window->radius_x == 1 && window->radius_y == 1;
}

static void
filter_rows_3x3 (const CfWindowRows *work)
{
  filter_rows (work, select_3x3);
}

static void
filter_slice_3x3 (const CfTask *task, const CfSlice *slice)
{
  cf_window_run_slice (task, slice, filter_rows_3x3);
}

static void
filter_rows_by_network (const CfWindowRows *work)
{
  filter_rows (work, select_by_network);
}

static void
filter_slice (const CfTask *task, const CfSlice *slice)
{
  cf_window_run_slice (task, slice, filter_rows_by_network);
}

const CfImplementation cf_median_cpu = {
  .configure = configure,
  .paths = {
      { "3x3", suits_3x3, .run_slice = filter_slice_3x3 },
      { "general", .run_slice = filter_slice },
  },
};
