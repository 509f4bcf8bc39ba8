/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests put GStreamer's CUDAMemory on either pad. */
#include "kernels/cuda/driver.h"
#include "tests/support/rig.h"

#include <gst/cuda/gstcudabufferpool.h>
#include <gst/cuda/gstcudautils.h>

#define FEATURE GST_CAPS_FEATURE_MEMORY_CUDA_MEMORY
#define CUDA_CAPS "video/x-raw(" FEATURE ")"
#define HAVE_MEMORY_STREAMS GST_CHECK_VERSION (1, 24, 0)

static const GstVideoFormat formats[] = { FORMAT (NV12), FORMAT (P010_10LE),
  FORMAT (RGB), FORMAT (BGRA), FORMAT (RGBA), FORMAT (RGBx), FORMAT (BGRx),
  FORMAT (BGR), FORMAT (ARGB), FORMAT (ABGR), FORMAT (I420), FORMAT (YV12),
  FORMAT (NV21), FORMAT (YUY2), FORMAT (UYVY), FORMAT (Y42B), FORMAT (Y444),
  FORMAT (RGBP), FORMAT (BGRP), FORMAT (GBR), FORMAT (GBRA), FORMAT (P016_LE),
  FORMAT (I420_10LE), FORMAT (I422_10LE), FORMAT (Y444_16LE) };

static GstCudaContext *
shared_context (void)
{
  return GST_CUDA_CONTEXT (gpu_context ());
}

/* @stream is a GstCudaStream, or NULL. */
static GstBufferPool *
new_pool (GstCudaContext *context, const GstVideoInfo *info, guint max_buffers,
    gpointer stream)
{
  GstBufferPool *pool = gst_cuda_buffer_pool_new (context);
  GstStructure *config = gst_buffer_pool_get_config (pool);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);

  gst_buffer_pool_config_set_params (config, caps, info->size, 0, max_buffers);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
#if HAVE_MEMORY_STREAMS
  if (stream)
    gst_buffer_pool_config_set_cuda_stream (config, stream);
#endif
  fail_unless (gst_buffer_pool_set_config (pool, config));
  fail_unless (gst_buffer_pool_set_active (pool, TRUE));
  return pool;
}

static GstBuffer *
acquire (GstBufferPool *pool)
{
  GstBuffer *buffer = NULL;

  assert_equals_int (
      gst_buffer_pool_acquire_buffer (pool, &buffer, NULL), GST_FLOW_OK);
  return buffer;
}

static void
close_pool (GstBufferPool *pool)
{
  fail_unless (gst_buffer_pool_set_active (pool, FALSE));
  gst_object_unref (pool);
}

/* Only the GPU's copy is up to date, as in a frame from a decoder. */
static GstBuffer *
upload (GstCudaContext *context, const RefPicture *picture)
{
  GstBufferPool *pool = new_pool (context, &picture->info, 0, NULL);
  GstBuffer *buffer = acquire (pool);

  ref_picture_write (picture, buffer);
  gpu_move_to_device (gst_buffer_peek_memory (buffer, 0));
  close_pool (pool);
  return buffer;
}

static gboolean
has_cuda_caps (GstPad *pad)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

  return gst_caps_features_contains (gst_caps_get_features (caps, 0), FEATURE);
}

static Rig *
new_cuda_rig (const char *line, const char *out_caps)
{
  Rig *rig = rig_new (line, out_caps);

  if (out_caps && strstr (out_caps, FEATURE))
    rig_take_video_meta (rig);
  return rig;
}

/* Takes @buffer. The output must be CUDAMemory exactly if the peer names it. */
static void
check_route (const char *line, const RefPicture *in, GstBuffer *buffer,
    const char *in_feature, const char *out_caps)
{
  g_autoptr (Rig) rig = new_cuda_rig (line, out_caps);

  rig_set_input (rig, &in->info, in_feature);

  g_autoptr (GstBuffer) out = rig_convert (rig, &in->info, buffer);
  assert_equals_int (
      has_cuda_caps (rig->harness->sinkpad), rig->takes_video_meta);
  if (rig->takes_video_meta) {
    GstMemory *memory = gst_buffer_peek_memory (out, 0);

    fail_unless (gst_is_cuda_memory (memory), "%s put out %s", line,
        memory->allocator->mem_type);
  }

  g_autoptr (RefPicture) picture = rig_read (rig, out);
  assert_modelled (line, in, picture);
  if (g_str_equal (line, "cudaminmax"))
    assert_statistics (line, in, NULL, statistics_meta (out));
}

