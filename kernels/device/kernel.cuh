/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

/* Defines a kernel that the host finds by @name. It calls the device function
 * in the last argument. @bounds are the arguments of __launch_bounds__, in
 * parentheses. */
#define CF_KERNEL(name, Arguments, bounds, ...) \
  extern "C" __global__ void __launch_bounds__ bounds name ( \
      const __grid_constant__ Arguments args) \
  { \
    __VA_ARGS__ (args); \
  }

static __device__ __forceinline__ void
await_kernel_before (void)
{
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* Lets the next kernel start now, if it is launched with starts_early. */
static __device__ __forceinline__ void
start_kernel_after (void)
{
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

/* This is CF_KERNEL for a kernel that may be launched with starts_early. It
 * first waits for the previous kernel. That wait does not order __ldg(), so use
 * __ldg() only on data that was complete before the last launch without
 * starts_early. */
#define CF_EARLY_KERNEL(name, Arguments, bounds, ...) \
  CF_KERNEL (name, Arguments, bounds, await_kernel_before (); __VA_ARGS__)
