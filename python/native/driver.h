/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These are the CUDA driver functions that lending an array needs. The driver
 * is loaded at run time, so that the module can be imported without it. */
#pragma once

#include <cuda.h>
#include <gst/gst.h>

#define DRIVER_FUNCTIONS(X) \
  X (cuCtxPopCurrent) \
  X (cuCtxPushCurrent) \
  X (cuCtxSynchronize) \
  X (cuDevicePrimaryCtxRelease) \
  X (cuDevicePrimaryCtxRetain) \
  X (cuEventCreate) \
  X (cuEventDestroy) \
  X (cuEventRecord) \
  X (cuEventSynchronize) \
  X (cuGetErrorName) \
  X (cuInit) \
  X (cuMemAlloc) \
  X (cuMemFree) \
  X (cuMemcpy2DAsync) \
  X (cuStreamCreate) \
  X (cuStreamDestroy) \
  X (cuStreamSynchronize) \
  X (cuStreamWaitEvent)

#define DRIVER_MEMBER(name) __typeof__ (name) *(name);
extern struct Driver {
  DRIVER_FUNCTIONS (DRIVER_MEMBER)
  /* This is NULL before CUDA 12.5. */
  CUresult (*cuCtxRecordEvent) (CUcontext, CUevent);
} driver;

/* This is TRUE on success, and otherwise sets @error. */
#define CALL(error, function, ...) \
  driver_check (driver.function (__VA_ARGS__), #function, error)
gboolean driver_check (CUresult result, const char *call, GError **error);

/* A device's primary context is the one that PyTorch, CuPy and JAX use. */
typedef struct {
  int device, n_users;
  CUcontext context;
  CUstream trailing;
  CUevent queued;
  GSList *spare_blocks; /* The smallest comes first. */
} Primary;

/* The context is retained until each of these calls has had its release. */
Primary *primary_get (int device, GError **error);
void primary_release (Primary *self);

/* Makes the trailing stream run after all work that is now queued in the
 * context, on any stream. The context must be current. */
gboolean primary_trail (Primary *self, GError **error);

/* A block is device memory for a copy. It is recycled, because allocating and
 * freeing wait for the whole device. */
typedef struct {
  CUdeviceptr data;
  gsize size;
  CUevent was_read; /* A write must wait for this event. */
} Block;

/* The context must be current for both. A block is given back behind the
 * trailing stream. */
Block *primary_take_block (Primary *self, gsize size, GError **error);
gboolean primary_give_block (Primary *self, Block *block, GError **error);
