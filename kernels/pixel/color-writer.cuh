/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This code rounds a thread's pixels to the output's sample values, and stores
 * them as vectors. */
#pragma once

#include "kernels/device/floats.cuh"
#include "kernels/device/units.h"
#include "kernels/pixel/color-writer.h"
#include "kernels/pixel/sample.h"

constexpr int RUN = CF_WRITER_RUN;

/* These are a thread's pixels: the upper row, and then the lower. */
using Runs = CfPixel[2 * RUN];

CF_DEVICE CfPixel
average (const CfPixel &first, const CfPixel &second, bool straddles = false,
    const CfPixel &before = {})
{
  CfPixel mean = {};

#pragma unroll
  for (int c = 0; c < 3; c++)
    mean.value[c] = cf_color_average (
        straddles, before.value[c], first.value[c], second.value[c]);
  return mean;
}

/* Stores 1, 2 or 4 words at an address that is aligned to their total size. */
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

/* Stores the first @count bytes of @words, which lie before the end of a
 * row. */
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

/* This writes the two runs at (@x, @y). A warp has LANES threads side by side.
 * Only a GENERAL writer handles borders, partial runs and the rarer formats. */
template <int LANES, bool GENERAL, int ALPHA_PITCH = 0> struct RunWriter {
  const CfColorWriter &writer;
  const CfPlaneSizes &sizes;
  const Runs &runs;
  int x, y;
  /* This shared memory has room for a row of the warp's pixels. */
  uint4 *exchange;
  uint32_t in_border; /* This mask has a bit for each pixel. */
  /* If chroma straddles pixels, this holds the pixel before each run. */
  const CfPixel *before;
  /* Alpha stays in the shared tile, which leaves the registers to the
   * colours. */
  const float *alpha;
  /* This many warps lie to the left of this one. */
  unsigned column = blockIdx.x;

  /* Returns output component @c of @pixel, which is at index @i of the runs. */
  template <bool DIAGONAL = false>
  __device__ __forceinline__ float output (int c, CfPixel pixel, int i) const
  {
    if (GENERAL && c == 3)
      pixel.value[3] =
          writer.alpha_gain != 0 ? alpha[i / RUN * ALPHA_PITCH + i % RUN] : 0;

    float value = DIAGONAL && c < 3
        ? fmaf (writer.matrix[c][c], pixel.value[c], writer.matrix[c][3])
        : cf_color_output (&writer, c, &pixel);
    return GENERAL && in_border >> i & 1 ? writer.border[c] : value;
  }

  template <int N, bool CLIPS = GENERAL>
  __device__ __forceinline__ void store (
      int plane, int row, int offset, const uint32_t *words) const
  {
    constexpr int AT_ONCE = N < 4 ? N : 4;
    uint8_t *to = plane_row (writer.out.plane[plane], row) + offset;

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

  /* Stores more than one vector per thread. The warp first exchanges the data
   * through shared memory, so that each store covers whole sectors. */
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
            ((column - group) * VECTORS + i) * VECTOR_BYTES, &vector.x);
      }
    }
  }

  __device__ __forceinline__ uint32_t sample (float value, int c = 0) const
  {
    return max (min (round_to_int (value),
                    cf_component_max_value (&writer.out.format, c)),
        0);
  }

  /* Writes COUNT samples to @row of component @c's plane, from sample @first
   * on. @order is the __byte_perm() selector for the bytes of each word. */
  template <int SIZE, int COUNT>
  __device__ __forceinline__ void write_samples (int c, int first, int row,
      const float *values, uint32_t order = 0x3210) const
  {
    const CfFormat &format = writer.out.format;
    uint32_t words[SIZE * COUNT / 4];

    if (GENERAL && SIZE == 2 && format.big_endian)
      order = 0x2301;
#pragma unroll
    for (int i = 0; i < SIZE * COUNT / 4; i++) {
      words[i] = SIZE == 1
          ? saturate_bytes (values + 4 * i)
          : join_halfwords (sample (values[2 * i]), sample (values[2 * i + 1]))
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

  /* Returns the average that the chroma of pixels @i and @i + 1 is made
   * from. */
  __device__ __forceinline__ CfPixel pair (int i) const
  {
    if (GENERAL && writer.straddles_x)
      return average (
          runs[i], runs[i + 1], true, i % RUN ? runs[i - 1] : before[i / RUN]);
    return average (runs[i], runs[i + 1]);
  }

  template <int SIZE>
  __device__ __forceinline__ void write_chroma (int row) const
  {
    const CfComponent &u = writer.out.format.component[1];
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

  /* Writes COUNT components, from @first on, that are adjacent in every
   * pixel. */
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
    const CfFormat &format = writer.out.format;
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
    const CfComponent *place = writer.out.format.component;
    uint32_t order = 1 << 4 * place[1].offset | 2 << 4 * (place[0].offset + 2) |
        3 << 4 * place[2].offset;

#pragma unroll
    for (int row = 0; row < 2; row++) {
      float values[2 * RUN];

#pragma unroll
      for (int i = 0; i < RUN; i++) {
        int index = row * RUN + i;

        values[2 * i] = GENERAL && x + i == writer.out.width
            ? 0
            : output (0, runs[index], index);
        values[2 * i + 1] = output (1 + i % 2, pair (index & ~1), index & ~1);
      }
      write_samples<SIZE, 2 * RUN> (
          0, 2 * x, y + row, values, SIZE == 1 ? order : 0x3210);
    }
  }

  __device__ __forceinline__ void write_bit_packed () const
  {
    const CfFormat &format = writer.out.format;

#pragma unroll
    for (int row = 0; row < 2; row++) {
      uint32_t words[RUN] = {};

#pragma unroll
      for (int i = 0; i < 4 * RUN; i++) {
        int c = i % 4, index = row * RUN + i / 4;

        words[i / 4] |= sample (output (c, runs[index], index), c)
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
      order |= c << 4 * writer.out.format.component[c].offset;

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
    writer.is_diagonal ? write_bytes<STEP, true> ()
                       : write_bytes<STEP, false> ();
  }

  __device__ __forceinline__ void write () const
  {
    const CfFormat &format = writer.out.format;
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
    else if (GENERAL && format.is_bit_packed)
      write_bit_packed ();
    else
      write_pixels<4> ();
  }
};

/* This holds 2x2 pixels in raster order. Its frame coordinates are even. */
struct Square {
  int x, y;
  CfPixel pixel[4];
  /* There is one for each row. With 4:2:0, the first serves both rows. */
  CfPixel chroma[2];
};

/* Returns the sample value of component @c for the frame's pixel (@x, @y). */
CF_DEVICE uint32_t
output_value (
    const CfColorWriter &writer, int c, const CfPixel &pixel, int x, int y)
{
  const CfRect &picture = writer.picture;
  int sample = round_to_int (cf_color_output (&writer, c, &pixel));

  if ((unsigned) (x - picture.x) >= (unsigned) picture.width ||
      (unsigned) (y - picture.y) >= (unsigned) picture.height)
    return writer.border[c];
  return max (min (sample, cf_component_max_value (&writer.out.format, c)), 0);
}

/* Writes the samples that begin at pixel @i of @square. */
CF_DEVICE void
write_pixel (const CfColorWriter &writer, const Square &square, int i)
{
  const CfImage &out = writer.out;
  const CfFormat &format = out.format;
  int x = square.x + i % 2, y = square.y + i / 2;
  bool has_spare = format.n_planes == 1 && format.component[1].x_shift;
  uint32_t packed = 0;

  if (y >= out.height || (x == out.width && !has_spare))
    return;
#pragma unroll
  for (int c = 0; c < 4; c++) {
    const CfComponent &place = format.component[c];

    if (c >= format.n_components || x & place.x_shift || y & place.y_shift)
      continue;

    uint32_t sample = x == out.width
        ? 0
        : output_value (writer, c,
              place.x_shift ? square.chroma[i / 2] : square.pixel[i], x, y);
    if (format.is_bit_packed)
      packed |= sample << format.depth * place.offset;
    else
      cf_format_store (&format,
          cf_component_row (&out, c, y >> place.y_shift) +
              (x >> place.x_shift) * place.step,
          sample);
  }
  if (format.is_bit_packed)
    store_unaligned (plane_row (out.plane[0], y) + 4 * x, 4, { packed });
}

/* Writes the square at (@x, @y), in any format and at any alignment. @pixel_at
 * returns the pixel of the picture that is nearest to a position in the
 * frame. */
template <typename PixelAt>
CF_DEVICE void
write_square (const CfColorWriter &writer, int x, int y, PixelAt pixel_at)
{
  Square square = { x, y };
  auto chroma_of = [&] (const CfPixel &first, const CfPixel &second, int row) {
    return writer.straddles_x
        ? average (first, second, true, pixel_at (x - 1, row))
        : average (first, second);
  };

  if (x >= writer.out.width)
    return;
#pragma unroll
  for (int i = 0; i < 4; i++)
    square.pixel[i] = pixel_at (x + i % 2, y + i / 2);
#pragma unroll
  for (int i = 0; i < 2; i++)
    square.chroma[i] =
        chroma_of (square.pixel[2 * i], square.pixel[2 * i + 1], y + i);

  if (writer.out.format.component[1].y_shift) {
    CfPixel above = {};

    if (writer.straddles_y)
      above = chroma_of (pixel_at (x, y - 1), pixel_at (x + 1, y - 1), y - 1);
    square.chroma[0] =
        average (square.chroma[0], square.chroma[1], writer.straddles_y, above);
  }
#pragma unroll
  for (int i = 0; i < 4; i++)
    write_pixel (writer, square, i);
}
