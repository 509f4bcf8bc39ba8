/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This path crops, mirrors and rotates a frame without changing its format, one
 * plane at a time. */
#include "kernels/pixel/move-cpu.h"
#include "kernels/pixel/row.h"
#include "kernels/ops/convert/bytes-cpu.h"

/* This many rows are moved at a time. */
#define BAND 64

/* The scratch memory holds a band of chroma and the samples around it. */
gsize
cf_convert_move_scratch_bytes (const CfTask *task)
{
  return (gsize) (BAND + 2) * (task->call.out->width + 4);
}

/* Blends each sample of @own with its neighbour @across bytes away, and with
 * the same two samples of the row @other. */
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

/* Moves @band of chroma into @scratch, and interpolates it from there to its
 * sited position in the output. */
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

static void
move_plane (const CfTask *task, const CfSlice *slice, int plane)
{
  const CfImage *out = task->call.out;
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
  }
}

void
cf_convert_move (const CfTask *task, const CfSlice *slice)
{
  for (int i = 0; i < task->call.out->format.n_planes; i++)
    move_plane (task, slice, i);
}
