/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These pipelines mix our elements with nvcodec's. */
#include "gst/engine/gstcfformat.h"
#include "tests/support/watch.h"

#include <gst/cuda/gstcudamemory.h>

#define CUDA_CAPS "video/x-raw(memory:CUDAMemory)"
#define DOWNLOAD "cudadownload ! video/x-raw"
#define CAN_UPLOAD \
  check_have_elements ("cudaupload cudadownload videotestsrc appsink")
#define CAN_DECODE \
  (check_have_media (CARS) && \
      check_have_elements ("cudadownload qtdemux h264parse nvh264dec"))

static const char *const lines[] = {
  "cudaupload ! " CUDA_CAPS " ! cudabox ! " CUDA_CAPS " ! " DOWNLOAD,
  "cudaupload ! " CUDA_CAPS " ! cudasobel ! cudabox",
  "cudasobel output=overlay ! " CUDA_CAPS " ! " DOWNLOAD,
  "cudaupload ! cudaminmax ! " DOWNLOAD,
  "cudaupload ! queue max-size-buffers=2 ! cudabox radius=9 ! cudaminmax ! "
  "queue max-size-buffers=2 ! " DOWNLOAD,
};

TEST_EACH_IF (test_upload_and_download, line, lines, CAN_UPLOAD)
{
  static const char *const inputs[] = {
    "video/x-raw,format=NV12,width=322,height=182",
    "video/x-raw,format=RGBA,width=65,height=33"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (inputs); i++) {
    g_autoptr (Watch) watch = watch_new (inputs[i], line);

    watch_check (watch, line, 12);
  }
}

TEST_IF (test_nvcodecs_scaling_pipeline, CAN_UPLOAD)
{
  const char *line =
      "cudaupload ! cudarescale add-borders=true "
      "cuda-device-id=0 ! " CUDA_CAPS ",width=160,height=90 ! " DOWNLOAD;
  g_autoptr (Watch) watch =
      watch_new ("video/x-raw,format=NV12,width=320,height=180", line);

  watch_check (watch, line, 5);
}

typedef struct {
  GstMemory *memory; /* The element is working on this memory. */
  int n_on_device;
} Tally;

