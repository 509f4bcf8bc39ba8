/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions access rows of device memory in vectors of 16 bytes. The
 * aligned case is one inline instruction. The other cases are rare, and stay
 * out of line to keep kernels small. */
#pragma once

#include "kernels/core/image.h"
#include "kernels/device/units.h"

#define CF_DEVICE static __device__ __forceinline__

/* A stride fits an int, but without this PTX nvcc multiplies in 64 bits. */
CF_DEVICE uint8_t *
plane_row (const CfPlane &plane, int y)
{
  ptrdiff_t offset;

  asm("mul.wide.s32 %0, %1, %2;"
      : "=l"(offset)
      : "r"(y), "r"((int) plane.stride));
  return plane.data + offset;
}

/* Returns @from + @count * @step. It is written in PTX, so that it stays one
 * instruction and equal calls share it. */
CF_DEVICE const uint8_t *
advance (const uint8_t *from, int count, int step)
{
  const uint8_t *to;

  asm("mad.wide.s32 %0, %1, %2, %3;"
      : "=l"(to)
      : "r"(count), "r"(step), "l"(from));
  return to;
}

/* The rows of an aligned plane can be read up to their next multiple of 16
 * bytes. */
CF_DEVICE bool
plane_is_aligned (const CfPlane &plane)
{
  return (((uint32_t) (uintptr_t) plane.data | (uint32_t) plane.stride) &
             (VECTOR_BYTES - 1)) == 0;
}

/* Loads 16 bytes from any address. It reads nothing outside the row, and
 * returns zeros for the bytes beyond its end. */
[[maybe_unused]] static __device__ __noinline__ uint4
load_unaligned (const uint8_t *row, int offset, int row_bytes)
{
  const uint8_t *from = row + offset;
  int skew = (uintptr_t) from & 3;
  uint32_t word[5] = {};

  if (offset >= skew && offset - skew + (int) sizeof word <= row_bytes) {
#pragma unroll
    for (int i = 0; i < 5; i++)
      word[i] = __ldg ((const uint32_t *) (from - skew) + i);
#pragma unroll
    for (int i = 0; i < 4; i++)
      word[i] = __funnelshift_r (word[i], word[i + 1], 8 * skew);
  } else {
#pragma unroll
    for (int i = 0; i < VECTOR_BYTES; i++) {
      if (offset + i < row_bytes)
        word[i / 4] |= (uint32_t) __ldg (from + i) << 8 * (i % 4);
    }
  }
  return make_uint4 (word[0], word[1], word[2], word[3]);
}

/* Stores the first @count bytes of @value, or all 16, at any address. */
[[maybe_unused]] static __device__ __noinline__ void
store_unaligned (uint8_t *to, int count, uint4 value)
{
  const uint32_t word[4] = { value.x, value.y, value.z, value.w };
  int whole_words = ((uintptr_t) to & 3) == 0 ? count / 4 : 0;

#pragma unroll
  for (int i = 0; i < 4; i++) {
    if (i < whole_words) {
      ((uint32_t *) to)[i] = word[i];
      continue;
    }
#pragma unroll
    for (int k = 0; k < 4; k++) {
      if (4 * i + k < count)
        to[4 * i + k] = word[i] >> 8 * k;
    }
  }
}

/* Returns 16 bytes of row @y from @offset, a multiple of 16 that is not
 * negative. Bytes at or beyond @row_bytes are undefined. The kernel must not
 * write to this plane. */
CF_DEVICE uint4
load_vector (const CfPlane &plane, int y, int offset, int row_bytes)
{
  const uint8_t *row = plane_row (plane, y);

  if (!plane_is_aligned (plane))
    return load_unaligned (row, offset, row_bytes);
  return offset < row_bytes ? __ldg ((const uint4 *) (row + offset)) : uint4{};
}

/* Writes to row @y from @offset, a multiple of 16, up to @row_bytes at most. */
CF_DEVICE void
store_vector (
    const CfPlane &plane, int y, int offset, int row_bytes, uint4 value)
{
  uint8_t *to = plane_row (plane, y) + offset;

  if (plane_is_aligned (plane) && offset + VECTOR_BYTES <= row_bytes)
    *(uint4 *) to = value;
  else if (offset < row_bytes)
    store_unaligned (to, row_bytes - offset, value);
}

/* This holds whole vectors as 32-bit words. They stay in registers as long as
 * all indices are constants. */
template <int N> struct Words {
  static_assert (N % 4 == 0, "a vector has four words");
  uint32_t word[N];

  __device__ __forceinline__ uint32_t &operator[] (int i)
  {
    return word[i];
  }

  __device__ __forceinline__ uint32_t operator[] (int i) const
  {
    return word[i];
  }

  __device__ __forceinline__ uint4 vector (int i) const
  {
    return make_uint4 (
        word[4 * i], word[4 * i + 1], word[4 * i + 2], word[4 * i + 3]);
  }

  __device__ __forceinline__ void set_vector (int i, uint4 value)
  {
    word[4 * i] = value.x;
    word[4 * i + 1] = value.y;
    word[4 * i + 2] = value.z;
    word[4 * i + 3] = value.w;
  }
};

/* These are load_vector() and store_vector() for several consecutive
 * vectors. */
template <int N>
CF_DEVICE Words<N>
load_words (const CfPlane &plane, int y, int offset, int row_bytes)
{
  Words<N> words;

#pragma unroll
  for (int i = 0; i < N / 4; i++)
    words.set_vector (
        i, load_vector (plane, y, offset + i * VECTOR_BYTES, row_bytes));
  return words;
}

template <int N>
CF_DEVICE void
store_words (const CfPlane &plane, int y, int offset, int row_bytes,
    const Words<N> &words)
{
#pragma unroll
  for (int i = 0; i < N / 4; i++)
    store_vector (
        plane, y, offset + i * VECTOR_BYTES, row_bytes, words.vector (i));
}
