/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Built as all kernels are, and loaded at the start to learn whether they can
 * be. */
extern "C" __global__ void
cf_probe (void)
{
}
