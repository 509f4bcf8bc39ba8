/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests check which formats the elements choose, and what they report
 * when none fits. */
#include "tests/support/rig.h"

#define ONLY(formats) "capsfilter caps=\"video/x-raw,format=" formats "\""
#define FROM(format) "videotestsrc num-buffers=1 ! " ONLY (format) " ! "
#define NVENC "{NV12,YV12,I420,BGRA,RGBA,Y444,VUYA}"
#define ANY_SOURCE "videotestsrc num-buffers=1 ! "
#define AFTER_I420_BRANCH \
  "tee name=t ! queue ! cudabox ! " ONLY ("I420") " ! fakesink t. ! queue ! "

/* @in and @out are the formats on the pads of the element named "it". */
static const struct {
  const char *line, *in, *out;
} choices[] = {
  /* An element keeps its natural format if downstream takes it. */
  { FROM ("YUY2") "cudabox name=it ! " ONLY ("{BGRx,YUY2}"), "YUY2", "YUY2" },
  { FROM ("YUY2") "cudagray name=it ! " ONLY ("{BGRx,YUY2,GRAY8}"), "YUY2",
      "GRAY8" },
  { FROM ("YUY2") "cudagray name=it ! " ONLY ("{BGRx,YUY2}"), "YUY2", "YUY2" },
  { FROM ("YUY2") "cudabox name=it ! videoconvert ! " ONLY ("BGRx"), "YUY2",
      "YUY2" },

  { FROM ("P010_10LE") "cudasobel name=it", "P010_10LE", "GRAY16_LE" },
  { FROM ("BGRA") "cudasobel name=it output=overlay", "BGRA", "BGRA" },
  { FROM ("RGB") "cudagray name=it ! jpegenc", "RGB", "GRAY8" },

  /* Upstream converts if it can, and only if it must. */
  { ANY_SOURCE "cudabox name=it ! " ONLY ("RGB"), "RGB", "RGB" },
  { ANY_SOURCE "cudabox name=it ! " ONLY ("NV16"), "NV16", "NV16" },
  { FROM ("YUY2") "videoconvert ! cudabox name=it ! cudaminmax ! " ONLY ("RGB"),
      "RGB", "RGB" },
  { ANY_SOURCE "compositor ! cudabox name=it ! " ONLY ("I420"), "I420",
      "I420" },
  { FROM ("NV24") "videoconvert ! cudabox name=it", "NV24", "NV24" },
  { FROM ("AYUV") "videoconvert ! cudabox name=it", "AYUV", "AYUV" },
  { FROM ("YUY2") "videoconvert ! cudasobel name=it ! " ONLY ("GRAY8"), "YUY2",
      "GRAY8" },
  { FROM ("GRAY16_LE") "videoconvert ! cudarescale name=it ! " ONLY ("GRAY8"),
      "GRAY16_LE", "GRAY8" },
  { FROM ("GRAY16_BE") "videoconvert ! cudagray name=it", "GRAY16_BE",
      "GRAY16_LE" },

  /* A decoder cannot convert, so the element must accept its format. */
  { FROM ("I420") "jpegenc ! jpegdec ! cudabox name=it ! " ONLY ("NV12"),
      "I420", "NV12" },

  /* In a chain of our elements, the last one converts. */
  { FROM ("YUY2") "cudasobel output=overlay name=it ! cudaminmax ! " ONLY (
        "BGRx"),
      "YUY2", "YUY2" },
  { FROM ("NV12") "cudagray ! queue ! cudabox name=it ! " ONLY ("BGRx"),
      "GRAY8", "BGRx" },
  { FROM ("RGB") "cudagray ! cudabox name=it ! " ONLY ("RGB"), "RGB", "RGB" },

  /* The branches of a tee convert for themselves. */
  { FROM ("YUY2") "cudabox ! " AFTER_I420_BRANCH
                  "cudabox name=it ! " ONLY ("RGB"),
      "YUY2", "RGB" },
  { FROM ("YUY2") "videoconvert ! " AFTER_I420_BRANCH
                  "identity ! cudabox name=it ! " ONLY ("RGB"),
      "YUY2", "RGB" },
  { FROM ("YUY2") AFTER_I420_BRANCH
      "videoconvert ! cudabox name=it ! " ONLY ("RGB"),
      "RGB", "RGB" },

  /* An element converts to the format that loses least. */
  { FROM ("YUY2") "cudabox name=it ! " ONLY ("{GRAY8,I420,Y444,Y42B}"), "YUY2",
      "Y42B" },
  { FROM ("YUY2") "cudabox name=it ! " ONLY ("{GRAY8,I420}"), "YUY2", "I420" },
  { FROM ("P010_10LE") "cudabox name=it ! " ONLY ("{NV12,P016_LE,I420_10LE}"),
      "P010_10LE", "I420_10LE" },
  { FROM ("RGBA") "cudabox name=it ! " ONLY ("{BGRx,Y444,AYUV}"), "RGBA",
      "AYUV" },
  { FROM ("NV12") "cudabox name=it ! " ONLY ("{RGBA64_LE,RGBA,BGRx}"), "NV12",
      "BGRx" },
  { FROM ("RGB") "cudasobel name=it ! " ONLY ("{Y444,I420_10LE,I420}"), "RGB",
      "I420" },
  { FROM ("GRAY16_LE") "cudarescale name=it ! " ONLY (
        "{RGBA,RGB,GRAY8,GRAY16_BE}"),
      "GRAY16_LE", "GRAY16_BE" },
  { FROM ("RGBA") "cudarescale name=it ! " ONLY ("{BGRx,ABGR}"), "RGBA",
      "ABGR" },

  /* An encoder gets what players take, unless the picture has finer chroma. */
  { FROM ("GRAY8") "cudabox name=it ! " ONLY (NVENC), "GRAY8", "NV12" },
  { FROM ("YUY2") "cudasobel name=it ! " ONLY (NVENC), "YUY2", "NV12" },
  { FROM ("YUY2") "cudabox name=it ! " ONLY (NVENC), "YUY2", "NV12" },
  { FROM ("NV24") "cudabox name=it ! " ONLY (NVENC), "NV24", "Y444" },
  { FROM ("GRAY8") "cudabox name=it ! " ONLY ("{I420,RGBA}"), "GRAY8", "RGBA" },
};

