/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/canny/plan.h"
#include "kernels/pixel/gaussian.h"

#include <math.h>

/* No gradient of 8-bit samples is larger, by either norm. */
#define MAX_GRADIENT (8 * UINT8_MAX)

static CfCannyBlur
find_blur (double sigma, int bits)
{
  CfCannyBlur blur = { .radius = lrint (6 * sigma + 1) / 2 };

  cf_gaussian_taps (blur.radius, sigma, bits, blur.taps);
  while (blur.taps[blur.radius] == 0)
    blur.radius--;
  return blur;
}

static int64_t
find_magnitude (double threshold, CfEdgesNorm norm, int sample_size)
{
  double gradient = fmin (threshold, MAX_GRADIENT) *
      (sample_size == 1 ? 1 : UINT16_MAX / UINT8_MAX);

  return floor (norm == CF_EDGES_L1 ? gradient : gradient * gradient);
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfCannyPlan *plan = &((CfCannyTask *) task)->plan;
  const CfImage *in = task->call.in, *out = task->call.out;
  const CfCannyParams *params = task->call.params;
  int size = in->format.sample_size;
  int64_t first = find_magnitude (params->low_threshold, params->norm, size);
  int64_t second = find_magnitude (params->high_threshold, params->norm, size);

  *plan = (CfCannyPlan){
    .blur = find_blur (params->sigma, 8 * size),
    .norm = params->norm,
    .low = MIN (first, second),
    .high = MAX (first, second),
    .reach_before = params->thickness / 2,
    .reach_after = (params->thickness - 1) / 2,
    .output = params->output,
  };
  cf_gray_reader_init (&plan->reader, in, CF_GRAY_BT601, true);
  cf_gray_writer_init (&plan->writer, in, out);
  cf_paint_init (&plan->paint, out, params->color);
  return TRUE;
}

static CfFootprint
find_footprint (const CfCall *call)
{
  const CfCannyParams *params = call->params;

  return params->output == CF_EDGES_OVERLAY ? cf_footprint_whole (call->in)
                                            : cf_footprint_gray (call);
}

const CfOperation cf_canny_operation = { "canny", sizeof (CfCannyTask),
  configure, &cf_canny_cpu, CF_IF_CUDA (&cf_canny_cuda), find_footprint };
