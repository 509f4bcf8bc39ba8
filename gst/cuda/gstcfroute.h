/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The router decides how the frames of a call cross PCIe. By default, the
 * pixels that the operation reads are uploaded, and the output is downloaded
 * later. If the host is going to read the output, two faster routes use both
 * directions of PCIe at once:
 *
 * - A kernel that passes over its frames once works directly in pinned memory.
 * - A large frame is split into bands, and each is downloaded during the next
 *   one's upload.
 *
 * If successive frames overlap in time, as they do before a queue, copies of
 * whole frames use both directions better.
 *
 * An operation that works in place takes over an input that nobody else holds,
 * so that the pixels that it leaves alone are not copied.
 *
 * The CUDA context must be current in every call. */
#pragma once

#include "gst/cuda/gstcfframe.h"

/* An input or output that is being processed. It is one of our frames, or else
 * CUDAMemory. */
typedef struct {
  GstCfFrame *frame;
  GstCfMapping mapping; /* Its image is in device memory. */
  gboolean on_host; /* The frame's pinned pixels were used instead. */
  gboolean is_expendable; /* Nobody else can read this input again. */
} GstCfOperand;

typedef struct {
  CfStream *stream;
  /* This stream is created on first use. It lets an upload overlap the previous
   * frame's download. */
  CfStream *uploads;

  GstCfOperand in, out;
  const char *name; /* The name of the last route that was taken. */
} GstCfRouter;

gboolean gst_cf_router_run (
    GstCfRouter *router, const CfCall *call, GError **error);

/* Copies between frames of the same format and size. */
gboolean gst_cf_router_copy (GstCfRouter *router, const CfImage *from,
    const CfImage *to, GError **error);
