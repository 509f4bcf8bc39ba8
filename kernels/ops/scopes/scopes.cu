/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Every count grows by a constant 1. From compute capability 8.0, the lanes
 * that hit one address then share an access, so flat pictures are not slow. */
#include "kernels/device/kernel.cuh"
#include "kernels/device/vector.cuh"
#include "kernels/ops/scopes/launch.h"

constexpr int THREADS = CF_SCOPES_THREADS, COLUMNS = CF_SCOPES_BLOCK_COLUMNS;
constexpr int WIDTH = CF_SCOPES_PATCH_WIDTH, HEIGHT = CF_SCOPES_PATCH_HEIGHT;
constexpr int PITCH = CF_SCOPES_COLUMN_PITCH, FIRST_BIN = COLUMNS * PITCH;

extern __shared__ uint32_t counts[];

/* Returns the frame's first column of pixels that belongs to this block. */
CF_DEVICE int
block_left (const CfScopesPlan &plan)
{
  return blockIdx.x * COLUMNS << plan.column_shift;
}

/* Returns the shared address of the levels for pixels at @x. The compiler must
 * not see how it is made, or it would repeat that for every count. */
CF_DEVICE uint32_t
find_levels (const CfScopesPlan &plan, int x)
{
  uint32_t address = __cvta_generic_to_shared (
      counts + (x >> plan.column_shift) % COLUMNS * PITCH);

  asm("" : "+r"(address));
  return address;
}

CF_DEVICE int
count_counts (const CfScopesPlan &plan)
{
  return plan.params.scopes & CF_SCOPE_VECTORSCOPE ? CF_SCOPES_SHARED_COUNTS
                                                   : FIRST_BIN;
}

CF_DEVICE void
clear_counts (const CfScopesPlan &plan)
{
  for (int i = threadIdx.x; i < count_counts (plan); i += THREADS)
    counts[i] = 0;
  __syncthreads ();
}

CF_DEVICE void
store_counts (const CfScopesLaunch &args)
{
  const CfScopesPlan &plan = args.plan;

  __syncthreads ();
  for (int i = FIRST_BIN + threadIdx.x; i < count_counts (plan); i += THREADS) {
    if (counts[i])
      atomicAdd (&args.bins[i - FIRST_BIN], counts[i]);
  }
  static_assert (THREADS == CF_SCOPES_COLUMN_COUNTS);
  for (int i = 0; i < COLUMNS; i++) {
    int column = blockIdx.x * COLUMNS + i;

    if (column < plan.n_columns)
      cf_scopes_store_level (
          &plan, column, threadIdx.x, counts[i * PITCH + threadIdx.x]);
  }
}

/* Counts @N pixels. @get (c, i) returns component c of pixel i, and
 * @starts_chroma (i) whether the pixel is the first of its chroma sample. */
template <int N, class Get, class Starts>
CF_DEVICE void
count_pixels (const CfScopesPlan &plan, CfScopesParams params, bool is_rgb,
    uint32_t levels, Get get, Starts starts_chroma)
{
  auto add = [&] (int trace, int level) {
    atomicAdd ((uint32_t *) __cvta_shared_to_generic (levels + 4 * level) +
            trace * CF_SCOPES_LEVELS,
        1);
  };
  /* This is cf_scopes_level() of a sum, in one instruction at 8 bits. */
  auto level_of_sum = [&] (int luma, int difference) {
    return __viaddmin_s32_relu (luma, difference - params.base,
               (CF_SCOPES_LEVELS << params.shift) - 1) >>
        params.shift;
  };

  if (params.scopes & CF_SCOPE_WAVEFORM) {
#pragma unroll
    for (int i = 0; i < N; i++)
      add (CF_TRACE_LUMA,
          cf_scopes_level (&params,
              is_rgb ? cf_gray_bt601 (get (0, i), get (1, i), get (2, i))
                     : get (0, i)));
  }
  if (params.scopes & CF_SCOPE_PARADE) {
#pragma unroll
    for (int i = 0; i < 3 * N; i++) {
      int c = i / N, k = i % N;

      add (CF_TRACE_RED + c,
          is_rgb
              ? cf_scopes_level (&params, get (c, k))
              : level_of_sum (get (0, k),
                    cf_scopes_difference (&plan, c, get (1, k), get (2, k))));
    }
  }
  if (params.scopes & CF_SCOPE_VECTORSCOPE) {
#pragma unroll
    for (int i = 0; i < N; i++) {
      if (starts_chroma (i))
        atomicAdd (&counts[FIRST_BIN +
                       cf_scopes_bin (
                           &plan, is_rgb, get (0, i), get (1, i), get (2, i))],
            1);
    }
  }
}

