/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests read calibration files, as their tools and editors save them. */
#include "tests/support/rig.h"

#include <glib/gstdio.h>

#define MATRIX "[ 60., 0., 32.5, 0.,\n       6.1e+01, 23., 0., 0., 1. ]"
#define LENS "[ -0.25, 0.05, 0.002, -0.001, 0.01 ]"
#define OPENCV_BODY \
  "image_width: 64\nimage_height: 48\n" \
  "camera_matrix: !!opencv-matrix\n   rows: 3\n   cols: 3\n   dt: d\n" \
  "   data: " MATRIX "\n" \
  "distortion_coefficients: !!opencv-matrix\n   rows: 5\n   cols: 1\n" \
  "   dt: d\n   data: " LENS "\n"
#define OPENCV "%YAML:1.0\n---\n" OPENCV_BODY

static Rig *
new_rig (const char *text, gssize length, char **path)
{
  Rig *rig = rig_new ("cudawarp", NULL);

  *path = new_temporary_file ();
  fail_unless (g_file_set_contents (*path, text, length, NULL));
  g_object_set (rig->first, "calibration-location", *path, NULL);
  return rig;
}

static RefPicture *
correct (const char *text, gssize length, const RefPicture *in)
{
  g_autofree char *path = NULL;
  g_autoptr (Rig) rig = new_rig (text, length, &path);
  RefPicture *out = rig_process (rig, in);

  g_unlink (path);
  return out;
}

static const char *const equal_files[] = {
  "%YAML:1.0\n" OPENCV_BODY,
  "%YAML 1.2\n---\ncalibration_time: \"Mon 4 May 09:30\"\n" OPENCV_BODY,
  "\xef\xbb\xbf" OPENCV,
  "# Caf\xe9\nK:\n\tdata: " MATRIX "\nD:\t" LENS,
  /* This is a file of ROS. */
  "image_width: 64\nimage_height: 48\ncamera_name: narrow_stereo\n"
  "camera_matrix:\n  rows: 3\n  cols: 3\n  data: " MATRIX "\n"
  "distortion_model: plumb_bob\n"
  "distortion_coefficients:\n  rows: 1\n  cols: 5\n  data: " LENS "\n"
  "projection_matrix:\n  rows: 3\n  cols: 4\n"
  "  data: [50, 0, 30, 0, 0, 50, 20, 0, 0, 0, 1, 0]\n",
  /* This is a message of ROS, as its tools print it. */
  "header:\n  stamp: {sec: 1}\nheight: 48\nwidth: 64\n"
  "distortion_model: rational_polynomial\n"
  "d:\n- -0.25\n- 0.05\n- 0.002\n- -0.001\n- 0.01\n- 0\n- 0\n- 0\n"
  "k: " MATRIX "\nroi: {height: 0, width: 0}\n---\n",
  /* These are from OpenCV's interactive tool, and from a script with lists. */
  "%YAML:1.0\n---\ncameraResolution: [ 64, 48 ]\ncameraMatrix: {data: " MATRIX
  "}\ndist_coeffs: {data: " LENS "}\n",
  "{\"mtx\": [[60, 0, 32.5], [0, 61, 23], [0, 0, 1]], \"dist\": [" LENS "]}",
  /* This is the same camera at twice the size. */
  "image_width: 128\nimage_height: 96\nD: " LENS
  "\nK: [120, 0, 65.5, 0, 122, 46.5, 0, 0, 1] # In pixels\n",
};

TEST_EACH (test_files_of_one_camera_agree, text, equal_files)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 64, 48, 1);
  g_autoptr (RefPicture) expected = correct (OPENCV, -1, in);
  g_autoptr (RefPicture) actual = correct (text, -1, in);
  g_autoptr (GString) windows = g_string_new (text);

  g_string_replace (windows, "\n", "\r\n", 0);
  g_autoptr (RefPicture) from_windows = correct (windows->str, -1, in);
  fail_unless (pictures_differ (in, expected));
  assert_picture (expected, actual, 0, text);
  assert_picture (expected, from_windows, 0, "with CRLF");
}

TEST (test_utf16)
{
  gsize length;
  g_autofree char *wide =
      g_convert (OPENCV, -1, "UTF-16", "UTF-8", NULL, &length, NULL);
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 64, 48, 1);
  g_autoptr (RefPicture) expected = correct (OPENCV, -1, in);
  g_autoptr (RefPicture) actual = correct (wide, length, in);

  assert_picture (expected, actual, 0, "from UTF-16");
}

