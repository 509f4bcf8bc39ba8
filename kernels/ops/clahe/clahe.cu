/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/device/reduce.cuh"
#include "kernels/ops/clahe/launch.h"
#include "kernels/pixel/reader.cuh"

extern __shared__ uint32_t staged[];

/* Calls @add with the gray of each pixel in a block's strip of its tile. */
template <CfPacking PACKING, class Function>
CF_DEVICE void
visit_strip (const CfClaheArguments &args, Function add)
{
  constexpr int AT_ONCE = RUN_VECTORS < PACKING >> 2 ? 1 : 4;
  const CfClahePlan &plan = args.plan;
  const CfGrayReader &reader = plan.reader;
  int left = blockIdx.x * plan.across.size, right = left + plan.across.size;
  int skipped = blockIdx.z * args.block_rows;
  int rows = min (args.block_rows, plan.down.size - skipped);
  auto frame_row = [&] (int row) {
    return cf_border_index (blockIdx.y * plan.down.size + skipped + row,
        reader.height, CF_BORDER_REFLECT101);
  };

  int end = max (min (right, reader.width), left), start = left & -CF_RUN;
  int columns = end > left ? (end - start + CF_RUN - 1) / CF_RUN : 0;
  int n_runs = rows * columns;
  for (int first = threadIdx.x; first < n_runs;
       first += AT_ONCE * CF_CLAHE_THREADS) {
    RawRun<PACKING> runs[AT_ONCE];
    int2 at[AT_ONCE];

#pragma unroll
    for (int k = 0; k < AT_ONCE; k++) {
      unsigned index = min (first + k * CF_CLAHE_THREADS, n_runs - 1);

      at[k] = make_int2 (
          start + index % columns * CF_RUN, frame_row (index / columns));
    }
    load_runs<PACKING> (reader, runs, [&] (int k) { return at[k]; });
#pragma unroll
    for (int k = 0; k < AT_ONCE; k++) {
      auto gray = gray_values<PACKING> (reader, reader.mix, runs[k]);
      uint32_t inside =
          (1 << min (end - at[k].x, CF_RUN)) - (1 << max (left - at[k].x, 0));

      if (first + k * CF_CLAHE_THREADS >= n_runs)
        break;
#pragma unroll
      for (int i = 0; i < CF_RUN; i++) {
        if (inside >> i & 1)
          add (sample_of<SAMPLE_SIZE<PACKING>> (gray, i));
      }
    }
  }

  for (int i = threadIdx.x; i < rows * (right - end); i += CF_CLAHE_THREADS)
    add (cf_gray_value_at (&reader, PACKING, &reader.mix,
        cf_border_index (end + i / rows, reader.width, CF_BORDER_REFLECT101),
        frame_row (i % rows)));
}

/* Shared memory counts sample values, so that each needs its level only once.
 */
template <CfPacking PACKING>
CF_DEVICE void
count (const CfClaheArguments &args)
{
  const CfClahePlan &plan = args.plan;
  uint32_t *counts =
      plan.counts + (blockIdx.y * plan.tiles + blockIdx.x) * plan.n_bins;

  if (SAMPLE_SIZE<PACKING> == 2 && plan.n_bins > CF_CLAHE_SHARED_BINS) {
    visit_strip<PACKING> (args, [&] (int value) {
      atomicAdd (counts + cf_clahe_level (&plan, value), 1);
    });
    return;
  }

  for (int i = threadIdx.x; i < plan.n_bins; i += CF_CLAHE_THREADS)
    staged[i] = 0;
  __syncthreads ();
  visit_strip<PACKING> (
      args, [&] (int value) { atomicAdd (staged + value, 1); });
  __syncthreads ();
  for (int i = threadIdx.x; i < plan.n_bins; i += CF_CLAHE_THREADS) {
    if (staged[i])
      atomicAdd (counts + cf_clahe_level (&plan, i), staged[i]);
  }
}

/* A block makes one tile's curve. Each warp has a contiguous share of the bins,
 * which it reads twice: for their total, and for the running sums. */
