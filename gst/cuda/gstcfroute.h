/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How the frames of a call cross the bus. In general, what the operation reads
 * goes up, and the output comes down later. Where the output is bound for the
 * host, two faster routes keep both directions busy:
 *
 * - a kernel that passes once over its frames works in pinned memory itself;
 * - a large frame goes through in bands, each coming down while the next goes
 *   up.
 *
 * Where frames overlap, as before a queue, whole copies do that better.
 *
 * The context must be current in every call. */
#pragma once

#include "gst/cuda/gstcfframe.h"

/* An input or output while it is processed: a frame of ours, or CUDAMemory. */
typedef struct {
  GstCfFrame *frame;
  GstCudaMemory *cuda;
  GstCfMapping mapping; /* its image is on the device */
  gboolean on_host; /* a kernel has used the frame's pinned pixels instead */
} GstCfOperand;

typedef struct {
  CfStream *stream;
  /* Made on first use. It lets an upload pass the last frame's download. */
  CfStream *uploads;

  GstCfOperand in, out;
  const char *name; /* of the last route that was taken */
} GstCfRouter;

gboolean gst_cf_router_run (
    GstCfRouter *router, const CfCall *call, GError **error);

/* Between frames of one format and size. */
gboolean gst_cf_router_copy (GstCfRouter *router, const CfImage *from,
    const CfImage *to, GError **error);
