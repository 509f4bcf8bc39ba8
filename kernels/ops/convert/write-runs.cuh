/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Rounds a thread's pixels to the output's codes, and stores them as vectors.
 */
#pragma once

#include "kernels/ops/convert/pixel.cuh"

/* 1, 2 or 4 words to an address that is aligned to them. */
template <int N>
CF_DEVICE void
store_aligned (uint8_t *to, const uint32_t *words)
{
  if constexpr (N == 4)
    *(uint4 *) to = make_uint4 (words[0], words[1], words[2], words[3]);
  else if constexpr (N == 2)
    *(uint2 *) to = make_uint2 (words[0], words[1]);
  else
    *(uint32_t *) to = words[0];
}

/* The bytes of up to four words that lie before a row's end. */
static __device__ __noinline__ void
store_tail (uint8_t *to, uint4 words, int count)
{
  for (int i = 0; i < count; i++) {
    to[i] = words.x;
    words = make_uint4 (__funnelshift_r (words.x, words.y, 8),
        __funnelshift_r (words.y, words.z, 8),
        __funnelshift_r (words.z, words.w, 8), words.w >> 8);
  }
}

/* Of the runs at (@x, @y). A warp has LANES threads side by side. Only a writer
 * that is GENERAL knows of borders, partial runs and the rarer formats. */
