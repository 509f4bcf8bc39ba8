/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A block counts two columns of the waveform in shared memory, from the top of
 * the frame to the bottom, and so needs no other block to finish them. Only the
 * vectorscope is added up in global memory, and a second kernel stores it. */
#pragma once

#include "kernels/ops/scopes/plan.h"

#define CF_SCOPES_THREADS 1024
#define CF_SCOPES_BLOCK_COLUMNS 2
/* The padding puts equal levels of the two columns into different banks. */
#define CF_SCOPES_COLUMN_PITCH (CF_SCOPES_COLUMN_COUNTS + 16)
#define CF_SCOPES_SHARED_COUNTS \
  (CF_SCOPES_BLOCK_COLUMNS * CF_SCOPES_COLUMN_PITCH + CF_SCOPES_ALL_BINS)

/* In the fast kernels, a thread counts a patch of this size at a time. */
#define CF_SCOPES_PATCH_WIDTH 4
#define CF_SCOPES_PATCH_HEIGHT 2

/* Each fast kernel has a name, a family, a sample's size in bytes, the steps
 * between the samples of the first and of the second component in bytes, and
 * log2 of the second's subsampling in x and y. */
#define CF_SCOPES_FOR_EACH_LAYOUT(X) \
  X (gray8, CF_FAMILY_GRAY, 1, 1, 0, 0, 0) \
  X (gray16, CF_FAMILY_GRAY, 2, 2, 0, 0, 0) \
  X (i420, CF_FAMILY_YUV, 1, 1, 1, 1, 1) \
  X (nv12, CF_FAMILY_YUV, 1, 1, 2, 1, 1) \
  X (p010, CF_FAMILY_YUV, 2, 2, 4, 1, 1) \
  X (yuy2, CF_FAMILY_YUV, 1, 2, 4, 1, 0) \
  X (rgb, CF_FAMILY_RGB, 1, 3, 3, 0, 0) \
  X (rgba, CF_FAMILY_RGB, 1, 4, 4, 0, 0)

typedef struct {
  CfScopesPlan plan;
  uint32_t *bins;
} CfScopesLaunch;
