/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This kernel applies filters of up to two taps to 8-bit samples, in registers.
 * A thread computes one output word in each of several rows. It loads windows
 * of two input words, and picks each byte's taps out of them with selectors
 * that it computes once. */
#pragma once

#include "kernels/ops/convert/scale/finish.cuh"

/* A recipe says how the bytes of an output word are computed. PER_WINDOW of
 * them share a window. */
template <int PER_WINDOW> struct WordRecipe {
  static constexpr int WINDOWS = 4 / PER_WINDOW;

  int window[WINDOWS]; /* These are byte offsets into an input row. */
  /* These are selectors for __byte_perm(); see blend_rows(). */
  uint32_t selector[WINDOWS] = {};
  float weight[4][2];
  /* @shown masks the bytes inside the picture, and @fill holds the border's
   * bytes. */
  uint32_t shown = 0, fill = 0;
};

template <int PER_WINDOW, bool IS_RGB>
CF_DEVICE WordRecipe<PER_WINDOW>
make_recipe (const CfScaleArguments &args, const CfScalePart &part, int offset)
{
  constexpr bool ALIKE = PER_WINDOW > 1 || IS_RGB;
  WordRecipe<PER_WINDOW> recipe;
  int n_slots = IS_RGB ? 3 : part.n_slots;
  int last_window =
      cf_ceil_div (part.source_length, VECTOR_BYTES) * VECTOR_BYTES -
      sizeof (uint2);

#pragma unroll
  for (int i = 0; i < 4; i++) {
    /* If ALIKE is set, the slots differ only in their source and fill. Using
     * the first slot for all lets the compiler share the look-ups. */
    int unit = PER_WINDOW == 4 ? offset / 4 : unit_of (offset + i, n_slots);
    int index = PER_WINDOW == 4 ? i
        : PER_WINDOW == 2       ? i & (n_slots - 1)
                                : offset + i - unit * n_slots;
    const CfScaleSlot &own = args.slot[part.first_slot + index];
    const CfScaleSlot &slot = ALIKE ? args.slot[part.first_slot] : own;
    const CfFilter &filter = slot.filter;
    int pixel = ALIKE ? unit : unit * slot.per_unit + slot.phase;
    int x = clamp_index (pixel - slot.left, filter.size), w = i / PER_WINDOW;
    int start = __ldg (filter.first + x) * slot.source_step;
    int tap = start + own.source_offset;

    if (i % PER_WINDOW == 0)
      recipe.window[w] =
          min ((PER_WINDOW == 1 ? tap : start) & -4, last_window);
    tap -= recipe.window[w];

    float left = __ldg (filter.weights + x) * ENLARGED;
    float right = filter.taps == 2
        ? __ldg (filter.weights + (filter.size + x)) * ENLARGED
        : 0;
    /* With one tap, a row's last pixel can be its window's second word. */
    bool swapped = PER_WINDOW == 4 && start != recipe.window[w];
    int second = PER_WINDOW == 4 ? 4 : (filter.taps - 1) * slot.source_step;

    tap -= swapped ? 4 : 0;
    recipe.selector[w] |= (tap | (tap + second) << 4) << 8 * (i % PER_WINDOW);
    recipe.weight[i][0] = swapped ? right : left;
    recipe.weight[i][1] = swapped ? left : right;
    if (own.source >= 0 && x == pixel - slot.left)
      recipe.shown |= 0xffU << 8 * i;
    if (pixel < slot.width)
      recipe.fill |= (uint32_t) own.fill << 8 * i;
  }
  return recipe;
}

/* Returns the vertical blend for horizontal tap @k of byte @i, as a denormal.
 * The tap's upper and lower samples are put side by side for one dot
 * product. */
template <int PER_WINDOW>
CF_DEVICE float
blend_rows (const WordRecipe<PER_WINDOW> &recipe, const uint2 *upper,
    const uint2 *lower, uint32_t weights, int i, int k)
{
  int w = i / PER_WINDOW;

  /* Each word of the window holds one tap for all four bytes. */
  if constexpr (PER_WINDOW == 4)
    return __int_as_float (dot_bytes (weights,
        __byte_perm (k ? upper->y : upper->x, k ? lower->y : lower->x,
            recipe.selector[w] >> 16 * (i / 2)),
        i % 2, 0));

  uint32_t above = __byte_perm (upper[w].x, upper[w].y, recipe.selector[w]);
  uint32_t below = __byte_perm (lower[w].x, lower[w].y, recipe.selector[w]);
  return __int_as_float (dot_bytes (weights,
      __byte_perm (above, below, i % PER_WINDOW ? 0x7362 : 0x5140), k, 0));
}

