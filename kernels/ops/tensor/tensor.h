/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Parts of a frame of any format, resized and normalised into the items of a
 * tensor. Each component is resized, and then colour is converted.
 *
 * The output has a row of bytes for each row of each item: with all channels,
 * or if the tensor is planar, of each channel's plane in turn. */
#pragma once

#include "kernels/core/call.h"
#include "kernels/core/tensor.h"
#include "kernels/pixel/filter.h"

/* They travel as a kernel's arguments. */
#define CF_TENSOR_MAX_ITEMS 64

typedef enum {
  CF_TENSOR_RGB,
  CF_TENSOR_BGR,
  CF_TENSOR_GRAY,
} CfTensorChannels;

typedef struct {
  CfRect crop; /* inside the frame, and not empty */
  CfRect picture; /* the same in the item, whose rest is padding */
} CfTensorItem;

typedef struct {
  int width, height, batch_size;
  CfTensorChannels channels;
  bool is_planar;
  CfTensorType type; /* 8-bit codes, or floats of 16 or 32 bits */
  CfScaleMethod method;
  uint32_t pad_color; /* 0xRRGGBB */
  /* For each channel of floats, which are (v - mean) / std with v up to 1. */
  double mean[3], std[3];
  /* Those of the batch that follow them are zeros. */
  CfTensorItem items[CF_TENSOR_MAX_ITEMS];
  int n_items;
} CfTensorParams;

CF_DECLARE_OPERATION (tensor, CfTensorParams)

CF_INLINE int
cf_tensor_n_channels (CfTensorChannels channels)
{
  return channels == CF_TENSOR_GRAY ? 1 : 3;
}

CF_INLINE int
cf_tensor_row_bytes (const CfTensorParams *params)
{
  return params->width * cf_tensor_sample_size (params->type) *
      (params->is_planar ? 1 : cf_tensor_n_channels (params->channels));
}

CF_INLINE int
cf_tensor_rows (const CfTensorParams *params)
{
  return params->height * params->batch_size *
      (params->is_planar ? cf_tensor_n_channels (params->channels) : 1);
}
