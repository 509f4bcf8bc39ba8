/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sizes that kernels work in, and that their launchers count in. */
#pragma once

#define VECTOR_BYTES 16
#define WARP 32
