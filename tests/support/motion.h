/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This runs the motion detector on one CPU thread. Other back ends, other
 * layouts and the element must agree with its results. */
#pragma once

#include "kernels/core/backend.h"
#include "tests/reference/motion.h"

/* @cpu keeps the history, and owns the results. If @mask is not NULL, it is
 * replaced with the mask in the same format. */
const CfMotion *motion_watch (CfBackend *cpu, const RefPicture *in,
    const CfMotionParams *params, RefPicture **mask);
