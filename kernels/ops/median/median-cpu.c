/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A sorting network finds the median. Its exchanges are fixed, so it handles
 * many samples at once and takes the same time on any picture. */
#include "kernels/ops/median/3x3-cpu.h"
#include "kernels/ops/median/median.h"

#define MAX_SIDE (2 * CF_MEDIAN_MAX_RADIUS + 1)
#define MAX_VALUES (MAX_SIDE * MAX_SIDE)
/* Batcher's sort takes this many exchanges for 64 values. */
#define MAX_EXCHANGES 543
/* The windows of this many bytes of a row fit the L1 cache. */
#define CHUNK 256
/* This is a chunk plus its neighbouring samples, with room for two steps that
 * each work on whole vectors. */
#define WIDE_CHUNK (CHUNK + 2 * CF_MEMORY_ALIGNMENT)

#define UNROLLED _Pragma ("GCC unroll 20")

typedef struct {
  uint8_t low, high;
} Exchange;

typedef struct {
  int first, end;
  Exchange exchange[MAX_EXCHANGES];
} Network;

/* Writes @count bytes of medians, at most a chunk, starting at byte @offset of
 * @rows. */
typedef void MedianFunc (uint8_t *restrict to, const uint8_t *const *rows,
    int offset, int count, const CfWindowRows *work,
    const CfWindowParity *parity, const Network *network);

/* Builds Batcher's odd-even merge sort, without the exchanges that cannot
 * affect the middle value. */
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

/* Defines one step of a network, for a chunk of samples of SIZE bytes. */
#define DEFINE_EXCHANGE(SIZE, Sample) \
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
  }

/* Defines the 5x5 window's loops, whose values all stay in registers. Windows
 * share their sorted columns, and the merged pairs of those. */
#define DEFINE_5X5(SIZE, Sample) \
  /* Batcher's merge of @n_first sorted values, the end of a @run, and of the \
   * @n_second after them. The compiler drops the steps that nothing uses. */ \
  CF_INLINE void merge_##SIZE ( \
      __typeof__ (Sample) *values, int n_first, int n_second, int run) \
  { \
    UNROLLED for (int halvings = 0; halvings < 5; halvings++) \
    { \
      int gap = run >> halvings; \
\
      UNROLLED for (int i = 0; i < n_first + n_second; i++) \
      { \
        if (gap && i + gap < n_first + n_second && \
            !((i + run - n_first) & gap) == !halvings) { \
          Sample a = values[i], b = values[i + gap]; \
\
          values[i] = MIN (a, b); \
          values[i + gap] = MAX (a, b); \
        } \
      } \
    } \
  } \
\
  CF_INLINE void select_5x5_##SIZE (uint8_t *restrict to, \
      const uint8_t *const *rows, int offset, int count, int step) \
  { \
    _Alignas(CF_MEMORY_ALIGNMENT) Sample columns[5][WIDE_CHUNK / (SIZE)], \
        pairs[10][WIDE_CHUNK / (SIZE)]; \
    Sample values[20]; \
\
    for (int i = 0; i < WIDE_CHUNK / (SIZE); i++) { \
      UNROLLED for (int r = 0; r < 5; r++) values[r] = \
          cf_sample_get (rows[r] + offset, i - 2 * step, SIZE); \
      merge_##SIZE (values, 1, 1, 1); \
      merge_##SIZE (values + 2, 1, 1, 1); \
      merge_##SIZE (values, 2, 2, 2); \
      merge_##SIZE (values, 4, 1, 4); \
      UNROLLED for (int r = 0; r < 5; r++) columns[r][i] = values[r]; \
    } \
    for (int i = 0; i < (WIDE_CHUNK - CF_MEMORY_ALIGNMENT) / (SIZE); i++) { \
      UNROLLED for (int r = 0; r < 10; r++) values[r] = \
          columns[r % 5][i + r / 5 * step]; \
      merge_##SIZE (values, 5, 5, 8); \
      UNROLLED for (int r = 0; r < 10; r++) pairs[r][i] = values[r]; \
    } \
    for (int i = 0; i < count / (SIZE); i++) { \
      UNROLLED for (int r = 0; r < 20; r++) values[r] = \
          pairs[r % 10][i + r / 10 * 2 * step]; \
      merge_##SIZE (values, 10, 10, 16); \
\
      /* The largest of any 13 values from the fronts of both lists is at or \
       * above the median, and for one split it is the median. */ \
      Sample median = values[12]; \
      UNROLLED for (int r = 0; r < 5; r++) \
      { \
        Sample last = MAX (values[11 - r], columns[r][i + 4 * step]); \
\
        median = MIN (median, last); \
      } \
      cf_sample_set (to, i, SIZE, median); \
    } \
  }