static void
check_routes (const char *line, const RefPicture *in)
{
  GstCudaContext *context = shared_context ();

  check_route (line, in, upload (context, in), FEATURE, CUDA_CAPS);
  check_route (line, in, upload (context, in), FEATURE, "video/x-raw");
  check_route (line, in, ref_picture_to_buffer (in), NULL, CUDA_CAPS);
}

TEST_EACH (test_format, format, formats)
{
  /* GStreamer 1.22 cannot itself copy some of the others at odd sizes. */
  gboolean odd = format == FORMAT (NV12) || format == FORMAT (P010_10LE) ||
      format == FORMAT (RGB) || format == FORMAT (BGRA);
  g_autoptr (RefPicture) in = picture_new_noise (format, 70 + odd, 22 + odd, 1);

  check_routes ("cudabox", in);
}

static RefPicture *
new_frame (void)
{
  return picture_new_noise (FORMAT (NV12), 70, 22, 1);
}

TEST_EACH (test_element, line, all_filters)
{
  g_autofree char *on_cpu = g_strconcat (line, " backend=cpu", NULL);
  g_autoptr (RefPicture) in = new_frame ();
  GstCudaContext *context = shared_context ();

  check_routes (line, in);
  /* The peer takes any caps. */
  check_route (line, in, ref_picture_to_buffer (in), NULL, NULL);
  check_route (line, in, upload (context, in), FEATURE, NULL);
  /* The caps lack the feature, although the memory is CUDAMemory. */
  check_route (line, in, upload (context, in), NULL, "video/x-raw");
  check_route (on_cpu, in, upload (context, in), NULL, "video/x-raw");
}

TEST (test_scaler_moves_the_frame_at_any_size)
{
  g_autoptr (RefPicture) in = new_frame ();

  check_routes ("cudarescale", in);
  check_route ("cudarescale", in, upload (shared_context (), in), FEATURE,
      CUDA_CAPS ",width=128,height=72");
}

TEST_EACH (test_used_in_place, filter, all_filters)
{
  static const char *const features[] = { FEATURE, NULL };
  g_autoptr (RefPicture) in = new_frame ();

  for (gsize i = 0; i < G_N_ELEMENTS (features); i++) {
    g_autoptr (Rig) rig = new_cuda_rig (filter, CUDA_CAPS);
    g_autoptr (GstBuffer) buffer = upload (shared_context (), in);

    rig_set_input (rig, &in->info, features[i]);

    g_autoptr (GstBuffer) out =
        rig_convert (rig, &in->info, gst_buffer_ref (buffer));
    fail_unless (gpu_is_only_on_device (gst_buffer_peek_memory (buffer, 0)),
        "the input was downloaded");
    GstMemory *memory = gst_buffer_peek_memory (out, 0);
    fail_unless (gpu_is_only_on_device (memory), "the output was downloaded");
    fail_unless (GST_CUDA_MEMORY_CAST (memory)->context == shared_context ());
  }
}

/* Like fakesink, the peer takes any caps and never maps a buffer. */
TEST (test_measured_frame_stays_on_the_device)
{
  g_autoptr (Rig) rig = rig_new ("cudaminmax", NULL);
  g_autoptr (RefPicture) in = new_frame ();

  rig_take_video_meta (rig);
  rig_set_input (rig, &in->info, FEATURE);
  g_autoptr (GstBuffer) out =
      rig_convert (rig, &in->info, upload (shared_context (), in));
  fail_unless (gpu_is_only_on_device (gst_buffer_peek_memory (out, 0)));
}

TEST (test_buffer_from_another_context)
{
  GstCudaContext *other = gst_cuda_context_new (0);
  g_autoptr (RefPicture) in = new_frame ();

  fail_unless (other);
  for (int i = 0; i < N_FILTERS; i++) {
    check_route (all_filters[i], in, upload (other, in), FEATURE, CUDA_CAPS);
    check_route (all_filters[i], in, upload (other, in), FEATURE, NULL);
  }
  gst_check_object_destroyed_on_unref (other);
}

#define BALLAST_SIZE (32 << 20)
#define N_SLOW_FRAMES 12

typedef struct {
  CUstream stream;
  gpointer ballast_from;
  CUdeviceptr ballast_to;
} Writer;

