/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfroute.h"

#include "kernels/core/operation.h"
#include "kernels/device/bands.h"

#include <math.h>

/* Each band adds a pause on PCIe, and the first upload and the last download
 * overlap with nothing. The best number of bands is the square root of the
 * bytes that are transferred, counted in this unit. */
#define BAND_UNIT_BYTES 1000000
/* With at least this many bands, they are faster than a kernel that works in
 * pinned memory and reads a halo. */
#define MANY_BANDS 4

/* The GPU reads host memory in units of this many bytes. */
#define SECTOR_BYTES 32

static gboolean
is_whole (const GstCfOperand *operand, const CfImage *image)
{
  const CfImage *whole = &operand->mapping.image;

  return operand->frame && image &&
      image->plane[0].data == whole->plane[0].data &&
      image->plane[0].stride == whole->plane[0].stride &&
      image->width == whole->width && image->height == whole->height;
}

static gboolean
bring_input (GstCfRouter *router, const CfFootprint *needed, GError **error)
{
  if (!router->uploads && !gst_cf_frame_is_on_device (router->in.frame) &&
      !(router->uploads = cf_stream_new (router->stream->device, NULL, error)))
    return FALSE;
  return gst_cf_frame_begin_read (
      router->in.frame, router->stream, router->uploads, needed, error);
}

/* Does nothing for a scratch image, or for CUDAMemory. */
static gboolean
bring_if_input (GstCfRouter *router, const CfImage *image,
    const CfFootprint *needed, GError **error)
{
  if (!router->in.frame ||
      !gst_cf_frame_holds (router->in.frame, image->plane[0].data))
    return TRUE;
  return bring_input (
      router, is_whole (&router->in, image) ? needed : NULL, error);
}

static gboolean
check_passes_once (GstCfRouter *router, const CfCall *call,
    gboolean *passes_once, GError **error)
{
  CfTask *task =
      cf_backend_get_task (&router->stream->backend, call->operation);
  const CfPath *paths = task->implementation->paths;
  gboolean might = FALSE;

  for (int i = 0; i < CF_MAX_PATHS; i++)
    might |= paths[i].passes_once != NULL;
  *passes_once = FALSE;
  if (!might || !cf_image_is_aligned (call->out, SECTOR_BYTES))
    return TRUE;
  if (!cf_task_configure (task, call, error))
    return FALSE;

  const CfPath *path = cf_task_next_path (task, NULL);
  *passes_once = path->passes_once && path->passes_once (task);
  return TRUE;
}

static gboolean
run_from_host (GstCfRouter *router, const CfCall *call, GError **error)
{
  CfStream *stream = router->stream;

  router->in.on_host = TRUE;
  stream->reads_host = TRUE;
  gboolean done =
      gst_cf_frame_begin_host_read (router->in.frame, stream, error) &&
      cf_backend_run (&stream->backend, call, error) &&
      gst_cf_frame_end_host_read (router->in.frame, stream, error);
  stream->reads_host = FALSE;
  return done;
}

static double
count_bytes (const CfFootprint *footprint, const CfImage *image)
{
  double bytes = 0;

  for (int i = 0; i < image->format.n_planes; i++) {
    CfRect part = cf_footprint_in_plane (footprint, image, i);

    bytes += (double) part.width * part.height;
  }
  return bytes;
}

static int
count_bands (const CfCall *call, const CfFootprint *footprint)
{
  CfFootprint written = cf_footprint_whole (call->out);
  double both_ways =
      count_bytes (footprint, call->in) + count_bytes (&written, call->out);

  if (!footprint->works_in_bands)
    return 1;
  /* A band should have many more rows than its halo. */
  return MIN ((int) sqrt (both_ways / BAND_UNIT_BYTES),
      call->in->height / (8 * footprint->reach + 2));
}

/* Each band is computed together with its halo. That overwrites the edge of the
 * previous band in device memory, but that band has been downloaded by then. */
