/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An empty kernel, loaded at the start to learn whether the card runs ours. */
extern "C" __global__ void
cf_probe (void)
{
}
