/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This operation resizes and normalises parts of a frame, of any format, into
 * the items of a tensor. Each component is resized, and then the colour is
 * converted.
 *
 * The output image has a row of bytes for each row of each item. A row holds
 * all channels, unless the tensor is planar; then an item's channels follow
 * each other as planes. */
#pragma once

#include "kernels/core/call.h"
#include "kernels/core/tensor.h"
#include "kernels/pixel/filter.h"

/* The items are limited because they are passed as kernel arguments. */
#define CF_TENSOR_MAX_ITEMS 64

typedef enum {
  CF_TENSOR_RGB,
  CF_TENSOR_BGR,
  CF_TENSOR_GRAY,
} CfTensorChannels;

typedef struct {
  CfRect crop; /* The crop lies inside the frame, and is not empty. */
  /* The crop is resized to this part of the item, which is not empty either.
   * The rest of the item is padding. */
  CfRect picture;
} CfTensorItem;

typedef struct {
  int width, height, batch_size;
  CfTensorChannels channels;
  bool is_planar;
  CfTensorType type; /* The type is uint8, float16 or float32. */
  CfScaleMethod method;
  uint32_t pad_color; /* 0xRRGGBB */
  /* A channel of floats is (v - mean) / std, where v runs from 0 to 1. */
  double mean[3], std[3];
  /* The batch's items after the first @n_items are filled with zeros. */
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
