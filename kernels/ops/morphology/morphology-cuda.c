/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/window/window-cuda.h"
#include "kernels/ops/morphology/launch.h"

/* The intermediate frame's rows start on cache lines of this many bytes. */
#define ROW_ALIGNMENT 128

extern const unsigned long long cf_morphology_fatbin[];

static gboolean
reserve_between (CfTask *task, CfPlane *planes, GError **error)
{
  const CfImage *in = task->call.in;
  gsize offsets[CF_MAX_PLANES], size = 0;
  int n_planes = in->format.n_planes;

  for (int i = 0; i < n_planes; i++) {
    planes[i].stride =
        ROW_ALIGNMENT * cf_ceil_div (cf_image_row_bytes (in, i), ROW_ALIGNMENT);
    offsets[i] = size;
    size += planes[i].stride * cf_image_rows (in, i);
  }

  uint8_t *data = cf_task_reserve (task, &((CfMorphologyTask *) task)->between,
      CF_MEMORY_DEVICE, size, error);
  for (int i = 0; data && i < n_planes; i++)
    planes[i].data = data + offsets[i];
  return data != NULL;
}

/* Describes a launch from @in to @out that is followed by @later vertical
 * passes. Each of those needs radius_y more rows above and below. */
static CfWindowFrame
frame_for_launch (
    const CfTask *task, const CfPlane *in, const CfPlane *out, int later)
{
  CfWindowFrame frame = cf_window_frame (task);

  for (int i = 0; i < task->call.in->format.n_planes; i++) {
    CfWindowPlane *plane = &frame.plane[i];

    plane->in = in[i];
    plane->out = out[i];
    plane->top = MAX (plane->top - later * plane->radius_y, 0);
    plane->bottom = MIN (plane->bottom + later * plane->radius_y, plane->rows);
  }
  return frame;
}

static gboolean
launch_3x3 (CfTask *task, GError **error)
{
  static const char *const kernels[2][2] = {
    { "cf_dilate_3x3_8", "cf_dilate_3x3_16" },
    { "cf_erode_3x3_8", "cf_erode_3x3_16" },
  };
  const CfMorphologyTask *self = (CfMorphologyTask *) task;
  CfPlane between[CF_MAX_PLANES] = { 0 };

  if (self->n_stages > 1 && !reserve_between (task, between, error))
    return FALSE;

  for (int stage = 0; stage < self->n_stages; stage++) {
    int later = self->n_stages - 1 - stage;
    CfWindowFrame frame =
        frame_for_launch (task, stage > 0 ? between : task->call.in->plane,
            later > 0 ? between : task->call.out->plane, later);

    if (!cf_window_launch_small (task, cf_morphology_fatbin,
            kernels[self->erodes[stage]][frame.sample_size - 1], &frame, error))
      return FALSE;
  }
  return cf_window_restore (task, error);
}

static gboolean
launch_across (CfTask *task, CfMorphologyArguments args, GError **error)
{
  int size = args.frame.sample_size, n_planes = task->call.in->format.n_planes;
  int vectors = 1, margin = 0;

  for (int i = 0; i < n_planes; i++) {
    const CfWindowPlane *plane = &args.frame.plane[i];

    vectors = MAX (vectors, cf_ceil_div (plane->length * size, VECTOR_BYTES));
    margin = MAX (
        margin, cf_ceil_div (cf_window_reach (plane) * size, VECTOR_BYTES));
  }

  /* This is the narrowest block that covers a row in as few strips as the
   * widest would. */
  int strips = cf_ceil_div (vectors, CF_MORPHOLOGY_MAX_THREADS - 2 * margin);
  int threads =
      WARP * cf_ceil_div (cf_ceil_div (vectors, strips) + 2 * margin, WARP);
  CfLaunch launch = { cf_morphology_fatbin,
    size == 1 ? "cf_morphology_across_8" : "cf_morphology_across_16",
    .block = { threads } };

  args.margin = margin * VECTOR_BYTES;
  for (int i = 0; i < n_planes; i++)
    cf_bands_append (&args.frame.bands, launch.grid, strips,
        cf_ceil_div (args.frame.plane[i].bottom - args.frame.plane[i].top,
            CF_MORPHOLOGY_STRIP_ROWS));
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error);
}

static gboolean
launch_down (CfTask *task, CfMorphologyArguments args, GError **error)
{
  int size = args.frame.sample_size;
  CfLaunch launch = { cf_morphology_fatbin,
    size == 1 ? "cf_morphology_down_8" : "cf_morphology_down_16",
    .block = { WARP, CF_MORPHOLOGY_GROUPS } };

  for (int i = 0; i < task->call.in->format.n_planes; i++) {
    const CfWindowPlane *plane = &args.frame.plane[i];

    cf_bands_append (&args.frame.bands, launch.grid,
        cf_ceil_div (plane->length * size, WARP * sizeof (uint32_t)),
        cf_ceil_div (plane->bottom - plane->top,
            CF_MORPHOLOGY_GROUPS * CF_MORPHOLOGY_GROUP));
  }
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error);
}

/* A second stage reads the first stage's result from the output frame. */
static gboolean
launch_general (CfTask *task, GError **error)
{
  const CfMorphologyTask *self = (CfMorphologyTask *) task;
  const CfPlane *in = task->call.in->plane, *out = task->call.out->plane;
  CfPlane between[CF_MAX_PLANES] = { 0 };

  if (!reserve_between (task, between, error))
    return FALSE;

  for (int stage = 0; stage < self->n_stages; stage++, in = out) {
    int later = self->n_stages - 1 - stage;
    uint32_t flip = self->erodes[stage] ? UINT32_MAX : 0;
    CfMorphologyArguments across = {
      frame_for_launch (task, in, between, later + 1), flip
    };
    CfMorphologyArguments down = { frame_for_launch (task, between, out, later),
      flip };

    if (!launch_across (task, across, error) ||
        !launch_down (task, down, error))
      return FALSE;
  }
  return cf_window_restore (task, error);
}

const CfImplementation cf_morphology_cuda = {
  .paths = {
      { "3x3", cf_window_is_aligned_3x3, launch_3x3 },
      { "general", .launch = launch_general },
  },
};
