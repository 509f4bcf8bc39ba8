/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions choose an element's back end, and share its CUDA context. */
#pragma once

#include "gst/engine/gstcfengine.h"

typedef enum {
  GST_CF_BACKEND_AUTO,
  GST_CF_BACKEND_CUDA,
  GST_CF_BACKEND_CPU,
} GstCfBackend;

#define GST_TYPE_CF_BACKEND (gst_cf_backend_get_type ())
GType gst_cf_backend_get_type (void);

enum {
  GST_CF_PROP_BACKEND = 1,
  GST_CF_PROP_ACTIVE_BACKEND,
  GST_CF_PROP_CUDA_DEVICE_ID,
  GST_CF_PROP_N_THREADS,
  GST_CF_N_BACKEND_PROPS,
};

void gst_cf_backend_install_properties (GObjectClass *object_class);

/* The element's object lock guards this structure. */
typedef struct {
  GstCfBackend wanted;
  GstCfBackend active; /* It is GST_CF_BACKEND_AUTO until one is open. */
  gint device_id;
  gint active_device_id; /* See gst_cf_filter_get_device(). */
  struct GstCfContext *context; /* The engine holds the reference. */
  gboolean announces_context;
  gboolean is_implicit; /* See gst_cf_filter_make_implicit(). */
} GstCfBackendChoice;

GstCfEngine *gst_cf_backend_open (GstCfBackendChoice *choice,
    GstElement *element, const GstCfLinks *links, GstCfFailFunc fail,
    GError **error);
/* Call this before the engine is freed. */
void gst_cf_backend_close (GstCfBackendChoice *choice, GstElement *element);

/* Returns whether the pads can negotiate CUDAMemory. */
gboolean gst_cf_backend_shares_cuda_memory (void);

/* Bins forget a context when they stop, so the element that provided the
 * context announces it again at each start. */
void gst_cf_backend_announce_context (
    GstCfBackendChoice *choice, GstElement *element);
gboolean gst_cf_backend_answer_context (
    GstCfBackendChoice *choice, GstElement *element, GstQuery *query);

/* Answers a neighbour that asks which device @element has been told to use. */
gboolean gst_cf_backend_answer_device (GstElement *element, GstQuery *query);
