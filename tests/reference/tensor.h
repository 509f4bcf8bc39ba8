/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "kernels/ops/tensor/tensor.h"
#include "tests/reference/picture.h"

/* Sample @index of a dense tensor. */
double ref_tensor_get (CfTensorType type, const guint8 *bytes, gsize index);

/* NULL if @bytes are the tensor that @params make of @in, and otherwise a
 * message to free. */
char *ref_tensor_compare (
    const RefPicture *in, const CfTensorParams *params, const guint8 *bytes);
