/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/blobs/blobs.h"
#include "tests/reference/picture.h"

/* To free. It does not need the rectangles of an area in any order. */
CfBlobs *ref_blobs (const RefPicture *in, const CfBlobsParams *params);

/* Between two CfBlobs. NULL, or a message to free. */
char *ref_blobs_compare (gconstpointer expected, gconstpointer actual);
