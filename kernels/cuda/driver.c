/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/driver.h"

#include <gmodule.h>

#define LIBRARY "libcuda.so.1"

CfDriver cf_driver;

G_DEFINE_QUARK (cf_cuda_error, cf_cuda_error)

gboolean
cf_driver_check (CUresult result, const char *call, GError **error)
{
  const char *name = NULL, *text = NULL;

  if (G_LIKELY (result == CUDA_SUCCESS))
    return TRUE;

  if (cf_driver.cuGetErrorName (result, &name) != CUDA_SUCCESS ||
      cf_driver.cuGetErrorString (result, &text) != CUDA_SUCCESS)
    name = text = "unknown error";

  if (error)
    g_set_error (
        error, CF_CUDA_ERROR, result, "%s failed: %s (%s)", call, text, name);
  else
    g_log ("cudafilters", G_LOG_LEVEL_INFO, "%s failed: %s", call, name);
  return FALSE;
}

/* Returns why the driver cannot be loaded, or NULL. */
static gpointer
load_once (gpointer unused)
{
#define SYMBOL(name) { G_STRINGIFY (name), (gpointer *) &cf_driver.name },
  static const struct {
    const char *name;
    gpointer *member;
  } symbols[] = { CF_DRIVER_FUNCTIONS (SYMBOL) };
  GModule *module = g_module_open (LIBRARY, G_MODULE_BIND_LOCAL);

  if (!module)
    return g_strdup_printf (
        "no NVIDIA driver was found (%s)", g_module_error ());

  for (gsize i = 0; i < G_N_ELEMENTS (symbols); i++) {
    if (!g_module_symbol (module, symbols[i].name, symbols[i].member))
      return g_strdup_printf (
          "the NVIDIA driver is too old: it has no %s", symbols[i].name);
  }
  return NULL;
}

int
cf_driver_count_devices (GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const char *failure = g_once (&once, load_once, NULL);
  int version = 0, count = 0;

  if (failure) {
    g_set_error_literal (error, CF_CUDA_ERROR, CUDA_ERROR_NO_DEVICE, failure);
    return 0;
  }
  if (!CF_CUDA (error, cuInit, 0) ||
      !CF_CUDA (error, cuDriverGetVersion, &version) ||
      !CF_CUDA (error, cuDeviceGetCount, &count))
    return 0;

  /* Machine code runs on any driver of its toolkit's major version or later. */
  if (version / 1000 < CUDA_VERSION / 1000) {
    g_set_error (error, CF_CUDA_ERROR, CUDA_ERROR_NOT_SUPPORTED,
        "the NVIDIA driver is too old: it supports CUDA %d.%d, and the plugin "
        "was built with CUDA %d. Upgrade the driver, or build with an older "
        "nvcc",
        version / 1000, version % 1000 / 10, CUDA_VERSION / 1000);
    return 0;
  }
  if (count == 0)
    g_set_error_literal (
        error, CF_CUDA_ERROR, CUDA_ERROR_NO_DEVICE, "there is no CUDA device");
  return count;
}

void
cf_driver_free (CfMemoryKind kind, gpointer data)
{
  if (kind == CF_MEMORY_DEVICE)
    CF_CUDA (NULL, cuMemFree, (CUdeviceptr) data);
  else
    CF_CUDA (NULL, cuMemFreeHost, data);
}
