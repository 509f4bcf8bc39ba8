/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Rows of codes that are worked out without the reference, and so check it. */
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

  /* A falling edge is as strong as a rising one. */
  { "cudasobel", FORMAT (GRAY8), 6, { 0, 0, 10, 10 }, { 0, 40, 40, 40, 40 } },
  /* The threshold is inclusive. */
  { "cudasobel operator=simple output=mask threshold=0.2", FORMAT (GRAY8), 5,
      { 0, 0, 51, 0, 1 }, { 0, 255, 0, 0, 0 } },

  { "cudarescale", FORMAT (GRAY16_LE), 4, { 0, 256, 32896, 65535 },
      { 0, 1, 128, 255 }, TO_GRAY8 },
  /* A camera of twelve bits. */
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
      picture_new_codes (answer.format, answer.width, 1, answer.in);
  g_autoptr (RefPicture) out = process (answer.line, in, answer.out_caps);

  assert_codes (out, answer.out, out->info.width);
}
