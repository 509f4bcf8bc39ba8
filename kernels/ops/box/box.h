/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Replaces each sample of every component by the mean of its window, rounded to
 * nearest. The input and the output have the same format and size. */
#pragma once

#include "kernels/window/params.h"

CF_DECLARE_OPERATION (box, CfWindowParams)
