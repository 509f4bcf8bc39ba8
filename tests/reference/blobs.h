/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/blobs/blobs.h"
#include "tests/reference/picture.h"

/* The caller frees the result. The rectangles of an area may be in any order.
 */
CfBlobs *ref_blobs (const RefPicture *in, const CfBlobsParams *params);

/* Compares two CfBlobs. Returns NULL, or a message to free. */
char *ref_blobs_compare (gconstpointer expected, gconstpointer actual);
/* This also compares their shapes. */
char *ref_blobs_compare_shapes (gconstpointer expected, gconstpointer actual);