/* Counts the block's share of @rect pixel by pixel, in any format. */
CF_DEVICE void
count_rect (const CfScopesPlan &plan, CfRect rect)
{
  const CfFormat &format = plan.in.format;
  const CfComponent &chroma = format.component[1];
  bool is_rgb = format.family == CF_FAMILY_RGB;
  bool reads_color = format.family != CF_FAMILY_GRAY &&
      (is_rgb || plan.params.scopes != CF_SCOPE_WAVEFORM);
  int left = max (rect.x, block_left (plan));
  int across = min (rect.x + rect.width,
                   block_left (plan) + (COLUMNS << plan.column_shift)) -
      left;

  if (across <= 0 || rect.height == 0 ||
      threadIdx.x >= THREADS / across * across)
    return;

  int x = left + threadIdx.x % across;
  uint32_t levels = find_levels (plan, x);
  for (int y = rect.y + threadIdx.x / across; y < rect.y + rect.height;
       y += THREADS / across) {
    int u = x >> chroma.x_shift, v = y >> chroma.y_shift;
    int sample[3] = { cf_view_get (&plan.view[0], x, y),
      reads_color ? cf_view_get (&plan.view[1], u, v) : 0,
      reads_color ? cf_view_get (&plan.view[2], u, v) : 0 };

    count_pixels<1> (
        plan, plan.params, is_rgb, levels,
        [&] (int c, int) { return sample[c]; },
        [&] (int) {
          return u << chroma.x_shift == x && v << chroma.y_shift == y;
        });
  }
}

CF_DEVICE void
count_any_format (const CfScopesLaunch &args)
{
  clear_counts (args.plan);
  count_rect (args.plan, { 0, 0, args.plan.in.width, args.plan.in.height });
  store_counts (args);
}

/* Loads the @BYTES bytes of a patch in row @y of @plane. */
template <int BYTES>
CF_DEVICE Words<4>
load_patch_row (const CfPlane &plane, int x, int y)
{
  const uint8_t *from = plane_row (plane, y) + x / WIDTH * BYTES;
  Words<4> words = {};

  if constexpr (BYTES == 16) {
    words.set_vector (0, __ldg ((const uint4 *) from));
  } else if constexpr (BYTES == 8) {
    uint2 pair = __ldg ((const uint2 *) from);

    words = { pair.x, pair.y };
  } else if constexpr (BYTES % 4 == 0) {
#pragma unroll
    for (int i = 0; i < BYTES / 4; i++)
      words[i] = __ldg ((const uint32_t *) from + i);
  } else {
    words[0] = __ldg ((const uint16_t *) from);
  }
  return words;
}

/* The arguments are those of CF_SCOPES_FOR_EACH_LAYOUT. */
template <CfFamily FAMILY, int SIZE, int STEP, int CHROMA_STEP, int X_SHIFT,
    int Y_SHIFT>
struct Patch {
  static constexpr bool IS_PACKED = STEP > SIZE;
  static constexpr bool SHARES_CHROMA_PLANE = CHROMA_STEP > SIZE;

  /* These are indexed by row. Chroma in planes of its own has only one. */
  Words<4> first[HEIGHT], chroma[2];

  __device__ __forceinline__ void load (const CfScopesPlan &plan, int x, int y)
  {
    const CfImage &in = plan.in;

#pragma unroll
    for (int row = 0; row < HEIGHT; row++)
      first[row] = load_patch_row<WIDTH * STEP> (in.plane[0], x, y + row);
    if constexpr (FAMILY == CF_FAMILY_YUV && !IS_PACKED) {
      static_assert (HEIGHT == 1 << Y_SHIFT);
#pragma unroll
      for (int i = 0; i < (SHARES_CHROMA_PLANE ? 1 : 2); i++)
        chroma[i] = plan.params.scopes == CF_SCOPE_WAVEFORM
            ? Words<4>{}
            : load_patch_row<(WIDTH >> X_SHIFT) * CHROMA_STEP> (
                  in.plane[in.format.component[1 + i].plane], x, y >> Y_SHIFT);
    }
  }