static const struct {
  const char *text, *cause;
} wrong_files[] = {
  { "", "not a YAML file" },
  { "Just some words\n", "not a YAML file" },
  { "PK\x03\x04", "not YAML text" },
  { "<?xml version=\"1.0\"?>\n<opencv_storage/>", "XML" },
  { "image_width: 64\nK: [ 60., 0.,", "line \\d+ is not valid YAML" },
  { "D: " LENS, "no camera_matrix" },
  { "K: " MATRIX, "no distortion_coefficients" },
  { "K: [1, 2, 3]\nD: " LENS, "camera_matrix has 3 values" },
  { "K: [0, 0, 0, 0, 0, 0, 0, 0, 0]\nD: " LENS, "focal lengths" },
  { "K: [60, 0, 0, 0, 61, 0, 32, 23, 1]\nD: " LENS, "is not \\[fx" },
  { "K: " MATRIX "\nD: [.Nan, 0, 0, 0]", "value 1 of distortion" },
  { "K: " MATRIX "\nD: [0, 0, 0, 0, 0, 0, 0, 0, 0.1, 0, 0, 0]",
      "coefficient 9" },
  { "K: " MATRIX "\nD: [-0,28, 0,07, 0, 0, 0]", "7 distortion coefficients" },
  { "K: {data: !!binary MWQgICAg}\nD: " LENS, "base64" },
  { OPENCV "fisheye_model: 1\n", "coefficient 5" },
  { OPENCV "distortion_model: omni\n", "distortion_model is not" },
  { OPENCV "K: " MATRIX, "camera_matrix twice" },
  { "image_width: 64\nK: " MATRIX "\nD: " LENS, "size is 64x0" },
  { "a: [[[[[[[[[[[[[[[[[[[[[[[[", "levels" },
};

static void
assert_refused (const char *text, gssize length, const char *cause)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (GRAY8), 64, 48, 1);
  g_autofree char *path = NULL;
  g_autoptr (Rig) rig = new_rig (text, length, &path);

  fail_unless (
      strstr (rig_assert_error (rig, in, GST_FLOW_ERROR, cause), path));
  g_unlink (path);
}

TEST_EACH (test_wrong_files, row, wrong_files)
{
  assert_refused (row.text, -1, row.cause);
}

TEST (test_an_oversized_file)
{
  g_autofree char *text = g_strnfill ((4 << 20) + 1, ' ');

  assert_refused (text, -1, "limit of 4 MiB");
}

/* No damage may crash the element, or stop it once it plays. */
TEST (test_damaged_files_while_playing)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 64, 48, 1);
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree char *path = NULL;
  g_autoptr (Rig) rig = new_rig (OPENCV, -1, &path);
  g_autoptr (RefPicture) good = rig_process (rig, in);
  int n_refused = 0;

  for (int i = 0; i < 500; i++) {
    char text[] = OPENCV;

    for (int k = 0; k < 2; k++)
      text[random_int (random, 0, sizeof text - 2)] =
          PICK (random, "0123456789e-.,:[]{}&*!# \n\xff");
    fail_unless (g_file_set_contents_full (
        path, text, sizeof text - 1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_object_set (rig->first, "calibration-location", path, NULL);

    g_autoptr (RefPicture) out = rig_process (rig, in);
    if (inbox_take_warnings (rig->inbox, "Cannot use the calibration") > 0) {
      assert_picture (good, out, 0, "after a refusal");
      n_refused++;
    }
    inbox_take_warnings (rig->inbox, "The calibration");
    ref_picture_free (good);
    good = g_steal_pointer (&out);
  }
  fail_unless (n_refused > 100 && n_refused < 490);
  g_unlink (path);
}

TEST (test_another_mode_of_the_camera_is_pointed_out)
{
  g_autoptr (RefPicture) wide = picture_new_noise (FORMAT (GRAY8), 96, 54, 1);
  g_autofree char *path = NULL, *other_path = NULL;
  g_autoptr (Rig) sized = new_rig (OPENCV, -1, &path);
  g_autoptr (Rig) unsized =
      new_rig ("K: " MATRIX "\nD: " LENS, -1, &other_path);

  for (int i = 0; i < 2; i++) {
    gst_buffer_unref (rig_feed (sized, wide));
    gst_buffer_unref (rig_feed (unsized, wide));
  }
  inbox_take_one (sized->inbox, GST_MESSAGE_WARNING, "for 64x48.*96x54");
  inbox_take_one (unsized->inbox, GST_MESSAGE_WARNING, "image_width");
  g_unlink (path);
  g_unlink (other_path);
}
