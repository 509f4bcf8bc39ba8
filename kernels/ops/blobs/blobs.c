/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/blobs/plan.h"

#include "kernels/device/bands.h"
#include "kernels/ops/gray/gray.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* By default, the frame's shorter side is this many radii of a window. */
#define RADII_PER_SIDE 8

/* Returns the lowest sample value whose full-range gray reaches @threshold.
 * Gray rises with the sample value, so pixels can be compared with this without
 * being expanded. */
static uint32_t
find_least_value (const CfImage *image, double threshold)
{
  bool deep = image->format.sample_size == 2;
  uint32_t least_gray = ceil (threshold * (deep ? UINT16_MAX : UINT8_MAX));
  CfGrayReader reader;

  cf_gray_reader_init (&reader, image, CF_GRAY_BT601, true);
  if (!reader.expands)
    return least_gray;

  uint32_t low = 0, high = reader.max_value;
  while (low < high) {
    uint32_t value = (low + high) / 2;

    if ((deep ? cf_gray_expand16 (&reader.expansion, value)
              : cf_gray_expand8 (value)) < least_gray)
      low = value + 1;
    else
      high = value;
  }
  return low;
}

static void
draw_rect (uint32_t *mask, gsize words_per_row, const CfRect *rect)
{
  int end = rect->x + rect->width;

  for (int y = rect->y; y < rect->y + rect->height; y++) {
    for (int x = rect->x & -CF_BLOBS_WORD; x < end; x += CF_BLOBS_WORD)
      mask[y * words_per_row + x / CF_BLOBS_WORD] |=
          (1ULL << MIN (end - x, CF_BLOBS_WORD)) -
          (1ULL << MAX (rect->x - x, 0));
  }
}

static gboolean
make_mask (CfBlobsTask *self, const CfArea *area, GError **error)
{
  const CfImage *in = self->task.call.in;
  gsize words_per_row = self->plan.words_per_row;

  self->mask = NULL;
  if (!area || area->n_pixels == (uint32_t) in->width * in->height)
    return TRUE;

  self->mask_size = words_per_row * in->height * sizeof (uint32_t);
  uint32_t *mask = cf_task_reserve (
      &self->task, &self->host_mask, CF_MEMORY_HOST, self->mask_size, error);
  if (!mask)
    return FALSE;

  memset (mask, 0, self->mask_size);
  for (int i = 0; i < area->n_rects; i++)
    draw_rect (mask, words_per_row, &area->rects[i]);
  self->mask = mask;
  return TRUE;
}

static gboolean
make_zones (CfBlobsTask *self, const CfArea *areas, GError **error)
{
  self->zones = NULL;
  if (self->plan.n_zones == 0)
    return TRUE;

  self->zones_size = sizeof (CfBlobsZones);
  for (int i = 0; i < self->plan.n_zones; i++)
    self->zones_size += areas[i].n_rects * sizeof (CfRect);
  CfBlobsZones *zones = cf_task_reserve (
      &self->task, &self->host_zones, CF_MEMORY_HOST, self->zones_size, error);
  if (!zones)
    return FALSE;

  for (int i = 0, n_rects = 0; i < self->plan.n_zones; i++) {
    for (int k = 0; k < areas[i].n_rects; k++)
      zones->rects[n_rects++] = areas[i].rects[k];
    zones->bounds[i] = areas[i].bounds;
    zones->first_rect[i + 1] = n_rects;
  }
  self->zones = zones;
  return TRUE;
}

/* A window has an odd number of pixels, so its mean is never a tie to round. */
static CfBlobsWindow
plan_window (const CfImage *in, const CfBlobsParams *params)
{
  int radius = params->radius
      ? params->radius
      : CLAMP (MIN (in->width, in->height) / RADII_PER_SIDE, 1,
            CF_BLOBS_MAX_RADIUS);
  int n_pixels = (2 * radius + 1) * (2 * radius + 1);
  double contrast = params->contrast * (in->format.sample_size == 2 ? 257 : 1);
  int64_t margin = floor (params->invert ? -contrast : contrast);

  return (CfBlobsWindow){ radius, n_pixels, margin * n_pixels + n_pixels / 2 };
}

/* Otsu's and the local method read each pixel several times, so they have the
 * gray computed only once. */
