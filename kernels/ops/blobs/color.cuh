/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is the colour reader on the GPU, which reads runs of 16 pixels. */
#pragma once

#include "kernels/ops/blobs/color.h"
#include "kernels/pixel/reader.cuh"

template <CfPacking PACKING> struct ColorRun {
  GrayRun<SAMPLE_SIZE<PACKING>> components[3];
};

/* Returns a sample of chroma component @i for each pixel of a run, from a plane
 * without luma. */
template <int SIZE>
CF_DEVICE GrayRun<SIZE>
read_chroma (const CfBlobsColorReader &reader, int i, int x, int y)
{
  const CfComponent &chroma = reader.chroma[i];
  int offset = (x >> chroma.x_shift) * chroma.step;
  bool is_interleaved = chroma.step > SIZE;
  uint32_t skip = chroma.offset * 0x1111;
  auto load = [&] (int from) {
    return load_words<4> (reader.chroma_planes[i], y >> chroma.y_shift, from,
        reader.chroma_row_bytes);
  };
  Words<4> first = load (offset & -VECTOR_BYTES);

  if (chroma.x_shift && is_interleaved) {
    Words<4> second = SIZE == 2 ? load (offset + VECTOR_BYTES) : first;

    return make_words<4 * SIZE> ([&] (int k) {
      return __byte_perm (k < 4 ? first[k % 4] : second[k % 4], 0,
          (SIZE == 1 ? 0x2200 : 0x1010) + skip);
    });
  }
  if (chroma.x_shift) {
    /* At 8 bits, a run has only half a vector of these samples. */
    if (offset % VECTOR_BYTES)
      first = { first[2], first[3] };

    Words<8> doubled = repeat_samples<2, SIZE> (first);
    return make_words<4 * SIZE> ([&] (int k) { return doubled[k]; });
  }

  Words<4> second =
      chroma.step == 2 ? load (offset + VECTOR_BYTES) : Words<4>{};
  auto word = [&] (int k) { return k < 4 ? first[k % 4] : second[k % 4]; };
  return make_words<4 * SIZE> ([&] (int k) {
    return SIZE == 1 && is_interleaved
        ? __byte_perm (word (2 * k), word (2 * k + 1), 0x6420 + skip)
        : word (k);
  });
}

/* Reads the run at @x, a multiple of 16, in row @y of the frame. Pixels beyond
 * the width are undefined. */
template <CfPacking PACKING>
CF_DEVICE ColorRun<PACKING>
read_colors (const CfBlobsColorReader &reader, int x, int y)
{
  constexpr int SIZE = SAMPLE_SIZE<PACKING>;
  RawRun<PACKING> raw[1];
  ColorRun<PACKING> run = {};

  load_runs<PACKING> (reader.gray, raw, [&] (int) { return make_int2 (x, y); });
#pragma unroll
  for (int c = 0; c < 3; c++) {
    GrayRun<SIZE> &samples = run.components[c];

    if (IS_RGB<PACKING> || c == 0) {
      samples = gray_values<PACKING> (reader.gray, reader.channels[c], raw[0]);
    } else if constexpr (PACKING == CF_PACKING_PACKED_YUV) {
      samples = make_words<4> ([&] (int i) {
        return __byte_perm (raw[0][2 * i], raw[0][2 * i + 1],
            0x4400 + reader.chroma[c - 1].offset * 0x1111);
      });
    } else if constexpr (!IS_RGB<PACKING>) {
      if (reader.has_chroma)
        samples = gray_values<PACKING> (reader.gray, reader.gray.mix,
            read_chroma<SIZE> (reader, c - 1, x, y));
    }
  }
  return run;
}
