/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What is too large is refused before it is allocated; what is huge works. */
#include "gst/elements/gstcfgainmap.h"
#include "tests/stress/stress.h"
#include "tests/stress/trial.h"
#include "tests/stress/usage.h"

#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define SPARE_ADDRESS_SPACE (200 << 20)

#define HUGE_WIDTH 29192
#define HUGE_HEIGHT 5140
#define HUGE_LINE \
  "cudaminmax ! cudabox radius=2 ! cudasobel gain=4 output=overlay " \
  "color=0x80ff0000 ! " \
  "cudagray ! cudarescale method=nearest"
#define WINDOW 64
/* Of a window's output: how far the filters see beyond its cut sides. */
#define WINDOW_MARGIN 2

static void
cap_memory (void)
{
/* AddressSanitizer needs unlimited address space. */
#ifndef __SANITIZE_ADDRESS__
  rlim_t bytes = usage_status_bytes ("VmSize:") + SPARE_ADDRESS_SPACE;

  g_assert_cmpint (
      setrlimit (RLIMIT_AS, &(struct rlimit){ bytes, bytes }), ==, 0);
#endif
}

static void
set_rgba_caps (Trial *trial, int width, int height)
{
  g_autoptr (GstCaps) caps = gst_caps_new_simple ("video/x-raw", "format",
      G_TYPE_STRING, "RGBA", "width", G_TYPE_INT, width, "height", G_TYPE_INT,
      height, "framerate", GST_TYPE_FRACTION, 0, 1, NULL);

  source_set_caps (&trial->source, caps);
}

static void
check_refusal (const Chain *chain, int width, int height)
{
  g_autoptr (Trial) trial = trial_new (chain, (TrialSetup){ 0 });

  trial_start (trial);
  set_rgba_caps (trial, width, height);
  trial_push (trial, gst_buffer_new_allocate (NULL, 16, NULL), NULL);
  trial_stop (trial);

  const char *text = trial->errors->len > 0 ? trial->errors->pdata[0] : "none";
  const char *limit =
      MAX (width, height) > CF_MAX_SIDE ? "32768" : "2\\^28|268435456";
  if (trial->received > 0 || trial->errors->len != 1 ||
      !g_regex_match_simple (limit, text, 0, 0)) {
    trial_fail (trial, "the error for %dx%d does not state the limit: %s",
        width, height, text);
  }
}

void
stress_oversized_caps (void)
{
  static const int sizes[][2] = { { CF_MAX_SIDE + 1, 1 },
    { 1, CF_MAX_SIDE + 1 }, { CF_MAX_SIDE, CF_MAX_PIXELS / CF_MAX_SIDE + 1 },
    { CF_MAX_SIDE, CF_MAX_SIDE }, { 65536, 65536 }, { G_MAXINT, G_MAXINT } };

  cap_memory ();
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    for (int k = 0; k < N_FILTERS; k++) {
      g_autoptr (Chain) chain = chain_new_plain (all_filters[k]);

      check_refusal (chain, sizes[i][0], sizes[i][1]);
      if (k == FILTER_rescale) {
        chain->stages[0].width = sizes[i][0];
        chain->stages[0].height = sizes[i][1];
        check_refusal (chain, 2, 2);
      }
    }
  }
}

/* The map would take 1 GiB, which the cap does not leave. */
static void
check_gain_map_refusal (const char *path, const char *what)
{
  g_autoptr (GError) error = NULL;
  CfGainMap *map = gst_cf_gain_map_load (
      path, CF_MAX_SIDE, CF_MAX_PIXELS / CF_MAX_SIDE, &error);

  g_assert_null (map);
  g_assert_nonnull (error);
  if (!strstr (error->message, path) || strstr (error->message, "memory"))
    stress_fail ("for %s, the error is: %s", what, error->message);
}

void
stress_hostile_gain_maps (void)
{
  static const struct {
    const char *header;
    off_t file_size; /* the rest is a hole */
  } files[] = {
    { "Pf\n32768 8192\n-1.0\n", 100 },
    { "Pf\n32768 8192\n-1.0\n", 1 << 30 },
    { "PF\n32768 8192\n-1.0\n", (off_t) 4 << 30 },
    { "Pf\n32768 32768\n-1.0\n", (off_t) 5 << 30 },
    { "Pf\n2147483647 2147483647\n-1.0\n", 100 },
    { "Pf\n4295000064 4294975488\n-1.0\n", (off_t) 2 << 30 },
    { "Pf\n-32768 -8192\n-1.0\n", (off_t) 2 << 30 },
    { "Pf\n99999999999999999999999999 1\n-1.0\n", 100 },
    { "Pf\n", (off_t) 2 << 30 },
    { "", (off_t) 2 << 30 },
    { "", 0 },
  };

  cap_memory ();
  g_autofree char *path = new_temporary_file ();
  for (gsize i = 0; i < G_N_ELEMENTS (files); i++) {
    g_assert_true (g_file_set_contents (path, files[i].header, -1, NULL));
    g_assert_cmpint (truncate (path, files[i].file_size), ==, 0);
    check_gain_map_refusal (path, files[i].header);
  }
  g_remove (path);
  check_gain_map_refusal (g_get_tmp_dir (), "a folder");
}

