/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/motion/motion.h"
#include "tests/reference/picture.h"

/* What has been learnt from frames of one format and size. */
typedef struct RefWatcher RefWatcher;

RefWatcher *ref_motion_new (int width, int height);
void ref_motion_free (RefWatcher *motion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (RefWatcher, ref_motion_free)

/* Takes the next frame, and returns its results, to free. */
CfMotion *ref_motion (
    RefWatcher *motion, const RefPicture *in, const CfMotionParams *params);

/* The mask of the frame @in that it took last. @format is the input's, or
 * ref_gray_format() of it. */
RefPicture *ref_motion_mask (
    const RefWatcher *motion, const RefPicture *in, GstVideoFormat format);

/* Between two CfMotion. NULL, or a message to free. */
char *ref_motion_compare (gconstpointer expected, gconstpointer actual);
