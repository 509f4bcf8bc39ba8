/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/convert/convert.h"

#define CONVERT(...) (&(const CfConvertParams){ .scale.gain = 1, __VA_ARGS__ })

static void
convert_to (Workload *workload, GstVideoFormat format, double zoom)
{
  CfConvertParams *params = workload->params;
  GstVideoInfo *out = &workload->out;

  if (params->palette || format == GST_VIDEO_FORMAT_GRAY8)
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

static const Recipe recipes[] = {
  { "to-rgb", CONVERT (), to_rgb },
  { "to-rgba", CONVERT (), to_rgba },
  { "to-i420", CONVERT (), to_i420 },
  { "to-nv12", CONVERT (), to_nv12 },
  { "to-yuy2", CONVERT (), to_yuy2 },
  { "to-p010", CONVERT (), to_p010 },
  { "to-rgba64", CONVERT (), to_rgba64 },
  { "linear-to-rgba", CONVERT (), reduce_to_rgba },
  { "linear-to-nv12", CONVERT (), reduce_to_nv12 },
  { "turn", CONVERT (.orientation = { .mirrors_y = true, .transposes = true }),
      to_same },
  { "mirror", CONVERT (.orientation.mirrors_x = true), to_same },
  { "inferno", CONVERT (.palette = CF_PALETTE_INFERNO), to_rgba },
  { "turbo", CONVERT (.palette = CF_PALETTE_TURBO), to_rgba },
  { "viridis", CONVERT (.palette = CF_PALETTE_VIRIDIS), to_rgba },
  { NULL },
};

static const Group groups[] = {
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
  { "linear-to-nv12", "YUY2|P010_10LE|RGB|BGRx", "4K" },
  { "turn", "RGBA", "1080p|4K|8K" },
  { "turn", "NV12|I420|YUY2|RGB|GRAY8|GRAY16_LE", "4K" },
  { "mirror", "NV12|YUY2|RGB|RGBA|GRAY8", "4K" },
  { "inferno", "GRAY8|GRAY16_LE", "4K" },
  { NULL },
};

static const Target targets[] = {
  { "to-rgb", "NV12", 1.25, 1 },
  { "to-rgb", "rggb", 1.25 },
  { "to-i420", "RGB", 1.25 },
  { "turn", "RGBA", 1.3 },
  { "inferno", "GRAY8", 1.15 },
  { ".*", ".*", 2.5 },
  { NULL },
};

const Benchmark benchmark_convert = { &cf_convert_operation,
  sizeof (CfConvertParams), recipes, groups, targets };
