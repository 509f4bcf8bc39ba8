/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A source of random frames that spends no time drawing them. Each buffer's
 * offset is the gst_util_get_timestamp() at which it was ready. */
#pragma once

#include "gst/cuda/gstcfcontext.h"

typedef enum {
  CAMERA_POOL, /* It takes downstream's pool, as videotestsrc does. */
  CAMERA_OWN, /* It reuses its own buffers, as a software decoder does. */
  CAMERA_WRAPPED, /* It wraps its bytes for each frame, as appsrc users do. */
  CAMERA_CUDA, /* It takes CUDAMemory from a pool, as NVDEC does. */
  CAMERA_CUDASRC, /* This is the real source, which race.c creates. */
} CameraKind;

GstElement *camera_new (CameraKind kind, const GstVideoInfo *info);
