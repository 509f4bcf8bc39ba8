/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This empty kernel is loaded first, to learn whether the GPU can run the
 * plugin's kernels. */
extern "C" __global__ void
cf_probe (void)
{
}
