/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Full-range gray. The output is GRAY8, GRAY16_LE for deeper input, or a gray
 * picture in the input's format. */
#pragma once

#include "kernels/core/call.h"
#include "kernels/pixel/color.h"

typedef struct {
  CfGrayMethod method; /* matters for RGB input only */
} CfGrayParams;

CF_DECLARE_OPERATION (gray, CfGrayParams)
