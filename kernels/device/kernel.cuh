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
