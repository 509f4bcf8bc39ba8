/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions call NPP's counterpart of each workload. */
#pragma once

#include "benchmarks/workload.h"

#include <npp.h>

#define CUBE_SIZE 33
/* The results are stored ahead of NPP's own scratch memory. */
#define RESULT_BYTES 1024

typedef struct _Call Call;
typedef NppStatus CallFunc (const Call *call, const void *in, void *out);

struct _Call {
  CallFunc *function;
  const Workload *workload;
  GstVideoFormat format;
  NppiSize size;
  int in_step, out_step;
  guint8 *scratch;
  NppStreamContext context;
};

/* Returns NULL if NPP has no counterpart. */
CallFunc *npp_find_function (const Workload *workload);

/* These need scratch memory, or another layout of the output. */
CallFunc npp_gradient, npp_labels, npp_remap, npp_box, npp_gaussian,
    npp_color_cube, npp_median, npp_canny, npp_distance, npp_extremes,
    npp_histogram;

int npp_window_radius (const Call *call);
