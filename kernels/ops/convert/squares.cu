/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These kernels resize a camera's or a decoder's frame into a format for a
 * screen or an encoder. A thread reads its pixels straight from the cache. The
 * steps between samples are constants, so two taps share an address. */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/convert/taps.cuh"

constexpr int ROWS = 2 * CF_CONVERT_SQUARES;

template <int SIZE, int STEP>
CF_DEVICE float
resample (const CfView &view, const Taps &across, const Taps &down)
{
  return blend (across, down, [&] (int x, int y) {
    uint32_t offset =
        (down.first + y) * (int) view.y_step + across.first * STEP;

    return load_value < SIZE == 1
        ? CF_SAMPLES_BYTES
        : CF_SAMPLES_ALIGNED > (view, view.origin + offset + x * STEP);
  });
}

CF_DEVICE void
write_rgb (const CfColorWriter &writer, int x, int y, const CfPixel *pair)
{
  uint32_t words[2], order = 0;

#pragma unroll
  for (int c = 0; c < 4; c++)
    order |= c << 4 * writer.out.format.component[c].offset;
#pragma unroll
  for (int i = 0; i < 2; i++) {
    float values[4] = { 0, 0, 0, writer.alpha_offset };

#pragma unroll
    for (int c = 0; c < 3; c++)
      values[c] = cf_color_output (&writer, c, &pair[i]);
    words[i] = __byte_perm (saturate_bytes (values), 0, order);
  }
  store_aligned<2> (plane_row (writer.out.plane[0], y) + 4 * x, words);
}

CF_DEVICE void
write_sample (
    const CfSquareArguments &args, int c, int x, int y, const CfPixel &pixel)
{
  const CfColorWriter &writer = args.plan.writer;
  uint32_t offset =
      y * (int) args.out[c].stride + x * writer.out.format.component[c].step;

  args.out[c].data[offset] = max (
      min (round_to_int (cf_color_output (&writer, c, &pixel)), UINT8_MAX), 0);
}

CF_DEVICE void
write_yuv (
    const CfSquareArguments &args, int x, int y, const CfPixel (&square)[4])
{
  int y_shift = args.plan.writer.out.format.component[1].y_shift;
  CfPixel upper = average (square[0], square[1]),
          lower = average (square[2], square[3]);

  if (y_shift)
    upper = average (upper, lower);
#pragma unroll
  for (int i = 0; i < 4; i++)
    write_sample (args, 0, x + i % 2, y + i / 2, square[i]);
#pragma unroll
  for (int c = 1; c < 3; c++) {
    write_sample (args, c, x / 2, y >> y_shift, upper);
    if (!y_shift)
      write_sample (args, c, x / 2, y + 1, lower);
  }
}

/* For YUV, the two pixels of a row share their chroma. */
template <int SIZE, int STEP, int CHROMA_STEP, bool TO_RGB>
CF_DEVICE void
convert_squares (const CfSquareArguments &args)
{
  constexpr int N_FILTERS = CHROMA_STEP ? 2 : 1;
  __shared__ Taps down[2][CF_CONVERT_WARPS * ROWS];
  static_assert (CF_CONVERT_WARPS * ROWS <= WARP);
  const CfConvertPlan &plan = args.plan;
  const CfImage &out = plan.writer.out;
  int x = 2 * (blockIdx.x * WARP + threadIdx.x),
      top = blockIdx.y * CF_CONVERT_WARPS * ROWS;
  Taps across[2][2];

#pragma unroll
  for (int k = 0; k < N_FILTERS; k++) {
    if (threadIdx.y == k && threadIdx.x < CF_CONVERT_WARPS * ROWS)
      down[k][threadIdx.x] = load_taps (plan.filters[k].y,
          min (top + (int) threadIdx.x, out.height - 1), SCALE_DOWN);
#pragma unroll
    for (int i = 0; i < 2; i++)
      across[k][i] = load_taps (
          plan.filters[k].x, min (x + i, out.width - 1), SCALE_ACROSS);
  }
  __syncthreads ();

  int end = x < out.width
      ? min ((int) (threadIdx.y + 1) * ROWS, out.height - top)
      : 0;
#pragma unroll 1
  for (int row = threadIdx.y * ROWS; row < end; row += 2) {
    CfPixel square[4];

#pragma unroll
    for (int i = 0; i < 4; i++) {
      square[i].value[0] = resample<SIZE, STEP> (
          plan.view[0], across[0][i % 2], down[0][row + i / 2]);
#pragma unroll
      for (int c = 1; c < 3; c++)
        square[i].value[c] = !CHROMA_STEP ? 0
            : !TO_RGB && i % 2            ? square[i - 1].value[c]
                               : resample<SIZE, CHROMA_STEP> (plan.view[c],
                                     across[1][i % 2], down[1][row + i / 2]);
    }
    if constexpr (TO_RGB) {
      write_rgb (plan.writer, x, top + row, square);
      write_rgb (plan.writer, x, top + row + 1, square + 2);
    } else {
      write_yuv (args, x, top + row, square);
    }
  }
}

#define SQUARES_KERNEL(a, b, c, to_rgb) \
  CF_KERNEL (cf_convert_squares_##a##b##c##to_rgb, CfSquareArguments, \
      (THREADS, 8), convert_squares<a, b, c, to_rgb>)

CF_FOR_EACH_SQUARE_LAYOUT (SQUARES_KERNEL)
