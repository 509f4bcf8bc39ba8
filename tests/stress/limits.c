/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames and gain maps that are too large are refused before they are
 * allocated. */
#include "gst/elements/gstcfpixelmap.h"
#include "tests/stress/stress.h"
#include "tests/stress/usage.h"
#include "tests/support/rig.h"

#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define SPARE_ADDRESS_SPACE (200 << 20)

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
check_refusal (const char *line, const char *in_caps, const char *out_caps)
{
  g_autoptr (Rig) rig = rig_new (line, out_caps);
  g_autofree char *caps = g_strconcat (in_caps, ",framerate=0/1", NULL);

  gst_harness_set_src_caps_str (rig->harness, caps);
  fail_if (gst_harness_push (rig->harness,
               gst_buffer_new_allocate (NULL, 16, NULL)) == GST_FLOW_OK);
  assert_equals_int (gst_harness_buffers_received (rig->harness), 0);
  inbox_take_one (rig->inbox, GST_MESSAGE_ERROR, "32768.*(2\\^28|268435456)");
}

TEST (test_oversized_caps)
{
  static const Size sizes[] = { { CF_MAX_SIDE + 1, 1 }, { 1, CF_MAX_SIDE + 1 },
    { CF_MAX_SIDE, CF_MAX_PIXELS / CF_MAX_SIDE + 1 },
    { CF_MAX_SIDE, CF_MAX_SIDE }, { 65536, 65536 }, { G_MAXINT, G_MAXINT } };

  cap_memory ();
  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    g_autofree char *caps =
        raw_caps_string (FORMAT (RGBA), sizes[i].width, sizes[i].height);

    for (int k = 0; k < N_FILTERS; k++)
      check_refusal (all_filters[k], caps, NULL);
    check_refusal (
        "cudarescale", "video/x-raw,format=RGBA,width=2,height=2", caps);
  }
}

/* The map would take 1 GiB, which the cap does not leave. */
static void
check_gain_map_refusal (const char *path, const char *what)
{
  g_autoptr (GError) error = NULL;
  CfPixelMap *map = gst_cf_pixel_map_load (
      "gain", path, CF_MAX_SIDE, CF_MAX_PIXELS / CF_MAX_SIDE, &error);

  g_assert_null (map);
  g_assert_nonnull (error);
  if (!strstr (error->message, path) || strstr (error->message, "memory"))
    stress_fail ("for %s, the error is: %s", what, error->message);
}

TEST (test_hostile_gain_maps)
{
  static const struct {
    const char *header;
    off_t file_size; /* The rest of the file is a hole. */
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