  /* Returns component @c of pixel @i, in raster order. */
  __device__ __forceinline__ int get (
      const CfFormat &format, int c, int i) const
  {
    const Words<4> &words = c == 0 || IS_PACKED
        ? first[i / WIDTH]
        : chroma[SHARES_CHROMA_PLANE ? 0 : c - 1];
    int byte = c == 0 ? i % WIDTH * STEP : (i % WIDTH >> X_SHIFT) * CHROMA_STEP;
    bool is_alone = (c == 0 ? STEP : CHROMA_STEP) == SIZE;
    int offset = is_alone ? 0 : format.component[c].offset;
    uint32_t word = words[byte / 4];

    if (FAMILY == CF_FAMILY_GRAY && c > 0)
      return 0;
    if (SIZE == 2)
      return word >> (8 * (byte % 4 + offset) + format.shift) &
          cf_format_max_value (&format);
    if (is_alone)
      return word >> 8 * (byte % 4) & 0xff;
    if (STEP == 3) {
      word = __funnelshift_r (word, words[byte / 4 + 1], 8 * (byte % 4));
      byte = 0;
    }

    /* A dot product picks a byte whose place is not a constant. */
    uint32_t sample = __dp4a (word, 1U << 8 * (byte % 4 + offset), 0U);
    __builtin_assume (sample <= UINT8_MAX);
    return sample;
  }
};

template <CfFamily FAMILY, int SIZE, int STEP, int CHROMA_STEP, int X_SHIFT,
    int Y_SHIFT>
CF_DEVICE void
count_patches (const CfScopesLaunch &args)
{
  using Loaded = Patch<FAMILY, SIZE, STEP, CHROMA_STEP, X_SHIFT, Y_SHIFT>;
  const CfScopesPlan &plan = args.plan;
  CfScopesParams params = plan.params;
  int width = plan.in.width & -WIDTH, height = plan.in.height & -HEIGHT;
  int across = (COLUMNS << plan.column_shift) / WIDTH;
  int x = block_left (plan) + (threadIdx.x & (across - 1)) * WIDTH;
  int top = threadIdx.x / across * HEIGHT, step = THREADS / across * HEIGHT;
  int last = height - HEIGHT, loaded_x = min (x, width - WIDTH);
  uint32_t levels = find_levels (plan, x);
  Loaded now, next, after;

  if (SIZE == 1)
    params.base = params.shift = 0;

  /* Two further patches are on their way while one is counted. */
  now.load (plan, loaded_x, min (top, last));
  next.load (plan, loaded_x, min (top + step, last));
  clear_counts (plan);
#pragma unroll 3
  for (int y = x < width ? top : height; y <= last; y += step) {
    after.load (plan, x, min (y + 2 * step, last));
    count_pixels<WIDTH * HEIGHT> (
        plan, params, FAMILY == CF_FAMILY_RGB, levels,
        [&] (int c, int i) { return now.get (plan.in.format, c, i); },
        [] (int i) {
          return i % (1 << X_SHIFT) == 0 && i / WIDTH % (1 << Y_SHIFT) == 0;
        });
    now = next;
    next = after;
  }

  /* The right and the bottom edge may have pixels that fill no patch. */
  count_rect (plan, { width, 0, plan.in.width - width, height });
  count_rect (plan, { 0, height, plan.in.width, plan.in.height - height });
  store_counts (args);
}

/* This also clears the sums for the next frame. */
CF_DEVICE void
store_bins (const CfScopesLaunch &args)
{
  int u = blockIdx.x, v = threadIdx.x;
  uint32_t count = 0;

  if (v < CF_SCOPES_BINS) {
    count = args.bins[u * CF_SCOPES_BINS + v];
    args.bins[u * CF_SCOPES_BINS + v] = 0;
  }
  cf_scopes_store (&args.plan, CF_N_TRACES * args.plan.n_columns + u, v, count);
}

#define PATCH_KERNEL(name, ...) \
  CF_KERNEL (cf_scopes_##name, CfScopesLaunch, (THREADS, 1), \
      count_patches<__VA_ARGS__>)

CF_SCOPES_FOR_EACH_LAYOUT (PATCH_KERNEL)
CF_KERNEL (cf_scopes, CfScopesLaunch, (THREADS, 1), count_any_format)
CF_EARLY_KERNEL (
    cf_scopes_store_bins, CfScopesLaunch, (CF_SCOPES_LEVELS), store_bins)
