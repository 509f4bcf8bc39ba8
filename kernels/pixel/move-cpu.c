/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A rotation works on tiles, so that each cache line is fetched only once. */
#include "kernels/pixel/move-cpu.h"

#include "kernels/pixel/words-cpu.h"

#include <glib.h>
#include <string.h>

#define TILE_SHIFT 5
#define TILE (1 << TILE_SHIFT)

CF_INLINE void
move_rect (CfPlane to, CfUnits from, int size, CfRect rect)
{
  for (ptrdiff_t y = rect.y; y < rect.y + rect.height; y++) {
    uint8_t *restrict row = to.data + y * to.stride;
    const uint8_t *source = from.origin + y * from.y_step;

#pragma GCC unroll 4
    for (ptrdiff_t x = rect.x; x < rect.x + rect.width; x++)
      memcpy (row + x * size, source + x * from.x_step, size);
  }
}

/* A square is transposed by interleaving its two halves log2 (side) times,
 * which vectorises well. */
CF_INLINE void
transpose_tile_of_bytes (CfPlane to, CfUnits from, int left, int top)
{
  _Alignas(64) uint8_t squares[2][TILE * TILE];
  bool backwards = from.y_step < 0;
  const uint8_t *source =
      from.origin + (backwards ? -(top + TILE - 1) : top) + left * from.x_step;

  for (int x = 0; x < TILE; x++)
    memcpy (squares[0] + x * TILE, source + x * from.x_step, TILE);
  for (int pass = 0; pass < TILE_SHIFT; pass++) {
    const uint8_t *halves = squares[pass % 2];
    uint8_t *restrict mixed = squares[!(pass % 2)];

    for (ptrdiff_t i = 0; i < TILE * TILE / 2; i++) {
      mixed[2 * i] = halves[i];
      mixed[2 * i + 1] = halves[TILE * TILE / 2 + i];
    }
  }
  for (int y = 0; y < TILE; y++)
    memcpy (to.data + (top + y) * to.stride + left,
        squares[TILE_SHIFT % 2] + (backwards ? TILE - 1 - y : y) * TILE, TILE);
}

/* The hardware prefetcher cannot follow so many accesses that are a row
 * apart. */
CF_INLINE void
prefetch_tiles (CfPlane to, CfUnits from, int left, int right, int n_rows)
{
  ptrdiff_t span = (n_rows - 1) * from.y_step;

  for (int x = left; x < right; x++)
    cf_prefetch (
        from.origin + x * from.x_step + MIN (span, 0), ABS (span) + 64);
  for (int y = 0; y < n_rows; y++)
    cf_prefetch (
        to.data + y * to.stride + left * from.size, (right - left) * from.size);
}

/* @last is the source's rightmost unit. */
CF_INLINE void
mirror_triples (uint8_t *to, const uint8_t *last, int width)
{
  enum {
    CHUNK = 512
  };
  _Alignas(64) uint8_t read[4 * CHUNK], mirrored[4 * CHUNK];

  for (ptrdiff_t start = 0; start < width; start += CHUNK) {
    int count = MIN (CHUNK, width - start);

    cf_words_from_triples (read, last - 3 * (start + count - 1), count);
    for (ptrdiff_t x = 0; x < count; x++)
      cf_word_set (mirrored, x, cf_word_get (read, count - 1 - x));
    cf_words_to_triples (mirrored, to + 3 * start, count);
  }
}

CF_INLINE void
move_by (CfPlane to, CfUnits from, int size, int n_rows, int width)
{
  if (size == 3 && from.x_step == -3) {
    for (int y = 0; y < n_rows; y++)
      mirror_triples (
          to.data + y * to.stride, from.origin + y * from.y_step, width);
    return;
  }
  if (from.x_step == -size) {
    /* A constant step lets the compiler vectorise the loop. */
    from.x_step = -size;
    move_rect (to, from, size, (CfRect){ 0, 0, width, n_rows });
    return;
  }

  for (int x = 0; x < width; x += TILE) {
    prefetch_tiles (to, from, x + 2 * TILE, MIN (x + 3 * TILE, width), n_rows);
    for (int y = 0; y < n_rows; y += TILE) {
      CfRect tile = { x, y, MIN (TILE, width - x), MIN (TILE, n_rows - y) };

      if (size == 1 && ABS (from.y_step) == 1 &&
          tile.width * tile.height == TILE * TILE)
        transpose_tile_of_bytes (to, from, x, y);
      else
        move_rect (to, from, size, tile);
    }
  }
}

static CF_VECTORIZED void
move_units (CfPlane to, CfUnits from, int n_rows, int width)
{
  if (from.size == 1)
    move_by (to, from, 1, n_rows, width);
  else if (from.size == 2)
    move_by (to, from, 2, n_rows, width);
  else if (from.size == 3)
    move_by (to, from, 3, n_rows, width);
  else if (from.size == 4)
    move_by (to, from, 4, n_rows, width);
  else
    move_by (to, from, 8, n_rows, width);
}

void
cf_move_rows (CfPlane to, CfUnits from, int top, int n_rows, int width)
{
  from.origin += top * from.y_step;
  if (from.x_step != from.size) {
    move_units (to, from, n_rows, width);
    return;
  }

  for (int y = 0; y < n_rows; y++)
    memcpy (to.data + y * to.stride, from.origin + y * from.y_step,
        (size_t) width * from.size);
}

CfView
cf_view_move_rows (
    uint8_t *to, const CfView *view, int top, int n_rows, int width)
{
  int size = cf_view_sample_size (view), low_byte = view->high < 0;
  CfView moved = *view;

  moved.origin = to + low_byte;
  moved.x_step = size;
  moved.y_step = (ptrdiff_t) width * size;
  cf_move_rows ((CfPlane){ to, moved.y_step },
      (CfUnits){ view->origin - low_byte, view->x_step, view->y_step, size },
      top, n_rows, width);
  return moved;
}
