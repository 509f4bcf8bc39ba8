/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/convert/paths-cuda.h"

#include "kernels/cuda/stream.h"
#include "kernels/ops/convert/launch.h"
#include "kernels/pixel/packing.h"

extern const unsigned long long cf_convert_maps_fatbin[];

/* Returns whether the threads divide every row without a remainder. */
static bool
has_whole_runs (const CfImage *image)
{
  bool suits =
      cf_format_has_packing (&image->format) && cf_image_spare_byte (image) < 0;

  for (int p = 0; suits && p < image->format.n_planes; p++)
    suits = cf_image_row_unit (image, p).length % CF_MAPS_SAMPLES == 0;
  return suits;
}

gboolean
cf_convert_suits_maps (const CfTask *task)
{
  const CfConvertPlan *plan = &((const CfConvertTask *) task)->plan;
  const CfConvertParams *params = task->call.params;
  const CfImage *in = task->call.in, *out = task->call.out;
  int run_bytes = CF_MAPS_SAMPLES * in->format.sample_size;

  return plan->offset_map && !plan->palette && cf_convert_keeps_size (plan) &&
      cf_orientation_is_upright (params->orientation) &&
      in->width == out->width && in->height == out->height &&
      cf_image_is_like (in, out) && has_whole_runs (in) &&
      cf_image_is_aligned (in, run_bytes) &&
      cf_image_is_aligned (out, run_bytes);
}

/* The places of three-byte RGB shift from thread to thread, but its components
 * are all treated alike. */
static CfMappedPlane
describe_plane (const CfTask *task, int index)
{
  const CfConvertPlan *plan = &((const CfConvertTask *) task)->plan;
  const CfImage *in = task->call.in;
  CfRowUnit unit = cf_image_row_unit (in, index);
  CfMappedPlane plane = { in->plane[index], task->call.out->plane[index],
    unit.length, unit.rows };

  for (int i = 0; i < CF_MAPS_SAMPLES; i++) {
    int c = unit.slot[i].component;
    bool is_chroma = plan->has_chroma && c > 0;
    CfSamples samples = cf_image_samples (in, c);

    plane.sample[i] = (CfMappedSample){
      .levels = plan->levels[is_chroma],
      .offsets = is_chroma || c == 3 ? NULL : plan->offset_map,
      .factors = c == 3 ? NULL : plan->gain_map[is_chroma].factors,
      .width = samples.width,
      .step = samples.step,
      .is_alpha = c == 3,
    };
  }
  return plane;
}

gboolean
cf_convert_apply_maps (CfTask *task, GError **error)
{
  const CfConvertPlan *plan = &((const CfConvertTask *) task)->plan;
  const CfFormat *format = &task->call.in->format;
  CfMapArguments args = {
    .shift = format->shift, .bias = plan->bias, .max_value = plan->in_max
  };
  CfLaunch launch = { cf_convert_maps_fatbin,
    format->sample_size == 1 ? "cf_convert_maps_8" : "cf_convert_maps_16",
    .block = { CF_MAPS_THREADS } };

  for (int p = 0; p < format->n_planes; p++) {
    args.plane[p] = describe_plane (task, p);
    cf_bands_append (&args.bands, launch.grid,
        cf_ceil_div (args.plane[p].length, CF_MAPS_THREADS * CF_MAPS_SAMPLES),
        cf_ceil_div (args.plane[p].rows, CF_MAPS_ROWS));
  }
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &args, error);
}
