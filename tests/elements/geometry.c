/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests compare cudarescale's sizes and borders with videoscale's. */
#include "tests/reference/convert.h"
#include "tests/reference/stats.h"
#include "tests/support/rig.h"

typedef struct {
  int width, height, par_n, par_d;
} Shape;

static const Shape inputs[] = { { 64, 48, 1, 1 }, { 72, 48, 10, 11 },
  { 33, 71, 2, 1 }, { 192, 108, 1, 1 } };

static const char *const widths[] = { "", ",width=40", ",width=[10,50]",
  ",width=[100,300]", ",width={32,90}" };
static const char *const heights[] = { "", ",height=30", ",height=[5,25]",
  ",height=[60,200]" };
static const char *const pars[] = { "", ",pixel-aspect-ratio=1/1",
  ",pixel-aspect-ratio=4/3", ",pixel-aspect-ratio=[1/2,3/2]" };

static const Shape bordered[] = { { 64, 64, 1, 1 }, { 100, 30, 1, 1 },
  { 45, 91, 1, 1 }, { 51, 37, 1, 1 }, { 60, 60, 3, 2 }, { 128, 96, 1, 1 } };

static RefPicture *
new_white (GstVideoFormat format, const Shape *shape)
{
  RefPicture *picture =
      picture_new_flat (format, shape->width, shape->height, 235);

  picture->info.par_n = shape->par_n;
  picture->info.par_d = shape->par_d;
  return picture;
}

static GstVideoInfo
negotiate (Rig *rig, const RefPicture *in, const char *out_caps)
{
  gst_harness_set_sink_caps_str (rig->harness, out_caps);
  gst_buffer_unref (rig_feed (rig, in));
  return rig_out_info (rig);
}

/* Returns the factor, at least 1, by which the display aspect ratio is off. */
static double
distortion (const GstVideoInfo *in, const GstVideoInfo *out)
{
  double ratio = (double) in->width * in->par_n * out->height * out->par_d /
      ((double) in->height * in->par_d * out->width * out->par_n);

  return MAX (ratio, 1 / ratio);
}

static void
check_fixation (const RefPicture *in, const char *width, const char *height,
    const char *par)
{
  g_autofree char *caps = g_strconcat ("video/x-raw", width, height, par, NULL);
  g_autoptr (Rig) model = rig_new ("videoscale", NULL);
  g_autoptr (Rig) rig = rig_new ("cudarescale", NULL);
  GstVideoInfo expected = negotiate (model, in, caps);
  GstVideoInfo actual = negotiate (rig, in, caps);
  double error = distortion (&in->info, &actual);

  fail_if (!*width && !*height && error > 1.03, "%s gives %dx%d", caps,
      actual.width, actual.height);
  /* In some of its branches, which vary with the version, videoscale applies a
   * fixed pixel aspect upside down. */
  if (g_str_has_suffix (par, "=4/3") &&
      error < distortion (&in->info, &expected) * 1.03)
    return;

  fail_unless (actual.width == expected.width &&
          actual.height == expected.height && actual.par_n == expected.par_n &&
          actual.par_d == expected.par_d,
      "%dx%d to %s gives %dx%d at %d/%d, and videoscale %dx%d at %d/%d",
      in->info.width, in->info.height, caps, actual.width, actual.height,
      actual.par_n, actual.par_d, expected.width, expected.height,
      expected.par_n, expected.par_d);
}

/* The back end has no part in fixation. */
TEST_EACH_IF (test_fixates_as_videoscale, shape, inputs,
    !check_on_cuda () && check_have_elements ("videoscale"))
{
  g_autoptr (RefPicture) in = new_white (FORMAT (GRAY8), &shape);

  for (gsize w = 0; w < G_N_ELEMENTS (widths); w++) {
    for (gsize h = 0; h < G_N_ELEMENTS (heights); h++) {
      for (gsize p = 0; p < G_N_ELEMENTS (pars); p++)
        check_fixation (in, widths[w], heights[h], pars[p]);
    }
  }
}

static char *
shape_caps (const Shape *shape)
{
  return g_strdup_printf (
      "video/x-raw,width=%d,height=%d,pixel-aspect-ratio=%d/%d", shape->width,
      shape->height, shape->par_n, shape->par_d);
}

