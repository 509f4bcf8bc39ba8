/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Crops, mirrors and turns a frame within its format, a plane at a time. */
#include "kernels/pixel/move-cpu.h"
#include "kernels/pixel/row.h"
#include "kernels/ops/convert/bytes-cpu.h"

/* Rows at a time. With the two beside them, they fit the general path's
 * scratch memory. */
#define BAND 64
#define QUARTERS 4

/* How far the output's samples lie from those that were moved there. Cosited
 * chroma ends up beside its place when a frame is mirrored or turned. */
static double
quarters_off (const CfAxis *axis)
{
  return QUARTERS * (axis->start - 0.5);
}

static bool
is_near_its_source (const CfAxis *axis)
{
  double quarters = quarters_off (axis);

  return axis->ratio == 1 && quarters == (int) quarters &&
      fabs (quarters) < QUARTERS;
}

static bool
is_unscaled (const CfFilter *filter, int out_size)
{
  return filter->source_size == out_size && filter->size == out_size;
}

gboolean
cf_convert_suits_move (const CfTask *task)
{
  const CfConvertTask *self = (const CfConvertTask *) task;
  const CfConvertParams *params = task->call.params;
  const CfImage *in = task->call.in, *out = task->call.out;
  const CfFormat *format = &in->format;
  const CfRect *crop = &params->crop;
  const CfAxisPair *chroma = &self->filters.axes[1];

  if (self->plan.has_levels || params->palette ||
      !is_unscaled (&self->plan.filters[0].x, out->width) ||
      !is_unscaled (&self->plan.filters[0].y, out->height) ||
      !cf_image_same_format (in, out) || !cf_image_same_color (in, out) ||
      format->depth != 8 * format->sample_size)
    return FALSE;
  if (!format->component[1].x_shift)
    return TRUE;
  return format->component[1].y_shift && format->depth == 8 &&
      (crop->x | crop->y | crop->width | crop->height) % 2 == 0 &&
      params->scale.method == CF_SCALE_LINEAR &&
      is_near_its_source (&chroma->x) && is_near_its_source (&chroma->y);
}

/* Each sample with its neighbour @across bytes away, and both with @other. */
static CF_VECTORIZED void
blend_row (uint8_t *restrict to, const uint8_t *own, const uint8_t *other,
    int across, uint8_t x_quarters, uint8_t y_quarters, int count)
{
  uint8_t x_rest = QUARTERS - x_quarters, y_rest = QUARTERS - y_quarters;

  for (int i = 0; i < count; i++) {
    uint16_t near = x_rest * own[i] + x_quarters * own[i + across];
    uint16_t far = x_rest * other[i] + x_quarters * other[i + across];

    to[i] = cf_round_sixteenths (y_rest * near + y_quarters * far);
  }
}

/* Moves @band of chroma into @scratch, and from there into its place. */
static void
move_and_blend (const CfConvertTask *self, CfPlane to, CfUnits from,
    CfRect band, uint8_t *scratch)
{
  const CfAxisPair *axes = &self->filters.axes[1];
  int right = quarters_off (&axes->x), down = quarters_off (&axes->y);
  int last_row = axes->y.source_size - 1, size = from.size;
  int first = MAX (band.y - (down < 0), 0);
  int last = MIN (band.y + band.height - 1 + (down > 0), last_row);
  int length = band.width * size;
  CfPlane moved = { scratch + size, length + 2 * size };

  cf_move_rows (moved, from, first, last - first + 1, band.width);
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

/* The plane that has component @c. */
static void
move_plane (const CfConvertTask *self, const CfSlice *slice, int c)
{
  const CfImage *out = self->task.call.out;
  const CfFormat *format = &out->format;
  const CfComponent *place = &format->component[c];
  const CfView *view = &self->plan.view[c];
  const CfPlane *plane = &out->plane[place->plane];
  const CfAxisPair *axes = &self->filters.axes[1];
  const CfUnits from = { view->origin - place->offset - format->big_endian,
    view->x_step, view->y_step, place->step };
  bool blends =
      place->x_shift && (quarters_off (&axes->x) || quarters_off (&axes->y));
  int width = out->width >> place->x_shift, y = slice->top,
      bottom = slice->bottom;

  cf_image_plane_rows (out, place->plane, &y, &bottom);
  for (; y < bottom; y += BAND) {
    CfRect band = { 0, y, width, MIN (BAND, bottom - y) };
    CfPlane to = { plane->data + y * plane->stride, plane->stride };

    if (blends)
      move_and_blend (self, to, from, band, slice->scratch);
    else
      cf_move_rows (to, from, y, band.height, width);
    if (format->n_components == 4 && !format->has_alpha)
      fill_opaque (to, format->component[3].offset, width, band.height);
  }
}

void
cf_convert_move (const CfTask *task, const CfSlice *slice)
{
  const CfFormat *format = &task->call.out->format;
  unsigned moved_planes = 0;

  for (int c = 0; c < format->n_components; c++) {
    unsigned plane = 1U << format->component[c].plane;

    if (!(moved_planes & plane))
      move_plane ((const CfConvertTask *) task, slice, c);
    moved_planes |= plane;
  }
}
