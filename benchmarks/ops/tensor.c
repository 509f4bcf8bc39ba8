/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/tensor/tensor.h"

#define TENSOR(side, ...) \
  (&(const CfTensorParams){ side, side, .is_planar = true, \
      .pad_color = 0x727272, .std = { 1, 1, 1 }, __VA_ARGS__ })

static void
set_output (Workload *workload)
{
  const CfTensorParams *params = workload->params;

  gst_video_info_set_format (&workload->out, GST_VIDEO_FORMAT_GRAY8,
      cf_tensor_row_bytes (params), cf_tensor_rows (params));
  workload->bytes_written = workload->out.size;
}

static void
letterbox (Workload *workload)
{
  const GstVideoInfo *in = &workload->in;
  CfTensorParams *params = workload->params;
  int height = params->width * in->height / in->width;

  params->batch_size = params->n_items = 1;
  params->items[0] = (CfTensorItem){ { 0, 0, in->width, in->height },
    { 0, (params->height - height) / 2, params->width, height } };
  set_output (workload);
}

/* The 16 regions together cover a quarter of the frame. */
static void
regions (Workload *workload)
{
  CfTensorParams *params = workload->params;
  int width = workload->in.width / 8, height = workload->in.height / 8;

  params->batch_size = params->n_items = 16;
  for (int i = 0; i < 16; i++)
    params->items[i] = (CfTensorItem){
      { i % 4 * 2 * width + i, i / 4 * 2 * height + i, width, height },
      { 0, 0, params->width, params->height }
    };
  workload->bytes_read /= 4;
  set_output (workload);
}

static const Recipe recipes[] = {
  { "tensor", TENSOR (640, .type = CF_TENSOR_FLOAT32), letterbox },
  { "tensor-half", TENSOR (640, .type = CF_TENSOR_FLOAT16), letterbox },
  { "tensor-area",
      TENSOR (640, .type = CF_TENSOR_FLOAT32, .method = CF_SCALE_AREA),
      letterbox },
  { "tensor-lanczos",
      TENSOR (640, .type = CF_TENSOR_FLOAT32, .method = CF_SCALE_LANCZOS),
      letterbox },
  { "tensor-regions", TENSOR (224, .type = CF_TENSOR_FLOAT32), regions },
  { NULL },
};

static const Group groups[] = {
  { "tensor", "NV12|YUY2|RGB|P010_10LE", "1080p|4K" },
  { "tensor-half|tensor-area|tensor-lanczos|tensor-regions", "NV12", "1080p" },
  { NULL },
};

static const Target targets[] = {
  { "tensor", "NV12", 1.5 },
  { "tensor-lanczos", "NV12", .max_1080p_microseconds = 30 },
  { NULL },
};

const Benchmark benchmark_tensor = { &cf_tensor_operation,
  sizeof (CfTensorParams), recipes, groups, targets };
