/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Choosing an element's back end, and sharing its CUDA context. */
#pragma once

#include "gst/engine/gstcfengine.h"

typedef enum {
  GST_CF_BACKEND_AUTO,
  GST_CF_BACKEND_CUDA,
  GST_CF_BACKEND_CPU,
} GstCfBackend;

#define GST_TYPE_CF_BACKEND (gst_cf_backend_get_type ())
GType gst_cf_backend_get_type (void);

/* Guarded by the element's object lock. */
typedef struct {
  GstCfBackend wanted;
  GstCfBackend active; /* GST_CF_BACKEND_AUTO while there is none */
  gint device_id;
  struct _GstCudaContext *context;
  gboolean made_context;
} GstCfBackendChoice;

GstCfEngine *gst_cf_backend_open (GstCfBackendChoice *choice,
    GstElement *element, const GstCfLinks *links, GstCfFailFunc fail,
    GError **error);
void gst_cf_backend_close (GstCfBackendChoice *choice, GstElement *element);

/* Bins forget a context when they stop, so its maker tells them again. */
void gst_cf_backend_announce_context (
    GstCfBackendChoice *choice, GstElement *element);
gboolean gst_cf_backend_answer_context (
    GstCfBackendChoice *choice, GstElement *element, GstQuery *query);
