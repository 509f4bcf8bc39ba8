/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/window/window-cuda.h"

#include <string.h>

#define BATCH_REGIONS (CF_REGION_BATCH * CF_REGION_BUNDLE)
#define BLOCK_ROWS (CF_WINDOW_WARPS * CF_WINDOW_WARP_ROWS)

extern const unsigned long long cf_regions_fatbin[];

gboolean
cf_window_is_aligned (const CfTask *task)
{
  return cf_image_is_aligned (task->call.in, VECTOR_BYTES) &&
      cf_image_is_aligned (task->call.out, VECTOR_BYTES);
}

gboolean
cf_window_is_aligned_3x3 (const CfTask *task)
{
  const CfWindowParams *window = &((const CfWindowTask *) task)->window;

  return window->radius_x == 1 && window->radius_y == 1 &&
      cf_window_is_aligned (task);
}

CfWindowFrame
cf_window_frame (const CfTask *task)
{
  CfWindowFrame frame = { .sample_size = task->call.in->format.sample_size };

  memcpy (
      frame.plane, ((const CfWindowTask *) task)->plane, sizeof frame.plane);
  return frame;
}

static int
row_vectors (const CfWindowFrame *frame, int plane)
{
  return cf_ceil_div (
      frame->plane[plane].length * frame->sample_size, VECTOR_BYTES);
}

gboolean
cf_window_launch_small (CfTask *task, gconstpointer fatbin, const char *kernel,
    CfWindowFrame *frame, GError **error)
{
  CfLaunch launch = { fatbin, kernel, .block = { WARP, CF_WINDOW_WARPS } };

  frame->bands = (CfBands){ 0 };
  for (int i = 0; i < task->call.in->format.n_planes; i++)
    cf_bands_append (&frame->bands, launch.grid,
        1 + cf_ceil_div (row_vectors (frame, i), CF_WINDOW_WARP_VECTORS),
        cf_ceil_div (frame->plane[i].bottom - frame->plane[i].top, BLOCK_ROWS));
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, frame, error);
}

gboolean
cf_window_launch_on_cover (CfTask *task, gconstpointer fatbin,
    const char *kernel, CfWindowFrame *frame, GError **error)
{
  CfLaunch launch = { fatbin, kernel, .block = { WARP, CF_WINDOW_WARPS } };

  frame->bands = (CfBands){ 0 };
  for (int i = 0; i < task->call.in->format.n_planes; i++)
    cf_bands_append (&frame->bands, launch.grid,
        cf_ceil_div (row_vectors (frame, i), WARP),
        cf_ceil_div (frame->plane[i].rows, BLOCK_ROWS));
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, frame, error);
}

/* Uploads BATCH_REGIONS of @regions to @list, starting at index @first. */
static gboolean
send_batch (CfTask *task, const CfRegionList *list, const CfRect *regions,
    int first, GError **error)
{
  CfLaunch launch = { cf_regions_fatbin, "cf_regions_store", { 1 },
    { BATCH_REGIONS } };
  CfRegionBatch batch = { .to = { BATCH_REGIONS, list->regions + first,
                              list->bundle_rows + first / CF_REGION_BUNDLE } };

  memcpy (batch.regions, regions, sizeof batch.regions);
  for (int bundle = 0; bundle < CF_REGION_BATCH; bundle++) {
    int top = CF_MAX_SIDE, bottom = 0;

    for (int i = 0; i < CF_REGION_BUNDLE; i++, regions++) {
      if (regions->height > 0) {
        top = MIN (top, regions->y);
        bottom = MAX (bottom, regions->y + regions->height);
      }
    }
    batch.bundle_rows[bundle] = (CfRect){ .y = top, .height = bottom - top };
  }
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &batch, error);
}

gboolean
cf_window_send_regions (CfTask *task, CfRegionList *list, GError **error)
{
  CfWindowTask *self = (CfWindowTask *) task;
  int count = self->window.n_regions;

  *list = (CfRegionList){ 0 };
  if (count == 0)
    return TRUE;

  /* The host's and the GPU's lists grow together, and both are then filled with
   * zeros. No real region is all zeros, so every batch is uploaded again. */
  gsize capacity = self->region_capacity =
      MAX (self->region_capacity, cf_window_region_capacity (self));
  CfRect *sent = cf_task_reserve (task, &self->sent_regions, CF_MEMORY_HOST,
      capacity * sizeof *sent, error);
  if (!sent)
    return FALSE;
  CfRect *regions = cf_task_reserve (task, &self->regions, CF_MEMORY_DEVICE,
      (capacity + capacity / CF_REGION_BUNDLE) * sizeof *regions, error);
  if (!regions)
    return FALSE;

  *list = (CfRegionList){ count, regions, regions + capacity };
  for (int first = 0; first < count; first += BATCH_REGIONS) {
    const CfRect *wanted = self->window.regions + first;
    gsize size = MIN (count - first, BATCH_REGIONS) * sizeof *wanted;
    CfRect batch[BATCH_REGIONS];

    if (memcmp (sent + first, wanted, size) == 0)
      continue;
    memset (batch, 0, sizeof batch);
    memcpy (batch, wanted, size);
    if (!send_batch (task, list, batch, first, error))
      return FALSE;
    memcpy (sent + first, batch, sizeof batch);
  }
  return TRUE;
}

gboolean
cf_window_restore_around (
    CfTask *task, const CfRegionList *list, GError **error)
{
  if (list->count == 0)
    return TRUE;

  CfRestoreArguments args = { cf_window_frame (task), *list };
  return cf_window_launch_on_cover (
      task, cf_regions_fatbin, "cf_regions_restore", &args.frame, error);
}

gboolean
cf_window_restore (CfTask *task, GError **error)
{
  CfRegionList list;

  return cf_window_send_regions (task, &list, error) &&
      cf_window_restore_around (task, &list, error);
}
