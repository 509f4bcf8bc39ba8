/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Crops, mirrors and turns a frame within its format, a plane at a time. */
#include "kernels/pixel/move-cpu.h"
#include "kernels/pixel/row.h"
#include "kernels/ops/convert/bytes-cpu.h"

/* Rows at a time. */
#define BAND 64

/* A band of chroma, with the samples around it. */
gsize
cf_convert_move_scratch_bytes (const CfTask *task)
{
  return (gsize) (BAND + 2) * (task->call.out->width + 4);
}

/* Each sample with its neighbour @across bytes away, and both with @other. */
static CF_VECTORIZED void
blend_row (uint8_t *restrict to, const uint8_t *own, const uint8_t *other,
    int across, uint8_t x_quarters, uint8_t y_quarters, int count)
{
  uint8_t x_rest = CF_QUARTERS - x_quarters, y_rest = CF_QUARTERS - y_quarters;

  for (int i = 0; i < count; i++) {
    uint16_t near = x_rest * own[i] + x_quarters * own[i + across];
    uint16_t far = x_rest * other[i] + x_quarters * other[i + across];

    to[i] = cf_round_sixteenths (y_rest * near + y_quarters * far);
  }
}

/* Moves @band of chroma into @scratch, and from there into its place. */
static void
move_and_blend (
    const CfPlaneMove *move, CfPlane to, CfRect band, uint8_t *scratch)
{
  int right = move->right, down = move->down, size = move->from.size;
  int first = MAX (band.y - (down < 0), 0);
  int last = MIN (band.y + band.height - 1 + (down > 0), move->height - 1);
  int length = band.width * size;
  CfPlane moved = { scratch + size, length + 2 * size };

  cf_move_rows (moved, move->from, first, last - first + 1, band.width);
  for (int i = 0; i <= last - first; i++) {
    uint8_t *row = moved.data + i * moved.stride;

    memcpy (row - size, row, size);
    memcpy (row + length, row + length - size, size);
  }
  for (int i = 0; i < band.height; i++) {
    int own = band.y + i,
        other = CLAMP (own + (down < 0 ? -1 : 1), first, last);

    blend_row (to.data + i * to.stride,
        moved.data + (own - first) * moved.stride,
        moved.data + (other - first) * moved.stride, right < 0 ? -size : size,
        ABS (right), ABS (down), length);
  }
}

/* The filler of a pixel, as in RGBx, is written as opaque. */
static CF_VECTORIZED void
fill_opaque (CfPlane rows, int offset, int width, int n_rows)
{
  uint32_t opaque = 0xffU << 8 * offset;

  for (int y = 0; y < n_rows; y++) {
    uint8_t *row = rows.data + y * rows.stride;

    for (int x = 0; x < width; x++)
      cf_word_set (row, x, cf_word_get (row, x) | opaque);
  }
}

static void
move_plane (const CfTask *task, const CfSlice *slice, int plane)
{
  const CfImage *out = task->call.out;
  const CfFormat *format = &out->format;
  CfPlaneMove move = cf_convert_plan_move (task, plane);
  int y = slice->top, bottom = slice->bottom;

  cf_image_plane_rows (out, plane, &y, &bottom);
  for (; y < bottom; y += BAND) {
    CfRect band = { 0, y, move.width, MIN (BAND, bottom - y) };
    CfPlane to = { move.to.data + y * move.to.stride, move.to.stride };

    if (move.right || move.down)
      move_and_blend (&move, to, band, slice->scratch);
    else
      cf_move_rows (to, move.from, y, band.height, band.width);
    if (format->n_components == 4 && !format->has_alpha)
      fill_opaque (to, format->component[3].offset, band.width, band.height);
  }
}

void
cf_convert_move (const CfTask *task, const CfSlice *slice)
{
  for (int i = 0; i < task->call.out->format.n_planes; i++)
    move_plane (task, slice, i);
}
