/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Converts a run's strength to the output: a picture, a mask or an overlay. */
#pragma once

#include "kernels/ops/edges/launch.h"
#include "kernels/pixel/paint.cuh"

/* A thread must write its rows from top to bottom, starting at an even row. */
template <int SIZE> struct Output {
  Words<4> marks_above = {};

  __device__ __forceinline__ void write (
      const CfEdgesArguments &arguments, int x, int y, Words<4 * SIZE> run)
  {
    const CfEdgesPlan &plan = arguments.plan;

    if (plan.output != CF_EDGES_STRENGTH)
      run = make_words<4 * SIZE> ([&] (int i) {
        return SIZE == 1 ? __vcmpgeu4 (run[i], plan.threshold * EACH_BYTE)
                         : __vcmpgeu2 (run[i], plan.threshold * EACH_HALFWORD);
      });

    if (plan.output == CF_EDGES_OVERLAY) {
      Words<4> marks = make_words<4> ([&] (int i) {
        return first_bytes (i, plan.reader.width - x) &
            __byte_perm (run[SIZE * i], run[SIZE * i + SIZE - 1],
                SIZE == 1 ? 0x3210 : 0x6420);
      });

      paint_run<SIZE> (plan.writer, plan.paint, x, y, marks, marks_above);
      marks_above = marks;
      return;
    }

    write_gray (plan.writer, x, y, run);
  }
};
