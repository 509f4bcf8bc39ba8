/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/tensor/tensor.h"
#include "tests/reference/picture.h"

/* Tests hold a tensor as a GRAY8 picture. This returns its bytes, to free. */
guint8 *ref_tensor_bytes (const RefPicture *tensor);

/* Returns sample @index of a dense tensor. */
double ref_tensor_get (CfTensorType type, const guint8 *bytes, gsize index);

/* Returns NULL if @bytes is the tensor that @params make of @in, and otherwise
 * a message to free. */
char *ref_tensor_compare (
    const RefPicture *in, const CfTensorParams *params, const guint8 *bytes);
