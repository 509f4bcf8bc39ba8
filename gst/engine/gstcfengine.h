/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An engine connects GStreamer's buffers to one back end. It creates the pools,
 * puts frames where the operations can access them, and holds the frames until
 * the operations have finished. Only the streaming thread calls it. */
#pragma once

#include "gst/engine/gstcftensorinfo.h"
#include "kernels/core/backend.h"

#include <gst/video/video.h>

#define GST_CF_CUDA_MEMORY_FEATURE "memory:CUDAMemory"

typedef struct {
  /* If the element applies a crop meta, @in_info describes the whole
   * surface. */
  GstVideoInfo in_info, out_info;
  CfImage in, out; /* These describe the same frames, but have no planes. */
  int caps_width, caps_height; /* The size that the input's caps state. */
  GstCfTensorInfo in_tensor, out_tensor; /* Their rank is 0 for video. */
  gboolean same_frames; /* Input and output agree in format, size and colour. */
  gboolean cuda_memory_in, cuda_memory_out;
  gboolean peer_reads_video_meta;
} GstCfLinks;

/* Does the element's work on a frame. If @out is NULL it only reads, and its
 * operations have finished when it returns, except those that write a side
 * image. */
typedef gboolean (*GstCfProcessFunc) (
    GstElement *element, const CfImage *in, const CfImage *out, GError **error);

/* Takes ownership of an error that cannot be returned to a caller. It may be
 * called on any thread. */
typedef void (*GstCfFailFunc) (GstElement *element, GError *error);

/* A side image holds results that travel beside a frame, and stay on the back
 * end that made them. Each is a buffer of GRAY16_LE, of this size. */
#define GST_CF_SIDE_WIDTH 256
#define GST_CF_SIDE_HEIGHT 1400

static inline GstVideoInfo
gst_cf_side_info (void)
{
  GstVideoInfo info;

  gst_video_info_set_format (
      &info, GST_VIDEO_FORMAT_GRAY16_LE, GST_CF_SIDE_WIDTH, GST_CF_SIDE_HEIGHT);
  return info;
}

typedef struct _GstCfEngine GstCfEngine;

typedef struct {
  void (*free) (GstCfEngine *engine);

  /* Replaces the back end after the caps have changed. If the input has the
   * same size as before, the tasks of operations with is_lasting keep their
   * state. */
  gboolean (*configure) (
      GstCfEngine *engine, gboolean same_size, GError **error);

  /* Optional. This is called when the sink pad receives the caps @event. */
  void (*note_caps_event) (GstCfEngine *engine, GstEvent *event);

  /* Returns a pool to offer upstream, or NULL. */
  GstBufferPool *(*propose_pool) (GstCfEngine *engine, GstCaps *caps);

  /* Returns the pool for the output, which may be the peer's @offered one. */
  GstBufferPool *(*decide_pool) (
      GstCfEngine *engine, GstCaps *caps, GstBufferPool *offered);

  gboolean (*run) (GstCfEngine *engine, GstBuffer *inbuf, GstBuffer *outbuf,
      GstCfProcessFunc process, GError **error);

  /* A GstCfProcessFunc must access its images only through these functions,
   * because they fetch the pixels. One call writes the output, or two write its
   * even and its odd rows. No call may read the output, nor the input after a
   * call that may have worked in place. */
  gboolean (*call) (GstCfEngine *engine, const CfCall *call, GError **error);
  gboolean (*copy) (GstCfEngine *engine, const CfImage *from, const CfImage *to,
      GError **error);
  /* Makes @call with the first @n_rows rows of a new side image as its output,
   * and returns that image. */
  GstBuffer *(*call_into_side) (
      GstCfEngine *engine, CfCall call, int n_rows, GError **error);
  /* Makes @call with the side image @side, which any engine may have made. */
  gboolean (*call_with_side) (
      GstCfEngine *engine, CfCall call, GstBuffer *side, GError **error);

  /* Optional. Returns a number that stands for the present pixels of @buffer,
   * and changes if they do. It is 0 if the engine cannot tell. */
  guint (*identify) (GstCfEngine *engine, GstBuffer *buffer);
  /* Optional. Lets another engine read the current input, although this one's
   * calls have not finished. The other engine must have identified it. */
  gboolean (*share_input) (GstCfEngine *engine, GError **error);

  /* Returns whether an unchanged frame can reach the peer without a copy. */
  gboolean (*can_pass_through) (GstCfEngine *engine, GstBuffer *inbuf);

  /* Optional. Returns a buffer to push in place of @inbuf in passthrough, or
   * NULL to push @inbuf itself. */
  GstBuffer *(*stand_in) (GstCfEngine *engine, GstBuffer *inbuf);

  /* Optional. This is called after the output has been pushed, when waiting for
   * the GPU no longer delays downstream. */
  gboolean (*pushed) (GstCfEngine *engine, GError **error);

  /* Optional. Finishes all work, and releases all buffers. */
  gboolean (*drain) (GstCfEngine *engine, GError **error);
} GstCfEngineFuncs;

struct _GstCfEngine {
  const GstCfEngineFuncs *funcs;
  GstElement *element;
  const GstCfLinks *links;
  CfBackend *backend;
};
