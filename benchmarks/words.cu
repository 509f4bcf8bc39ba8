/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/words.h"

static __device__ size_t
thread_index ()
{
  return (size_t) blockIdx.x * WORDS_BLOCK + threadIdx.x;
}

extern "C" __global__ void
words_copy (WordsArguments words)
{
  size_t i = thread_index ();

  if (i < words.count)
    ((uint4 *) words.to)[i] = ((const uint4 *) words.from)[i];
}

extern "C" __global__ void
words_randomize (WordsArguments words)
{
  size_t i = thread_index ();

  if (i < words.count)
    ((uint64_t *) words.to)[i] = words_checksum_term (1, i);
}

/* Adds to the one word at words.to; any grid covers all of the input. */
extern "C" __global__ void
words_checksum (WordsArguments words)
{
  unsigned long long sum = 0;

  for (size_t i = thread_index (); i < words.count;
       i += gridDim.x * WORDS_BLOCK)
    sum += words_checksum_term (((const uint64_t *) words.from)[i], i);
  atomicAdd ((unsigned long long *) words.to, sum);
}
