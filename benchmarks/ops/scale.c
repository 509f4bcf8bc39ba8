/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/scale/scale.h"

#define SCALE(...) (&(const CfScaleParams){ __VA_ARGS__ })

static void
scale_to (Workload *workload, GstVideoFormat format, double zoom)
{
  workload_set_output (workload, format, zoom);
  ((CfScaleParams *) workload->params)->picture =
      (CfRect){ 0, 0, workload->out.width, workload->out.height };
}

static void
keep_size (Workload *workload)
{
  scale_to (workload, GST_VIDEO_INFO_FORMAT (&workload->in), 1);
}

static void
reduce (Workload *workload)
{
  scale_to (workload, GST_VIDEO_INFO_FORMAT (&workload->in), 2 / 3.0);
}

static void
enlarge (Workload *workload)
{
  scale_to (workload, GST_VIDEO_INFO_FORMAT (&workload->in), 1.5);
}

static void
to_gray8 (Workload *workload)
{
  scale_to (workload, GST_VIDEO_FORMAT_GRAY8, 1);
}

static void
to_planar (Workload *workload)
{
  scale_to (workload, GST_VIDEO_FORMAT_RGBP, 1);
}

static void
add_gain_map (Workload *workload)
{
  static unsigned serial;
  int count = workload->in.width * workload->in.height;
  CfGainMap *map = workload->operand =
      g_malloc (sizeof *map + count * sizeof (float));

  *map = (CfGainMap){ workload->in.width, workload->in.height,
    (float *) (map + 1), ++serial };
  for (int i = 0; i < count; i++)
    map->factors[i] = 0.8F + i % 1009 / 2500.0F;
  keep_size (workload);
  ((CfScaleParams *) workload->params)->gain_map = map;
  workload->bytes_read += count * sizeof (float);
}

static const Recipe recipes[] = {
  { "gain", SCALE (.gain = 1.5), keep_size },
  { "gain-map", SCALE (.gain = 1), add_gain_map },
  { "auto-range", SCALE (.stretch = true, .low = 20000, .high = 40000),
      to_gray8 },
  { "to-planar", SCALE (.gain = 1), to_planar },
  { "linear", SCALE (CF_SCALE_LINEAR, .gain = 1), reduce },
  { "nearest", SCALE (CF_SCALE_NEAREST, .gain = 1), reduce },
  { "area", SCALE (CF_SCALE_AREA, .gain = 1), reduce },
  { "cubic", SCALE (CF_SCALE_CUBIC, .gain = 1), reduce },
  { "lanczos", SCALE (CF_SCALE_LANCZOS, .gain = 1), reduce },
  { "upscale", SCALE (CF_SCALE_LINEAR, .gain = 1), enlarge },
  { NULL },
};

static const Group groups[] = {
  { "gain|linear|area|lanczos", MAIN_FORMATS, ALL_SIZES },
  { "gain|linear", "GRAY8|NV12|YUY2|RGB|RGBA", ODD_SIZE },
  { "gain|linear", OTHER_FORMATS, "4K" },
  { "gain-map|nearest|cubic|upscale", MAIN_FORMATS, "4K" },
  { "auto-range", "GRAY16_LE", "4K" },
  { "to-planar", "RGB|RGBA", "4K" },
  { NULL },
};

static const Target targets[] = {
  { "gain", "GRAY8", 1.1 },
  { "linear", "RGBA", 1.25 },
  { "linear", "NV12", 1.5 },
  { "area|lanczos", "RGBA", 0, 1.5 },
  { "area|cubic|lanczos", ".*" },
  { NULL },
};

const Benchmark benchmark_scale = { &cf_scale_operation, sizeof (CfScaleParams),
  recipes, groups, targets };
