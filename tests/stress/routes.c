/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each route across PCIe is taken where it should be, copies no more than it
 * must, and gives the reference's bytes. */
#include "tests/stress/spy.h"
#include "tests/stress/stress.h"
#include "tests/stress/trial.h"

#define WARM_UP (2 * CLIP_FRAMES)

typedef struct {
  const char *line;
  GstVideoFormat format;
  int width, height;
  /* With the offered pool, a frame takes this many copied bytes per pixel, and
   * this many downloads. */
  double uploaded, downloaded;
  int downloads;
  GstVideoFormat out_format; /* With 0, the elements choose. */
} Route;

/* This is the smallest frame that is split into two bands. */
#define TWO_BANDS FORMAT (RGBA), 4096, 126
#define REGION "cudaminmax roi-x=256 roi-y=8 roi-width=128 roi-height=16"

static const Route routes[] = {
  /* These kernels work directly in pinned memory. */
  { "cudarescale gain=2", FORMAT (NV12), 128, 72 },
  { "cudarescale", FORMAT (NV12), 128, 72, .out_format = FORMAT (BGRx) },
  { "cudarescale video-direction=horiz", FORMAT (RGBA), 128, 72 },
  { "cudasobel", FORMAT (YUY2), 128, 72 },
  { "cudabox radius=1", FORMAT (NV12), 128, 72 },
  /* The last kernel reads device memory and writes pinned memory. */
  { "cudabox radius=2 ! cudarescale gain=2", FORMAT (GRAY8), 128, 72, 1 },
  /* A kernel that reads its input twice gets it on the device. */
  { "cudabox radius=2", FORMAT (GRAY8), 128, 72, 1, 1, 1 },
  { "cudarescale video-direction=90r", FORMAT (RGBA), 128, 72, 4, 4, 1 },
  /* A frame that a later element reads again is uploaded too. */
  { "cudaminmax ! cudasobel", FORMAT (GRAY8), 128, 72, 1 },

  { "cudabox radius=3", TWO_BANDS, 4, 4, 2 },
  { "cudabox method=open radius=1", TWO_BANDS, 4, 4, 2 },
  { "cudasobel operator=sobel5 output=overlay", TWO_BANDS, 4, 4, 2 },
  { "cudabox method=gaussian radius=3", FORMAT (NV12), 8192, 163, 1.5, 1.5, 4 },

  /* Only the luma or a region is uploaded, and the rest once it is needed. */
  { "cudagray ! cudabox radius=2", FORMAT (I420), 128, 72, 1, 1, 1 },
  { REGION, FORMAT (NV12), 512, 64, 1 / 16.0 },
  { REGION " ! cudabox radius=2", FORMAT (NV12), 512, 64, 1.5, 1.5, 1 },
  { "cudarescale crop-top=48 video-direction=90r", FORMAT (RGBA), 64, 64, 1, 1,
      1 },
};

static void
check_copies (Trial *trial, const Route *route)
{
  spy_reset_totals ();
  trial_play_more (trial, CLIP_FRAMES);

  SpyBooks cost = spy_read ();
  double pixels = (double) CLIP_FRAMES * route->width * route->height;
  double up = cost.uploaded_bytes / pixels;
  double down = cost.downloaded_bytes / pixels;
  gint64 downloads = cost.downloads / CLIP_FRAMES;

  if (ABS (up - route->uploaded) > 0.01 ||
      ABS (down - route->downloaded) > 0.01 || downloads != route->downloads)
    trial_fail (trial, "%g bytes up and %g down for a pixel, in %d downloads",
        up, down, (int) downloads);
  if (cost.creations > 0)
    trial_fail (trial, "it still allocates");
}

static void
check_route (const Route *route)
{
  g_autoptr (Chain) chain = chain_new_plain (route->line);

  chain->stages[chain->n_stages - 1].format = route->out_format;
  g_autoptr (Clip) clip =
      clip_new_sized (chain, route->format, route->width, route->height);

  for (SourceKind source = 0; source < SOURCE_CUDA_MEMORY; source++) {
    g_autoptr (Trial) trial =
        trial_new (chain, (TrialSetup){ .source = source });

    trial_start (trial);
    trial_play (trial, clip, source == SOURCE_FRESH_MEMORY ? 2 : WARM_UP);
    if (source == SOURCE_OFFERED_POOL)
      check_copies (trial, route);
    trial_finish (trial);
  }
}

/* Frames that were always mapped, and so went straight to the host, are
 * suddenly wanted on the device first. */