template <int BATCH>
CF_DEVICE void
level_words (float (&values)[BATCH][4], const CfScaleArguments &args,
    const CfScalePart &part, float scale)
{
#pragma unroll
  for (int i = 0; i < 4; i++) {
    /* The slots repeat within four samples, unless there are three, which have
     * the same levels. */
    CfLevels levels =
        args.slot[part.first_slot + (i & (part.n_slots - 1))].levels;
    /* The pivot includes the bias, and both are 0 for alpha. Loading the slot's
     * bias instead would make the kernel spill. */
    float bias = fminf (levels.pivot, CF_BIAS / 16);

#pragma unroll
    for (int r = 0; r < BATCH; r++)
      values[r][i] = scale *
          cf_levels_apply (levels, fmaf (values[r][i], 1 / scale, bias));
  }
}

/* Prefetches the input rows for the batch that begins at row @start. */
template <int BATCH>
CF_DEVICE void
prefetch_batch (const CfPlane &column, int own_first, int second, int start)
{
#pragma unroll
  for (int r = 0; r < BATCH; r++) {
    int first = __shfl_sync (WHOLE_WARP, own_first, start + r);

    prefetch (column_row (column, first));
    prefetch (column_row (column, first + second));
  }
}

template <int PER_WINDOW, bool IS_RGB = false>
CF_DEVICE void
resize_bilinear (const CfScaleArguments &args)
{
  constexpr int WINDOWS = WordRecipe<PER_WINDOW>::WINDOWS;
  constexpr int BATCH = CF_BILINEAR_BATCH (PER_WINDOW);
  constexpr float SCALE = CF_FILTER_ONE * DENORMAL * ENLARGED;
  int index = cf_bands_plane (&args.bands, blockIdx.y);
  const CfScalePart &part = args.part[index];
  int top = (blockIdx.y - args.bands.first[index]) * args.band_rows;
  int offset = 4 * (blockIdx.x * CF_BILINEAR_THREADS + threadIdx.x);
  int bytes = part.units * part.n_slots - offset, lane = threadIdx.x % WARP;

  if (bytes + 4 * lane <= 0)
    return;

  /* Each lane looks up one row of the vertical filter for the warp. */
  const CfFilter &filter = part.filter;
  int y = clamp_index (top + lane - part.top, filter.size);
  int own_first = __ldg (filter.first + y), second = filter.taps - 1;
  float own_upper = __ldg (filter.weights + y);
  uint32_t own_weights = join_weights (own_upper, 1 - own_upper);

  const auto recipe = make_recipe<PER_WINDOW, IS_RGB> (args, part, offset);
  const CfPlane in = args.in[part.first_source];
  CfPlane out = args.slot[part.first_slot].out;
  int count = min (part.rows - top, args.band_rows);
  bool has_border = recipe.shown != ~0U || top < part.top ||
      top + count > part.top + filter.size;

  out.data = plane_row (out, top) + offset;
#pragma unroll 1
  for (int start = 0; start < count; start += BATCH) {
    uint2 windows[BATCH][2][WINDOWS];
    float values[BATCH][4];
    uint32_t words[BATCH];

    /* An RGB batch is so small that memory would be idle while it is
     * blended. */
    if (IS_RGB && start + BATCH < count)
      prefetch_batch<BATCH> ({ in.data + recipe.window[0], in.stride },
          own_first, second, start + BATCH);

#pragma unroll
    for (int r = 0; r < BATCH; r++) {
      int first = __shfl_sync (WHOLE_WARP, own_first, start + r);

#pragma unroll
      for (int i = 0; i < 2 * WINDOWS; i++) {
        auto *from = (const uint32_t *) column_row (
            { in.data + recipe.window[i / 2], in.stride },
            first + i % 2 * second);

        windows[r][i % 2][i / 2] = make_uint2 (__ldg (from), __ldg (from + 1));
      }
    }

#pragma unroll
    for (int r = 0; r < BATCH; r++) {
      uint32_t weights = __shfl_sync (WHOLE_WARP, own_weights, start + r);
      auto blend = [&] (int i, int k) {
        return blend_rows (recipe, windows[r][0], windows[r][1], weights, i, k);
      };

#pragma unroll
      for (int i = 0; i < 4; i++)
        values[r][i] = fmaf (recipe.weight[i][1], blend (i, 1),
            recipe.weight[i][0] * blend (i, 0));
    }

    if (args.has_levels)
      level_words (values, args, part, SCALE);
#pragma unroll
    for (int r = 0; r < BATCH; r++)
      words[r] = saturate_bytes (values[r], SCALE);

    if (has_border) {
#pragma unroll
      for (int r = 0; r < BATCH; r++) {
        uint32_t shown = in_range (top + start + r - part.top, filter.size)
            ? recipe.shown
            : 0;

        words[r] = (words[r] & shown) | (recipe.fill & ~shown);
      }
    }

    store_batch (out, words, count - start, bytes);
    out.data = column_row (out, BATCH);
  }
}
