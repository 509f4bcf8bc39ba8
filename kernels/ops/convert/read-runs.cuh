/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This code reads a thread's pixels with vector loads, from a frame that is not
 * mirrored, rotated or resized. The chroma weights are then multiples of 1/4,
 * so the sums are exact in any order. */
#pragma once

#include "kernels/device/loaded.cuh"
#include "kernels/ops/convert/pixel.cuh"

/* Returns the value of component @c in the pixel that starts at @byte of
 * @words. */
template <int SIZE, int STEP>
CF_DEVICE int
extract_value (
    const CfRunArguments &args, int c, const uint32_t *words, int byte)
{
  const CfView &view = args.plan.view[c];

  byte += STEP > SIZE ? args.offset[c] : 0;
  if (SIZE == 2)
    return (STEP == 8 && byte >= 4 ? words[1] : words[0]) >>
        (8 * (STEP == 8 ? byte % 4 : byte) + view.shift) &
        view.max_value;
  if (STEP == 3)
    return __byte_perm (words[0], words[1], byte) & 0xff;
  return __byte_perm (words[0], 0, 0x4440 + byte);
}

/* Loads the values of COUNT samples that lie STEP bytes apart, starting at
 * @from. */
template <int SIZE, int STEP, int COUNT>
CF_DEVICE void
load_values (
    const CfRunArguments &args, int c, const uint8_t *from, int *values)
{
  Loaded<STEP * COUNT / 4> loaded (from);

#pragma unroll
  for (int i = 0; i < COUNT; i++)
    values[i] = extract_value<SIZE, STEP> (
        args, c, loaded.word + i * STEP / 4, i * STEP % 4);
}

/* This is load_values() with one more sample at each end. If the frame has no
 * such sample, the one that lies INSET samples in from that end is repeated. */
template <int SIZE, int STEP, int COUNT, int INSET>
CF_DEVICE void
load_with_neighbours (const CfRunArguments &args, int c, const uint8_t *from,
    bool has_left, bool has_right, int (&values)[COUNT + 2])
{
  auto one = [&] (bool exists, int i, int stand_in) {
    const uint8_t *pixel = from + i * STEP;

    if (!exists)
      return stand_in;
    if constexpr (STEP >= 4) {
      return extract_value<SIZE, STEP> (
          args, c, Loaded<STEP / 4> (pixel).word, 0);
    } else if constexpr (STEP == 2) {
      uint32_t word = __ldg ((const uint16_t *) pixel);

      return extract_value<SIZE, STEP> (args, c, &word, 0);
    } else {
      return (int) __ldg (pixel);
    }
  };

  load_values<SIZE, STEP, COUNT> (args, c, from, values + 1);
  values[0] = one (has_left, -1, values[1 + INSET]);
  values[COUNT + 1] = one (has_right, COUNT, values[COUNT - INSET]);
}

/* Components that share a plane all name its @first, and so share their loads.
 */
template <int SIZE, int STEP>
CF_DEVICE void
read_component (
    const CfRunArguments &args, int c, int first, int x, int y, Runs &runs)
{
#pragma unroll
  for (int row = 0; row < 2; row++) {
    int values[RUN];

    load_values<SIZE, STEP, RUN> (args, c,
        plane_row (args.in[STEP > SIZE ? first : c], y + row) + x * STEP,
        values);
#pragma unroll
    for (int i = 0; i < RUN; i++)
      runs[row * RUN + i].value[c] = values[i];
  }
}

