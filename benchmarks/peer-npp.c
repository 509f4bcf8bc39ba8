/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/peer-npp.h"

#include "kernels/ops/blobs/blobs.h"
#include "kernels/ops/box/box.h"
#include "kernels/ops/canny/canny.h"
#include "kernels/ops/edges/edges.h"
#include "kernels/ops/convert/convert.h"
#include "tests/support/gpu.h"

#include <math.h>
#include <npp.h>

/* Beyond this radius in pixels, NPP's plain box filter is far slower than its
 * advanced one. */
#define MAX_PLAIN_BOX_RADIUS 7
/* The results are stored ahead of NPP's own scratch memory. */
#define RESULT_BYTES 1024

typedef struct _Call Call;
typedef NppStatus CallFunc (const Call *call, const void *in, void *out);

struct _Call {
  CallFunc *function;
  const Workload *workload;
  GstVideoFormat format;
  NppiSize size;
  int in_step, out_step;
  guint8 *scratch;
  NppStreamContext context;
};

static const NppiPoint origin = { 0, 0 };

static int
attribute (CUdevice_attribute which)
{
  int value = 0;

  GPU_CALL (cuDeviceGetAttribute, &value, which, 0);
  return value;
}

static NppStreamContext
describe_stream (const CfStream *stream)
{
  return (NppStreamContext){
    .hStream = stream->handle,
    .nMultiProcessorCount = stream->device->multiprocessors,
    .nMaxThreadsPerMultiProcessor =
        attribute (CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
    .nMaxThreadsPerBlock =
        attribute (CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
    .nSharedMemPerBlock =
        attribute (CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
    .nCudaDevAttrComputeCapabilityMajor =
        attribute (CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
    .nCudaDevAttrComputeCapabilityMinor =
        attribute (CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
    .nStreamFlags = CU_STREAM_NON_BLOCKING,
  };
}

static NppStatus
gray (const Call *call, const void *in, void *out)
{
  return (call->format == GST_VIDEO_FORMAT_RGB ? nppiRGBToGray_8u_C3C1R_Ctx
                                               : nppiRGBToGray_8u_AC4C1R_Ctx) (
      in, call->in_step, out, call->out_step, call->size, call->context);
}

static NppStatus
gradient (const Call *call, const void *in, void *out)
{
  const CfEdgesParams *params = call->workload->params;

  return (params->op == CF_EDGES_SOBEL
          ? nppiGradientVectorSobelBorder_8u16s_C1R_Ctx
          : nppiGradientVectorPrewittBorder_8u16s_C1R_Ctx) (in, call->in_step,
      call->size, origin, NULL, 0, NULL, 0, out, call->out_step, NULL, 0,
      call->size, NPP_MASK_SIZE_3_X_3,
      params->norm == CF_EDGES_L1 ? nppiNormL1 : nppiNormL2,
      NPP_BORDER_REPLICATE, call->context);
}

static NppStatus
canny (const Call *call, const void *in, void *out)
{
  const CfCannyParams *params = call->workload->params;

  return nppiFilterCannyBorder_8u_C1R_Ctx (in, call->in_step, call->size,
      origin, out, call->out_step, call->size, NPP_FILTER_SOBEL,
      NPP_MASK_SIZE_3_X_3, params->low_threshold, params->high_threshold,
      params->norm == CF_EDGES_L1 ? nppiNormL1 : nppiNormL2,
      NPP_BORDER_REPLICATE, call->scratch, call->context);
}

static NppStatus
distance (const Call *call, const void *in, void *out)
{
  return nppiDistanceTransformPBA_8u16u_C1R_Ctx ((Npp8u *) in, call->in_step,
      128, 255, NULL, 0, NULL, 0, NULL, 0, out, call->out_step, call->size,
      call->scratch, call->context);
}

/* NPP only labels the pixels, and computes no statistics. It joins pixels with
 * equal sample values, so the work is comparable only on a two-level
 * picture. */
static NppStatus
labels (const Call *call, const void *in, void *out)
{
  const CfBlobsParams *params = call->workload->params;

  return nppiLabelMarkersUF_8u32u_C1R_Ctx ((Npp8u *) in, call->in_step, out,
      call->out_step, call->size,
      params->connectivity == 4 ? nppiNormL1 : nppiNormInf, call->scratch,
      call->context);
}

/* Calls the variant of a function for the format's samples and channels. */
#define BY_FORMAT(call, name, ...) \
  ((call)->format == GST_VIDEO_FORMAT_GRAY8 ? name##_8u_C1R_Ctx (__VA_ARGS__) \
          : (call)->format == GST_VIDEO_FORMAT_GRAY16_LE \
          ? name##_16u_C1R_Ctx (__VA_ARGS__) \
          : (call)->format == GST_VIDEO_FORMAT_RGB \
          ? name##_8u_C3R_Ctx (__VA_ARGS__) \
          : name##_8u_C4R_Ctx (__VA_ARGS__))

static NppStatus
box (const Call *call, const void *in, void *out)
{
  int radius = ((const CfWindowParams *) call->workload->params)->radius_x;
  NppiSize window = { 2 * radius + 1, 2 * radius + 1 };
  NppiPoint anchor = { radius, radius };

  if (call->scratch)
    return nppiFilterBoxBorderAdvanced_8u_C1R_Ctx (in, call->in_step,
        call->size, origin, out, call->out_step, call->size, window, anchor,
        NPP_BORDER_REPLICATE, call->scratch, call->context);
  return BY_FORMAT (call, nppiFilterBoxBorder, in, call->in_step, call->size,
      origin, out, call->out_step, call->size, window, anchor,
      NPP_BORDER_REPLICATE, call->context);
}

/* The parameters of every filter over a window begin with a CfWindowParams. */
static int
window_radius (const Call *call)
{
  return ((const CfWindowParams *) call->workload->params)->radius_x;
}

/* The weights, in the scratch memory, do not affect the time. */
static NppStatus
gaussian (const Call *call, const void *in, void *out)
{
  int radius = window_radius (call);

  if (radius <= 2)
    return nppiFilterGaussBorder_8u_C1R_Ctx (in, call->in_step, call->size,
        origin, out, call->out_step, call->size,
        radius == 1 ? NPP_MASK_SIZE_3_X_3 : NPP_MASK_SIZE_5_X_5,
        NPP_BORDER_REPLICATE, call->context);
  return nppiFilterGaussAdvancedBorder_8u_C1R_Ctx (in, call->in_step,
      call->size, origin, out, call->out_step, call->size, 2 * radius + 1,
      (const Npp32f *) call->scratch, NPP_BORDER_REPLICATE, call->context);
}

/* NPP's median has no border mode, so the outer rows are left out. At the ends
 * of the other rows, windows wrap into the next row, which keeps the rows
 * aligned. */
static NppStatus
median (const Call *call, const void *in, void *out)
{
  int radius = window_radius (call), rim = radius + 1;

  return nppiFilterMedian_8u_C1R_Ctx ((const Npp8u *) in + rim * call->in_step,
      call->in_step, out, call->out_step,
      (NppiSize){ call->size.width, call->size.height - 2 * rim },
      (NppiSize){ 2 * radius + 1, 2 * radius + 1 },
      (NppiPoint){ radius, radius }, call->scratch, call->context);
}

static NppStatus
dilate (const Call *call, const void *in, void *out)
{
  int radius = window_radius (call);

  if (radius == 1)
    return nppiDilate3x3Border_8u_C1R_Ctx (in, call->in_step, call->size,
        origin, out, call->out_step, call->size, NPP_BORDER_REPLICATE,
        call->context);
  return nppiFilterMaxBorder_8u_C1R_Ctx (in, call->in_step, call->size, origin,
      out, call->out_step, call->size,
      (NppiSize){ 2 * radius + 1, 2 * radius + 1 },
      (NppiPoint){ radius, radius }, NPP_BORDER_REPLICATE, call->context);
}

/* A gain of 1.5 is a multiplication by 3, and a right shift by 1 bit. */
static NppStatus
gain (const Call *call, const void *in, void *out)
{
  static const Npp8u factors[] = { 3, 3, 3, 2 };

  if (call->format == GST_VIDEO_FORMAT_GRAY8)
    return nppiMulC_8u_C1RSfs_Ctx (in, call->in_step, 3, out, call->out_step,
        call->size, 1, call->context);
  if (call->format == GST_VIDEO_FORMAT_GRAY16_LE)
    return nppiMulC_16u_C1RSfs_Ctx (in, call->in_step, 3, out, call->out_step,
        call->size, 1, call->context);
  return (call->format == GST_VIDEO_FORMAT_RGB ? nppiMulC_8u_C3RSfs_Ctx
                                               : nppiMulC_8u_C4RSfs_Ctx) (in,
      call->in_step, factors, out, call->out_step, call->size, 1,
      call->context);
}

static NppStatus
resize (const Call *call, const void *in, void *out)
{
  static const int modes[] = {
    [CF_SCALE_LINEAR] = NPPI_INTER_LINEAR,
    [CF_SCALE_NEAREST] = NPPI_INTER_NN,
    [CF_SCALE_AREA] = NPPI_INTER_SUPER,
    [CF_SCALE_CUBIC] = NPPI_INTER_CUBIC,
    [CF_SCALE_LANCZOS] = NPPI_INTER_LANCZOS,
  };
  NppiSize size = { call->workload->out.width, call->workload->out.height };
  NppiRect from = { 0, 0, call->size.width, call->size.height };
  NppiRect to = { 0, 0, size.width, size.height };

  return BY_FORMAT (call, nppiResize, in, call->in_step, call->size, from, out,
      call->out_step, size, to,
      modes[((const CfConvertParams *) call->workload->params)->scale.method],
      call->context);
}

static NppStatus
extremes (const Call *call, const void *in, void *out)
{
  void *min = call->scratch, *max = call->scratch + 16;
  void *min_at = call->scratch + 32, *max_at = call->scratch + 48;
  guint8 *scratch = call->scratch + RESULT_BYTES;

  if (call->format == GST_VIDEO_FORMAT_GRAY16_LE)
    return nppiMinMaxIndx_16u_C1R_Ctx (in, call->in_step, call->size, min, max,
        min_at, max_at, scratch, call->context);
  return nppiMinMaxIndx_8u_C1R_Ctx (in, call->in_step, call->size, min, max,
      min_at, max_at, scratch, call->context);
}

static NppStatus
histogram (const Call *call, const void *in, void *out)
{
  return nppiHistogramEven_8u_C1R_Ctx (in, call->in_step, call->size,
      (Npp32s *) call->scratch, 257, 0, 256, call->scratch + RESULT_BYTES,
      call->context);
}

static NppStatus
nv12_to_rgb (const Call *call, const void *in, void *out)
{
  const Npp8u *planes[] = { in,
    (const Npp8u *) in + call->workload->in.offset[1] };

  return nppiNV12ToRGB_8u_P2C3R_Ctx (
      planes, call->in_step, out, call->out_step, call->size, call->context);
}

static NppStatus
rgb_to_i420 (const Call *call, const void *in, void *out)
{
  GstVideoInfo info = call->workload->out;
  Npp8u *planes[] = { out, (Npp8u *) out + info.offset[1],
    (Npp8u *) out + info.offset[2] };

  return nppiRGBToYCbCr420_8u_C3P3R_Ctx (
      in, call->in_step, planes, info.stride, call->size, call->context);
}

static NppStatus
demosaic (const Call *call, const void *in, void *out)
{
  return nppiCFAToRGB_8u_C1C3R_Ctx (in, call->in_step, call->size,
      (NppiRect){ 0, 0, call->size.width, call->size.height }, out,
      call->out_step, NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED, call->context);
}

/* A transpose has the same memory traffic as a rotation by 90 degrees. */
static NppStatus
transpose (const Call *call, const void *in, void *out)
{
  return BY_FORMAT (call, nppiTranspose, in, call->in_step, out, call->out_step,
      call->size, call->context);
}

/* The input also serves as the palette, because the colours do not matter. */
static NppStatus
palette (const Call *call, const void *in, void *out)
{
  return nppiLUTPalette_8u32u_C1R_Ctx (
      in, call->in_step, out, call->out_step, call->size, in, 8, call->context);
}

static CallFunc *
find_function (const Workload *workload)
{
  static const struct {
    const char *pattern; /* It matches the recipe's name and the format. */
    CallFunc *function;
  } functions[] = {
    { "^gray RGBA?$", gray },
    { "^(sobel|prewitt|sobel-l2) GRAY8$", gradient },
    { "^canny-0.* GRAY8$", canny },
    /* NPP faults on a frame without sites. */
    { "^distance(-noise)? GRAY8$", distance },
    { "^blobs(-flat|-spiral|-squares-.)? GRAY8$", labels },
    { "^(box-1 (GRAY16_LE|RGBA?)|box-[0-9]+ GRAY8)$", box },
    { "^gaussian-(1|2|15) GRAY8$", gaussian },
    { "^median-[123] GRAY8$", median },
    { "^dilate-[17] GRAY8$", dilate },
    { "^gain (GRAY.*|RGBA?)$", gain },
    { "^(linear|nearest|area|cubic|lanczos|upscale) (GRAY.*|RGBA?)$", resize },
    { "^minmax (GRAY.*|NV12)$", extremes },
    { "^minmax-histogram GRAY8$", histogram },
    { "^to-rgb NV12$", nv12_to_rgb },
    { "^to-i420 RGB$", rgb_to_i420 },
    { "^to-rgb rggb$", demosaic },
    { "^rotate (GRAY8|RGBA?)$", transpose },
    { "^inferno GRAY8$", palette },
  };
  g_autofree char *name = g_strjoin (
      " ", workload->name, GST_VIDEO_INFO_NAME (&workload->in), NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++) {
    if (g_regex_match_simple (functions[i].pattern, name, 0, 0))
      return functions[i].function;
  }
  return NULL;
}

static NppStatus
call_once (Bench *bench, const Call *call)
{
  return call->function (call,
      arena_next (bench_input (bench, call->workload), call->workload->in.size),
      arena_next (&bench->output,
          MAX (call->workload->out.size,
              (gsize) call->out_step * call->workload->out.height)));
}

static void
run_call (Bench *bench, gconstpointer call)
{
  NppStatus status = call_once (bench, call);

  if (status < NPP_SUCCESS)
    g_error ("NPP failed with status %d", status);
}

/* @status is the result of the NPP call that returned @scratch_size. */
static double
time_call (Bench *bench, Call call, NppStatus status, gsize scratch_size)
{
  double time = NAN;

  if (status >= NPP_SUCCESS) {
    call.scratch = scratch_size
        ? backend_allocate (&bench->stream->backend, scratch_size)
        : NULL;
    status = call_once (bench, &call);
  }
  if (status >= NPP_SUCCESS)
    time = bench_time (bench, run_call, &call);
  else
    g_printerr ("NPP refuses %s with status %d\n", call.workload->name, status);
  if (call.scratch)
    cf_backend_release (
        &bench->stream->backend, CF_MEMORY_DEVICE, call.scratch);
  return time;
}

static double
time_box (Bench *bench, Call call)
{
  int radius = ((const CfWindowParams *) call.workload->params)->radius_x,
      size = 0;
  double time = radius <= MAX_PLAIN_BOX_RADIUS
      ? time_call (bench, call, NPP_SUCCESS, 0)
      : NAN;

  if (radius == 1)
    return time;

  NppStatus status =
      nppiFilterBoxBorderAdvancedGetDeviceBufferSize (call.size, 1, &size);
  return fmin (time, time_call (bench, call, status, size));
}

static double
time_histogram (Bench *bench, Call call)
{
  size_t size = 0;
  NppStatus status = nppiHistogramEvenGetBufferSize_8u_C1R_Ctx (
      call.size, 257, &size, call.context);

  return time_call (bench, call, status, RESULT_BYTES + size);
}

static double
time_extremes (Bench *bench, Call call)
{
  size_t size = 0;
  NppStatus status = (call.format == GST_VIDEO_FORMAT_GRAY16_LE
          ? nppiMinMaxIndxGetBufferHostSize_16u_C1R_Ctx
          : nppiMinMaxIndxGetBufferHostSize_8u_C1R_Ctx) (
      call.size, &size, call.context);

  return time_call (bench, call, status, RESULT_BYTES + size);
}

static double
time_median (Bench *bench, Call call)
{
  int side = 2 * window_radius (&call) + 1;
  Npp32u size = 0;
  NppStatus status = nppiFilterMedianGetBufferSize_8u_C1R_Ctx (
      call.size, (NppiSize){ side, side }, &size, call.context);

  return time_call (bench, call, status, size);
}

static double
time_canny (Bench *bench, Call call)
{
  int size = 0;
  NppStatus status = nppiFilterCannyBorderGetBufferSize (call.size, &size);

  return time_call (bench, call, status, size);
}

static double
time_distance (Bench *bench, Call call)
{
  size_t size = 0;
  NppStatus status = nppiDistanceTransformPBAGetBufferSize (call.size, &size);

  return time_call (bench, call, status, size);
}

static double
time_labels (Bench *bench, Call call)
{
  int size = 0;
  NppStatus status = nppiLabelMarkersUFGetBufferSize_32u_C1R (call.size, &size);

  call.out_step = call.size.width * sizeof (Npp32u);
  return time_call (bench, call, status, size);
}

double
npp_time (Bench *bench, const Workload *workload)
{
  Call call = {
    .function = find_function (workload),
    .workload = workload,
    .format = GST_VIDEO_INFO_FORMAT (&workload->in),
    .size = { workload->in.width, workload->in.height },
    .in_step = workload->in.stride[0],
    .out_step = workload->out.stride[0],
    .context = describe_stream (bench->stream),
  };

  /* NPP's gradient has 16 bits. */
  if (call.function == gradient)
    call.out_step *= 2;

  if (call.function == labels)
    return time_labels (bench, call);
  if (call.function == box)
    return time_box (bench, call);
  if (call.function == gaussian)
    return time_call (bench, call, NPP_SUCCESS,
        (2 * window_radius (&call) + 1) * sizeof (Npp32f));
  if (call.function == median)
    return time_median (bench, call);
  if (call.function == canny)
    return time_canny (bench, call);
  if (call.function == distance)
    return time_distance (bench, call);
  if (call.function == extremes)
    return time_extremes (bench, call);
  if (call.function == histogram)
    return time_histogram (bench, call);
  return call.function ? time_call (bench, call, NPP_SUCCESS, 0) : NAN;
}

char *
npp_version (void)
{
  const NppLibraryVersion *version = nppGetLibVersion ();

  return g_strdup_printf (
      "%d.%d.%d", version->major, version->minor, version->build);
}
