/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CUDA driver is loaded at run time, so that the plugin loads without
 * it. */
#pragma once

#include "kernels/core/backend.h"

#include <cuda.h>

/* cuda.h maps many of these names to versioned ones, such as cuMemAlloc_v2, so
 * each member of CfDriver gets the symbol that matches its prototype. */
#define CF_DRIVER_FUNCTIONS(X) \
  X (cuCtxGetDevice) \
  X (cuCtxPopCurrent) \
  X (cuCtxPushCurrent) \
  X (cuDeviceGetAttribute) \
  X (cuDeviceGetCount) \
  X (cuDevicePrimaryCtxRelease) \
  X (cuDevicePrimaryCtxRetain) \
  X (cuDriverGetVersion) \
  X (cuEventCreate) \
  X (cuEventDestroy) \
  X (cuEventQuery) \
  X (cuEventRecord) \
  X (cuEventSynchronize) \
  X (cuFuncGetAttribute) \
  X (cuFuncSetAttribute) \
  X (cuGetErrorName) \
  X (cuGetErrorString) \
  X (cuInit) \
  X (cuLaunchKernelEx) \
  X (cuMemAlloc) \
  X (cuMemFree) \
  X (cuMemFreeHost) \
  X (cuMemHostAlloc) \
  X (cuMemHostRegister) \
  X (cuMemHostUnregister) \
  X (cuMemcpy2DAsync) \
  X (cuMemcpyDtoHAsync) \
  X (cuMemcpyHtoDAsync) \
  X (cuMemsetD8Async) \
  X (cuModuleGetFunction) \
  X (cuModuleLoadData) \
  X (cuModuleUnload) \
  X (cuStreamCreate) \
  X (cuStreamDestroy) \
  X (cuStreamQuery) \
  X (cuStreamSynchronize) \
  X (cuStreamWaitEvent)

#define CF_DRIVER_MEMBER(name) __typeof__ (name) *(name);
typedef struct {
  CF_DRIVER_FUNCTIONS (CF_DRIVER_MEMBER)
} CfDriver;

extern CfDriver cf_driver;

/* The error codes of this domain are CUresult values. */
#define CF_CUDA_ERROR (cf_cuda_error_quark ())
GQuark cf_cuda_error_quark (void);

/* Calls the driver, and returns TRUE on success. A failure sets @error to the
 * function's name and the cause. If @error is NULL, as in clean-up code, the
 * failure is logged instead. */
#define CF_CUDA(error, function, ...) \
  cf_driver_check (cf_driver.function (__VA_ARGS__), #function, error)

gboolean cf_driver_check (CUresult result, const char *call, GError **error);

/* Fills cf_driver on the first call, initialises the driver, and returns the
 * number of GPUs. Returns 0 and sets @error if no GPU can be used. */
int cf_driver_count_devices (GError **error);

/* Frees device or pinned memory of the current context. */
void cf_driver_free (CfMemoryKind kind, gpointer data);
