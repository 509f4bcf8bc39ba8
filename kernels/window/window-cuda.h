/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launchers of all window filters share these functions. Their task
 * argument is always a CfWindowTask. */
#pragma once

#include "kernels/cuda/stream.h"
#include "kernels/window/launch.h"

/* Returns whether all rows of the input and the output are aligned to 16
 * bytes. */
gboolean cf_window_is_aligned (const CfTask *task);

/* Returns whether the frames are aligned and the window is 3x3. */
gboolean cf_window_is_aligned_3x3 (const CfTask *task);

/* Returns the task's planes as a kernel argument. Its bands are not set yet. */
CfWindowFrame cf_window_frame (const CfTask *task);

/* Launches a kernel that is built on neighbours.cuh. The kernel's arguments
 * begin with @frame, whose bands this function sets. */
gboolean cf_window_launch_small (CfTask *task, gconstpointer fatbin,
    const char *kernel, CfWindowFrame *frame, GError **error);

/* This is like cf_window_launch_small(), for a kernel that is built on
 * regions.cuh and visits all rows. */
gboolean cf_window_launch_on_cover (CfTask *task, gconstpointer fatbin,
    const char *kernel, CfWindowFrame *frame, GError **error);

/* Uploads the task's regions, if it has any, and describes them in @list.
 * Batches of regions that have not changed are skipped. */
gboolean cf_window_send_regions (
    CfTask *task, CfRegionList *list, GError **error);

/* If there are regions, this restores the input in the parts of the output that
 * none of them covers. */
gboolean cf_window_restore_around (
    CfTask *task, const CfRegionList *list, GError **error);

/* Calls cf_window_send_regions() and cf_window_restore_around(), for a filter
 * that does not need the list itself. */
gboolean cf_window_restore (CfTask *task, GError **error);
