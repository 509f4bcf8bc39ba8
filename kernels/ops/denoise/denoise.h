/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This operation averages each sample over the frames that it has been given.
 * The input and the output have the same size and format, which has a
 * CfPacking. The history starts again whenever the layout or the method
 * changes. The adaptive method takes the samples of three-byte RGB for one
 * component, and so misses changes of hue. */
#pragma once

#include "kernels/core/call.h"

#define CF_DENOISE_MAX_FRAMES 256
#define CF_DENOISE_MAX_RECTS 16

typedef enum {
  CF_DENOISE_ADAPTIVE,
  CF_DENOISE_AVERAGE,
} CfDenoiseMethod;

typedef struct {
  CfDenoiseMethod method;
  double strength; /* This is for the adaptive method, and is from 0 to 1. */
  int frames; /* This is for the average. */

  bool restarts; /* All earlier frames are forgotten. */
  /* Top and bottom fields that come in turn have a history each: 0 and 1. */
  int field;
  /* Earlier frames are forgotten inside these rectangles, and up to 15 samples
   * beyond them. */
  int n_rects;
  CfRect rects[CF_DENOISE_MAX_RECTS];
} CfDenoiseParams;

CF_DECLARE_OPERATION (denoise, CfDenoiseParams)
