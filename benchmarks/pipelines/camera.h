/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A source of random frames that spends no time drawing them. Each buffer's
 * offset is the gst_util_get_timestamp() at which it was ready. */
#pragma once

#include "gst/cuda/gstcfcontext.h"

typedef enum {
  CAMERA_POOL, /* takes downstream's pool, as videotestsrc does */
  CAMERA_OWN, /* reuses buffers of its own, as a software decoder does */
  CAMERA_WRAPPED, /* wraps its bytes anew for each frame, as appsrc users do */
  CAMERA_CUDA, /* takes CUDAMemory from a pool, as a hardware decoder does */
  CAMERA_NVDEC, /* is the hardware decoder; race.c makes this one */
} CameraKind;

GstElement *camera_new (CameraKind kind, const GstVideoInfo *info);
