/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/convert/convert.h"

#define CONVERT(...) (&(const CfConvertParams){ .scale.gain = 1, __VA_ARGS__ })
#define SCALE(...) (&(const CfConvertParams){ { __VA_ARGS__ } })

static void
convert_to (Workload *workload, GstVideoFormat format, double zoom)
{
  CfConvertParams *params = workload->params;
  GstVideoInfo *out = &workload->out;

  params->border_color = CF_OPAQUE_BLACK;
  if (params->palette)
    workload_read_gray (workload);
  workload_set_output (workload, format, zoom);
  if (params->orientation.transposes) {
    GstVideoChromaSite site = out->chroma_site;

    gst_video_info_set_format (out, format, out->height, out->width);
    out->chroma_site = site;
  }
  params->crop = (CfRect){ 0, 0, workload->in.width, workload->in.height };
  params->scale.picture = (CfRect){ 0, 0, out->width, out->height };
}

#define DEFINE_FIT(name, format, zoom) \
  static void name (Workload *workload) \
  { \
    convert_to (workload, format, zoom); \
  }

DEFINE_FIT (to_same, GST_VIDEO_INFO_FORMAT (&workload->in), 1)
DEFINE_FIT (to_rgb, GST_VIDEO_FORMAT_RGB, 1)
DEFINE_FIT (to_rgba, GST_VIDEO_FORMAT_RGBA, 1)
DEFINE_FIT (to_i420, GST_VIDEO_FORMAT_I420, 1)
DEFINE_FIT (to_nv12, GST_VIDEO_FORMAT_NV12, 1)
DEFINE_FIT (to_yuy2, GST_VIDEO_FORMAT_YUY2, 1)
DEFINE_FIT (to_p010, GST_VIDEO_FORMAT_P010_10LE, 1)
DEFINE_FIT (to_rgba64, GST_VIDEO_FORMAT_RGBA64_LE, 1)
DEFINE_FIT (reduce_to_rgba, GST_VIDEO_FORMAT_RGBA, 2 / 3.0)
DEFINE_FIT (reduce_to_nv12, GST_VIDEO_FORMAT_NV12, 2 / 3.0)
DEFINE_FIT (reduce, GST_VIDEO_INFO_FORMAT (&workload->in), 2 / 3.0)
DEFINE_FIT (enlarge, GST_VIDEO_INFO_FORMAT (&workload->in), 1.5)
DEFINE_FIT (to_gray8, GST_VIDEO_FORMAT_GRAY8, 1)
DEFINE_FIT (to_planar, GST_VIDEO_FORMAT_RGBP, 1)

static void
add_gain_map (Workload *workload)
{
  static unsigned serial;
  int count = workload->in.width * workload->in.height;
  CfPixelMap *map = workload->operand =
      g_malloc (sizeof *map + count * sizeof (float));

  *map = (CfPixelMap){ workload->in.width, workload->in.height,
    (float *) (map + 1), ++serial };
  for (int i = 0; i < count; i++)
    map->values[i] = 0.8F + i % 1009 / 2500.0F;
  to_same (workload);
  ((CfConvertParams *) workload->params)->scale.gain_map = map;
  workload->bytes_read += count * sizeof (float);
}

/* The two maps share their values, but each has its own copy on the GPU. */
static void
add_both_maps (Workload *workload)
{
  CfScaleParams *scale = &((CfConvertParams *) workload->params)->scale;

  add_gain_map (workload);
  scale->offset_map = scale->gain_map;
  workload->bytes_read +=
      sizeof (float) * workload->in.width * workload->in.height;
}

static void
add_offset_map (Workload *workload)
{
  CfScaleParams *scale = &((CfConvertParams *) workload->params)->scale;

  add_gain_map (workload);
  scale->offset_map = g_steal_pointer (&scale->gain_map);
}

