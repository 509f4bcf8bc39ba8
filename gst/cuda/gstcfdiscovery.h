/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finding the pipeline's CUDA context, in the order that GstContext prescribes.
 *
 * gst_cuda_ensure_element_context() does the same, but writes its result
 * without a lock while neighbours may query it, and announces a persistent
 * context, which the element and its bins would keep in the NULL state. */
#pragma once

#include "gst/cuda/gstcfcontext.h"

/* A new reference to the context of the application or of a neighbour, or NULL.
 * A @device_id of -1 takes any. */
GstCudaContext *gst_cf_find_cuda_context (GstElement *element, gint device_id);

/* Tells @element's bins of @cuda, until they next stop. */
void gst_cf_announce_cuda_context (GstElement *element, GstCudaContext *cuda);
