/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/window/window-cuda.h"
#include "kernels/ops/median/launch.h"

extern const unsigned long long cf_median_fatbin[];

static gboolean
launch_3x3 (CfTask *task, GError **error)
{
  CfWindowFrame frame = cf_window_frame (task);

  return cf_window_launch_small (task, cf_median_fatbin,
             frame.sample_size == 1 ? "cf_median_3x3_8" : "cf_median_3x3_16",
             &frame, error) &&
      cf_window_restore (task, error);
}

static gboolean
launch_general (CfTask *task, GError **error)
{
  CfWindowFrame frame = cf_window_frame (task);
  int tile_samples = CF_MEDIAN_TILE_BYTES / frame.sample_size;
  CfLaunch launch = { cf_median_fatbin, "cf_median",
    .block = { tile_samples / 2 } };

  for (int i = 0; i < task->call.in->format.n_planes; i++) {
    const CfWindowPlane *plane = &frame.plane[i];

    cf_bands_append (&frame.bands, launch.grid,
        cf_ceil_div (plane->length, tile_samples),
        cf_ceil_div (plane->bottom - plane->top, CF_MEDIAN_TILE_ROWS));
  }
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &frame, error) &&
      cf_window_restore (task, error);
}

const CfImplementation cf_median_cuda = {
  .paths = {
      { "3x3", cf_window_is_aligned_3x3, launch_3x3 },
      { "general", .launch = launch_general },
  },
};
