/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These are the sample types of tensors. An operation sees a tensor as a gray
 * image of bytes. */
#pragma once

#include "kernels/core/image.h"

#include <string.h>

typedef enum {
  CF_TENSOR_UINT8,
  CF_TENSOR_INT8,
  CF_TENSOR_UINT16,
  CF_TENSOR_INT16,
  CF_TENSOR_INT32,
  CF_TENSOR_FLOAT16,
  CF_TENSOR_FLOAT32,
  CF_TENSOR_FLOAT64,
  CF_N_TENSOR_TYPES
} CfTensorType;

/* clang-format off */
#define CF_FOR_EACH_TENSOR_TYPE(X) \
  X (CF_TENSOR_UINT8) X (CF_TENSOR_INT8) X (CF_TENSOR_UINT16) \
  X (CF_TENSOR_INT16) X (CF_TENSOR_INT32) X (CF_TENSOR_FLOAT16) \
  X (CF_TENSOR_FLOAT32) X (CF_TENSOR_FLOAT64)
/* clang-format on */

CF_INLINE int
cf_tensor_sample_size (CfTensorType type)
{
  switch (type) {
    case CF_TENSOR_UINT8:
    case CF_TENSOR_INT8:
      return 1;
    case CF_TENSOR_INT32:
    case CF_TENSOR_FLOAT32:
      return 4;
    case CF_TENSOR_FLOAT64:
      return 8;
    default:
      return 2;
  }
}

CF_INLINE bool
cf_tensor_is_float (CfTensorType type)
{
  return type >= CF_TENSOR_FLOAT16;
}

typedef union {
  uint32_t bits;
  float value;
} CfFloatBits;

/* A half's exponent and fraction can be shifted into a float's. The factor of
 * 2^112 then corrects the exponent's bias. */
CF_INLINE float
cf_half_to_float (uint16_t half)
{
  CfFloatBits number = { (half & 0x7fffU) << 13 };

  if ((half & 0x7c00) == 0x7c00)
    number.bits |= 0x7f800000;
  else
    number.value *= 0x1p112F;
  return half >> 15 ? -number.value : number.value;
}

/* Rounds to the nearest half-precision value, with ties to even. @value must
 * not be NaN. */
CF_INLINE uint16_t
cf_float_to_half (float value)
{
  CfFloatBits number;

  number.value = value;
  uint32_t sign = number.bits >> 16 & 0x8000;
  number.bits &= 0x7fffffff;
  if (number.value >= 65520)
    return sign | 0x7c00;

  /* Floats just above 0.5 are spaced like subnormal halves, so adding 0.5 does
   * the rounding. */
  if (number.value < 0x1p-14F) {
    number.value += 0.5F;
    return sign | (number.bits & 0x7ff);
  }
  return sign |
      (number.bits - (112U << 23) + 0xfff + (number.bits >> 13 & 1)) >> 13;
}
