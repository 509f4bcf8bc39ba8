/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These answers are worked out without the reference, and so check it too. */
#include "tests/support/rig.h"

#define TO_GRAY8 "video/x-raw,format=GRAY8"

static const struct {
  const char *line;
  GstVideoFormat format;
  int width, in[16], out[16];
  const char *out_caps;
} answers[] = {
  { "cudagray", FORMAT (NV12), 2, { 16, 235 }, { 0, 255 } },
  { "cudagray", FORMAT (RGB), 2, { 0, 255 }, { 16, 235 },
      TO_GRAY8 ",colorimetry=bt709" },

  { "cudabox", FORMAT (GRAY8), 3, { 90, 0, 0 }, { 30, 30, 0 } },
  { "cudabox border=replicate", FORMAT (GRAY8), 3, { 90 }, { 60, 30, 0 } },
  /* Two thirds round up. */
  { "cudabox", FORMAT (GRAY8), 5, { 0, 0, 2, 0, 0 }, { 0, 1, 1, 1, 0 } },

  { "cudabox method=gaussian radius=2", FORMAT (GRAY8), 7, { 0, 0, 0, 160 },
      { 0, 10, 40, 60, 40, 10, 0 } },
  { "cudabox method=median", FORMAT (GRAY8), 7, { 5, 200, 6, 7, 0, 8, 9 },
      { 200, 6, 7, 6, 7, 8, 8 } },
  { "cudabox method=erode", FORMAT (GRAY8), 7, { 9, 9, 9, 1, 8, 8, 8 },
      { 9, 9, 1, 1, 1, 8, 8 } },
  { "cudabox method=dilate", FORMAT (GRAY8), 7, { 1, 1, 1, 9, 2, 2, 2 },
      { 1, 1, 9, 9, 9, 2, 2 } },
  { "cudabox method=open", FORMAT (GRAY8), 7, { 0, 9, 0, 7, 8, 7, 0 },
      { 0, 0, 0, 7, 7, 7, 0 } },
  { "cudabox method=close", FORMAT (GRAY8), 7, { 9, 0, 9, 2, 1, 2, 9 },
      { 9, 9, 9, 2, 2, 2, 9 } },
  { "cudabox method=pixelate", FORMAT (GRAY8), 7, { 0, 10, 50, 1, 2, 2, 99 },
      { 20, 20, 20, 2, 2, 2, 99 } },
  { "cudabox method=fill color=0x33ffffff", FORMAT (GRAY8), 7, { 0, 100, 255 },
      { 51, 131, 255, 51, 51, 51, 51 } },
  /* A colour without alpha is opaque. */
  { "cudabox method=fill color=0x000000", FORMAT (RGB), 1, { 90 }, { 0 } },
  { "cudabox method=fill color=0xff0000", FORMAT (RGB), 1, { 90 }, { 255 } },

  /* A step of 40 has a gradient of 160 on both sides, and the first side counts
     as the peak. */
  { "cudacanny sigma=0", FORMAT (GRAY8), 6, { 0, 0, 0, 40, 40, 40 },
      { 0, 0, 255, 0, 0, 0 } },
  { "cudacanny sigma=0 thickness=4", FORMAT (GRAY8), 6, { 0, 0, 0, 40, 40, 40 },
      { 0, 255, 255, 255, 255, 0 } },
  { "cudacanny sigma=0 high-threshold=160", FORMAT (GRAY8), 6,
      { 0, 0, 0, 40, 40, 40 }, { 0 } },

  /* The default threshold is the middle of the range. */
  { "cudadistance", FORMAT (GRAY8), 4, { 0, 127, 128, 255 }, { 2, 1, 0, 0 } },
  { "cudadistance invert=true", FORMAT (GRAY8), 4, { 0, 127, 128, 255 },
      { 0, 0, 1, 2 } },

  /* A falling edge is as strong as a rising one. */
  { "cudasobel", FORMAT (GRAY8), 6, { 0, 0, 10, 10 }, { 0, 40, 40, 40, 40 } },
  /* The threshold is inclusive. */
  { "cudasobel operator=simple output=mask threshold=0.2", FORMAT (GRAY8), 5,
      { 0, 0, 51, 0, 1 }, { 0, 255, 0, 0, 0 } },

  { "cudarescale", FORMAT (GRAY16_LE), 4, { 0, 256, 32896, 65535 },
      { 0, 1, 128, 255 }, TO_GRAY8 },
  /* This gain stretches a 12-bit camera to the full range. */
  { "cudarescale gain=16.004", FORMAT (GRAY16_LE), 2, { 0, 4095 }, { 0, 255 },
      TO_GRAY8 },
  { "cudarescale gain=65535", FORMAT (GRAY16_LE), 1, { 65535 }, { 65535 } },
  { "cudarescale gain=1.5", FORMAT (GRAY8), 3, { 0, 100, 200 },
      { 0, 150, 255 } },
  /* Samples lie at the centres of pixels. */
  { "cudarescale add-borders=false", FORMAT (GRAY8), 2, { 0, 100 },
      { 0, 25, 75, 100 }, "video/x-raw,width=4,height=1" },
  /* Thin stripes do not alias. */
  { "cudarescale method=area", FORMAT (GRAY8), 16, { 255, [8] = 255 },
      { 32, 32 }, "video/x-raw,width=2,height=1" },
};

TEST_EACH (test_answer, answer, answers)
{
  g_autoptr (RefPicture) in =
      picture_new_samples (answer.format, answer.width, 1, answer.in);
  g_autoptr (RefPicture) out = process (answer.line, in, answer.out_caps);

  assert_values (
      out, answer.out, answer.out_caps ? out->info.width : answer.width);
}
