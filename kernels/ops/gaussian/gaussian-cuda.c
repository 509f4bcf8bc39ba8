/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/window/window-cuda.h"
#include "kernels/ops/gaussian/launch.h"

#include <string.h>

/* With a margin of more samples than this, two runs for each lane would exceed
 * Turing's 64 KiB of shared memory. */
#define MAX_MARGIN_FOR_TWO_RUNS 384

extern const unsigned long long cf_gaussian_fatbin[];

/* The small kernels hold the vertical weights in bytes. */
static gboolean
suits_small (const CfTask *task, int radius)
{
  const CfGaussianTask *self = (const CfGaussianTask *) task;
  const CfFormat *format = &task->call.in->format;

  for (int i = 0; i < format->n_planes; i++) {
    const CfWindowPlane *plane = &self->base.plane[i];

    if (MAX (plane->parity[0].radius, plane->parity[1].radius) > radius ||
        plane->radius_y > radius ||
        self->weights.down[plane->y_shift][0] > UINT8_MAX)
      return FALSE;
  }
  return format->sample_size == 1 && cf_window_is_aligned (task);
}

/* The path's data is the kernel's name. */
static gboolean
launch_small (CfTask *task, GError **error)
{
  const CfGaussianWeights *weights = &((CfGaussianTask *) task)->weights;
  CfSmallGaussianArguments args = { cf_window_frame (task) };

  for (int i = 0; i < CF_GAUSSIAN_SHIFTS; i++) {
    memcpy (args.across[i], weights->across[i], sizeof args.across[i]);
    memcpy (args.down[i], weights->down[i], sizeof args.down[i]);
  }
  return cf_window_launch_small (
             task, cf_gaussian_fatbin, task->path->data, &args.frame, error) &&
      cf_window_restore (task, error);
}

static gboolean
suits_3x3 (const CfTask *task)
{
  return suits_small (task, 1);
}

static gboolean
suits_5x5 (const CfTask *task)
{
  return suits_small (task, 2);
}

static CfGaussianStrips
cut_strips (const CfWindowPlane *plane)
{
  int period = MAX (plane->parity[0].step, plane->parity[1].step);
  int margin = 4 * cf_ceil_div (cf_window_reach (plane), 4);
  int runs = margin > MAX_MARGIN_FOR_TWO_RUNS ? WARP : 2 * WARP;

  /* Runs come in sets, with one run for each component. The pitch includes room
   * for the samples that the last run reads for a batch's padding. */
  return (CfGaussianStrips){
    .width = runs / period * period * CF_GAUSSIAN_RUN & -VECTOR_BYTES,
    .margin = margin,
    .pitch =
        runs * CF_GAUSSIAN_RUN + 2 * margin + CF_GAUSSIAN_BATCH * CF_MAX_SLOTS,
  };
}

static gboolean
launch_general (CfTask *task, GError **error)
{
  CfGaussianArguments args = { cf_window_frame (task),
    .weights = ((CfGaussianTask *) task)->weights };
  CfLaunch launch = { cf_gaussian_fatbin,
    args.frame.sample_size == 1 ? "cf_gaussian_8" : "cf_gaussian_16",
    .block = { WARP, CF_GAUSSIAN_ROWS } };
  int pitch = 0;

  for (int i = 0; i < task->call.in->format.n_planes; i++) {
    const CfWindowPlane *plane = &args.frame.plane[i];

    args.strips[i] = cut_strips (plane);
    pitch = MAX (pitch, args.strips[i].pitch);
    cf_bands_append (&args.frame.bands, launch.grid,
        cf_ceil_div (plane->length, args.strips[i].width),
        cf_ceil_div (plane->bottom - plane->top, CF_GAUSSIAN_ROWS));
  }
  launch.shared_bytes =
      sizeof (CfGaussianTables) + CF_GAUSSIAN_ROWS * pitch * sizeof (uint32_t);
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error) &&
      cf_window_restore (task, error);
}

const CfImplementation cf_gaussian_cuda = {
  .paths = {
      { "3x3", suits_3x3, launch_small, .data = "cf_gaussian_3x3" },
      { "5x5", suits_5x5, launch_small, .data = "cf_gaussian_5x5" },
      { "general", .launch = launch_general },
  },
};
