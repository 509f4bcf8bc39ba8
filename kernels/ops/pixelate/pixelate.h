/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This operation divides the frame into blocks of the window's size, from its
 * top left corner. It gives each sample the mean of its block, rounded to
 * nearest. A chroma sample belongs to the block of its first pixel. The input
 * and the output have the same format and size. */
#pragma once

#include "kernels/window/params.h"

CF_DECLARE_OPERATION (pixelate, CfWindowParams)
