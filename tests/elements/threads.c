/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* n-threads must change no byte and no field. The other suites compare the
 * default with the models, and tests/ops compares several counts with the
 * reference. */
#include "tests/support/rig.h"
#include "tests/support/scenes.h"

#define WIDTH 146
#define HEIGHT 101
#define N_PIPELINES 32

/* Each frame has the next count, so it also changes while an element has
 * history. The largest count leaves some threads without a row. */
static const guint counts[] = { 2, 7, 0, 64 };

static const char *const more_lines[] = {
  "cudabox method=gaussian radius=9",
  "cudabox method=median radius=2",
  "cudabox method=open radius=5 regions=zones zones=a,y=9,width=99,height=61",
  "cudacanny sigma=0 thickness=4 output=overlay",
  ("cudaminmax clip=0.1 difference=true sharpness=true histogram-bins=8 "
   "zones=a,x=3,y=5,width=40,height=80 ! cudaoverlay"),
  "cudarescale method=lanczos ! capsfilter caps=video/x-raw,width=50,height=77",
  "cudarescale ! capsfilter caps=video/x-raw,format=Y210",
  "cudatensor width=96 height=80 ! cudaminmax",
};

static void
set_count (Rig *rig, guint count)
{
  for (GList *each = GST_BIN (rig->bin)->children; each; each = each->next) {
    if (g_object_class_find_property (
            G_OBJECT_GET_CLASS (each->data), "n-threads"))
      g_object_set (each->data, "n-threads", count, NULL);
  }
}

/* Draws shapes, and a corner of noise that differs with @seed. */
static RefPicture *
new_picture (GstVideoFormat format, guint32 seed)
{
  RefPicture *picture = picture_new_noise (format, WIDTH, HEIGHT, 1);
  g_autoptr (RefPicture) noise = picture_new_noise (format, 30, 60, seed);

  scene_draw_shapes (picture);
  for (int i = 0; i < 30 * 60; i++)
    REF_SAMPLE (picture, 0, i % 30, i / 30) =
        REF_SAMPLE (noise, 0, i % 30, i / 30);
  return picture;
}

/* Returns all that the line puts out for a frame, as text. */
static char *
describe_output (Rig *rig, const RefPicture *in)
{
  g_autofree char *checksum = rig_checksum (rig, in);
  GString *text = g_string_new (checksum);

  for (int i = 0; i < N_FILTERS; i++) {
    GstStructure *fields;

    while ((fields = inbox_take_named (rig->inbox, all_models[i]->name))) {
      gst_structure_remove_field (fields, "source");
      g_autofree char *more = gst_structure_to_string (fields);

      g_string_append (text, more);
      gst_structure_free (fields);
    }
  }
  return g_string_free (text, FALSE);
}

static void
check_counts (const char *line, GstVideoFormat format)
{
  g_autoptr (Rig) alone = rig_new (line, NULL), shared = rig_new (line, NULL);

  set_count (alone, 1);
  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++) {
    g_autoptr (RefPicture) in = new_picture (format, i);

    set_count (shared, counts[i]);
    g_autofree char *expected = describe_output (alone, in);
    g_autofree char *actual = describe_output (shared, in);
    fail_unless (g_str_equal (expected, actual),
        "%s on %s, with %u threads, gives %.900s and not %.900s", line,
        gst_video_format_to_string (format), counts[i], actual, expected);
  }
}

static void
check_formats (const char *line)
{
  check_counts (line, FORMAT (GRAY8));
  check_counts (line, FORMAT (NV12));
  check_counts (line, FORMAT (BGRA));
  /* The base class repacks this one. */
  check_counts (line, FORMAT (Y210));
}

TEST_EACH (test_every_filter, line, all_filters)
{
  check_formats (line);
}

TEST_EACH (test_other_settings, line, more_lines)
{
  check_formats (line);
}

TEST (test_pipelines_share_the_pool)
{
  Pipeline *pipelines[N_PIPELINES];
  g_autoptr (GstSample) first = NULL;

  for (int i = 0; i < N_PIPELINES; i++) {
    g_autofree char *line = g_strdup_printf (
        "videotestsrc pattern=zone-plate kx2=9 ky2=9 num-buffers=4 ! "
        "video/x-raw,format=GRAY8,width=96,height=64 ! cudabox n-threads=%d "
        "! cudacanny n-threads=%d ! appsink name=sink sync=false",
        (i + 1) % 5, (i + 1) % 3);

    pipelines[i] = pipeline_new (line);
    gst_element_set_state (pipelines[i]->element, GST_STATE_PLAYING);
  }

  first = pipeline_pull (pipelines[0]);
  GstMapInfo map;
  fail_unless (
      gst_buffer_map (gst_sample_get_buffer (first), &map, GST_MAP_READ));
  fail_unless (memchr (map.data, 255, map.size) != NULL, "there is no edge");
  for (int i = 0; i < N_PIPELINES; i++) {
    int n_frames = i == 0;

    for (GstSample *each; (each = pipeline_pull (pipelines[i])); n_frames++) {
      GstBuffer *buffer = gst_sample_get_buffer (each);

      assert_equals_int (gst_buffer_memcmp (buffer, 0, map.data, map.size), 0);
      gst_sample_unref (each);
    }
    assert_equals_int (n_frames, 4);
    pipeline_free (pipelines[i]);
  }
  gst_buffer_unmap (gst_sample_get_buffer (first), &map);
}
