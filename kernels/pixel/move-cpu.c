/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A rotation works on tiles, so that each cache line is fetched only once. */
#include "kernels/pixel/move-cpu.h"

#include "kernels/pixel/words-cpu.h"

#include <glib.h>
#include <string.h>

#define TILE 32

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

#define AT(i, size, start) \
  ((start) + (i) / (size) / 2 * (size) + (i) % (size) + (i) / (size) % 2 * 16)
#define FOUR(i, ...) \
  AT (i, __VA_ARGS__), AT ((i) + 1, __VA_ARGS__), AT ((i) + 2, __VA_ARGS__), \
      AT ((i) + 3, __VA_ARGS__)
#define HALF(...) \
  CF_SHUFFLE (a, b, FOUR (0, __VA_ARGS__), FOUR (4, __VA_ARGS__), \
      FOUR (8, __VA_ARGS__), FOUR (12, __VA_ARGS__))

/* Interleaves the units of the low or the high halves of @a and @b. */
CF_INLINE CfBytes
interleave (CfBytes a, CfBytes b, int size, int half)
{
#define UNITS(size) (half ? HALF (size, 8) : HALF (size, 0))
  return size == 1 ? UNITS (1) : size == 2 ? UNITS (2) : UNITS (4);
}

/* A square whose rows are vectors is transposed by interleaving its two halves
 * log2 (side) times. */
CF_INLINE void
transpose_square (CfPlane to, CfUnits from, int size, int left, int top)
{
  const int side = sizeof (CfBytes) / size;
  bool backwards = from.y_step < 0;
  const uint8_t *source = from.origin +
      (backwards ? top + side - 1 : top) * from.y_step + left * from.x_step;
  uint8_t *target =
      to.data + (backwards ? top + side - 1 : top) * to.stride + left * size;
  CfBytes rows[sizeof (CfBytes)], mixed[sizeof (CfBytes)];

#pragma GCC unroll 16
  for (int i = 0; i < side; i++)
    rows[i] = cf_bytes_load (source + i * from.x_step);
#pragma GCC unroll 4
  for (int pass = 1; pass < side; pass *= 2) {
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
      mixed[i] = interleave (rows[i / 2], rows[(side + i) / 2], size, i % 2);
#pragma GCC unroll 16
    for (int i = 0; i < side; i++)
      rows[i] = mixed[i];
  }
#pragma GCC unroll 16
  for (int i = 0; i < side; i++)
    cf_bytes_store (target + i * (backwards ? -to.stride : to.stride), rows[i]);
}

CF_INLINE void
transpose_tile (CfPlane to, CfUnits from, int size, int left, int top)
{
  const int side = sizeof (CfBytes) / size;

  for (int y = top; y < top + TILE; y += side) {
    for (int x = left; x < left + TILE; x += side)
      transpose_square (to, from, size, x, y);
  }
}

/* Pixels of three bytes are transposed as words. */
CF_INLINE void
transpose_tile_of_triples (CfPlane to, CfUnits from, int left, int top)
{
  _Alignas(64) uint8_t read[TILE][4 * TILE], made[TILE][4 * TILE];
  bool backwards = from.y_step < 0;
  const uint8_t *source = from.origin +
      (backwards ? top + TILE - 1 : top) * from.y_step + left * from.x_step;

  for (int x = 0; x < TILE; x++)
    cf_words_from_triples (read[x], source + x * from.x_step, TILE);
  transpose_tile ((CfPlane){ made[0], 4 * TILE },
      (CfUnits){ read[0], 4 * TILE, 4, 4 }, 4, 0, 0);
  for (int y = 0; y < TILE; y++)
    cf_words_to_triples (made[backwards ? TILE - 1 - y : y],
        to.data + (top + y) * to.stride + 3 * left, TILE);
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
  ptrdiff_t x = 0;

  /* A vector holds five whole pixels, after a byte of the sixth. */
#pragma GCC unroll 4
  for (; x + CF_TRIPLES_PER_VECTOR <= width; x += 5) {
    CfBytes v = cf_bytes_load (last - 3 * x - 13);

    cf_bytes_store (to + 3 * x,
        CF_SHUFFLE (
            v, v, 13, 14, 15, 10, 11, 12, 7, 8, 9, 4, 5, 6, 1, 2, 3, 0));
  }
  for (; x < width; x++)
    memcpy (to + 3 * x, last - 3 * x, 3);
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

      if (size > 4 || ABS (from.y_step) != size ||
          tile.width * tile.height < TILE * TILE)
        move_rect (to, from, size, tile);
      else if (size == 3)
        transpose_tile_of_triples (to, from, x, y);
      else
        transpose_tile (to, from, size, x, y);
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
