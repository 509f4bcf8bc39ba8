/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

/* Gives a device function, named last, an entry point that the host finds by
 * @name. @bounds are those of __launch_bounds__, in parentheses. */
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

/* As CF_KERNEL, for one that may be launched with starts_early. The wait does
 * not order __ldg(), so that is only for data that was complete before the last
 * launch without starts_early. */
#define CF_EARLY_KERNEL(name, Arguments, bounds, ...) \
  CF_KERNEL (name, Arguments, bounds, await_kernel_before (); __VA_ARGS__)
