/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A thread keeps its pixels in registers from the input to the output. The
 * look-ups are scattered, so the tables are in shared memory if they fit. */
#include "kernels/device/kernel.cuh"
#include "kernels/device/loaded.cuh"
#include "kernels/ops/tone/launch.h"
#include "kernels/pixel/color-writer.cuh"

template <int N>
CF_DEVICE void
apply_steps (const CfTonePlan &plan, const CfToneCurves *curves,
    const uint8_t *table, CfPixel (&pixels)[N])
{
  const CfToneSteps &steps = plan.steps;

  /* Gamma alone keeps gray's three channels equal. */
  if (plan.n_colors == 1 && steps.steps == 1 << CF_TONE_ENCODE) {
#pragma unroll
    for (int i = 0; i < N; i++) {
      float *rgb = pixels[i].value;

      rgb[0] = rgb[1] = rgb[2] =
          cf_light_curve (curves->encode, CF_ENCODE_GRID, rgb[0]);
    }
    return;
  }
#pragma unroll
  for (int step = 0; step < CF_TONE_N_STEPS; step++) {
    if (steps.steps >> step & 1) {
#pragma unroll
      for (int i = 0; i < N; i++)
        cf_tone_apply (
            (CfToneStep) step, &steps, curves, table, pixels[i].value);
    }
  }
}

/* Returns sample @i of component @c, whose samples lie STEP bytes apart. */
template <int SIZE, int STEP>
CF_DEVICE float
sample_value (const CfFormat &format, int c, const uint32_t *words, int i)
{
  int byte = i * STEP % 4 + (STEP > SIZE ? format.component[c].offset : 0);

  words += i * STEP / 4;
  if (SIZE == 2)
    return (int) (words[0] >> (8 * byte + format.shift) &
        cf_format_max_value (&format));
  if (STEP == 3)
    return (int) (__byte_perm (words[0], words[1], byte) & 0xff);
  return (int) __byte_perm (words[0], 0, 0x4440 + byte);
}

/* Reads the run at (@x, @y) as R'G'B'. The template arguments are those of
 * CF_FOR_EACH_TONE_LAYOUT. */
template <int SIZE, int STEP, int OTHER_STEP, int X_SHIFT>
CF_DEVICE void
read_run (const CfToneArguments &args, int x, int y, CfPixel *run)
{
  constexpr int N_COMPONENTS = STEP == 4 ? 4 : OTHER_STEP ? 3 : 1;
  constexpr int PITCH = OTHER_STEP ? OTHER_STEP : STEP;
  const CfFormat &format = args.plan.in.format;
  const CfToneSteps &steps = args.plan.steps;
  Loaded<STEP * RUN / 4> first (plane_row (args.in[0], y) + x * STEP);

#pragma unroll
  for (int i = 0; i < RUN; i++)
    run[i] = { sample_value<SIZE, STEP> (format, 0, first.word, i) };
#pragma unroll
  for (int c = 1; c < N_COMPONENTS; c++) {
    /* Components of one plane name the same address, and so share a load. */
    const CfPlane &plane = args.in[STEP > SIZE ? 0 : PITCH > SIZE ? 1 : c];
    int row = STEP == SIZE ? y >> format.component[1].y_shift : y;
    Loaded<(PITCH * RUN >> X_SHIFT) / 4> other (
        plane_row (plane, row) + x * (PITCH * RUN >> X_SHIFT) / RUN);

#pragma unroll
    for (int i = 0; i < RUN; i++)
      run[i].value[c] = sample_value<SIZE, PITCH> (
          format, c, STEP > SIZE ? first.word : other.word, i >> X_SHIFT);
  }

#pragma unroll
  for (int i = 0; i < RUN; i++) {
    if (STEP < 3)
      cf_tone_normalize (&steps, run[i].value);
#pragma unroll
    for (int c = 0; c < 3 && STEP >= 3; c++)
      run[i].value[c] =
          cf_saturate ((run[i].value[c] - steps.zero[0]) * steps.to_rgb[0][0]);
  }
}

