/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This kernel keeps the GPU busy for a given time. */

static __device__ unsigned long long
now ()
{
  unsigned long long nanoseconds;

  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

extern "C" __global__ void
spin (unsigned long long nanoseconds)
{
  unsigned long long start = now ();

  while (now () - start < nanoseconds)
    __nanosleep (10000);
}