static gboolean
run_in_bands (GstCfRouter *router, const CfCall *call, CfFootprint needed,
    int n_bands, const CfImage *host_out, GError **error)
{
  int height = call->in->height, halo = GST_ROUND_UP_2 (needed.reach);
  int band_rows = GST_ROUND_UP_2 (cf_ceil_div (height, n_bands));

  for (int top = 0; top < height; top += band_rows) {
    int bottom = MIN (top + band_rows, height);
    int first = MAX (top - halo, 0), end = MIN (bottom + halo, height);
    CfImage in = cf_image_band (call->in, first, end);
    CfImage out = cf_image_band (call->out, first, end);
    CfImage from = cf_image_band (call->out, top, bottom);
    CfImage to = cf_image_band (host_out, top, bottom);
    CfCall band = { call->operation, &in, &out, call->params };

    needed.rect.height = end;
    if (!bring_input (router, &needed, error) ||
        !cf_backend_run (&router->stream->backend, &band, error) ||
        !cf_stream_copy_image (router->stream, &from, CF_MEMORY_DEVICE, &to,
            CF_MEMORY_PINNED, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
can_work_in_place (const GstCfRouter *router, const CfCall *call)
{
  if (!call->operation->works_in_place || !router->in.is_expendable ||
      !is_whole (&router->in, call->in) || !is_whole (&router->out, call->out))
    return FALSE;
  return gst_video_info_is_equal (&router->in.frame->layout->device,
             &router->out.frame->layout->device) &&
      call->operation->works_in_place (call);
}

static gboolean
run_in_place (GstCfRouter *router, CfCall call, GError **error)
{
  call.out = call.in;
  return bring_input (router, NULL, error) &&
      gst_cf_frame_hand_over (
          router->in.frame, router->out.frame, router->stream, error) &&
      cf_backend_run (&router->stream->backend, &call, error);
}

typedef enum {
  ROUTE_DEVICE,
  ROUTE_IN_PLACE,
  ROUTE_TO_HOST,
  ROUTE_HOST,
  ROUTE_BANDS,
} Route;

static const char *const route_names[] = {
  [ROUTE_DEVICE] = "on the device",
  [ROUTE_IN_PLACE] = "in place on the device",
  [ROUTE_TO_HOST] = "from the device into pinned memory",
  [ROUTE_HOST] = "in pinned memory",
  [ROUTE_BANDS] = "in bands",
};

typedef struct {
  Route route;
  CfImage host_in, host_out;
  int n_bands;
} Choice;

static gboolean
choose_route (GstCfRouter *router, const CfCall *call,
    const CfFootprint *needed, Choice *choice, GError **error)
{
  GstCfPinnedUse use = GST_CF_PINNED_USE_NONE;
  CfCall trial = { call->operation, call->in, &choice->host_out, call->params };
  gboolean passes_once;

  choice->route =
      can_work_in_place (router, call) ? ROUTE_IN_PLACE : ROUTE_DEVICE;
  if (choice->route == ROUTE_IN_PLACE || !is_whole (&router->out, call->out))
    return TRUE;
  choice->host_out = *call->out;
  if (!gst_cf_frame_is_bound_for_host (router->out.frame, &choice->host_out))
    return TRUE;

  choice->host_in = *call->in;
  if (is_whole (&router->in, call->in) &&
      !gst_cf_frame_find_pinned (
          router->in.frame, router->stream, &use, &choice->host_in, error))
    return FALSE;
  if (use == GST_CF_PINNED_USE_KERNEL &&
      cf_image_is_aligned (&choice->host_in, SECTOR_BYTES))
    trial.in = &choice->host_in;
  if (!check_passes_once (router, &trial, &passes_once, error))
    return FALSE;

  choice->n_bands =
      use == GST_CF_PINNED_USE_NONE ? 1 : count_bands (call, needed);
  if (passes_once && trial.in != call->in && choice->n_bands < MANY_BANDS)
    choice->route = ROUTE_HOST;
  else if (choice->n_bands > 1)
    choice->route = ROUTE_BANDS;
  else if (passes_once)
    choice->route = ROUTE_TO_HOST;
  return TRUE;
}

gboolean
gst_cf_router_run (GstCfRouter *router, const CfCall *call, GError **error)
{
  CfFootprint needed = cf_call_footprint (call);
  CfCall routed = *call;
  Choice choice;

  if (!choose_route (router, call, &needed, &choice, error))
    return FALSE;
  router->name = route_names[choice.route];
  if (choice.route == ROUTE_IN_PLACE)
    return run_in_place (router, *call, error);
  if (choice.route != ROUTE_DEVICE) {
    router->out.on_host = TRUE;
    routed.out = &choice.host_out;
  }

  switch (choice.route) {
    case ROUTE_BANDS:
      return run_in_bands (
          router, call, needed, choice.n_bands, &choice.host_out, error);
    case ROUTE_HOST:
      routed.in = &choice.host_in;
      return run_from_host (router, &routed, error);
    default:
      return bring_if_input (router, call->in, &needed, error) &&
          cf_backend_run (&router->stream->backend, &routed, error);
  }
}

gboolean
gst_cf_router_copy (
    GstCfRouter *router, const CfImage *from, const CfImage *to, GError **error)
{
  return bring_if_input (router, from, NULL, error) &&
      cf_backend_copy_image (&router->stream->backend, from, to, error);
}
