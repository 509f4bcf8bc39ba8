/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/device.h"

#define OLDEST_CAPABILITY 75
#define EARLY_START_CAPABILITY 90

extern const unsigned long long cf_probe_fatbin[];

typedef struct {
  CUfunction function;
  /* The kernel has opted in to all the dynamic shared memory of a block. */
  gboolean may_use_shared;
} Kernel;

static void
unload_module (gpointer module)
{
  CF_CUDA (NULL, cuModuleUnload, module);
}

static gboolean
probe_kernels (CfDevice *device, GError **error)
{
  CUfunction probe = cf_device_get_function (
      device, cf_probe_fatbin, "cf_probe", FALSE, error);
  int compiled_for;

  if (!probe ||
      !CF_CUDA (error, cuFuncGetAttribute, &compiled_for,
          CU_FUNC_ATTRIBUTE_PTX_VERSION, probe))
    return FALSE;

  /* The GPU's own compute capability does not decide this. It may be running
   * code that was compiled for an older GPU, which does not wait for the
   * previous kernel. */
  device->starts_kernels_early = compiled_for >= EARLY_START_CAPABILITY;
  return TRUE;
}

CfDevice *
cf_device_new (CUcontext context, GError **error)
{
  CfDevice limits = { context };
  int major, minor;
  CUdevice gpu;

  if (!CF_CUDA (error, cuCtxGetDevice, &gpu) ||
      !CF_CUDA (error, cuDeviceGetAttribute, &major,
          CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, gpu) ||
      !CF_CUDA (error, cuDeviceGetAttribute, &minor,
          CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, gpu) ||
      !CF_CUDA (error, cuDeviceGetAttribute, &limits.multiprocessors,
          CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, gpu) ||
      !CF_CUDA (error, cuDeviceGetAttribute, &limits.max_shared_bytes,
          CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, gpu) ||
      !CF_CUDA (error, cuDeviceGetAttribute, &limits.reaches_registered,
          CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, gpu))
    return NULL;

  if (major * 10 + minor < OLDEST_CAPABILITY) {
    g_set_error (error, CF_CUDA_ERROR, CUDA_ERROR_NO_BINARY_FOR_GPU,
        "the GPU has compute capability %d.%d, and the kernels need %d.%d",
        major, minor, OLDEST_CAPABILITY / 10, OLDEST_CAPABILITY % 10);
    return NULL;
  }

  CfDevice *device = g_memdup2 (&limits, sizeof limits);
  g_mutex_init (&device->lock);
  device->modules = g_hash_table_new_full (NULL, NULL, NULL, unload_module);
  device->kernels =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  if (!probe_kernels (device, error)) {
    g_prefix_error (error,
        "the kernels do not load on this GPU, of compute capability %d.%d: ",
        major, minor);
    g_clear_pointer (&device, cf_device_free);
  }
  return device;
}

void
cf_device_free (CfDevice *device)
{
  g_hash_table_unref (device->kernels);
  g_hash_table_unref (device->modules);
  g_mutex_clear (&device->lock);
  g_free (device);
}

gboolean
cf_device_enter (CfDevice *device, GError **error)
{
  return CF_CUDA (error, cuCtxPushCurrent, device->context);
}

void
cf_device_leave (void)
{
  CUcontext popped;

  CF_CUDA (NULL, cuCtxPopCurrent, &popped);
}

static Kernel *
load_kernel (
    CfDevice *device, gconstpointer fatbin, const char *name, GError **error)
{
  CUmodule module = g_hash_table_lookup (device->modules, fatbin);
  Kernel kernel = { 0 };

  if (!module) {
    if (!CF_CUDA (error, cuModuleLoadData, &module, fatbin))
      return NULL;
    g_hash_table_insert (device->modules, (gpointer) fatbin, module);
  }
  if (!CF_CUDA (error, cuModuleGetFunction, &kernel.function, module, name))
    return NULL;

  Kernel *kept = g_memdup2 (&kernel, sizeof kernel);
  g_hash_table_insert (device->kernels, g_strdup (name), kept);
  return kept;
}

static gboolean
allow_shared_memory (const CfDevice *device, Kernel *kernel, GError **error)
{
  int fixed_bytes;

  kernel->may_use_shared =
      CF_CUDA (error, cuFuncGetAttribute, &fixed_bytes,
          CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, kernel->function) &&
      CF_CUDA (error, cuFuncSetAttribute, kernel->function,
          CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
          device->max_shared_bytes - fixed_bytes);
  return kernel->may_use_shared;
}

CUfunction
cf_device_get_function (CfDevice *device, gconstpointer fatbin,
    const char *name, gboolean uses_shared, GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&device->lock);
  Kernel *kernel = g_hash_table_lookup (device->kernels, name);

  if (!kernel && !(kernel = load_kernel (device, fatbin, name, error)))
    return NULL;
  if (uses_shared && !kernel->may_use_shared &&
      !allow_shared_memory (device, kernel, error))
    return NULL;
  return kernel->function;
}
