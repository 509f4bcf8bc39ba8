/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An engine brings buffers to one back end: it makes the pools, puts frames
 * where the operations can reach them, and keeps them safe until they are done.
 * Only the streaming thread calls it. */
#pragma once

#include "gst/engine/gstcftensorinfo.h"
#include "kernels/core/backend.h"

#include <gst/video/video.h>

#define GST_CF_CUDA_MEMORY_FEATURE "memory:CUDAMemory"

typedef struct {
  /* Where a crop meta is applied, the input is the whole surface. */
  GstVideoInfo in_info, out_info;
  CfImage in, out; /* the same, without planes */
  GstCfTensorInfo in_tensor, out_tensor; /* of rank 0 for video */
  gboolean same_frames; /* in format, size and colour */
  gboolean cuda_memory_in, cuda_memory_out;
  gboolean peer_reads_video_meta;
} GstCfLinks;

/* The element's work on a frame. Without @out it only reads, and has finished
 * when it returns. */
typedef gboolean (*GstCfProcessFunc) (
    GstElement *element, const CfImage *in, const CfImage *out, GError **error);

/* Takes an error that no caller can be told of, on any thread. */
typedef void (*GstCfFailFunc) (GstElement *element, GError *error);

typedef struct _GstCfEngine GstCfEngine;

typedef struct {
  void (*free) (GstCfEngine *engine);

  /* The caps have changed. */
  gboolean (*configure) (GstCfEngine *engine, GError **error);

  /* Optional. The sink pad has got @event, with caps. */
  void (*note_caps_event) (GstCfEngine *engine, GstEvent *event);

  /* A pool to offer upstream, or NULL. */
  GstBufferPool *(*propose_pool) (GstCfEngine *engine, GstCaps *caps);

  /* The pool for the output, which may be the peer's @offered one. */
  GstBufferPool *(*decide_pool) (
      GstCfEngine *engine, GstCaps *caps, GstBufferPool *offered);

  gboolean (*run) (GstCfEngine *engine, GstBuffer *inbuf, GstBuffer *outbuf,
      GstCfProcessFunc process, GError **error);

  /* For @process, whose images have pixels only when they are used through
   * these two. One call writes the output, or one each field; none reads it. */
  gboolean (*call) (GstCfEngine *engine, const CfCall *call, GError **error);
  gboolean (*copy) (GstCfEngine *engine, const CfImage *from, const CfImage *to,
      GError **error);

  /* Whether an unchanged frame can reach the peer without being copied. */
  gboolean (*can_forward) (GstCfEngine *engine, GstBuffer *inbuf);

  /* Optional. A buffer to forward in place of @inbuf, or NULL. */
  GstBuffer *(*stand_in) (GstCfEngine *engine, GstBuffer *inbuf);

  /* Optional. The output has been pushed, so waiting delays nobody. */
  gboolean (*pushed) (GstCfEngine *engine, GError **error);

  /* Optional. Finishes all work and lets go of all buffers. */
  gboolean (*drain) (GstCfEngine *engine, GError **error);
} GstCfEngineFuncs;

struct _GstCfEngine {
  const GstCfEngineFuncs *funcs;
  GstElement *element;
  const GstCfLinks *links;
  CfBackend *backend;
};