static const Recipe recipes[] = {
  { "gain", SCALE (.gain = 1.5), to_same },
  { "gain-map", SCALE (.gain = 1), add_gain_map },
  { "offset-map", SCALE (.gain = 1.5), add_offset_map },
  { "both-maps", SCALE (.gain = 1), add_both_maps },
  { "auto-range", SCALE (.stretch = true, .low = 20000, .high = 40000),
      to_gray8 },
  { "to-planar", SCALE (.gain = 1), to_planar },
  { "linear", SCALE (CF_SCALE_LINEAR, .gain = 1), reduce },
  { "nearest", SCALE (CF_SCALE_NEAREST, .gain = 1), reduce },
  { "area", SCALE (CF_SCALE_AREA, .gain = 1), reduce },
  { "cubic", SCALE (CF_SCALE_CUBIC, .gain = 1), reduce },
  { "lanczos", SCALE (CF_SCALE_LANCZOS, .gain = 1), reduce },
  { "upscale", SCALE (CF_SCALE_LINEAR, .gain = 1), enlarge },
  { "to-rgb", CONVERT (), to_rgb },
  { "to-rgba", CONVERT (), to_rgba },
  { "to-i420", CONVERT (), to_i420 },
  { "to-nv12", CONVERT (), to_nv12 },
  { "to-yuy2", CONVERT (), to_yuy2 },
  { "to-p010", CONVERT (), to_p010 },
  { "to-rgba64", CONVERT (), to_rgba64 },
  { "linear-to-rgba", CONVERT (), reduce_to_rgba },
  { "linear-to-nv12", CONVERT (), reduce_to_nv12 },
  { "rotate",
      CONVERT (.orientation = { .mirrors_y = true, .transposes = true }),
      to_same },
  { "mirror", CONVERT (.orientation.mirrors_x = true), to_same },
  { "inferno", CONVERT (.palette = CF_PALETTE_INFERNO), to_rgba },
  { "turbo", CONVERT (.palette = CF_PALETTE_TURBO), to_rgba },
  { "viridis", CONVERT (.palette = CF_PALETTE_VIRIDIS), to_rgba },
  { NULL },
};

static const Group groups[] = {
  { "gain|linear|area|lanczos", MAIN_FORMATS, ALL_SIZES },
  { "gain|linear", "GRAY8|NV12|YUY2|RGB|RGBA", ODD_SIZE },
  { "gain|linear", OTHER_FORMATS, "4K" },
  { "gain-map|nearest|cubic|upscale", MAIN_FORMATS, "4K" },
  { "offset-map|both-maps", MAIN_FORMATS, "4K" },
  { "auto-range", "GRAY16_LE", "4K" },
  { "to-planar", "RGB|RGBA", "4K" },
  { "to-rgb", "NV12|rggb", "1080p|4K|8K|" ODD_SIZE },
  { "to-i420", "RGB", "1080p|4K|8K|" ODD_SIZE },
  { "to-rgba",
      "NV12|I420|YUY2|P010_10LE|GRAY8|rggb|rggb12le|Y210|NV24|RGB10A2_LE",
      "4K" },
  { "to-nv12",
      "I420|YUY2|P010_10LE|RGB|BGRx|GRAY8|GRAY16_LE|rggb|rggb12le|RGBA64_LE",
      "4K" },
  { "to-yuy2|to-p010|to-rgba64", "NV12|BGRx", "4K" },
  { "linear-to-rgba", "NV12|I420|YUY2|P010_10LE|GRAY8|rggb", "4K" },
  { "linear-to-nv12", "YUY2|P010_10LE|RGB|BGRx|rggb", "4K" },
  { "rotate", "RGBA", "1080p|4K|8K" },
  { "rotate", "NV12|I420|YUY2|RGB|GRAY8|GRAY16_LE", "4K" },
  { "mirror", "NV12|YUY2|RGB|RGBA|GRAY8", "4K" },
  { "inferno", "GRAY8|GRAY16_LE", "4K" },
  { NULL },
};

static const Target targets[] = {
  { "gain", "GRAY8", 1.1 },
  { "offset-map|both-maps", "GRAY8|GRAY16_LE", 1.4 },
  { "linear", "RGBA", 1.25 },
  { "linear", "NV12", 1.5 },
  { "area|lanczos", "RGBA", 0, 1.5 },
  { "area|cubic|lanczos", ".*" },
  { "to-rgb", "NV12", 1.25, 1 },
  { "to-rgb", "rggb", 1.25 },
  { "to-i420", "RGB", 1.25 },
  { "rotate", "RGBA", 1.3 },
  { "inferno", "GRAY8", 1.15 },
  { "to-rgba|linear-to-.*|rotate|mirror", ".*", 2 },
  { "to-(?!planar).*|inferno", ".*", 2.5 },
  { NULL },
};

const Benchmark benchmark_convert = { &cf_convert_operation,
  sizeof (CfConvertParams), recipes, groups, targets };
