/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions describe the driver and its GPU. If CUDA_VISIBLE_DEVICES has
 * a comma, there are two identical GPUs. */
#include "tests/fake-driver/fake.h"

CUresult
cuInit (unsigned Flags)
{
  const char *visible = g_getenv ("CUDA_VISIBLE_DEVICES");

  return visible && !*visible ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult
cuDriverGetVersion (int *driverVersion)
{
  *driverVersion = CUDA_VERSION;
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGetCount (int *count)
{
  const char *visible = g_getenv ("CUDA_VISIBLE_DEVICES");

  *count = visible && strchr (visible, ',') ? 2 : 1;
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGet (CUdevice *device, int ordinal)
{
  int count;

  cuDeviceGetCount (&count);
  *device = ordinal;
  return ordinal >= 0 && ordinal < count ? CUDA_SUCCESS
                                         : CUDA_ERROR_INVALID_DEVICE;
}

CUresult
cuDeviceGetName (char *name, int len, CUdevice dev)
{
  g_strlcpy (name, "Fake GPU", len);
  return CUDA_SUCCESS;
}

CUresult
cuDeviceGetAttribute (int *pi, CUdevice_attribute attrib, CUdevice dev)
{
  static const int values[CU_DEVICE_ATTRIBUTE_MAX] = {
    [CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM] = 1,
    [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = 7,
    [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = 5,
    [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = 65536,
    [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 40,
    [CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT] = 512,
    [CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING] = 1,
  };

  if (attrib >= CU_DEVICE_ATTRIBUTE_MAX)
    return CUDA_ERROR_INVALID_VALUE;
  *pi = values[attrib];
  return CUDA_SUCCESS;
}

#define ERROR(name, text) [name] = { #name, text }
static const struct {
  const char *name, *text;
} errors[CUDA_ERROR_UNKNOWN + 1] = {
  ERROR (CUDA_ERROR_OUT_OF_MEMORY, "out of memory"),
  ERROR (CUDA_ERROR_NO_DEVICE, "no CUDA-capable device is detected"),
  ERROR (CUDA_ERROR_ECC_UNCORRECTABLE, "uncorrectable ECC error"),
  ERROR (CUDA_ERROR_NOT_SUPPORTED, "not faked"),
};

CUresult
cuGetErrorName (CUresult error, const char **pStr)
{
  *pStr = errors[error].name ? errors[error].name : "CUDA_ERROR_UNKNOWN";
  return CUDA_SUCCESS;
}

CUresult
cuGetErrorString (CUresult error, const char **pStr)
{
  *pStr = errors[error].text ? errors[error].text : "unknown error";
  return CUDA_SUCCESS;
}