static void
assert_format (GstPad *pad, const char *format, const char *line)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  const char *actual =
      gst_structure_get_string (gst_caps_get_structure (caps, 0), "format");

  fail_unless (g_str_equal (actual, format), "%s has %s, not %s, in %s",
      GST_PAD_NAME (pad), actual, format, line);
}

TEST_EACH_IF (test_choice, choice, choices,
    check_have_elements (
        "videotestsrc videoconvert compositor jpegenc jpegdec"))
{
  g_autofree char *line = g_strconcat (choice.line, " ! fakesink", NULL);
  g_autoptr (Pipeline) pipeline = pipeline_new (line);
  GstElement *element = pipeline_get (pipeline, "it");

  pipeline_set_state (pipeline, GST_STATE_PAUSED);
  assert_format (element->sinkpads->data, choice.in, line);
  assert_format (element->srcpads->data, choice.out, line);
}

TEST_IF (test_pixels_without_a_stated_ratio_stay_square,
    check_have_elements ("videotestsrc capssetter"))
{
  g_autoptr (Pipeline) pipeline = pipeline_new (FROM (
      "RGB") "capssetter "
             "replace=true caps=video/x-raw,format=RGB,width=320,height=240,"
             "framerate=30/1 ! cudabox name=it ! cudarescale ! "
             "video/x-raw,width=96,height=64,pixel-aspect-ratio=1/1 ! "
             "fakesink");
  GstPad *pad = pipeline_get (pipeline, "it")->srcpads->data;
  GstVideoInfo info;

  pipeline_set_state (pipeline, GST_STATE_PAUSED);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  fail_unless (gst_video_info_from_caps (&info, caps));
  assert_equals_int (info.par_n, info.par_d);
}

