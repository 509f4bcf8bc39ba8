/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "tests/reference/tone.h"

#include <math.h>

#define TONE(transfer, gamma) \
  (&(const CfToneParams){ transfer, 1000, REF_BT2020_PRIMARIES, gamma })

/* The time of a look-up depends on how much neighbouring pixels differ, and
 * much of YUV noise is clipped. This hue changes smoothly across the frame. */
static void
draw_colors (RefPicture *frame)
{
  int neutral = ref_picture_neutral (frame);

  picture_draw (frame);
  for (int c = 1; c < 3; c++) {
    const RefComponent *plane = &frame->component[c];

    for (int i = 0; i < plane->width * plane->height; i++) {
      int x = i % plane->width, y = i / plane->width;
      double tint = sin ((c * x + (3 - c) * y) * 10.0 / plane->width) / 8;

      plane->samples[i] = GST_VIDEO_INFO_IS_RGB (&frame->info)
          ? plane->samples[i] * (0.75 + 2 * tint)
          : neutral * (1 + tint);
    }
  }
}

static void
to_nv12 (Workload *workload)
{
  workload_set_output (workload, GST_VIDEO_FORMAT_NV12, 1);
}

static void
add_lut (Workload *workload, int curves_size, int cube_size)
{
  ((CfToneParams *) workload->params)->lut = workload->operand =
      ref_lut_new (curves_size, cube_size, 0.1);
}

static void
add_curves (Workload *workload)
{
  add_lut (workload, 1024, 0);
}

static void
add_cube (Workload *workload)
{
  add_lut (workload, 0, 33);
}

static void
picture_to_nv12 (Workload *workload)
{
  to_nv12 (workload);
  workload->draw = draw_colors;
}

static void
add_cube_and_picture (Workload *workload)
{
  add_cube (workload);
  workload->draw = draw_colors;
}

static void
add_large_cube (Workload *workload)
{
  add_lut (workload, 0, 65);
  workload->draw = draw_colors;
}

static void
add_cube_to_nv12 (Workload *workload)
{
  add_cube (workload);
  to_nv12 (workload);
}

static const Recipe recipes[] = {
  { "tone-pq", TONE (CF_TRANSFER_PQ, 1), to_nv12 },
  { "tone-hlg", TONE (CF_TRANSFER_HLG, 1), to_nv12 },
  { "tone-pq-picture", TONE (CF_TRANSFER_PQ, 1), picture_to_nv12 },
  { "tone-hlg-picture", TONE (CF_TRANSFER_HLG, 1), picture_to_nv12 },
  { "tone-all", TONE (CF_TRANSFER_PQ, 1.2), add_cube_to_nv12 },
  { "gamma", TONE (CF_TRANSFER_SDR, 2.2) },
  { "lut-1d", TONE (CF_TRANSFER_SDR, 1), add_curves },
  { "lut-33", TONE (CF_TRANSFER_SDR, 1), add_cube },
  { "lut-33-picture", TONE (CF_TRANSFER_SDR, 1), add_cube_and_picture },
  { "lut-65-picture", TONE (CF_TRANSFER_SDR, 1), add_large_cube },
  { NULL },
};

static const Group groups[] = {
  { "tone-pq", "P010_10LE", ALL_SIZES "|" ODD_SIZE },
  { "tone-hlg|tone-pq-picture|tone-hlg-picture|tone-all", "P010_10LE", "4K" },
  { "gamma", "GRAY8|NV12|RGBA", "4K" },
  { "lut-33", "RGBA", "1080p|4K|8K" },
  { "lut-33", "NV12|YUY2", "4K" },
  { "lut-1d|lut-33-picture|lut-65-picture", "RGBA", "4K" },
  { NULL },
};

static const Target targets[] = {
  { "tone-(pq|hlg).*", ".*", 3 },
  { "lut-33.*", "RGBA", 0, 2.5 },
  { "tone-all|lut-.*", ".*" },
  { NULL },
};

const Benchmark benchmark_tone = { &cf_tone_operation, sizeof (CfToneParams),
  recipes, groups, targets };
