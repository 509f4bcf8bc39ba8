/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/denoise/denoise.h"

/* Draws mid-gray with uniform noise of up to 1/32 of the range. The time does
 * not depend on the picture. */
static void
draw_noisy (RefPicture *picture, guint32 seed)
{
  int max_value = ref_picture_max_value (picture);

  for (int c = 0; c < picture->n_components; c++) {
    const RefComponent *plane = &picture->component[c];

    for (gsize i = 0; i < (gsize) plane->width * plane->height; i++) {
      seed = seed * 1664525 + 1013904223;
      plane->samples[i] =
          max_value / 2 + ((int) (seed >> 24) - 128) * max_value / 4096;
    }
  }
}

static void
draw_first (RefPicture *picture)
{
  draw_noisy (picture, 1);
}

static void
draw_second (RefPicture *picture)
{
  draw_noisy (picture, 2);
}

/* The history has twice the frame's bytes, and is both read and written. */
static void
count_history (Workload *workload)
{
  workload->bytes_read *= 3;
  workload->bytes_written *= 3;
  workload->draw = draw_first;
  workload->draw_next = draw_second;
}

static const CfDenoiseParams adaptive = { CF_DENOISE_ADAPTIVE, 0.5 };
static const CfDenoiseParams average = { CF_DENOISE_AVERAGE, .frames = 8 };

static const Recipe recipes[] = {
  { "denoise", &adaptive, count_history },
  { "denoise-average", &average, count_history },
  { NULL },
};

static const Group groups[] = {
  { "denoise|denoise-average", "NV12", "1080p|4K|8K|" ODD_SIZE },
  { "denoise|denoise-average", "GRAY8|GRAY16_LE|YUY2|RGBA|P010_10LE", "4K" },
  { NULL },
};

static const Target targets[] = {
  { ".*", "NV12", 1.4 },
  { NULL },
};

const Benchmark benchmark_denoise = { &cf_denoise_operation,
  sizeof (CfDenoiseParams), recipes, groups, targets };