/* Neither black nor white, except in the last two pixels. */
static guint8
huge_sample (int x, int y, int component)
{
  guint32 hash = ((guint32) y * HUGE_WIDTH + x) * 2654435761U;

  if (y == HUGE_HEIGHT - 1 && x >= HUGE_WIDTH - 2)
    return x == HUGE_WIDTH - 1 ? 255 : 0;
  return 64 + ((hash ^ hash >> 15) >> 8 * component & 127);
}

static GstBuffer *
new_huge_frame (void)
{
  gsize size = (gsize) HUGE_WIDTH * HUGE_HEIGHT * 4;
  guint8 *data = g_malloc (size), *sample = data;

  for (int y = 0; y < HUGE_HEIGHT; y++) {
    for (int x = 0; x < HUGE_WIDTH; x++) {
      for (int c = 0; c < 4; c++)
        *sample++ = huge_sample (x, y, c);
    }
  }
  return gst_buffer_new_wrapped (data, size);
}

/* The reference's result for a square of the input alone. */
static RefPicture *
filter_window (int left, int top)
{
  g_autoptr (RefPicture) in =
      ref_picture_new_format (GST_VIDEO_FORMAT_RGBA, WINDOW, WINDOW);

  for (int i = 0; i < WINDOW * WINDOW * 4; i++) {
    int c = i % 4, x = i / 4 % WINDOW, y = i / 4 / WINDOW;

    REF_CODE (in, c, x, y) = huge_sample (left + x, top + y, c);
  }

  GstVideoInfo out;
  int tolerance;

  gst_video_info_set_format (
      &out, GST_VIDEO_FORMAT_GRAY8, WINDOW / 2, WINDOW / 2);
  return model_picture (HUGE_LINE, in, &out, &tolerance);
}

static void
check_window (const GstVideoFrame *out, int left, int top)
{
  g_autoptr (RefPicture) expected = filter_window (left, top);
  int right = WINDOW / 2 - (left + WINDOW < HUGE_WIDTH ? WINDOW_MARGIN : 0);
  int bottom = WINDOW / 2 - (top + WINDOW < HUGE_HEIGHT ? WINDOW_MARGIN : 0);

  for (int y = top ? WINDOW_MARGIN : 0; y < bottom; y++) {
    const guint8 *row = (guint8 *) out->data[0] + left / 2 +
        (gsize) (top / 2 + y) * out->info.stride[0];

    for (int x = left ? WINDOW_MARGIN : 0; x < right; x++)
      g_assert_cmpint (row[x], ==, REF_CODE (expected, 0, x, y));
  }
}

static void
check_huge_results (const Trial *trial)
{
  g_autoptr (GstStructure) extremes = gst_structure_new ("cudaminmax", "min",
      G_TYPE_INT, 0, "min-x", G_TYPE_INT, HUGE_WIDTH - 2, "min-y", G_TYPE_INT,
      HUGE_HEIGHT - 1, "max", G_TYPE_INT, 255, "max-x", G_TYPE_INT,
      HUGE_WIDTH - 1, "max-y", G_TYPE_INT, HUGE_HEIGHT - 1, NULL);
  const int steps = 12;
  GstVideoFrame out;
  GstVideoInfo info;
  double mean;

  g_assert_true (gst_structure_is_subset (trial->last_measurement, extremes));
  g_assert_true (
      gst_structure_get_double (trial->last_measurement, "mean", &mean));
  g_assert_cmpfloat_with_epsilon (mean, 127.5, 0.1);

  gst_video_info_set_format (
      &info, GST_VIDEO_FORMAT_GRAY8, HUGE_WIDTH / 2, HUGE_HEIGHT / 2);
  g_assert_true (
      gst_video_frame_map (&out, &info, trial->last_buffer, GST_MAP_READ));
  for (int j = 0; j <= steps; j++) {
    for (int i = 0; i <= steps; i++) {
      check_window (&out, (HUGE_WIDTH - WINDOW) / 2 * i / steps * 2,
          (HUGE_HEIGHT - WINDOW) / 2 * j / steps * 2);
    }
  }
  gst_video_frame_unmap (&out);
}

/* The reference would take too long on all of it, so it checks a grid of
 * windows that includes the corners. */
void
stress_huge_frame (void)
{
  g_autoptr (Chain) chain = chain_new_plain (HUGE_LINE);

  chain->stages[3].format = chain->stages[4].format = GST_VIDEO_FORMAT_GRAY8;
  chain->stages[4].width = HUGE_WIDTH / 2;
  chain->stages[4].height = HUGE_HEIGHT / 2;

  g_autoptr (Trial) trial =
      trial_new (chain, (TrialSetup){ .sink_never_maps = TRUE });
  trial_start (trial);
  set_rgba_caps (trial, HUGE_WIDTH, HUGE_HEIGHT);
  trial_push (trial, new_huge_frame (), NULL);
  if (trial_finish (trial))
    check_huge_results (trial);
}