template <int SIZE, int STEP>
CF_DEVICE void
read_chroma (const CfRunArguments &args, int c, int x, int y, Runs &runs)
{
  constexpr int COUNT = RUN / 2;
  constexpr float RESTORED = 1 / (ENLARGED * DENORMAL);
  const CfRect &picture = args.plan.writer.picture;
  const CfPlane &plane = args.in[STEP > SIZE ? 1 : c];
  int shift = args.chroma_y_shift, last = (picture.height - 1) >> shift;
  /* With 4:2:2, the pixels' own two rows replace the rows above and below. */
  const int rows[] = { shift ? max (y / 2 - 1, 0) : y, y >> shift,
    min ((y >> shift) + 1, last) };
  int values[3][COUNT + 2];

#pragma unroll
  for (int i = 0; i < 3; i++)
    load_with_neighbours<SIZE, STEP, COUNT, 0> (args, c,
        plane_row (plane, rows[i]) + x / 2 * STEP, x > 0,
        x + RUN < picture.width, values[i]);

#pragma unroll
  for (int row = 0; row < 2; row++) {
    float down = row ? args.down.after : args.down.before, column[COUNT + 2];

#pragma unroll
    for (int i = 0; i < COUNT + 2; i++)
      column[i] = fmaf (down * ENLARGED, __int_as_float (values[2 * row][i]),
          (1 - down) * ENLARGED * __int_as_float (values[1][i]));
#pragma unroll
    for (int i = 0; i < RUN; i++) {
      float across = i % 2 ? args.across.after : args.across.before;

      runs[row * RUN + i].value[c] =
          fmaf (across * RESTORED, column[i / 2 + i % 2 * 2],
              (1 - across) * RESTORED * column[i / 2 + 1]);
    }
  }
}

/* The template arguments are those of CF_FOR_EACH_RUN_LAYOUT. */
template <int SIZE, int STEP, int OTHER_STEP, int X_SHIFT> struct Components {
  static constexpr int N_COLORS = OTHER_STEP ? 3 : 1;

  CF_DEVICE void read (const CfRunArguments &args, int x, int y, Runs &runs)
  {
    read_component<SIZE, STEP> (args, 0, 0, x, y, runs);
#pragma unroll
    for (int c = 1; c < N_COLORS; c++) {
      if constexpr (X_SHIFT)
        read_chroma<SIZE, OTHER_STEP> (args, c, x, y, runs);
      else if constexpr (N_COLORS > 1)
        read_component<SIZE, OTHER_STEP> (args, c, STEP == SIZE, x, y, runs);
    }
    if constexpr (STEP == 4 && !X_SHIFT)
      read_component<SIZE, STEP> (args, 3, 0, x, y, runs);
  }
};

template <int SIZE> struct Bayer {
  static constexpr int N_COLORS = 3;

  /* With a constant pattern, each pixel computes only the sums that it
   * needs. */
  template <int RED_X, int RED_Y>
  CF_DEVICE void demosaic (const int (&values)[4][RUN + 2], Runs &runs)
  {
#pragma unroll
    for (int i = 0; i < 2 * RUN; i++) {
      int x = i % RUN + 1, y = i / RUN + 1;
      auto down = [&] (int column) {
        return values[y - 1][column] + values[y + 1][column];
      };

#pragma unroll
      for (int c = 0; c < 3; c++)
        runs[i].value[c] = cf_demosaic (c, i % 2 != RED_X, i / RUN != RED_Y,
            values[y][x], values[y][x - 1] + values[y][x + 1], down (x),
            down (x - 1) + down (x + 1));
    }
  }

  CF_DEVICE void read (const CfRunArguments &args, int x, int y, Runs &runs)
  {
    const CfBayer &bayer = args.plan.bayer;
    const CfRect &frame = bayer.frame;
    const int rows[] = { cf_bayer_neighbour (y, -1, frame.y, frame.height), y,
      y + 1, cf_bayer_neighbour (y + 1, 1, frame.y, frame.height) };
    int values[4][RUN + 2];

#pragma unroll
    for (int i = 0; i < 4; i++)
      load_with_neighbours<SIZE, SIZE, RUN, 1> (args, 0,
          plane_row (args.in[0], rows[i]) + x * SIZE, x > frame.x,
          x + RUN < frame.x + frame.width, values[i]);
    if (bayer.red_y)
      bayer.red_x ? demosaic<1, 1> (values, runs)
                  : demosaic<0, 1> (values, runs);
    else
      bayer.red_x ? demosaic<1, 0> (values, runs)
                  : demosaic<0, 0> (values, runs);
  }
};
