/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/peer-npp.h"

#include "benchmarks/npp-calls.h"
#include "kernels/ops/box/box.h"
#include "kernels/ops/warp/warp.h"
#include "tests/support/gpu.h"

#include <math.h>

/* Beyond this radius in pixels, NPP's plain box filter is far slower than its
 * advanced one. */
#define MAX_PLAIN_BOX_RADIUS 7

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
    if (scratch_size > 0)
      call.scratch = backend_allocate (&bench->stream->backend, scratch_size);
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
  int side = 2 * npp_window_radius (&call) + 1;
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

static double
time_remap (Bench *bench, Call call)
{
  const CfWarpParams *params = call.workload->params;
  gsize count = (gsize) call.size.width * call.size.height;
  g_autofree Npp32f *maps = g_new (Npp32f, 2 * count);

  for (gsize i = 0; i < count; i++) {
    gsize row = i / call.size.width;
    double x = i % call.size.width + 0.5, y = row + 0.5;

    cf_warp_map_to_input (&params->map, &x, &y);
    maps[i] = x - 0.5;
    maps[count + i] = y - 0.5;
  }
  call.scratch =
      backend_allocate (&bench->stream->backend, 2 * count * sizeof *maps);
  backend_upload (
      &bench->stream->backend, call.scratch, maps, 2 * count * sizeof *maps);
  return time_call (bench, call, NPP_SUCCESS, 0);
}

double
npp_time (Bench *bench, const Workload *workload)
{
  Call call = {
    .function = npp_find_function (workload),
    .workload = workload,
    .format = GST_VIDEO_INFO_FORMAT (&workload->in),
    .size = { workload->in.width, workload->in.height },
    .in_step = workload->in.stride[0],
    .out_step = workload->out.stride[0],
    .context = describe_stream (bench->stream),
  };

  /* NPP's gradient has 16 bits. */
  if (call.function == npp_gradient)
    call.out_step *= 2;

  if (call.function == npp_labels)
    return time_labels (bench, call);
  if (call.function == npp_remap)
    return time_remap (bench, call);
  if (call.function == npp_box)
    return time_box (bench, call);
  if (call.function == npp_gaussian)
    return time_call (bench, call, NPP_SUCCESS,
        (2 * npp_window_radius (&call) + 1) * sizeof (Npp32f));
  if (call.function == npp_color_cube)
    return time_call (bench, call, NPP_SUCCESS,
        sizeof (Npp32u[CUBE_SIZE][CUBE_SIZE][CUBE_SIZE]));
  if (call.function == npp_median)
    return time_median (bench, call);
  if (call.function == npp_canny)
    return time_canny (bench, call);
  if (call.function == npp_distance)
    return time_distance (bench, call);
  if (call.function == npp_extremes)
    return time_extremes (bench, call);
  if (call.function == npp_histogram)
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
