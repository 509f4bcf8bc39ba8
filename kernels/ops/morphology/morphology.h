/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The smallest or the largest code of a window on every component, or one after
 * the other. Input and output have one format and size. The border makes no
 * difference, as either kind repeats samples that are in the window anyway. */
#pragma once

#include "kernels/ops/box/box.h"

typedef enum {
  CF_MORPHOLOGY_ERODE, /* the smallest */
  CF_MORPHOLOGY_DILATE, /* the largest */
  CF_MORPHOLOGY_OPEN, /* erodes, then dilates */
  CF_MORPHOLOGY_CLOSE, /* dilates, then erodes */
} CfMorphologyMethod;

typedef struct {
  CfBoxParams window;
  CfMorphologyMethod method;
} CfMorphologyParams;

CF_DECLARE_OPERATION (morphology, CfMorphologyParams)
