/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These kernels find the foreground by the methods other than the fixed one,
 * and draw it. */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/blobs/color.cuh"
#include "kernels/ops/blobs/local.cuh"
#include "kernels/ops/blobs/otsu.cuh"
#include "kernels/pixel/writer.cuh"

constexpr int RUN_THREADS = CF_BLOBS_BLOCK_RUNS * CF_BLOBS_BLOCK_ROWS;

CF_DEVICE int2
own_run ()
{
  return make_int2 ((blockIdx.x * CF_BLOBS_BLOCK_RUNS + threadIdx.x) * CF_RUN,
      blockIdx.y * CF_BLOBS_BLOCK_ROWS + threadIdx.y);
}

template <CfPacking PACKING>
CF_DEVICE void
compare_colors (const CfBlobsColorArguments &args)
{
  int2 at = own_run ();
  uint32_t bits = 0;

  if (at.x >= args.reader.gray.width || at.y >= args.reader.gray.height)
    return;

  ColorRun<PACKING> run = read_colors<PACKING> (args.reader, at.x, at.y);
#pragma unroll
  for (int i = 0; i < CF_RUN; i++) {
    float samples[3];

    /* This is quicker than an instruction that converts. */
#pragma unroll
    for (int c = 0; c < 3; c++)
      samples[c] = __uint_as_float (__float_as_uint (0x1p23F) |
                       sample_of<SAMPLE_SIZE<PACKING>> (run.components[c], i)) -
          0x1p23F;
    bits |= cf_blobs_color_matches (&args.range, IS_RGB<PACKING>, samples) << i;
  }
  *cf_blobs_run_bits (args.bits, args.words_per_row, at.x, at.y) = bits;
}

template <int SIZE>
CF_DEVICE void
draw (const CfBlobsDrawArguments &args)
{
  int2 at = own_run ();

  if (at.x >= args.writer.image.width || at.y >= args.writer.image.height)
    return;

  uint32_t bits =
      *cf_blobs_run_bits (args.bits, args.words_per_row, at.x, at.y);
  Words<4> bytes =
      make_words<4> ([&] (int i) { return bytes_from_bits (bits >> 4 * i); });
  write_gray (args.writer, at.x, at.y, repeat_samples<SIZE, 1> (bytes));
}

#define COLOR_KERNEL(PACKING) \
  CF_KERNEL (cf_blobs_compare_colors_##PACKING, CfBlobsColorArguments, \
      (RUN_THREADS), compare_colors<CF_PACKING_##PACKING>)
CF_FOR_EACH_PACKING (COLOR_KERNEL)

#define GRAY_KERNELS(BITS) \
  CF_KERNEL (cf_blobs_otsu_##BITS, CfBlobsOtsuArguments, (OTSU_THREADS), \
      find_otsu_threshold<CF_PACKING_PLANE##BITS>) \
  CF_KERNEL (cf_blobs_sum_columns_##BITS, CfBlobsLocalArguments, \
      (CF_BLOBS_MAX_BANDS * CF_BLOBS_STRIP_RUNS, 1), \
      sum_columns<CF_PACKING_PLANE##BITS>) \
  CF_EARLY_KERNEL (cf_blobs_compare_means_##BITS, CfBlobsLocalArguments, \
      (CF_BLOBS_SPAN_RUNS, 32 / (BITS)), \
      compare_with_means<CF_PACKING_PLANE##BITS>) \
  CF_KERNEL (cf_blobs_draw_##BITS, CfBlobsDrawArguments, (RUN_THREADS), \
      draw<(BITS) / 8>)
GRAY_KERNELS (8)
GRAY_KERNELS (16)
