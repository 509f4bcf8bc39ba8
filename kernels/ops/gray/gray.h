/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This operation computes gray. The output is full-range GRAY8, or GRAY16_LE
 * for deeper input, or a gray picture in the input's format. */
#pragma once

#include "kernels/core/call.h"
#include "kernels/pixel/color.h"

typedef struct {
  CfGrayMethod method; /* The method matters only for RGB input. */
} CfGrayParams;

CF_DECLARE_OPERATION (gray, CfGrayParams)
