/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Brings to the device the parts of a frame that it needs and lacks. */
#pragma once

#include "kernels/core/footprint.h"
#include "kernels/cuda/stream.h"

/* What the device has of each plane, with bytes for columns. */
typedef struct {
  CfRect plane[CF_MAX_PLANES];
} GstCfCoverage;

typedef struct {
  int plane;
  CfRect rect;
} GstCfPart;

typedef struct {
  /* Up to four on each plane, around what it has. */
  GstCfPart parts[4 * CF_MAX_PLANES];
  int n_parts;
  gboolean is_whole; /* the parts are all of the frame */

  GstCfCoverage after;
  gboolean completes; /* that is all of the frame */
} GstCfUpload;

void gst_cf_upload_plan (GstCfUpload *upload, const CfImage *image,
    const GstCfCoverage *before, const CfFootprint *needed);

/* Queues it, from pinned or device memory. */
gboolean gst_cf_upload_queue (const GstCfUpload *upload, CfStream *stream,
    const CfImage *from, CfMemoryKind kind, const CfImage *to, GError **error);

/* The same from other memory, through the pinned frame @staged. Several threads
 * copy it there, and the first pieces go up while they copy the later ones. */
gboolean gst_cf_upload_stage (const GstCfUpload *upload, CfStream *stream,
    const CfImage *from, const CfImage *staged, const CfImage *to,
    GError **error);