static void
check_change_of_reader (void)
{
  g_autoptr (Rig) writer = rig_new ("cudarescale gain=2", NULL);
  g_autoptr (Rig) reader = rig_new ("cudarescale gain=0.5", NULL);
  g_autoptr (RefPicture) in = ref_picture_new_format (FORMAT (GRAY8), 256, 64);

  for (int i = 0; i < 9; i++) {
    ref_picture_fill (in, REF_PATTERN_RANDOM, i);
    g_autoptr (GstBuffer) middle = rig_feed (writer, in);
    g_autoptr (GstBuffer) last = i % 3 == 2
        ? rig_convert (reader, &in->info, gst_buffer_ref (middle))
        : NULL;
    g_autoptr (RefPicture) written = rig_read (writer, middle);

    assert_modelled (writer->line, in, written);
    if (last) {
      g_autoptr (RefPicture) out = rig_read (reader, last);

      assert_modelled (reader->line, written, out);
    }
  }
}

/* Reads each frame @lag frames after it was made. */
static gint64
count_downloads (Rig *rig, guint lag)
{
  g_autoptr (RefPicture) in = ref_picture_new_format (FORMAT (GRAY8), 256, 64);
  GQueue queue = G_QUEUE_INIT;

  for (guint i = 0; i < WARM_UP + CLIP_FRAMES + lag; i++) {
    if (i == WARM_UP)
      spy_reset_totals ();
    ref_picture_fill (in, REF_PATTERN_RANDOM, i);
    if (i < WARM_UP + CLIP_FRAMES)
      g_queue_push_tail (&queue, rig_feed (rig, in));
    if (i < lag)
      continue;

    g_autoptr (GstBuffer) buffer = g_queue_pop_head (&queue);
    g_autoptr (RefPicture) out = rig_read (rig, buffer);
    ref_picture_fill (in, REF_PATTERN_RANDOM, i - lag);
    assert_modelled (rig->line, in, out);
  }
  return spy_read ().downloads;
}

/* Frames are downloaded by copies only while their reader lags behind. */
static void
check_overlapping_frames (void)
{
  g_autoptr (Rig) rig = rig_new ("cudarescale gain=2", NULL);

  assert_equals_int (count_downloads (rig, 0), 0);
  assert_equals_int (count_downloads (rig, 1), CLIP_FRAMES);
  assert_equals_int (count_downloads (rig, 0), 0);
}

/* Returns the pool that the first element offers for frames of @info. It is not
 * yet active. */
static GstBufferPool *
ask_for_pool (Rig *rig, const GstVideoInfo *info)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  GstBufferPool *pool;

  rig_set_input (rig, info, NULL);
  fail_unless (gst_pad_peer_query (rig->harness->srcpad, query));
  gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
  return pool;
}

/* A capssetter corrects the colour of frames whose pool knows nothing of it. */
static void
check_retagged_frames (void)
{
  g_autoptr (Rig) rig = rig_new ("cudarescale", "video/x-raw,format=BGRx");
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 128, 72, 1);
  g_autoptr (GstBufferPool) pool = ask_for_pool (rig, &in->info);
  Source source = { .info = in->info, .pool = pool };

  fail_unless (gst_buffer_pool_set_active (pool, TRUE));
  gst_video_colorimetry_from_string (
      &in->info.colorimetry, GST_VIDEO_COLORIMETRY_BT709);
  for (int i = 0; i < WARM_UP; i++)
    rig_check_buffer (rig, in, source_fill (&source, in));
  gst_buffer_pool_set_active (pool, FALSE);
}

/* libav has its frames padded and keeps them mapped for writing, so it pushes a
 * copy. That copy must need no staging. */
static void
check_decoders_copy (void)
{
  g_autoptr (Rig) rig = rig_new ("cudabox radius=2", NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (I420), 120, 70, 1);
  g_autoptr (GstBufferPool) pool = ask_for_pool (rig, &in->info);
  g_autoptr (GstBuffer) reference = NULL;
  GstVideoAlignment padding = { 2, 8, 32, 8, { 63, 63, 63 } };
  GstVideoFrame frame;

  GstStructure *config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_add_option (
      config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
  gst_buffer_pool_config_set_video_alignment (config, &padding);
  fail_unless (gst_buffer_pool_set_config (pool, config) &&
      gst_buffer_pool_set_active (pool, TRUE));
  assert_equals_int (
      gst_buffer_pool_acquire_buffer (pool, &reference, NULL), GST_FLOW_OK);
  fail_unless (
      gst_video_frame_map (&frame, &in->info, reference, GST_MAP_READWRITE));
  assert_equals_int (frame.info.stride[1] % 64, 0);
  ref_picture_pack (in, &frame);

  GstBuffer *copy = gst_buffer_copy (reference);
  fail_unless (gst_buffer_peek_memory (copy, 0) != frame.map[0].memory);
  fail_unless (gst_buffer_peek_memory (copy, 0)->allocator ==
      frame.map[0].memory->allocator);
  rig_check_buffer (rig, in, copy);

  gst_video_frame_unmap (&frame);
  gst_buffer_pool_set_active (pool, FALSE);
}

TEST (test_routes)
{
  for (gsize i = 0; i < G_N_ELEMENTS (routes); i++)
    check_route (&routes[i]);
  check_change_of_reader ();
  check_overlapping_frames ();
  check_retagged_frames ();
  check_decoders_copy ();
}