CF_DEVICE void
read_runs (const CfToneArguments &args, int x, int y, Runs &runs)
{
#define READ_LAYOUT(...) \
  case CF_TONE_LAYOUT (__VA_ARGS__): \
    read_run<__VA_ARGS__> (args, x, y, runs); \
    read_run<__VA_ARGS__> (args, x, y + 1, runs + RUN); \
    break;

  switch (args.layout) {
    CF_FOR_EACH_TONE_LAYOUT (READ_LAYOUT)
    default:
      __builtin_unreachable ();
  }
}

CF_DEVICE void
stage (uint8_t *to, const void *from, int bytes)
{
#pragma unroll 8
  for (int i = threadIdx.y * WARP + threadIdx.x; i < bytes / VECTOR_BYTES;
       i += CF_TONE_WARPS * WARP)
    ((uint4 *) to)[i] = __ldg ((const uint4 *) from + i);
}

/* The warps of all blocks take turns at the frame's units, which have a pair of
 * runs for each lane. */
template <bool SHARES_TABLE>
CF_DEVICE void
tone_runs (const CfToneArguments &args)
{
  extern __shared__ __align__ (16) uint8_t staged[];
  __shared__ uint4 exchange[CF_TONE_WARPS][WARP * RUN / 4];
  static_assert (sizeof exchange == CF_TONE_EXCHANGE_BYTES);
  const CfImage &in = args.plan.in;
  unsigned columns = (in.width + WARP * RUN - 1) / (WARP * RUN);

  stage (staged, args.curves, args.curve_bytes);
  if (SHARES_TABLE)
    stage (staged + args.curve_bytes, args.table, args.table_bytes);
  __syncthreads ();

  for (unsigned unit = threadIdx.y * gridDim.x + blockIdx.x;
       unit < columns * in.height / 2; unit += gridDim.x * CF_TONE_WARPS) {
    unsigned column = unit % columns;
    /* Lanes beyond the frame repeat the last run, so that all of them reach the
     * writer's barriers. */
    int x = min ((int) (column * WARP + threadIdx.x) * RUN, in.width - RUN);
    int y = 2 * (unit / columns);
    Runs runs;

    read_runs (args, x, y, runs);
    apply_steps (args.plan, (const CfToneCurves *) staged,
        SHARES_TABLE ? staged + args.curve_bytes : args.table, runs);
    RunWriter<WARP, false>{ args.plan.writer, args.sizes, runs, x, y,
      exchange[threadIdx.y], 0, nullptr, nullptr, column }
        .write ();
  }
}

CF_DEVICE CfPixel
read_pixel (const CfTonePlan &plan, int x, int y)
{
  CfPixel pixel = {};

  x = min (x, plan.in.width - 1);
  y = min (y, plan.in.height - 1);
#pragma unroll
  for (int c = 0; c < 4; c++) {
    const CfComponent &place = plan.in.format.component[c];

    if (c < 3 ? c < plan.n_colors : plan.writer.alpha_gain != 0)
      pixel.value[c] =
          cf_view_get (&plan.view[c], x >> place.x_shift, y >> place.y_shift);
  }
  cf_tone_normalize (&plan.steps, pixel.value);
  return pixel;
}

CF_DEVICE void
tone_squares (const CfToneArguments &args)
{
  int x = 2 * (blockIdx.x * WARP + threadIdx.x);
  int y = 2 * (blockIdx.y * CF_TONE_SQUARE_ROWS + threadIdx.y);
  CfPixel pixels[4];

#pragma unroll
  for (int i = 0; i < 4; i++)
    pixels[i] = read_pixel (args.plan, x + i % 2, y + i / 2);
  apply_steps (args.plan, args.curves, args.table, pixels);

  /* Chroma does not straddle, so the writer uses no pixel outside the square.
   */
  write_square (args.plan.writer, x, y,
      [&] (int u, int v) { return pixels[2 * (v - y & 1) + (u - x & 1)]; });
}

CF_KERNEL (cf_tone_runs_shared, CfToneArguments, (CF_TONE_WARPS * WARP, 1),
    tone_runs<true>)
CF_KERNEL (
    cf_tone_runs, CfToneArguments, (CF_TONE_WARPS * WARP, 1), tone_runs<false>)
CF_KERNEL (cf_tone_squares, CfToneArguments, (CF_TONE_SQUARE_ROWS * WARP),
    tone_squares)
