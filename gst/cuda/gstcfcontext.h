/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This holds the plugin's state for one CUDA context. The context is a device's
 * primary context, unless the pipeline has a GstCudaContext. */
#pragma once

#include "gst/engine/gstcfbuffer.h"
#include "kernels/cuda/stream.h"

typedef struct GstCfContext {
  /* This object keeps the CUDA context alive, and has the reference count. It
   * is a GstCudaContext if the interop part is usable. */
  GObject *holder;
  int device_id;
  CfDevice *device;
  /* Mapping a frame queues its download on this stream, from any thread. */
  CfStream *downloads;
} GstCfContext;

/* Both return a new reference. The primary context is retained until the last
 * one is gone. */
GstCfContext *gst_cf_context_get_primary (
    int device_id, int n_devices, GError **error);
GstCfContext *gst_cf_context_get (
    GObject *holder, CUcontext handle, int device_id, GError **error);

GstCfContext *gst_cf_context_ref (GstCfContext *context);
void gst_cf_context_unref (GstCfContext *context);
