/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GStreamer's CUDA library, from 1.22 to 1.28, refuses a driver that lacks
 * these symbols. The tests never need them to work. */

/* cuda.h stays out, because its prototypes would not match. */
#define CUDA_ERROR_NOT_SUPPORTED 801

#define UNSUPPORTED(name) \
  int name (void) \
  { \
    return CUDA_ERROR_NOT_SUPPORTED; \
  }

UNSUPPORTED (cuCtxDisablePeerAccess)
UNSUPPORTED (cuCtxEnablePeerAccess)
UNSUPPORTED (cuCtxGetLimit)
UNSUPPORTED (cuCtxSetLimit)
UNSUPPORTED (cuDeviceCanAccessPeer)
UNSUPPORTED (cuDeviceGetUuid)
UNSUPPORTED (cuGLGetDevices_v2)
UNSUPPORTED (cuGraphicsGLRegisterBuffer)
UNSUPPORTED (cuGraphicsGLRegisterImage)
UNSUPPORTED (cuGraphicsMapResources)
UNSUPPORTED (cuGraphicsResourceGetMappedPointer_v2)
UNSUPPORTED (cuGraphicsResourceSetMapFlags_v2)
UNSUPPORTED (cuGraphicsSubResourceGetMappedArray)
UNSUPPORTED (cuGraphicsUnmapResources)
UNSUPPORTED (cuGraphicsUnregisterResource)
UNSUPPORTED (cuIpcCloseMemHandle)
UNSUPPORTED (cuIpcGetEventHandle)
UNSUPPORTED (cuIpcGetMemHandle)
UNSUPPORTED (cuIpcOpenEventHandle)
UNSUPPORTED (cuIpcOpenMemHandle)
UNSUPPORTED (cuLaunchHostFunc)
UNSUPPORTED (cuLaunchKernel)
UNSUPPORTED (cuMemcpyDtoDAsync_v2)
UNSUPPORTED (cuMemcpyDtoD_v2)
UNSUPPORTED (cuMemcpyDtoH_v2)
UNSUPPORTED (cuMemcpyHtoD_v2)
UNSUPPORTED (cuMemsetD2D16Async)
UNSUPPORTED (cuMemsetD2D16_v2)
UNSUPPORTED (cuMemsetD2D32Async)
UNSUPPORTED (cuMemsetD2D32_v2)
UNSUPPORTED (cuMemsetD2D8Async)
UNSUPPORTED (cuMemsetD2D8_v2)
UNSUPPORTED (cuTexObjectCreate)
UNSUPPORTED (cuTexObjectDestroy)
