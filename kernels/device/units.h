/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Kernels and their launchers share these sizes: the bytes in a vector, and the
 * threads in a warp. */
#pragma once

#define VECTOR_BYTES 16
#define WARP 32
