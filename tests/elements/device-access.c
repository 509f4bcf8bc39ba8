/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* With gstcudafilters.h, an application reads frames on a stream of its own.
 * The fake driver aborts if such a read is out of order with the plugin's
 * writes. */
#include "include/gstcudafilters.h"
#include "kernels/cuda/stream.h"
#include "tests/support/rig.h"

#define N_FRAMES 6
#define BLUR "cudabox radius=1"

/* A Reading is a copy of a frame that is on its way to the host. */
typedef struct {
  GstVideoInfo info;
  guint8 *pinned;
} Reading;

static void
dawdle (void *unused)
{
  g_usleep (10 * G_TIME_SPAN_MILLISECOND);
}

/* Takes @buffer, and drops it before the copy has run. */
static Reading
start_reading (CfStream *stream, GstBuffer *buffer, const GstVideoInfo *info)
{
  g_autoptr (GError) error = NULL;
  Reading reading = { *info,
    cf_stream_allocate (stream, CF_MEMORY_PINNED, info->size, &error) };
  GstCudaFiltersFrame frame = { 0 };

  g_assert_no_error (error);
  gst_cudafilters_begin_read (buffer, stream->handle, &frame, &error);
  g_assert_no_error (error);
  fail_unless (frame.context == stream->device->context);
  assert_equals_int (frame.device, 0);
  assert_equals_int (frame.format, GST_VIDEO_INFO_FORMAT (info));
  assert_equals_int (frame.width, info->width);
  assert_equals_int (frame.height, info->height);

  if (!gpu_is_fake ())
    GPU_CALL (cuLaunchHostFunc, stream->handle, dawdle, NULL);
  for (guint i = 0; i < info->finfo->n_planes; i++) {
    int row_bytes, rows;

    frame_measure_plane (info, i, &row_bytes, &rows);
    CUDA_MEMCPY2D copy = {
      .srcMemoryType = CU_MEMORYTYPE_DEVICE,
      .srcDevice = (CUdeviceptr) frame.data[i],
      .srcPitch = frame.pitch[i],
      .dstMemoryType = CU_MEMORYTYPE_HOST,
      .dstHost = reading.pinned + info->offset[i],
      .dstPitch = info->stride[i],
      .WidthInBytes = row_bytes,
      .Height = rows,
    };

    GPU_CALL (cuMemcpy2DAsync, &copy, stream->handle);
  }

  gst_cudafilters_end_read (buffer, stream->handle, &error);
  g_assert_no_error (error);
  gst_buffer_unref (buffer);
  return reading;
}

static RefPicture *
finish_reading (CfStream *stream, const Reading *reading)
{
  fail_unless (cf_stream_finish (stream, NULL));

  g_autoptr (GstBuffer) buffer =
      gst_buffer_new_memdup (reading->pinned, reading->info.size);
  GPU_CALL (cuMemFreeHost, reading->pinned);
  return ref_picture_from_buffer (&reading->info, buffer);
}

static const struct {
  GstVideoFormat format;
  int width, height;
} frames[] = { { FORMAT (GRAY8), 53, 37 }, { FORMAT (GRAY16_LE), 64, 48 },
  { FORMAT (RGB), 53, 37 }, { FORMAT (NV12), 1920, 1080 },
  { FORMAT (I420), 54, 38 } };

TEST_EACH (test_reads_while_the_memory_is_reused, row, frames)
{
  CfStream *stream = (CfStream *) gpu_open_stream ();
  Rig *rig = rig_new (BLUR, NULL);
  RefPicture *in[N_FRAMES];
  Reading readings[N_FRAMES];

  for (int i = 0; i < N_FRAMES; i++)
    in[i] = picture_new_noise (row.format, row.width, row.height, i);
  for (int i = 0; i < N_FRAMES; i++)
    readings[i] = start_reading (stream, rig_feed (rig, in[i]), &in[i]->info);
  rig_free (rig);

  for (int i = 0; i < N_FRAMES; i++) {
    g_autoptr (RefPicture) out = finish_reading (stream, &readings[i]);

    assert_modelled (BLUR, in[i], out);
    ref_picture_free (in[i]);
  }
  gpu_close_stream (&stream->backend);
}

TEST (test_reads_what_the_host_wrote_after_the_pipeline_is_gone)
{
  CfStream *stream = (CfStream *) gpu_open_stream ();
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 53, 37, 1);
  g_autoptr (RefPicture) drawn = picture_new_noise (FORMAT (GRAY8), 53, 37, 2);
  Rig *rig = rig_new (BLUR, NULL);
  GstBuffer *buffer = rig_feed (rig, in);

  rig_free (rig);
  ref_picture_write (drawn, buffer);

  Reading reading = start_reading (stream, buffer, &in->info);
  g_autoptr (RefPicture) out = finish_reading (stream, &reading);
  assert_picture (drawn, out, 0, "the host's picture");
  gpu_close_stream (&stream->backend);
}

