/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions describe tensors in NNStreamer's caps. An engine treats a
 * tensor as a frame with a single row of bytes, so it has no padding on the
 * GPU. */
#pragma once

#include "kernels/core/tensor.h"

#include <gst/video/video.h>

#define GST_CF_TENSOR_CAPS(types) \
  "other/tensors, format = (string) static, num_tensors = (int) 1, " \
  "types = (string) { " types " }"
#define GST_CF_TENSOR_TYPES \
  "uint8, int8, uint16, int16, int32, float16, float32, float64"

#define GST_CF_TENSOR_MAX_RANK 16

typedef struct {
  CfTensorType type;
  int rank;
  int dimensions[GST_CF_TENSOR_MAX_RANK]; /* The innermost comes first. */
} GstCfTensorInfo;

const char *gst_cf_tensor_type_name (CfTensorType type);

gboolean gst_cf_structure_is_tensor (const GstStructure *structure);

/* Fails unless @caps describe one tensor within the limits. */
gboolean gst_cf_tensor_info_from_caps (
    GstCfTensorInfo *tensor, const GstCaps *caps, GError **error);
GstStructure *gst_cf_tensor_info_to_structure (const GstCfTensorInfo *tensor);

/* Returns the tensor as a rectangle. The width is the first dimension, and the
 * height is the product of all others. */
CfRect gst_cf_tensor_info_get_bounds (const GstCfTensorInfo *tensor);

void gst_cf_tensor_info_to_frame (
    const GstCfTensorInfo *tensor, GstVideoInfo *frame);
gboolean gst_cf_video_info_is_tensor (const GstVideoInfo *frame);
