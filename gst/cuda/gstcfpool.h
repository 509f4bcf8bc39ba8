/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gst/cuda/gstcfmemory.h"

/* Returns a pool of our own memory. */
GstBufferPool *gst_cf_pool_new (GstCfContext *context, GstCfOwner *owner);

/* Returns whether @pool, which may be NULL, is such a pool in @context. */
gboolean gst_cf_pool_is_ours (GstBufferPool *pool, GstCfContext *context);
