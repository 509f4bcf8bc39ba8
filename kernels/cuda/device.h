/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A CfDevice holds what all streams of one CUDA context share: the GPU's limits
 * and the loaded kernels. The context must be current in every call except
 * cf_device_enter(). */
#pragma once

#include "kernels/cuda/driver.h"

typedef struct {
  CUcontext context;
  int multiprocessors;
  int max_shared_bytes; /* This is the limit for one block. */
  gboolean starts_kernels_early; /* See starts_early in CfLaunch. */
  /* Kernels can access memory from cuMemHostRegister() at its host address. */
  gboolean reaches_registered;

  GMutex lock;
  GHashTable *modules; /* The key is the fatbin's address. */
  GHashTable *kernels; /* The key is the kernel's name. */
} CfDevice;

CfDevice *cf_device_new (CUcontext context, GError **error);
void cf_device_free (CfDevice *device);

/* Makes the context current on this thread, until cf_device_leave(). */
gboolean cf_device_enter (CfDevice *device, GError **error);
void cf_device_leave (void);

/* Returns the kernel @name, and loads it on first use. Kernel names must be
 * unique across all fatbins. */
CUfunction cf_device_get_function (CfDevice *device, gconstpointer fatbin,
    const char *name, gboolean uses_shared, GError **error);
