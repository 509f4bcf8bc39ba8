/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launcher calls these for the steps before and after the labelling. */
#pragma once

#include "kernels/cuda/stream.h"
#include "kernels/ops/blobs/launch.h"

/* Queues the kernels that the method needs before the scan. They fill the bits
 * of @args, or give it a least_value. */
gboolean cf_blobs_launch_method (
    CfBlobsTask *self, CfBlobsArguments *args, GError **error);

/* Queues the drawing of the output from the scan's bits. */
gboolean cf_blobs_launch_mask (
    CfBlobsTask *self, const CfBlobsArguments *args, GError **error);

/* Gives @args its labels and totals. */
gboolean cf_blobs_reserve_shapes (
    CfBlobsTask *self, CfBlobsArguments *args, GError **error);

/* Queues the kernels that follow the listing kernel. */
gboolean cf_blobs_launch_shapes (
    CfBlobsTask *self, const CfBlobsArguments *args, GError **error);

/* Fills in the sorted list and its shapes, once those kernels have finished. */
void cf_blobs_collect_shapes (CfBlobsTask *self, CfBlobs *blobs);
