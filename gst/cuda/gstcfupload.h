/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions upload the parts of a frame that are needed and missing. */
#pragma once

#include "kernels/core/footprint.h"
#include "kernels/cuda/stream.h"

/* The part of each plane that is on the GPU. x and width are in bytes. */
typedef struct {
  CfRect plane[CF_MAX_PLANES];
} GstCfCoverage;

typedef struct {
  int plane;
  CfRect rect;
} GstCfPart;

typedef struct {
  /* Each plane has up to four parts, around what is already on the GPU. */
  GstCfPart parts[4 * CF_MAX_PLANES];
  int n_parts;
  gboolean is_whole; /* The parts make up the whole frame. */

  GstCfCoverage after;
  gboolean completes; /* @after covers the whole frame. */
} GstCfUpload;

void gst_cf_upload_plan (GstCfUpload *upload, const CfImage *image,
    const GstCfCoverage *before, const CfFootprint *needed);

/* Queues the copies of @upload from pinned memory or device memory. */
gboolean gst_cf_upload_queue (const GstCfUpload *upload, CfStream *stream,
    const CfImage *from, CfMemoryKind kind, const CfImage *to, GError **error);

/* Uploads from pageable memory, through the pinned frame @staged. Several
 * threads copy pieces to @staged, and the first pieces are uploaded while the
 * later ones are being copied. Frames come @period microseconds apart. */
gboolean gst_cf_upload_stage (const GstCfUpload *upload, CfStream *stream,
    const CfImage *from, const CfImage *staged, const CfImage *to,
    gint64 period, GError **error);