static const struct {
  GstVideoFormat format;
  int height;
  const char *tag, *out, *stated;
} tags[] = {
  { FORMAT (RGB), 480, "sRGB", "I420",
      "colorimetry=(string)2:4:7:1,chroma-site=jpeg" },
  { FORMAT (RGB), 720, "sRGB", "I420",
      "colorimetry=(string)2:3:7:1,chroma-site=jpeg" },
  { FORMAT (GRAY8), 720, "1:4:0:0", "NV12",
      "colorimetry=bt709,chroma-site=jpeg" },
  { FORMAT (YUY2), 720, "bt601", "NV12",
      "colorimetry=bt601,chroma-site=mpeg2" },
  { FORMAT (P010_10LE), 720, "bt2100-pq", "BGRx",
      "colorimetry=(string)1:1:14:7" },
  { FORMAT (RGBA64_LE), 16, "1:1:14:7", "P010_10LE", "colorimetry=bt2100-pq" },
};

TEST_EACH (test_output_states_its_color, tag, tags)
{
  g_autofree char *format = g_strconcat ("video/x-raw,format=", tag.out, NULL);
  g_autofree char *text = g_strjoin (",", format, tag.stated, NULL);
  g_autoptr (GstCaps) expected = gst_caps_from_string (text);
  g_autoptr (Rig) rig = rig_new ("cudabox", format);
  g_autoptr (RefPicture) in = picture_new_noise (tag.format, 16, tag.height, 1);

  fail_unless (
      gst_video_colorimetry_from_string (&in->info.colorimetry, tag.tag));
  rig_check (rig, in);

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);
  g_autofree char *actual = gst_caps_to_string (caps);
  fail_unless (gst_caps_is_subset (caps, expected), "%s, not %s", actual, text);
}

static const char *const dead_ends[][2] = {
  { "video/x-raw,format=RGB16", "RGB16" },
  { "video/x-raw(memory:GLMemory)", "GLMemory" },
  { "video/x-raw,framerate=7/1", "7/1" },
};

TEST_EACH (test_refusal_names_both_sides, filter, all_filters)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 16, 16, 1);

  for (gsize i = 0; i < G_N_ELEMENTS (dead_ends); i++) {
    g_autoptr (Rig) rig = rig_new (filter, dead_ends[i][0]);
    g_autofree char *pattern = g_strconcat (
        "input is.*NV12.*downstream takes.*", dead_ends[i][1], NULL);

    fail_if (rig_push (rig, in) == GST_FLOW_OK);
    inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, pattern);
  }
}

/* Otherwise the source would fail with only "not-negotiated". */
TEST (test_upstream_gets_caps_even_if_none_can_work)
{
  g_autoptr (Rig) rig = rig_new ("cudabox ! cudaminmax", dead_ends[0][0]);
  g_autoptr (GstCaps) filter = gst_caps_from_string ("video/x-raw,format=NV12");
  g_autoptr (GstCaps) taken =
      gst_pad_peer_query_caps (rig->harness->srcpad, filter);

  fail_if (gst_caps_is_empty (taken));
}

TEST_EACH (test_caps_state_the_size_limit, filter, all_filters)
{
  g_autoptr (Rig) rig = rig_new (filter, NULL);
  g_autoptr (GstCaps) taken =
      gst_pad_peer_query_caps (rig->harness->srcpad, NULL);
  g_autoptr (GstCaps) largest =
      gst_caps_from_string ("video/x-raw,width=32768,height=1");
  g_autoptr (GstCaps) larger = gst_caps_from_string (
      "video/x-raw(ANY),width=32769; video/x-raw(ANY),height=32769");

  fail_unless (gst_caps_can_intersect (taken, largest));
  fail_if (gst_caps_can_intersect (taken, larger));
}

/* A muxer fixes its caps in this way once it has begun. */
TEST (test_settings_change_under_fixed_caps)
{
  g_autoptr (Rig) rig = rig_new ("cudasobel", "video/x-raw,format=GRAY8");
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 33, 17, 1);

  rig_check (rig, in);
  rig_set (rig, "output=overlay threshold=0.9");
  rig_check (rig, in);
}