/* Returns the rectangle in which a white 64x48 picture ends up. */
static CfRect
find_picture (const char *line, GstVideoFormat format, const char *out_caps)
{
  g_autoptr (RefPicture) white = new_white (format, &inputs[0]);

  for (int c = 0; c < (GST_VIDEO_INFO_IS_RGB (&white->info) ? 3 : 1); c++)
    ref_picture_fill_component (white, c, ref_picture_white (white));

  g_autoptr (RefPicture) out = process (line, white, out_caps);
  int width = out->info.width, first = -1, last = -1;
  for (int i = 0; i < width * out->info.height; i++) {
    if (out->component[0].samples[i] > ref_picture_neutral (out)) {
      first = first < 0 ? i : first;
      last = i;
    }
  }
  fail_if (first < 0, "%s shows nothing in %s", line, out_caps);
  return (CfRect){ first % width, first / width,
    last % width - first % width + 1, last / width - first / width + 1 };
}

static gboolean
is_rounded (int edge, int exact, int side, int shift)
{
  return shift == 0
      ? edge == exact
      : ABS (edge - exact) <= 2 && (edge % 2 == 0 || edge == side);
}

static void
check_borders (GstVideoFormat format, const Shape *shape)
{
  g_autofree char *caps = shape_caps (shape);
  g_autoptr (RefPicture) in = picture_new_noise (format, 64, 48, 1);
  CfRect exact = find_picture ("videoscale", FORMAT (RGBA), caps);
  CfRect rect = find_picture ("cudarescale", format, caps);
  int x_shift = in->info.finfo->w_sub[1], y_shift = in->info.finfo->h_sub[1];

  fail_unless (is_rounded (rect.x, exact.x, shape->width, x_shift) &&
          is_rounded (rect.y, exact.y, shape->height, y_shift) &&
          is_rounded (rect.x + rect.width, exact.x + exact.width, shape->width,
              x_shift) &&
          is_rounded (rect.y + rect.height, exact.y + exact.height,
              shape->height, y_shift),
      "%s in %s lies at %d,%d %dx%d, and from videoscale at %d,%d %dx%d",
      GST_VIDEO_INFO_NAME (&in->info), caps, rect.x, rect.y, rect.width,
      rect.height, exact.x, exact.y, exact.width, exact.height);

  /* The offset must not reach the borders. */
  CfScaleParams params = { .picture = rect, .gain = 1, .offset = 30 };
  g_autoptr (RefPicture) expected =
      ref_scale (in, format, shape->width, shape->height, &params);
  g_autoptr (RefPicture) actual = process ("cudarescale offset=30", in, caps);
  assert_picture (expected, actual, 1, caps);
}

TEST_EACH_IF (test_borders_lie_as_videoscale_puts_them, shape, bordered,
    check_have_elements ("videoscale"))
{
  for (int i = 0; i < N_FORMATS; i++)
    check_borders (all_formats[i], &shape);
}

TEST (test_borders_switch_off_while_playing)
{
  g_autofree char *caps = shape_caps (&bordered[1]);
  g_autoptr (Rig) rig = rig_new ("cudarescale", caps);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (GRAY8), 64, 48, 200);
  g_autoptr (RefPicture) with_borders = rig_process (rig, in);

  fail_unless_equals_int (REF_SAMPLE (with_borders, 0, 0, 0), 0);
  rig_set (rig, "add-borders=false");
  rig_check (rig, in);
}

TEST (test_a_sliver_still_shows)
{
  g_autofree char *caps = shape_caps (&bordered[0]);
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (NV12), 2000, 2, 200);
  g_autoptr (RefPicture) out = process ("cudarescale", in, caps);
  CfStats stats = ref_measure (out, NULL, &(CfStatsParams){ 0 });

  fail_unless_equals_int (stats.min, 16);
  fail_unless_equals_int (stats.max, 200);
}

static const char *const fixed_sides[] = { "width", "height" };

TEST_EACH (test_no_border_at_a_chosen_size, fixed, fixed_sides)
{
  g_autoptr (RefPicture) in = picture_new_flat (FORMAT (RGB), 160, 90, 255);

  for (int side = 3; side < 130; side += 7) {
    g_autofree char *caps = g_strdup_printf (
        "video/x-raw,%s=%d,pixel-aspect-ratio=1/1", fixed, side);
    g_autoptr (RefPicture) out = process ("cudarescale", in, caps);

    assert_flat (out, 0, 255);
  }
}