DEFINE_5X5 (1, uint8_t)
DEFINE_5X5 (2, uint16_t)
DEFINE_EXCHANGE (1, uint8_t)
DEFINE_EXCHANGE (2, uint16_t)

static CF_VECTORIZED void
select_by_network (uint8_t *restrict to, const uint8_t *const *rows, int offset,
    int count, const CfWindowRows *work, const CfWindowParity *parity,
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
select_5x5 (uint8_t *restrict to, const uint8_t *const *rows, int offset,
    int count, const CfWindowRows *work, const CfWindowParity *parity,
    const Network *network)
{
  if (work->sample_size == 1)
    select_5x5_1 (to, rows, offset, count, parity->step);
  else
    select_5x5_2 (to, rows, offset, count, parity->step);
}

/* Returns the copy of row @y in a ring buffer. The copies have margins that are
 * wide enough for WIDE_CHUNK bytes to be read from any sample. */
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
  const CfWindowPlane *plane = work->plane;
  uint8_t *copy = ring_row (work, y);

  cf_window_copy_values (copy, cf_window_input_row (plane, y), work, 0);
  cf_window_fill_margins (
      plane, copy, work->sample_size, cf_window_reach (plane));
}

static void
filter_rows (const CfWindowRows *work, MedianFunc *even, MedianFunc *odd)
{
  const CfWindowPlane *plane = work->plane;
  int radius = plane->radius_y, row_bytes = plane->length * work->sample_size;
  const uint8_t *rows[MAX_SIDE];
  Network networks[2];

  for (int i = 0; i < 2; i++)
    build_network (
        &networks[i], (2 * plane->parity[i].radius + 1) * (2 * radius + 1));
  for (int y = work->top - radius; y < work->top + radius; y++)
    copy_to_ring (work, y);

  for (int y = work->top; y < work->bottom; y++) {
    uint8_t *out = cf_window_output_row (plane, y), others[CHUNK];

    copy_to_ring (work, y + radius);
    for (int r = 0; r < MAX_SIDE; r++)
      rows[r] = ring_row (work, y - radius + r);

    for (int i = 0; i < row_bytes; i += CHUNK) {
      int count = MIN (row_bytes - i, CHUNK);

      even (out + i, rows, i, count, work, &plane->parity[0], &networks[0]);
      if (!cf_window_parities_differ (plane))
        continue;
      odd (others, rows, i, count, work, &plane->parity[1], &networks[1]);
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
suits_squares (const CfTask *task)
{
  const CfWindowParams *window = task->call.params;

  return window->radius_x == window->radius_y &&
      (window->radius_x == 1 || window->radius_x == 2);
}

/* Subsampled chroma may have a window that is not square. */
static MedianFunc *
square_func (const CfWindowPlane *plane, const CfWindowParity *parity)
{
  return parity->radius == 2 && plane->radius_y == 2 ? select_5x5
                                                     : select_by_network;
}

static void
filter_rows_as_squares (const CfWindowRows *work)
{
  const CfWindowPlane *plane = work->plane;

  if (plane->radius_y == 1 && plane->parity[0].radius == 1 &&
      plane->parity[1].radius == 1)
    cf_median_filter_3x3 (work);
  else
    filter_rows (work, square_func (plane, &plane->parity[0]),
        square_func (plane, &plane->parity[1]));
}

static void
filter_rows_by_network (const CfWindowRows *work)
{
  filter_rows (work, select_by_network, select_by_network);
}

const CfImplementation cf_median_cpu = {
  .configure = configure,
  .paths = {
      { "squares", suits_squares, .run_slice = cf_window_run_slice,
          .data = filter_rows_as_squares },
      { "general", .run_slice = cf_window_run_slice,
          .data = filter_rows_by_network },
  },
};
