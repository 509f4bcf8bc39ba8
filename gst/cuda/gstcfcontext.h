/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the plugin keeps for each GstCudaContext, for as long as that lives. */
#pragma once

#include "gst/engine/gstcfbuffer.h"
#include "kernels/cuda/stream.h"

#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudautils.h>

/* From 1.24, CUDAMemory carries the stream on which its data becomes ready.
 * Before, the data is complete whenever a buffer changes hands. */
#define GST_CF_MEMORY_HAS_STREAM GST_CHECK_VERSION (1, 24, 0)

typedef struct {
  GstCudaContext *cuda;
  CfDevice *device;
  CfStream *downloads; /* for the downloads that maps start, on any thread */
} GstCfContext;

/* Returns a new reference. */
GstCfContext *gst_cf_context_get (GstCudaContext *cuda, GError **error);
GstCfContext *gst_cf_context_ref (GstCfContext *context);
void gst_cf_context_unref (GstCfContext *context);

/* @buffer's memory if that is one CUDAMemory, whatever the caps say. */
GstCudaMemory *gst_cf_buffer_peek_cuda_memory (GstBuffer *buffer);

/* Maps such a buffer's device side, without waiting for its stream. */
gboolean gst_cf_mapping_open_cuda (GstCfMapping *mapping, GstBuffer *buffer,
    const GstVideoInfo *info, GstMapFlags flags, GError **error);