/* The context is current until the writer is closed. */
static void
open_writer (Writer *writer)
{
  gpu_enter ();
  GPU_CALL (cuMemHostAlloc, &writer->ballast_from, BALLAST_SIZE, 0);
  GPU_CALL (cuMemAlloc, &writer->ballast_to, BALLAST_SIZE);
}

static void
close_writer (const Writer *writer)
{
  GPU_CALL (cuMemFree, writer->ballast_to);
  GPU_CALL (cuMemFreeHost, writer->ballast_from);
  gpu_leave ();
}

/* A long copy goes first, so the frame is written well after it is pushed. */
static void
write_slowly (const Writer *writer, GstBuffer *buffer, guint8 byte)
{
  GstMapInfo map;

  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_WRITE | GST_MAP_CUDA));
  /* Every other frame comes at once, to catch a reader that is not done. */
  if (byte % 2 == 0)
    GPU_CALL (cuMemcpyHtoDAsync, writer->ballast_to, writer->ballast_from,
        BALLAST_SIZE, writer->stream);
  GPU_CALL (
      cuMemsetD8Async, (CUdeviceptr) map.data, byte, map.size, writer->stream);
#if !HAVE_MEMORY_STREAMS
  GPU_CALL (cuStreamSynchronize, writer->stream);
#endif
  gst_buffer_unmap (buffer, &map);
}

static void
check_slow_writer (const char *line, const Writer *writer, gpointer stream)
{
  g_autoptr (Rig) rig = rig_new (line, "video/x-raw");
  GstVideoInfo info;

  gst_video_info_set_format (&info, FORMAT (NV12), 1280, 720);
  rig_set_input (rig, &info, FEATURE);

  GstBufferPool *pool = new_pool (shared_context (), &info, 2, stream);
  for (int i = 0; i < N_SLOW_FRAMES; i++) {
    GstBuffer *buffer = acquire (pool);

    write_slowly (writer, buffer, 20 + 17 * i);
    assert_equals_int (rig_try_push (rig, &info, buffer), GST_FLOW_OK);
  }
  for (int i = 0; i < N_SLOW_FRAMES; i++) {
    g_autoptr (GstBuffer) out = rig_pull (rig);
    g_autoptr (RefPicture) picture = rig_read (rig, out);

    for (int c = 0; c < 3; c++)
      assert_flat (picture, c, 20 + 17 * i);
    if (statistics_meta (out))
      assert_statistics ("cudaminmax", picture, NULL, statistics_meta (out));
  }
  close_pool (pool);
}

TEST (test_foreign_stream)
{
  gpointer stream = NULL;
  Writer writer;

  open_writer (&writer);
#if HAVE_MEMORY_STREAMS
  stream = gst_cuda_stream_new (shared_context ());
  fail_unless (stream);
  writer.stream = gst_cuda_stream_get_handle (stream);
#else
  GPU_CALL (cuStreamCreate, &writer.stream, CU_STREAM_NON_BLOCKING);
#endif

  check_slow_writer ("cudabox radius=127", &writer, stream);
  check_slow_writer ("cudaminmax ! cudabox", &writer, stream);

  GPU_CALL (cuStreamSynchronize, writer.stream);
#if HAVE_MEMORY_STREAMS
  gst_cuda_stream_unref (stream);
#else
  GPU_CALL (cuStreamDestroy, writer.stream);
#endif
  close_writer (&writer);
}

/* NVDEC pushes its few surfaces without a pool, and videorate a copy of the one
 * that it keeps. */
TEST_EACH (test_decoders_surface_is_not_held, filter, all_filters)
{
  g_autoptr (Rig) rig = rig_new (filter, "video/x-raw");
  g_autoptr (RefPicture) in = new_frame ();
  g_autoptr (GstBuffer) pooled = upload (shared_context (), in);
  g_autoptr (GstBuffer) frame = gst_buffer_new ();
  GstMemory *surface = gst_buffer_get_memory (pooled, 0);

  gst_buffer_append_memory (frame, surface);
  gst_clear_buffer (&pooled);
  rig_set_input (rig, &in->info, FEATURE);
  for (int i = 0; i < 50; i++) {
    gst_buffer_unref (rig_convert (rig, &in->info, gst_buffer_copy (frame)));
    ASSERT_MINI_OBJECT_REFCOUNT (surface, "the surface", 1);
  }
}

