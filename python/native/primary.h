/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A device's primary CUDA context, the one that PyTorch and CuPy use. Pipelines
 * that work in it make memory which those libraries may read. */
#pragma once

#include "kernels/cuda/driver.h"

#include <gst/cuda/gstcudaloader.h>
#include <gst/cuda/gstcudautils.h>

/* A new reference. The primary context is retained while there is any. */
GstCudaContext *primary_get (int device, GError **error);

/* A stream that runs after all the work that is now queued in @primary, on any
 * stream. The context must be current. */
gboolean primary_get_trailing_stream (
    GstCudaContext *primary, CUstream *stream, GError **error);

/* Waits for that work. The context must be current. */
gboolean primary_finish (GError **error);