CF_DEVICE void
make_curve (const CfClahePlan &plan)
{
  __shared__ uint32_t totals[CF_CLAHE_MAX_CURVE_THREADS / WARP];
  int n_warps = blockDim.x / WARP, warp = threadIdx.x / WARP,
      lane = threadIdx.x % WARP;
  int n_vectors = plan.n_bins / CF_CLAHE_BINS_AT_ONCE;
  int first = warp * n_vectors / n_warps + lane,
      end = (warp + 1) * n_vectors / n_warps;
  uint4 *counts = (uint4 *) plan.counts + blockIdx.x * n_vectors;
  ushort4 *curve = (ushort4 *) plan.curves + blockIdx.x * n_vectors;
  auto running_sums = [&] (uint4 bins) {
    bins.x = min (bins.x, plan.limit);
    bins.y = min (bins.y, plan.limit) + bins.x;
    bins.z = min (bins.z, plan.limit) + bins.y;
    bins.w = min (bins.w, plan.limit) + bins.z;
    return bins;
  };
  uint32_t kept = 0;

#pragma unroll 4
  for (int i = first; i < end; i += WARP)
    kept += running_sums (counts[i]).w;
  kept = warp_sum (kept);
  if (lane == 0)
    totals[warp] = kept;
  __syncthreads ();

  uint32_t total = lane < n_warps ? totals[lane] : 0;
  CfClaheExcess excess = cf_clahe_share_out (&plan, warp_sum (total));
  kept = warp_sum (lane < warp ? total : 0);
  for (int i = first; i < end; i += WARP) {
    uint4 sums = running_sums (counts[i]);
    uint32_t before = kept + cg::exclusive_scan (this_warp (), sums.w);
    auto level = [&] (int k, uint32_t sum) {
      return cf_clahe_curve (
          &plan, excess, i * CF_CLAHE_BINS_AT_ONCE + k, before + sum);
    };

    curve[i] = make_ushort4 (level (0, sums.x), level (1, sums.y),
        level (2, sums.z), level (3, sums.w));
    counts[i] = uint4{};
    kept += warp_sum (sums.w);
  }
}

/* Returns the first row of a row of cells. The search starts a little early,
 * because rounding decides where a row on a tile's centre belongs. */
CF_DEVICE int
cell_top (const CfClahePlan &plan, int cell)
{
  int y = max (cell * plan.down.size - plan.down.size / 2 - 1, 0);

  while (cf_clahe_place (plan.down, y).cell < cell)
    y++;
  return min (y, plan.in.height);
}

/* Puts the levels at the four corners of a cell into one word, for each sample
 * value. A pixel then needs a single look-up. */
CF_DEVICE void
stage_cells (const CfClahePlan &plan, int first, int last)
{
  static_assert (CF_CLAHE_THREADS == UINT8_MAX + 1);
  int value = threadIdx.y * WARP + threadIdx.x;
  const uint16_t *curves = plan.curves + cf_clahe_level (&plan, value);

  for (int cell = first; cell <= last; cell++) {
    uint32_t word = 0;

#pragma unroll
    for (int k = 0; k < 4; k++)
      word |= curves[cf_clahe_corner (&plan, cell, blockIdx.z, k)] << 8 * k;
    staged[(cell - first) * CF_CLAHE_THREADS + value] = word;
  }
  __syncthreads ();
}

/* Writes a run whose gray has changed from @before to @after. */
template <CfPacking PACKING, class Gray>
CF_DEVICE void
write_run (const CfClaheArguments &args, int x, int y,
    const RawRun<PACKING> &run, const Gray &before, const int (&after)[CF_RUN])
{
  constexpr int SIZE = SAMPLE_SIZE<PACKING>;
  constexpr int SAMPLES = cf_packing_samples (PACKING);
  constexpr int N_WORDS = 4 * PIXEL_BYTES<PACKING>;
  const CfImage &out = args.plan.out;
  int shift = SIZE == 2 ? out.format.shift : 0;
  int max_value = SIZE == 2 ? cf_format_max_value (&out.format) : UINT8_MAX;

#pragma unroll
  for (int p = 0; p < PLANES<PACKING>; p++) {
    const CfPlane &plane = out.plane[out.format.component[p].plane];
    auto sample = [&] (int i) -> uint32_t {
      int pixel = i / SAMPLES;
      int old = sample_of<SIZE> (run, p * CF_RUN + i);
      int change = after[pixel] - sample_of<SIZE> (before, pixel);

      if (SAMPLES > 1 && !(args.changed_samples >> i % SAMPLES & 1))
        return old;
      return IS_RGB<PACKING> ? cf_clahe_add (old, change, max_value)
                             : after[pixel] << shift;
    };

    store_words (plane, y, x * PIXEL_BYTES<PACKING>, args.sizes.row_bytes[0],
        pack_samples<SIZE, N_WORDS> (sample));
  }
  if (PACKING == CF_PACKING_PACKED_YUV)
    cf_clear_spare_byte (
        plane_row (out.plane[0], y), args.plan.spare_byte, 2 * x, 2 * CF_RUN);
}

