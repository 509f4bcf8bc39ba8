/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These kernels crop, mirror and rotate without floats. A block moves a patch
 * of words: it reads along the input's rows, and writes along the output's. */
#pragma once

#include "kernels/device/packed.cuh"
#include "kernels/ops/convert/launch.h"

/* Fills @to with word_at (x, y). A patch is COLUMNS words wide. */
template <int COLUMNS, class Source>
CF_DEVICE void
move_patch (const CfPlane &to, int n_words, int height, bool transposes,
    uint32_t (&patch)[CF_CONVERT_MOVE_ROWS][COLUMNS + 1], Source word_at)
{
  constexpr int ROWS = CF_CONVERT_MOVE_ROWS, WARPS = CF_CONVERT_MOVE_WARPS,
                PER_THREAD = COLUMNS * ROWS / (WARP * WARPS);
  int left = blockIdx.x * COLUMNS, top = blockIdx.y * ROWS;
  auto place = [] (int i, int length) {
    return make_int2 (threadIdx.x + i % (length / WARP) * WARP,
        threadIdx.y + i / (length / WARP) * WARPS);
  };
  auto gather = [&] (int x, int y) {
    patch[y][x] =
        word_at (min (left + x, n_words - 1), min (top + y, height - 1));
  };

  if (transposes) {
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
      gather (place (i, ROWS).y, place (i, ROWS).x);
  } else {
#pragma unroll
    for (int i = 0; i < PER_THREAD; i++)
      gather (place (i, COLUMNS).x, place (i, COLUMNS).y);
  }
  __syncthreads ();
#pragma unroll
  for (int i = 0; i < PER_THREAD; i++) {
    auto [x, y] = place (i, COLUMNS);

    if (left + x < n_words && top + y < height)
      ((uint32_t *) plane_row (to, top + y))[left + x] = patch[y][x];
  }
}

/* Moves pixels of four bytes, and may reorder the bytes of each pixel. */
CF_DEVICE void
move_quads (const CfQuadArguments &args)
{
  constexpr int COLUMNS = CF_CONVERT_QUAD_COLUMNS;
  __shared__ uint32_t patch[CF_CONVERT_MOVE_ROWS][COLUMNS + 1];
  const CfView &from = args.from;

  move_patch<COLUMNS> (args.to, args.width, args.height, args.transposes, patch,
      [&] (int x, int y) {
        return __byte_perm (__ldg ((const uint32_t *) (from.origin +
                                x * from.x_step + y * from.y_step)),
            0xff, args.selector);
      });
}

/* Rounds two sums of sixteenths to sample values. Ties go to the even value, as
 * they do in floating point. */
CF_DEVICE uint32_t
round_sixteenths (uint32_t sums)
{
  return (sums + 7 * EACH_HALFWORD + (sums >> 4 & EACH_HALFWORD)) >> 4;
}

/* All offsets within a plane fit an int. */
CF_DEVICE const uint8_t *
find_unit (const CfUnits &units, int x, int y)
{
  return units.origin + (x * (int) units.x_step + y * (int) units.y_step);
}

/* Returns both chroma samples of an output word, as halfwords. */
CF_DEVICE uint32_t
blend_pair_chroma (const CfPairArguments &args, int x, int y)
{
  int place = max (args.start + y * args.step, 0);
  uint32_t selector = args.is_chroma_first ? 0x4240 : 0x4341, sums = 0;

#pragma unroll
  for (int i = 0; i < 2; i++) {
    int row = min (place / CF_QUARTERS + i, args.last_row);
    uint32_t share = place % CF_QUARTERS, quarters = 0;

#pragma unroll
    for (int k = 0; k < 3; k++) {
      int column =
          max (min ((x << args.transposes) + k - 1, args.last_column), 0);

      quarters += args.across[k] *
          __byte_perm (
              __ldg ((const uint32_t *) find_unit (args.chroma, column, row)),
              0, selector);
    }
    sums += (i ? share : CF_QUARTERS - share) * quarters;
  }
  return round_sixteenths (sums);
}