TEST (test_a_write_is_ordered_before_the_next_reader)
{
  CfStream *stream = (CfStream *) gpu_open_stream ();
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 64, 48, 1);
  g_autoptr (Rig) rig = rig_new (BLUR, NULL);
  g_autoptr (GError) error = NULL;
  GstCudaFiltersFrame frame = { 0 };

  for (guint8 value = 1; value <= N_FRAMES; value++) {
    g_autoptr (GstBuffer) buffer = rig_feed (rig, in);
    guint8 last = 0;

    gst_cudafilters_begin_write (buffer, stream->handle, &frame, &error);
    g_assert_no_error (error);
    if (!gpu_is_fake ())
      GPU_CALL (cuLaunchHostFunc, stream->handle, dawdle, NULL);
    GPU_CALL (cuMemsetD8Async, (CUdeviceptr) frame.data[0], value,
        frame.pitch[0] * frame.height, stream->handle);
    gst_cudafilters_end_write (buffer, stream->handle, &error);
    g_assert_no_error (error);
    gst_buffer_extract (buffer, gst_buffer_get_size (buffer) - 1, &last, 1);
    assert_equals_int (last, value);

    g_autoptr (GstBuffer) sharer G_GNUC_UNUSED = gst_buffer_copy (buffer);
    fail_if (gst_cudafilters_begin_write (buffer, NULL, &frame, NULL));
  }
  gpu_close_stream (&stream->backend);
}

static gconstpointer
find_on_device (CfStream *stream, GstBuffer *buffer)
{
  GstCudaFiltersFrame frame = { 0 };

  fail_unless (
      gst_cudafilters_begin_read (buffer, stream->handle, &frame, NULL) &&
      gst_cudafilters_end_read (buffer, stream->handle, NULL));
  return frame.data[0];
}

static GstBuffer *
keep_nothing (GstBuffer *buffer)
{
  return NULL;
}

static GstBuffer *
keep_buffer (GstBuffer *buffer)
{
  return gst_buffer_ref (buffer);
}

static GstBuffer *
keep_copy (GstBuffer *buffer)
{
  return gst_buffer_copy (buffer);
}

static GstBuffer *(*const keepers[]) (
    GstBuffer *) = { keep_nothing, keep_buffer, keep_copy };

/* The application's read is still queued when the overlay gets the frame. */
TEST_EACH (test_the_overlay_draws_in_place_on_what_nobody_keeps, keep, keepers)
{
  CfStream *stream = (CfStream *) gpu_open_stream ();
  g_autoptr (Rig) blur = rig_new (BLUR, NULL);
  g_autoptr (Rig) overlay = rig_new ("cudaoverlay zebra=100", NULL);

  for (int i = 0; i < N_FRAMES; i++) {
    g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 54, 38, i);
    GstBuffer *blurred = rig_feed (blur, in);
    gconstpointer address = find_on_device (stream, blurred);
    g_autoptr (GstBuffer) kept = keep (blurred);
    Reading reading =
        start_reading (stream, gst_buffer_ref (blurred), &in->info);
    g_autoptr (GstBuffer) drawn = rig_convert (overlay, &in->info, blurred);
    g_autoptr (RefPicture) out = rig_read (overlay, drawn);
    g_autoptr (RefPicture) middle = finish_reading (stream, &reading);

    assert_equals_int (find_on_device (stream, drawn) == address, !kept);
    assert_modelled (BLUR, in, middle);
    assert_modelled (overlay->line, middle, out);
    if (kept) {
      g_autoptr (RefPicture) later = rig_read (blur, kept);

      assert_picture (middle, later, 0, "the kept frame");
    }
  }
  gpu_close_stream (&stream->backend);
}

static void
assert_refused (GstBuffer *buffer, const char *reason)
{
  g_autoptr (GError) error = NULL;
  GstCudaFiltersFrame frame;

  fail_if (gst_cudafilters_describe (buffer, &frame));
  fail_if (gst_cudafilters_begin_read (buffer, NULL, &frame, &error));
  fail_unless (strstr (error->message, reason), "%s", error->message);
}

TEST (test_refuses_other_memory)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 64, 48, 1);
  g_autoptr (Rig) on_cpu = rig_new (BLUR " backend=cpu", NULL);
  g_autoptr (Rig) on_gpu = rig_new (BLUR, NULL);
  g_autoptr (GstBuffer) empty = gst_buffer_new ();
  g_autoptr (GstBuffer) of_cpu = rig_feed (on_cpu, in);
  g_autoptr (GstBuffer) whole = rig_feed (on_gpu, in);
  g_autoptr (GstBuffer) part =
      gst_buffer_copy_region (whole, GST_BUFFER_COPY_MEMORY, 64, 128);

  assert_refused (empty, "not from the CUDA back end");
  assert_refused (of_cpu, "not from the CUDA back end");
  assert_refused (part, "only a part");
}

TEST (test_describes_a_tensor_to_an_older_application_too)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (RGB), 64, 48, 1);
  g_autoptr (Rig) rig =
      rig_new ("cudatensor width=10 height=6 type=float16", NULL);
  g_autoptr (GstBuffer) tensor = rig_feed (rig, in);
  GstCudaFiltersFrame frame,
      older = { offsetof (GstCudaFiltersFrame, format), .width = -1 };

  fail_unless (gst_cudafilters_describe (tensor, &frame));
  assert_equals_int (frame.size, sizeof frame);
  assert_equals_int (frame.format, GST_VIDEO_FORMAT_UNKNOWN);
  assert_equals_string (frame.tensor_type, "float16");
  assert_equals_int (frame.n_dimensions, 4);
  fail_if (memcmp (frame.dimensions, (int[]){ 10, 6, 3, 1 }, 4 * sizeof (int)));
  assert_equals_int (frame.tensor_bytes, 360);

  fail_unless (
      gst_cudafilters_find_access (tensor, NULL)->describe (tensor, &older));
  fail_unless (older.context == frame.context && older.width == -1);
}