/* Copies the chroma or alpha planes that lie under a block's patch. */
CF_DEVICE void
copy_other_planes (const CfClaheArguments &args, int top, int bottom)
{
  const CfClahePlan &plan = args.plan;
  const CfFormat &format = plan.in.format;
  int y_shift = format.component[1].y_shift;
  uint32_t bits = format.sample_size == 2
      ? cf_format_value_bits (&format) * EACH_HALFWORD
      : UINT32_MAX;

  for (int p = args.n_gray_planes; p < format.n_planes; p++) {
    int row_bytes = args.sizes.row_bytes[p];

    for (int y = cf_subsampled (top, y_shift) + threadIdx.y;
         y < cf_subsampled (bottom, y_shift); y += CF_CLAHE_WARPS) {
      for (int at = (blockIdx.x * WARP + threadIdx.x) * VECTOR_BYTES;
           at < row_bytes; at += gridDim.x * WARP * VECTOR_BYTES) {
        auto words = load_words<4> (plan.in.plane[p], y, at, row_bytes);

        store_words (plan.out.plane[p], y, at, row_bytes,
            make_words<4> ([&] (int i) { return words[i] & bits; }));
      }
    }
  }
}

/* A block's patch lies in one row of cells. A thread keeps its columns, and so
 * its weights, from row to row. */
template <CfPacking PACKING>
CF_DEVICE void
apply (const CfClaheArguments &args)
{
  constexpr int SIZE = SAMPLE_SIZE<PACKING>;
  const CfClahePlan &plan = args.plan;
  const CfGrayReader &reader = plan.reader;
  auto across = [&] (int x) {
    return cf_clahe_place (plan.across, min (x, reader.width - 1));
  };
  int left = blockIdx.x * CF_CLAHE_PATCH_WIDTH, x = left + threadIdx.x * CF_RUN;
  int top = cell_top (plan, blockIdx.z) + blockIdx.y * args.block_rows;
  int bottom = min (top + args.block_rows, cell_top (plan, blockIdx.z + 1));
  int first_cell = across (left).cell;
  CfClahePlace places[CF_RUN];

  if (top >= bottom)
    return;
  if (SIZE == 1)
    stage_cells (
        plan, first_cell, across (left + CF_CLAHE_PATCH_WIDTH - 1).cell);
#pragma unroll
  for (int i = 0; i < CF_RUN; i++)
    places[i] = across (x + i);

  for (int y = top + threadIdx.y; y < bottom && x < reader.width;
       y += CF_CLAHE_WARPS) {
    float lower = cf_clahe_place (plan.down, y).weight;
    RawRun<PACKING> runs[1];
    int after[CF_RUN];

    load_runs<PACKING> (reader, runs, [&] (int) { return make_int2 (x, y); });
    auto gray = gray_values<PACKING> (reader, reader.mix, runs[0]);
#pragma unroll
    for (int i = 0; i < CF_RUN; i++) {
      int value = sample_of<SIZE> (gray, i), cell = places[i].cell;
      float levels[4];

#pragma unroll
      for (int k = 0; k < 4; k++)
        levels[k] = SIZE == 1
            ? (int) sample_of<1> (
                  staged + (cell - first_cell) * CF_CLAHE_THREADS + value, k)
            : plan.curves[cf_clahe_corner (&plan, cell, blockIdx.z, k) +
                  cf_clahe_level (&plan, value)];
      after[i] = cf_clahe_blend (&plan, levels, places[i].weight, lower);
    }
    write_run<PACKING> (args, x, y, runs[0], gray, after);
  }
  copy_other_planes (args, top, bottom);
}

#define CLAHE_KERNELS(PACKING) \
  CF_KERNEL (cf_clahe_count_##PACKING, CfClaheArguments, (CF_CLAHE_THREADS), \
      count<CF_PACKING_##PACKING>) \
  CF_EARLY_KERNEL (cf_clahe_apply_##PACKING, CfClaheArguments, \
      (CF_CLAHE_THREADS, RUN_VECTORS<CF_PACKING_##PACKING> == 1 ? 4 : 2), \
      apply<CF_PACKING_##PACKING>)

CF_FOR_EACH_PACKING (CLAHE_KERNELS)
CF_EARLY_KERNEL (
    cf_clahe_curves, CfClahePlan, (CF_CLAHE_MAX_CURVE_THREADS), make_curve)
