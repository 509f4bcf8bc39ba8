/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/device/kernel.cuh"
#include "kernels/device/packed.cuh"
#include "kernels/ops/draw/plan.h"

constexpr int WIDTH = CF_DRAW_TILE_WIDTH, HEIGHT = CF_DRAW_TILE_HEIGHT;
constexpr int THREADS = CF_DRAW_THREADS;

/* cf_gray_copy_row() for the block's tile. */
CF_DEVICE void
copy_tile (const CfGrayWriter &writer)
{
  const CfFormat &format = writer.image.format;
  uint32_t code_bits = cf_format_code_bits (&format) *
      (format.sample_size == 1 ? EACH_BYTE : EACH_FIELD);

#pragma unroll 1
  for (int plane = 0; plane < format.n_planes; plane++) {
    /* Planes are in another order than components only among equals. */
    const CfComponent &place = format.component[plane];
    int vectors = (WIDTH >> place.x_shift) * place.step / VECTOR_BYTES;
    int rows = HEIGHT >> place.y_shift, top = blockIdx.y * rows;

    rows = min (rows, cf_subsampled (writer.image.height, place.y_shift) - top);
#pragma unroll 2
    for (unsigned i = threadIdx.x; i < rows * vectors; i += THREADS) {
      int y = top + i / vectors,
          offset = (blockIdx.x * vectors + i % vectors) * VECTOR_BYTES;
      uint4 words = load_vector (
          writer.source[plane], y, offset, writer.row_bytes[plane]);

      store_vector (writer.image.plane[plane], y, offset,
          writer.row_bytes[plane],
          make_uint4 (words.x & code_bits, words.y & code_bits,
              words.z & code_bits, words.w & code_bits));
      if (plane == 0)
        cf_clear_spare_byte (plane_row (writer.image.plane[0], y), writer.spare,
            offset, VECTOR_BYTES);
    }
  }
}

CF_DEVICE bool
overlaps (const CfPlacedShape &placed, int x, int y, int width, int height)
{
  return placed.left < x + width && placed.right > x &&
      placed.top < y + height && placed.bottom > y;
}

/* Draws those of a batch of @shapes whose bits are set in @hits. */
static __device__ __noinline__ void
draw_batch (
    const CfDrawPlan &plan, const CfPlacedShape *shapes, const uint32_t *hits)
{
#pragma unroll 1
  for (int i = threadIdx.x; i < WIDTH * HEIGHT / 4; i += THREADS) {
    /* A warp has a patch of 16x8 pixels, which most shapes miss or cover. */
    int patch = i / WARP, lane = i % WARP;
    CfSquare square = { (int) blockIdx.x * WIDTH + patch % (WIDTH / 16) * 16 +
          lane % 8 * 2,
      (int) blockIdx.y * HEIGHT + patch / (WIDTH / 16) * 8 + lane / 8 * 2 };
    bool loaded = false, touched = false;

#pragma unroll 1
    for (int word = 0; word < THREADS / WARP; word++) {
      for (uint32_t bits = hits[word]; bits; bits &= bits - 1) {
        const CfPlacedShape &placed = shapes[word * WARP + __ffs (bits) - 1];

        if (!overlaps (placed, square.x, square.y, 1, 1) ||
            cf_draw_misses (&placed.shape, square.x + 1, square.y + 1, 1))
          continue;
        if (!loaded)
          cf_draw_load (&plan.writer.image, &square);
        loaded = true;
        touched |= cf_draw_blend (&plan, &placed.shape, &square);
      }
    }
    if (touched)
      cf_draw_store (&plan.writer.image, &square);
  }
}

CF_DEVICE void
draw_tile (const CfDrawPlan &plan)
{
  __shared__ CfPlacedShape batch[THREADS];
  __shared__ uint32_t hits[THREADS / WARP];
  int left = blockIdx.x * WIDTH, top = blockIdx.y * HEIGHT;

  copy_tile (plan.writer);
  for (int first = 0; first < plan.n_shapes; first += THREADS) {
    int index = first + threadIdx.x;
    bool hit = index < plan.n_shapes &&
        overlaps (plan.shapes[index], left, top, WIDTH, HEIGHT) &&
        !cf_draw_misses (&plan.shapes[index].shape, left + WIDTH / 2,
            top + HEIGHT / 2, (WIDTH + HEIGHT) / 2);

    if (!__syncthreads_or (hit))
      continue;
    if (hit)
      batch[threadIdx.x] = plan.shapes[index];
    uint32_t bits = __ballot_sync (WHOLE_WARP, hit);
    if (threadIdx.x % WARP == 0)
      hits[threadIdx.x / WARP] = bits;
    __syncthreads ();
    draw_batch (plan, batch, hits);
  }
}

CF_KERNEL (cf_draw, CfDrawPlan, (THREADS, 4), draw_tile)