CF_DEVICE void
move_pairs (const CfPairArguments &args)
{
  constexpr int COLUMNS = CF_CONVERT_PLANE_COLUMNS;
  __shared__ uint32_t patch[CF_CONVERT_MOVE_ROWS][COLUMNS + 1];

  move_patch<COLUMNS> (args.to, args.width, args.height, args.transposes, patch,
      [&] (int x, int y) {
        uint32_t luma = join_halfwords (__ldg (find_unit (args.luma, 2 * x, y)),
            __ldg (find_unit (args.luma, 2 * x + 1, y)));

        return __byte_perm (luma, blend_pair_chroma (args, x, y),
            args.is_chroma_first ? 0x2604 : 0x6240);
      });
}

/* This reads a plane whose units have SIZE bytes, and returns words of the
 * output. */
template <int SIZE> struct UnitReader {
  const CfPlaneMove &move;

  /* Returns a unit, or only its byte @byte if it has three. */
  __device__ __forceinline__ uint32_t load (int x, int y, int byte = 0) const
  {
    const uint8_t *from = find_unit (move.from, x, y) + byte;

    return SIZE == 2 ? __ldg ((const uint16_t *) from) : __ldg (from);
  }

  __device__ __forceinline__ uint32_t word (int x, int y) const
  {
    auto byte = [&] (unsigned i) { return load (i / SIZE, y, i % SIZE); };

    if (SIZE == 2)
      return join_halfwords (load (2 * x, y), load (2 * x + 1, y));
    return join_bytes (join_halfwords (byte (4 * x), byte (4 * x + 2)),
        join_halfwords (byte (4 * x + 1), byte (4 * x + 3)));
  }

  /* Returns the even and the odd bytes of a word, blended horizontally. The
   * results are in quarters of a sample value. */
  __device__ __forceinline__ uint2 blend_across (int x, int y) const
  {
    constexpr int UNITS = 4 / SIZE, BITS = 8 * SIZE;
    uint32_t own = word (x, y), share = abs (move.right);
    uint32_t next =
        load (move.right < 0 ? max (UNITS * x - 1, 0)
                             : min (UNITS * x + UNITS, move.width - 1),
            y);
    uint32_t beside =
        move.right < 0 ? own << BITS | next : __funnelshift_r (own, next, BITS);

    return { (CF_QUARTERS - share) * even_bytes (own) +
          share * even_bytes (beside),
      (CF_QUARTERS - share) * odd_bytes (own) + share * odd_bytes (beside) };
  }

  __device__ __forceinline__ uint32_t blended_word (int x, int y) const
  {
    int other = max (min (y + (move.down < 0 ? -1 : 1), move.height - 1), 0);
    uint32_t share = abs (move.down);
    uint2 near = blend_across (x, y), far = blend_across (x, other);
    auto blend_down = [&] (uint32_t own, uint32_t beside) {
      return round_sixteenths ((CF_QUARTERS - share) * own + share * beside);
    };

    return join_bytes (blend_down (near.x, far.x), blend_down (near.y, far.y));
  }
};

template <int SIZE>
CF_DEVICE void
move_units (const CfPlaneMove &move, bool transposes,
    uint32_t (&patch)[CF_CONVERT_MOVE_ROWS][CF_CONVERT_PLANE_COLUMNS + 1])
{
  constexpr int COLUMNS = CF_CONVERT_PLANE_COLUMNS;
  const UnitReader<SIZE> reader = { move };
  int n_words = move.width * SIZE / 4;

  if ((int) blockIdx.x * COLUMNS >= n_words ||
      (int) blockIdx.y * CF_CONVERT_MOVE_ROWS >= move.height)
    return;
  if (SIZE < 3 && (move.right || move.down))
    move_patch<COLUMNS> (move.to, n_words, move.height, transposes, patch,
        [&] (int x, int y) { return reader.blended_word (x, y); });
  else
    move_patch<COLUMNS> (move.to, n_words, move.height, transposes, patch,
        [&] (int x, int y) { return reader.word (x, y); });
}

/* The grid's z is the plane, and its x and y cover the largest plane. */
CF_DEVICE void
move_planes (const CfPlaneArguments &args)
{
  __shared__ uint32_t patch[CF_CONVERT_MOVE_ROWS][CF_CONVERT_PLANE_COLUMNS + 1];
  const CfPlaneMove &move = args.moves[blockIdx.z];

  if (move.from.size == 1)
    move_units<1> (move, args.transposes, patch);
  else if (move.from.size == 2)
    move_units<2> (move, args.transposes, patch);
  else
    move_units<3> (move, args.transposes, patch);
}
