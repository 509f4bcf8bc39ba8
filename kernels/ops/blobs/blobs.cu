/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels are listed in the order in which they run. */
#include "kernels/device/kernel.cuh"
#include "kernels/ops/blobs/list.cuh"
#include "kernels/ops/blobs/scan.cuh"
#include "kernels/ops/blobs/seams.cuh"

#define SCAN_KERNEL(PACKING) \
  CF_KERNEL (cf_blobs_scan_##PACKING, CfBlobsArguments, (CF_BLOBS_THREADS, 4), \
      scan_tile<compare_word<CF_PACKING_##PACKING>>)
CF_FOR_EACH_PACKING (SCAN_KERNEL)
CF_EARLY_KERNEL (cf_blobs_scan_bits, CfBlobsArguments, (CF_BLOBS_THREADS, 4),
    scan_tile<fetch_word>)

CF_EARLY_KERNEL (
    cf_blobs_join, CfBlobsArguments, (CF_BLOBS_THREADS), join_pieces)
CF_EARLY_KERNEL (
    cf_blobs_gather, CfBlobsArguments, (CF_BLOBS_THREADS), gather_pieces)
CF_EARLY_KERNEL (
    cf_blobs_list, CfBlobsArguments, (CF_BLOBS_LIST_THREADS), list_blobs)
