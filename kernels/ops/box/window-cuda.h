/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the launchers of all filters over a window share. Each function's task
 * is a CfWindowTask. */
#pragma once

#include "kernels/cuda/stream.h"
#include "kernels/ops/box/window.h"

/* Whether all rows of the input and the output start at whole vectors. */
gboolean cf_window_is_aligned (const CfTask *task);

/* The condition of paths that take an aligned frame and a window of 3x3. */
gboolean cf_window_is_aligned_3x3 (const CfTask *task);

/* The task's planes, without bands. */
CfWindowFrame cf_window_frame (const CfTask *task);

/* Runs a kernel that is built on neighbours.cuh. Its arguments begin with
 * @frame, whose bands this sets. */
gboolean cf_window_launch_small (CfTask *task, gconstpointer fatbin,
    const char *kernel, CfWindowFrame *frame, GError **error);

/* The same for a kernel that is built on regions.cuh, and visits all rows. */
gboolean cf_window_launch_on_cover (CfTask *task, gconstpointer fatbin,
    const char *kernel, CfWindowFrame *frame, GError **error);

/* Gets the task's regions, if any, to the device. Sends only those that have
 * changed. */
gboolean cf_window_send_regions (
    CfTask *task, CfRegionList *list, GError **error);

/* If there are regions, puts the input back wherever none covers the output. */
gboolean cf_window_restore_around (
    CfTask *task, const CfRegionList *list, GError **error);

/* Does both, for a filter that has no use for the list itself. */
gboolean cf_window_restore (CfTask *task, GError **error);