TEST_EACH (test_drain_query_returns_all_inputs, filter, all_filters)
{
  g_autoptr (Rig) rig = rig_new (filter, "video/x-raw");
  g_autoptr (RefPicture) in = new_frame ();
  g_autoptr (GstQuery) drain = gst_query_new_drain ();
  GstBufferPool *pool = new_pool (shared_context (), &in->info, 0, NULL);
  GstBuffer *inputs[20];

  rig_set_input (rig, &in->info, FEATURE);
  for (gsize i = 0; i < G_N_ELEMENTS (inputs); i++)
    inputs[i] = acquire (pool);
  for (gsize i = 0; i < G_N_ELEMENTS (inputs); i++)
    gst_buffer_unref (rig_convert (rig, &in->info, inputs[i]));

  gst_pad_peer_query (rig->harness->srcpad, drain);
  for (gsize i = 0; i < G_N_ELEMENTS (inputs); i++)
    fail_if (inputs[i]->pool, "%s still holds input %zu", rig->line, i);
  close_pool (pool);
}

TEST (test_deep_copy_is_complete_before_it_is_read)
{
  g_autoptr (Rig) rig = rig_new ("cudabox", "video/x-raw");
  Writer writer = { 0 };

  open_writer (&writer);
  for (int i = 0; i < 4; i++) {
    g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 320, 180, i);
    g_autoptr (GstBuffer) original = upload (shared_context (), in);

    rig_set_input (rig, &in->info, FEATURE);
    for (int k = 0; k < 16; k++)
      GPU_CALL (cuMemcpyHtoDAsync, writer.ballast_to, writer.ballast_from,
          BALLAST_SIZE, NULL);
    rig_check_buffer (rig, in, gst_buffer_copy_deep (original));
  }
  GPU_CALL (cuStreamSynchronize, NULL);
  close_writer (&writer);
}

#define CUDA_PEER "capsfilter caps=\"video/x-raw; " CUDA_CAPS "\""

static const struct {
  const char *branches[2];
  gboolean cuda_memory;
} tees[] = {
  { { "cudaminmax", CUDA_PEER }, TRUE },
  { { CUDA_PEER, "cudaminmax" }, TRUE },
  { { "cudabox", "cudaminmax ! " CUDA_PEER }, TRUE },
  { { "cudaminmax", "cudabox ! " CUDA_PEER } },
  { { "cudaminmax", "identity" } },
  { { CUDA_PEER, "video/x-raw" } },
};

TEST_EACH (test_every_branch_has_a_say_in_the_memory, tee, tees)
{
  g_autofree char *line =
      g_strdup_printf ("videotestsrc num-buffers=3 ! video/x-raw,format=NV12 ! "
                       "cudasobel output=overlay name=first ! tee name=t "
                       "t. ! queue ! %s ! fakesink t. ! queue ! %s ! fakesink",
          tee.branches[0], tee.branches[1]);
  g_autoptr (Pipeline) pipeline = pipeline_new (line);

  pipeline_run_to_end (pipeline);
  assert_equals_int (
      has_cuda_caps (pipeline_get (pipeline, "first")->srcpads->data),
      tee.cuda_memory);
}

#define CROP "videocrop left=6 top=2"
/* Some versions of videocrop take CUDAMemory, but none can crop it. */
#define CAN_CROP check_have_elements ("videocrop")

static const char *const cropping_lines[] = { "cudabox ! " CROP,
  "cudabox ! videoconvert ! tee ! " CROP " ! queue",
  "cudabox ! " CROP " ! cudablobs" };

TEST_EACH_IF (test_crop_before_a_cuda_peer, line, cropping_lines, CAN_CROP)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 70, 22, 1);
  g_autoptr (Rig) rig = new_cuda_rig (line, CUDA_CAPS "; video/x-raw");

  rig_check (rig, in);
}

/* A decoder puts out CUDAMemory whenever that is on offer. */
TEST_EACH_IF (test_crop_after_a_decoder, filter, all_filters, CAN_CROP)
{
  g_autofree char *line = g_strconcat (CROP " ! queue ! ", filter, NULL);
  g_autoptr (Rig) rig = rig_new (line, NULL);
  g_autoptr (GstCaps) cuda_caps = gst_caps_from_string (CUDA_CAPS);
  g_autoptr (GstCaps) offered =
      gst_pad_peer_query_caps (rig->first->srcpads->data, NULL);

  assert_equals_int (gst_caps_can_intersect (offered, cuda_caps),
      g_str_has_prefix (filter, "cudarescale") ||
          g_str_has_prefix (filter, "cudawarp"));
}
