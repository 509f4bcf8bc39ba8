/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These kernels resize a camera's or a decoder's frame into a format for a
 * screen or an encoder. A thread reads its pixels straight from the cache. */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/convert/square-readers.cuh"

constexpr int ROWS = 2 * CF_CONVERT_SQUARES;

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

/* All lanes must call this. With MAY_STRADDLE, a lane gives its second pixel to
 * the next lane. */
template <bool MAY_STRADDLE>
CF_DEVICE CfPixel
average_pair (const CfColorWriter &writer, const CfPixel *pair)
{
  CfPixel before = {};

#pragma unroll
  for (int c = 0; MAY_STRADDLE && c < 3; c++)
    before.value[c] = __shfl_up_sync (WHOLE_WARP, pair[1].value[c], 1);
  return average (pair[0], pair[1], MAY_STRADDLE && writer.straddles_x, before);
}

CF_DEVICE void
write_yuv (const CfSquareArguments &args, int x, int y,
    const CfPixel (&square)[4], CfPixel upper, const CfPixel &lower)
{
  int y_shift = args.plan.writer.out.format.component[1].y_shift;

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

template <class Reader, bool TO_RGB>
CF_DEVICE void
convert_squares (const CfSquareArguments &args)
{
  constexpr bool SHARES_CHROMA = !Reader::GIVES_RGB && !TO_RGB;
  constexpr int IDLE = CF_SQUARE_IDLE_LANES (Reader::GIVES_RGB, TO_RGB);
  __shared__ typename Reader::Row rows[CF_CONVERT_WARPS * ROWS];
  static_assert (CF_CONVERT_WARPS * ROWS <= WARP);
  const CfColorWriter &writer = args.plan.writer;
  const Reader reader = { args };
  int x = 2 * (blockIdx.x * (WARP - IDLE) + threadIdx.x - IDLE),
      top = blockIdx.y * CF_CONVERT_WARPS * ROWS;
  bool writes = (int) threadIdx.x >= IDLE && x < writer.out.width;
  typename Reader::Column columns[2];

  if (threadIdx.y == 0 && threadIdx.x < CF_CONVERT_WARPS * ROWS)
    rows[threadIdx.x] =
        reader.find_row (min (top + (int) threadIdx.x, writer.out.height - 1));
#pragma unroll
  for (int i = 0; i < 2; i++)
    columns[i] = reader.find_column (in_picture (x + i, 0, writer.out.width));
  __syncthreads ();

  int end = writes || IDLE
      ? min ((int) (threadIdx.y + 1) * ROWS, writer.out.height - top)
      : 0;
#pragma unroll 1
  for (int row = threadIdx.y * ROWS; row < end; row += 2) {
    CfPixel square[4];

#pragma unroll
    for (int i = 0; i < 4; i++) {
#pragma unroll
      for (int c = 0; c < 3; c++)
        square[i].value[c] = SHARES_CHROMA && c && i % 2
            ? square[i - 1].value[c]
            : reader.read (columns[i % 2], rows[row + i / 2], c);
    }
    if constexpr (TO_RGB) {
      write_rgb (writer, x, top + row, square);
      write_rgb (writer, x, top + row + 1, square + 2);
    } else {
      CfPixel upper = average_pair<IDLE> (writer, square),
              lower = average_pair<IDLE> (writer, square + 2);

      if (writes)
        write_yuv (args, x, top + row, square, upper, lower);
    }
  }
}

#define SQUARES_KERNEL(name, ...) \
  CF_KERNEL (cf_convert_squares_##name, CfSquareArguments, (THREADS, 8), \
      convert_squares<__VA_ARGS__>)
#define YUV_KERNEL(a, b, c, to_rgb) \
  SQUARES_KERNEL (a##b##c##to_rgb, YuvReader<a, b, c>, to_rgb)

CF_FOR_EACH_SQUARE_LAYOUT (YUV_KERNEL)
SQUARES_KERNEL (rgb_to_yuv, RgbReader<3>, false)
SQUARES_KERNEL (rgbx_to_yuv, RgbReader<4>, false)
SQUARES_KERNEL (bayer_to_rgb, BayerReader, true)
SQUARES_KERNEL (bayer_to_yuv, BayerReader, false)