static GstPadProbeReturn
note_input (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Tally *tally = data;
  GstMemory *memory = gst_buffer_peek_memory (info->data, 0);

  if (gst_is_cuda_memory (memory)) {
    /* Mapping the frame for the host clears this flag. */
    GST_MINI_OBJECT_FLAG_SET (memory, GST_CUDA_MEMORY_TRANSFER_NEED_DOWNLOAD);
    tally->memory = gst_memory_ref (memory);
  }
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
note_output (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Tally *tally = data;

  if (tally->memory &&
      GST_MEMORY_FLAG_IS_SET (
          tally->memory, GST_CUDA_MEMORY_TRANSFER_NEED_DOWNLOAD))
    tally->n_on_device++;
  g_clear_pointer (&tally->memory, gst_memory_unref);
  return GST_PAD_PROBE_OK;
}

static const struct {
  const char *line;
  int least_messages, most_messages;
} decoder_jobs[] = {
  { "cudagray name=first ! cudabox ! cudasobel ! cudarescale ! "
    "video/x-raw,width=384,height=216 ! cudaminmax",
      N_CAR_FRAMES, N_CAR_FRAMES },
  { "cudaminmax name=first interval=1000000000 dark-threshold=32 "
    "difference=true roi-y=40",
      29, 31 },
};

/* NVDEC decodes the footage, and @rest follows it. */
static Pipeline *
new_decoding (const char *rest)
{
  g_autofree char *path = check_media_path (CARS);
  g_autofree char *line = g_strconcat (
      "filesrc name=file ! qtdemux ! h264parse ! nvh264dec name=decoder ! ",
      rest, " ! fakesink", NULL);
  Pipeline *pipeline = pipeline_new (line);

  g_object_set (pipeline_get (pipeline, "file"), "location", path, NULL);
  return pipeline;
}

TEST_EACH_IF (
    test_decoded_frames_stay_on_the_device, job, decoder_jobs, CAN_DECODE)
{
  static Tally tally;
  g_autoptr (Pipeline) pipeline = new_decoding (job.line);
  GstElement *first = pipeline_get (pipeline, "first");
  GstStructure *fields;
  int n_messages = 0;

  tally = (Tally){ 0 };
  gst_pad_add_probe (first->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      note_input, &tally, NULL);
  gst_pad_add_probe (first->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      note_output, &tally, NULL);
  pipeline_run_to_end (pipeline);

  for (; (fields = inbox_take_statistics (pipeline->inbox)); n_messages++)
    gst_structure_free (fields);
  assert_equals_int (tally.n_on_device, N_CAR_FRAMES);
  fail_unless (
      n_messages >= job.least_messages && n_messages <= job.most_messages,
      "%d messages", n_messages);
}

/* With 1 the decoder copies into a pool. Otherwise it pushes its own surfaces,
 * of which 0 lets it choose the number. */
static const int surface_counts[] = { 1, 0, 2, 3 };

/* Returns a checksum of the frames' means. Nothing maps them on their way. */
static double
decode (const char *element, const char *between, int n_surfaces)
{
  g_autofree char *line =
      g_strdup_printf (CUDA_CAPS " ! %s ! %s ! cudaminmax", between, element);
  g_autoptr (Pipeline) pipeline = new_decoding (line);
  int copies = g_str_has_prefix (element, "cudaminmax") ? 2 : 1, n_messages = 0;
  GstStructure *fields;
  double sum = 0;

  if (GST_CHECK_VERSION (1, 24, 0))
    g_object_set (pipeline_get (pipeline, "decoder"), "num-output-surfaces",
        n_surfaces, NULL);
  pipeline_run_to_end (pipeline);

  while ((fields = inbox_take_statistics (pipeline->inbox))) {
    sum += ++n_messages * double_field (fields, "mean");
    gst_structure_free (fields);
  }
  assert_equals_int (n_messages, copies * N_CAR_FRAMES);
  return sum;
}

TEST_EACH_IF (test_every_surface_mode, filter, all_filters, CAN_DECODE)
{
  g_autofree char *on_cpu = g_strconcat (filter, " backend=cpu", NULL);
  double expected = decode (on_cpu, "identity", 1);

  for (gsize i = 0;
       i < (GST_CHECK_VERSION (1, 24, 0) ? G_N_ELEMENTS (surface_counts) : 1);
       i++) {
    assert_equals_float (
        decode (filter, "identity", surface_counts[i]), expected);
    assert_equals_float (
        decode (filter, "videorate", surface_counts[i]), expected);
  }
}

TEST_IF (test_decoded_frames_reach_a_cuda_peer_through_a_tee, CAN_DECODE)
{
  g_autoptr (Pipeline) pipeline = new_decoding (
      "cudasobel output=overlay name=first ! tee name=t "
      "t. ! queue ! cudaminmax ! fakesink t. ! queue ! " DOWNLOAD);

  pipeline_run_to_end (pipeline);

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (
      pipeline_get (pipeline, "first")->srcpads->data);
  fail_unless (gst_caps_features_contains (
      gst_caps_get_features (caps, 0), "memory:CUDAMemory"));
}

/* videocrop cannot touch CUDAMemory, and takes it only in newer versions. */
TEST_IF (
    test_crop_behind_the_decoder, CAN_DECODE &&GST_CHECK_VERSION (1, 28, 0))
{
  const char *scaled = CUDA_CAPS ",width=640,height=360";
  g_autofree char *by_meta = g_strconcat ("cudarescale ! ", scaled, NULL);
  g_autofree char *by_property =
      g_strconcat ("cudarescale crop-left=16 ! ", scaled, NULL);

  assert_equals_float (decode (by_meta, "videocrop left=16", 1),
      decode (by_property, "identity", 1));
}

TEST_IF (test_crop_between_the_decoder_and_a_filter,
    CAN_DECODE &&check_have_elements ("videocrop"))
{
  g_autoptr (Pipeline) pipeline =
      new_decoding ("videocrop left=16 ! cudaminmax name=first");
  GstVideoInfo info;

  pipeline_run_to_end (pipeline);

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (
      pipeline_get (pipeline, "first")->srcpads->data);
  fail_unless (gst_video_info_from_caps (&info, caps));
  assert_equals_int (info.width, 768 - 16);
}

/* nvcodec's cudaconvertscale has the pads and properties of its cudascale, and
 * keeps its name. */
TEST_IF (test_takes_all_that_nvcodecs_scaler_does,
    check_have_elements ("cudaconvertscale"))
{
  g_autoptr (GstElement) ours = gst_element_factory_make ("cudarescale", NULL);
  g_autoptr (GstElement) theirs =
      gst_element_factory_make ("cudaconvertscale", NULL);
  guint n_properties;
  g_autofree GParamSpec **properties = g_object_class_list_properties (
      G_OBJECT_GET_CLASS (theirs), &n_properties);

  for (guint i = 0; i < n_properties; i++) {
    const GParamSpec *own = g_object_class_find_property (
        G_OBJECT_GET_CLASS (ours), properties[i]->name);

    fail_unless (own && own->value_type == properties[i]->value_type, "%s",
        properties[i]->name);
  }
  for (GList *pad = theirs->pads; pad; pad = pad->next) {
    g_autoptr (GstPad) own =
        gst_element_get_static_pad (ours, GST_PAD_NAME (pad->data));
    g_autoptr (GstCaps) taken = gst_pad_get_pad_template_caps (own);
    g_autoptr (GstCaps) wanted =
        gst_caps_make_writable (gst_pad_get_pad_template_caps (pad->data));

    gst_caps_set_simple (
        wanted, "width", G_TYPE_INT, 64, "height", G_TYPE_INT, 64, NULL);
    fail_unless (gst_caps_is_subset (wanted, taken), "%s lacks a format",
        GST_PAD_NAME (own));
  }
}

TEST_IF (test_every_format_of_cuda_memory, CAN_UPLOAD)
{
  g_auto (GStrv) names = g_strsplit (
      GST_CF_CUDA_MEMORY_FORMATS ", " GST_CF_RGB10_FORMATS, ", ", -1);

  for (char **name = names; *name; name++) {
    g_autoptr (RefPicture) in =
        picture_new_noise (gst_video_format_from_string (*name), 66, 34, 1);
    const char *line = "cudarescale video-direction=180";
    g_autoptr (RefPicture) out = process (
        "cudaupload ! " CUDA_CAPS
        " ! cudarescale video-direction=180 ! " CUDA_CAPS " ! cudadownload",
        in, "video/x-raw");

    assert_modelled (line, in, out);
  }
}
