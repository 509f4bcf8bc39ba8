/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/scopes/scopes.h"

static const CfScopesParams all = { CF_SCOPE_WAVEFORM | CF_SCOPE_PARADE |
  CF_SCOPE_VECTORSCOPE };
static const CfScopesParams waveform = { CF_SCOPE_WAVEFORM };

/* The floor is a read of the frame, without the counts. */
static void
count_noise (Workload *workload)
{
  CfScopesParams *params = workload->params;

  params->shift = workload->in.finfo->depth[0] - 8;
  gst_video_info_set_format (&workload->out, GST_VIDEO_FORMAT_GRAY16_LE,
      CF_SCOPES_LEVELS,
      cf_scopes_rows (cf_scopes_columns (workload->in.width)));
  workload->bytes_written = 0;
  if (params->scopes == CF_SCOPE_WAVEFORM)
    workload_read_gray (workload);
}

static void
count_picture (Workload *workload)
{
  count_noise (workload);
  workload->draw = picture_draw;
}

static void
count_flat (Workload *workload)
{
  count_noise (workload);
  workload->flat = TRUE;
}

static const Recipe recipes[] = {
  { "scopes", &all, count_noise },
  { "scopes-picture", &all, count_picture },
  { "scopes-flat", &all, count_flat },
  { "scopes-waveform", &waveform, count_noise },
  { NULL },
};

static const Group groups[] = {
  { "scopes", "NV12|YUY2|RGBA", "1080p|4K" },
  { "scopes", "I420|P010_10LE|RGB", "4K" },
  { "scopes", "NV12", ODD_SIZE },
  { "scopes-picture|scopes-flat", "NV12|YUY2|RGBA", "4K" },
  { "scopes-waveform", "GRAY8|GRAY16_LE|NV12", "4K" },
  { NULL },
};

static const Target targets[] = {
  { "scopes.*", ".*", 4 },
  { NULL },
};

const Benchmark benchmark_scopes = { &cf_scopes_operation,
  sizeof (CfScopesParams), recipes, groups, targets };
