/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These sorting networks work on both halfwords of a word at once. The compiler
 * drops every step whose result is not used, so asking for a few ranks costs
 * less than a full sort. */
#pragma once

#include "kernels/device/packed.cuh"

template <int N> struct Values {
  uint32_t at[N > 0 ? N : 1];
};

/* Returns COUNT of @values, starting at index FIRST and STRIDE apart. */
template <int FIRST, int STRIDE, int COUNT, int N>
CF_DEVICE Values<COUNT>
take (const Values<N> &values)
{
  Values<COUNT> taken = {};

#pragma unroll
  for (int i = 0; i < COUNT; i++)
    taken.at[i] = values.at[FIRST + i * STRIDE];
  return taken;
}

/* Merges two sorted lists by Batcher's odd-even merge. */
template <int A, int B>
CF_DEVICE Values<A + B>
merge (const Values<A> &a, const Values<B> &b)
{
  if constexpr (A == 0)
    return b;
  else if constexpr (B == 0)
    return a;
  else if constexpr (A == 1 && B == 1)
    return { { __vminu2 (a.at[0], b.at[0]), __vmaxu2 (a.at[0], b.at[0]) } };
  else {
    constexpr int EVENS = (A + 1) / 2 + (B + 1) / 2, ODDS = A / 2 + B / 2;
    auto evens =
        merge (take<0, 2, (A + 1) / 2> (a), take<0, 2, (B + 1) / 2> (b));
    auto odds = merge (take<1, 2, A / 2> (a), take<1, 2, B / 2> (b));
    Values<A + B> all;

    all.at[0] = evens.at[0];
    all.at[A + B - 1] = EVENS > ODDS ? evens.at[EVENS - 1] : odds.at[ODDS - 1];
#pragma unroll
    for (int i = 0; i < (A + B - 1) / 2; i++) {
      all.at[2 * i + 1] = __vminu2 (odds.at[i], evens.at[i + 1]);
      all.at[2 * i + 2] = __vmaxu2 (odds.at[i], evens.at[i + 1]);
    }
    return all;
  }
}

template <int N>
CF_DEVICE Values<N>
sort (const Values<N> &values)
{
  if constexpr (N == 1)
    return values;
  else if constexpr (N == 3) {
    uint32_t a = values.at[0], b = values.at[1], c = values.at[2];
    uint32_t low = __vimin3_u16x2 (a, b, c), high = __vimax3_u16x2 (a, b, c);

    /* The lowest and the highest cancel in the XOR, which leaves the middle. */
    return { { low, a ^ b ^ c ^ low ^ high, high } };
  } else
    return merge (sort (take<0, 1, N / 2> (values)),
        sort (take<N / 2, 1, N - N / 2> (values)));
}

/* Returns the median of two sorted lists, of which @many is empty or the
 * longer. Take just over half of all values from the fronts of the lists, in
 * any split. The largest value taken is never below the median, and for one
 * split it is the median. */
template <int MANY, int FEW>
CF_DEVICE uint32_t
median_of (const Values<MANY> &many, const Values<FEW> &few)
{
  constexpr int RANK = (MANY + FEW) / 2;

  if constexpr (MANY == 0)
    return few.at[RANK];
  else {
    uint32_t median = many.at[RANK];

#pragma unroll
    for (int i = 0; i < FEW; i++)
      median = __vminu2 (median, __vmaxu2 (many.at[RANK - 1 - i], few.at[i]));
    return median;
  }
}
