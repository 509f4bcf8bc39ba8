/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Replaces each sample of every component by the minimum or the maximum of its
 * window, or applies one after the other. The input and the output have the
 * same format and size. The border mode makes no difference, as either mode
 * repeats samples that are in the window anyway. */
#pragma once

#include "kernels/window/params.h"

typedef enum {
  CF_MORPHOLOGY_ERODE, /* takes the minimum */
  CF_MORPHOLOGY_DILATE, /* takes the maximum */
  CF_MORPHOLOGY_OPEN, /* erodes, then dilates */
  CF_MORPHOLOGY_CLOSE, /* dilates, then erodes */
} CfMorphologyMethod;

typedef struct {
  CfWindowParams window;
  CfMorphologyMethod method;
} CfMorphologyParams;

CF_DECLARE_OPERATION (morphology, CfMorphologyParams)