static gboolean
plan_gray (CfBlobsTask *self, GError **error)
{
  const CfImage *in = self->task.call.in;
  CfImage *gray = &self->gray;
  CfGrayReader reader;

  *gray = (CfImage){ cf_format_gray (&in->format), in->width, in->height,
    .plane = { in->plane[0] } };
  cf_gray_reader_init (&reader, in, CF_GRAY_BT601, true);
  if (reader.packing != cf_format_packing (&gray->format) || reader.expands ||
      (self->task.backend->funcs->on_device && !reader.aligned)) {
    gray->plane[0].stride = (ptrdiff_t) CF_MEMORY_ALIGNMENT *
        cf_ceil_div (cf_image_row_bytes (gray, 0), CF_MEMORY_ALIGNMENT);
    gray->plane[0].data = cf_task_reserve (&self->task, &self->gray_memory,
        CF_MEMORY_DEVICE, gray->plane[0].stride * in->height, error);
  }
  cf_gray_reader_init (&self->plan.reader, gray, CF_GRAY_BT601, false);
  return gray->plane[0].data != NULL;
}

gboolean
cf_blobs_make_gray (CfBlobsTask *self, GError **error)
{
  const CfGrayParams params = { CF_GRAY_BT601 };
  CfCall call = cf_gray (self->task.call.in, &self->gray, &params);

  return (self->method != CF_BLOBS_OTSU && self->method != CF_BLOBS_LOCAL) ||
      self->gray.plane[0].data == call.in->plane[0].data ||
      cf_backend_run (self->task.backend, &call, error);
}

static gboolean
plan_method (CfBlobsTask *self, const CfBlobsParams *params, GError **error)
{
  const CfImage *in = self->task.call.in;

  self->method = params->method;
  self->window = plan_window (in, params);
  if (params->method == CF_BLOBS_OTSU || params->method == CF_BLOBS_LOCAL)
    return plan_gray (self, error);

  if (params->method == CF_BLOBS_COLOR)
    self->color_range = cf_blobs_color_range_new (in, params);
  cf_gray_reader_init (&self->plan.reader, in, CF_GRAY_BT601, false);
  return TRUE;
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfBlobsTask *self = (CfBlobsTask *) task;
  const CfImage *in = task->call.in;
  const CfBlobsParams *params = task->call.params;
  int n_pixels = in->width * in->height;

  self->plan = (CfBlobsPlan){
    .least_value = find_least_value (in, params->threshold),
    .flip = params->invert ? UINT32_MAX : 0,
    .diagonals = params->connectivity == 8,
    .min_area = params->min_area,
    .max_area = params->max_area ? params->max_area : UINT32_MAX,
    .max_listed = MIN (params->max_listed, (n_pixels + 1) / 2),
    .words_per_row = (in->width + CF_BLOBS_WORD - 1) / CF_BLOBS_WORD,
    .n_zones = params->n_zones,
    .cell_size = MAX (params->cell_size, 1),
    .place_bits = g_bit_storage (n_pixels),
  };
  self->measures_shapes = params->measures_shapes && self->plan.max_listed > 0;
  if (self->measures_shapes)
    self->to_rgb = cf_blobs_rgb_matrix (in);
  if (task->call.out)
    cf_gray_writer_init (&self->writer, in, task->call.out);
  if (!plan_method (self, params, error))
    return FALSE;
  if (params->serial > 0 && params->serial == self->serial)
    return TRUE;

  self->serial = 0;
  if (!make_mask (self, params->within, error) ||
      !make_zones (self, params->zones, error))
    return FALSE;
  self->serial = params->serial;
  return TRUE;
}

static CfFootprint
find_footprint (const CfCall *call)
{
  const CfBlobsParams *params = call->params;

  return params->method == CF_BLOBS_COLOR || params->measures_shapes
      ? cf_footprint_whole (call->in)
      : cf_footprint_gray (call);
}

const CfOperation cf_blobs_operation = { "blobs", sizeof (CfBlobsTask),
  configure, &cf_blobs_cpu, CF_IF_CUDA (&cf_blobs_cuda), find_footprint };

static int
compare_blobs (const void *first, const void *second, void *plan)
{
  uint64_t a = cf_blobs_key (plan, first), b = cf_blobs_key (plan, second);

  return (a < b) - (a > b);
}

void
cf_blobs_sort_items (
    const CfBlobsPlan *plan, gpointer items, gsize count, gsize size)
{
  qsort_r (items, count, size, compare_blobs, (gpointer) plan);
}

void
cf_blobs_sort (const CfBlobsPlan *plan, CfBlobs *blobs)
{
  cf_blobs_sort_items (plan, blobs->listed, blobs->n_listed, sizeof (CfBlob));
  blobs->n_listed = MIN (blobs->n_listed, plan->max_listed);
}

static const CfBlobsTask *
get_task (CfBackend *backend)
{
  return (CfBlobsTask *) cf_backend_get_task (backend, &cf_blobs_operation);
}

void
cf_blobs_recount (
    CfBackend *backend, CfBlobs *blobs, const CfBlob *blob, int change)
{
  cf_blobs_change_counts (get_task (backend), blobs, blob, change);
}

void
cf_blobs_resort (CfBackend *backend, CfBlobs *blobs)
{
  cf_blobs_sort (&get_task (backend)->plan, blobs);
}