template <int LANES, bool GENERAL> struct RunWriter {
  const CfConvertPlan &plan;
  const CfPlaneSizes &sizes;
  const Runs &runs;
  int x, y;
  uint4 *exchange; /* shared memory for a row of the warp's pixels */
  uint32_t in_border; /* a bit for each pixel */
  const CfPixel *before; /* the pixel before each run, if chroma straddles */
  const float *alpha; /* in the tile, to leave the registers to colours */

  /* Component @c of @pixel, which stands for pixel @i. */
  template <bool DIAGONAL = false>
  __device__ __forceinline__ float output (int c, CfPixel pixel, int i) const
  {
    if (GENERAL && c == 3)
      pixel.value[3] = plan.reads_alpha
          ? alpha[i / RUN * CF_CONVERT_TILE_PITCH + i % RUN]
          : 0;

    float value = DIAGONAL && c < 3
        ? fmaf (plan.matrix[c][c], pixel.value[c], plan.matrix[c][3])
        : cf_convert_output (&plan, c, &pixel);
    return GENERAL && in_border >> i & 1 ? plan.border[c] : value;
  }

  template <int N, bool CLIPS = GENERAL>
  __device__ __forceinline__ void store (
      int plane, int row, int offset, const uint32_t *words) const
  {
    constexpr int AT_ONCE = N < 4 ? N : 4;
    uint8_t *to = plane_row (plan.out.plane[plane], row) + offset;

    if (GENERAL && row >= sizes.rows[plane])
      return;
#pragma unroll
    for (int i = 0; i < N; i += AT_ONCE) {
      int room = sizes.row_bytes[plane] - offset - 4 * i;

      if (!CLIPS || room >= 4 * AT_ONCE)
        store_aligned<AT_ONCE> (to + 4 * i, words + i);
      else if (room > 0)
        store_tail (to + 4 * i,
            make_uint4 (words[i], words[i + 1 % AT_ONCE],
                words[i + 2 % AT_ONCE], words[i + 3 % AT_ONCE]),
            room);
    }
  }

  /* More than a vector of each thread changes hands within the warp, so that
   * each store covers whole sectors. */
  template <int N>
  __device__ __forceinline__ void store_together (
      int plane, int row, const uint32_t *words) const
  {
    constexpr int VECTORS = LANES * N / 4, AT_ONCE = N % 4 ? 2 : 4;
    int top = row - 2 * (threadIdx.x / LANES);

    __syncwarp ();
#pragma unroll
    for (int i = 0; i < N; i += AT_ONCE)
      store_aligned<AT_ONCE> (
          (uint8_t *) exchange + 4 * (threadIdx.x * N + i), words + i);
    __syncwarp ();

#pragma unroll
    for (int k = 0; k < (N + 3) / 4; k++) {
      unsigned i = threadIdx.x + k * WARP,
               group = LANES < WARP ? i / VECTORS : 0;

      if (i < WARP * N / 4) {
        uint4 vector = exchange[i];

        store<4, true> (plane, top + 2 * group,
            ((blockIdx.x - group) * VECTORS + i) * VECTOR_BYTES, &vector.x);
      }
    }
  }

  __device__ __forceinline__ uint32_t code (float value, int c = 0) const
  {
    return max (
        min (round_to_int (value), cf_component_max_code (&plan.out.format, c)),
        0);
  }

  /* COUNT samples of @c's plane, from sample @first of @row on. The bytes of
   * each word are put in @order. */
  template <int SIZE, int COUNT>
  __device__ __forceinline__ void write_samples (int c, int first, int row,
      const float *values, uint32_t order = 0x3210) const
  {
    const CfFormat &format = plan.out.format;
    uint32_t words[SIZE * COUNT / 4];

    if (GENERAL && SIZE == 2 && format.big_endian)
      order = 0x2301;
#pragma unroll
    for (int i = 0; i < SIZE * COUNT / 4; i++) {
      words[i] = SIZE == 1
          ? saturate_bytes (values + 4 * i)
          : join_fields (code (values[2 * i]), code (values[2 * i + 1]))
              << format.shift;
      if (order != 0x3210)
        words[i] = __byte_perm (words[i], 0, order);
    }
    if constexpr (SIZE * COUNT > VECTOR_BYTES)
      store_together<SIZE * COUNT / 4> (format.component[c].plane, row, words);
    else
      store<SIZE * COUNT / 4> (
          format.component[c].plane, row, first * SIZE, words);
  }

  template <int SIZE> __device__ __forceinline__ void write_plane (int c) const
  {
    float values[2 * RUN];

#pragma unroll
    for (int i = 0; i < 2 * RUN; i++)
      values[i] = output (c, runs[i], i);
    write_samples<SIZE, RUN> (c, x, y, values);
    write_samples<SIZE, RUN> (c, x, y + 1, values + RUN);
  }

  /* What the chroma of pixels @i and @i + 1 is made from. */
  __device__ __forceinline__ CfPixel pair (int i) const
  {
    if (GENERAL && plan.straddles_x)
      return average (
          runs[i], runs[i + 1], true, i % RUN ? runs[i - 1] : before[i / RUN]);
    return average (runs[i], runs[i + 1]);
  }

  template <int SIZE>
  __device__ __forceinline__ void write_chroma (int row) const
  {
    const CfComponent &u = plan.out.format.component[1];
    int to = (y >> u.y_shift) + row;
    float values[2][RUN / 2], pairs[RUN];

#pragma unroll
    for (int i = 0; i < RUN; i += 2) {
      CfPixel mean = pair (row * RUN + i);

      if (row == 0 && u.y_shift)
        mean = average (mean, pair (RUN + i));
      values[0][i / 2] = output (1, mean, row * RUN + i);
      values[1][i / 2] = output (2, mean, row * RUN + i);
    }
    if (u.step == SIZE) {
      write_samples<SIZE, RUN / 2> (1, x / 2, to, values[0]);
      write_samples<SIZE, RUN / 2> (2, x / 2, to, values[1]);
      return;
    }
#pragma unroll
    for (int i = 0; i < RUN; i++)
      pairs[i] = u.offset ? values[1 - i % 2][i / 2] : values[i % 2][i / 2];
    write_samples<SIZE, RUN> (1, x, to, pairs);
  }

  /* COUNT components from @first on, which follow each other in every pixel. */
  template <int SIZE, int COUNT>
  __device__ __forceinline__ void write_interleaved (int first) const
  {
#pragma unroll
    for (int row = 0; row < 2; row++) {
      float values[COUNT * RUN];

#pragma unroll
      for (int i = 0; i < COUNT * RUN; i++)
        values[i] = output (first + i % COUNT, runs[row * RUN + i / COUNT],
            row * RUN + i / COUNT);
      write_samples<SIZE, COUNT * RUN> (first, COUNT * x, y + row, values);
    }
  }

  template <int SIZE> __device__ __forceinline__ void write_planes () const
  {
    const CfFormat &format = plan.out.format;
    const CfComponent &other = format.component[1];
    bool has_planes = !other.x_shift && other.step == SIZE;

#pragma unroll 1
    for (int c = 0; c < (has_planes ? 3 : 1); c++) {
      __builtin_assume (c < 3);
      write_plane<SIZE> (c);
    }
    if (other.x_shift) {
      write_chroma<SIZE> (0);
      if (!other.y_shift)
        write_chroma<SIZE> (1);
    } else if constexpr (GENERAL && SIZE == 1) {
      if (other.step == 2)
        write_interleaved<1, 2> (1);
      if (format.has_alpha)
        write_plane<1> (3);
    }
  }

  template <int SIZE> __device__ __forceinline__ void write_packed_422 () const
  {
    const CfComponent *place = plan.out.format.component;
    uint32_t order = 1 << 4 * place[1].offset | 2 << 4 * (place[0].offset + 2) |
        3 << 4 * place[2].offset;

#pragma unroll
    for (int row = 0; row < 2; row++) {
      float values[2 * RUN];

#pragma unroll
      for (int i = 0; i < RUN; i++) {
        int index = row * RUN + i;

        values[2 * i] = GENERAL && x + i == plan.out.width
            ? 0
            : output (0, runs[index], index);
        values[2 * i + 1] = output (1 + i % 2, pair (index & ~1), index & ~1);
      }
      write_samples<SIZE, 2 * RUN> (
          0, 2 * x, y + row, values, SIZE == 1 ? order : 0x3210);
    }
  }

  __device__ __forceinline__ void write_fields () const
  {
    const CfFormat &format = plan.out.format;

#pragma unroll
    for (int row = 0; row < 2; row++) {
      uint32_t words[RUN] = {};

#pragma unroll
      for (int i = 0; i < 4 * RUN; i++) {
        int c = i % 4, index = row * RUN + i / 4;

        words[i / 4] |= code (output (c, runs[index], index), c)
            << format.depth * format.component[c].offset;
      }
      store_together<RUN> (0, y + row, words);
    }
  }

  template <int STEP, bool DIAGONAL>
  __device__ __forceinline__ void write_bytes () const
  {
    uint32_t order = 0;

#pragma unroll
    for (int c = 0; c < STEP; c++)
      order |= c << 4 * plan.out.format.component[c].offset;

#pragma unroll
    for (int row = 0; row < 2; row++) {
      uint32_t words[RUN];

#pragma unroll
      for (int i = 0; i < RUN; i++) {
        float values[4] = {};

#pragma unroll
        for (int c = 0; c < STEP; c++)
          values[c] = output<DIAGONAL> (c, runs[row * RUN + i], row * RUN + i);
        words[i] = __byte_perm (saturate_bytes (values), 0, order);
      }
#pragma unroll
      for (int i = 0; STEP == 3 && i < 6; i++) {
        constexpr uint32_t joins[] = { 0x4210, 0x5421, 0x6542 };

        words[i] =
            __byte_perm (words[i + i / 3], words[i + i / 3 + 1], joins[i % 3]);
      }
      store_together<RUN * STEP / 4> (0, y + row, words);
    }
  }

  template <int STEP> __device__ __forceinline__ void write_pixels () const
  {
    plan.is_diagonal ? write_bytes<STEP, true> () : write_bytes<STEP, false> ();
  }

  __device__ __forceinline__ void write () const
  {
    const CfFormat &format = plan.out.format;
    int step = format.component[0].step;

    if (step == format.sample_size)
      step == 1 ? write_planes<1> () : write_planes<2> ();
    else if (step == 2)
      write_packed_422<1> ();
    else if (step == 3)
      write_pixels<3> ();
    else if (GENERAL && format.component[1].x_shift)
      write_packed_422<2> ();
    else if (GENERAL && step == 8)
      write_interleaved<2, 4> (0);
    else if (GENERAL && format.in_fields)
      write_fields ();
    else
      write_pixels<4> ();
  }
};
