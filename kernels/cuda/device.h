/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What all streams of one CUDA context share: the card's limits and the loaded
 * kernels. The context must be current in every call but cf_device_enter(). */
#pragma once

#include "kernels/cuda/driver.h"

typedef struct {
  CUcontext context;
  int multiprocessors;
  int max_shared_bytes; /* of one block */
  gboolean starts_kernels_early; /* see CfLaunch */
  /* Kernels find memory that was pinned in place at the host's address. */
  gboolean reaches_registered;

  GMutex lock;
  GHashTable *modules; /* by fatbin */
  GHashTable *kernels; /* by name */
} CfDevice;

CfDevice *cf_device_new (CUcontext context, GError **error);
void cf_device_free (CfDevice *device);

/* Makes the context current on this thread, and undoes that. */
gboolean cf_device_enter (CfDevice *device, GError **error);
void cf_device_leave (void);

/* Loads on first use. Kernel names are unique across all fatbins. */
CUfunction cf_device_get_function (CfDevice *device, gconstpointer fatbin,
    const char *name, gboolean uses_shared, GError **error);
