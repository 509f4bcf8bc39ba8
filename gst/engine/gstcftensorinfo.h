/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tensors in NNStreamer's caps. To an engine, one is a frame with a single row
 * of bytes, which keeps it dense on the device. */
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
  int dimensions[GST_CF_TENSOR_MAX_RANK]; /* innermost first */
} GstCfTensorInfo;

gboolean gst_cf_structure_is_tensor (const GstStructure *structure);

/* Fails unless @caps describe one tensor within the limits. */
gboolean gst_cf_tensor_info_from_caps (
    GstCfTensorInfo *tensor, const GstCaps *caps, GError **error);
GstStructure *gst_cf_tensor_info_to_structure (const GstCfTensorInfo *tensor);

/* With the first dimension across, and all others down. */
CfRect gst_cf_tensor_info_get_bounds (const GstCfTensorInfo *tensor);

void gst_cf_tensor_info_to_frame (
    const GstCfTensorInfo *tensor, GstVideoInfo *frame);
gboolean gst_cf_video_info_is_tensor (const GstVideoInfo *frame);
