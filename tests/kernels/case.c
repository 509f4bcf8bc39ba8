/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/kernels/case.h"

#include "gst/gstcfformat.h"

#define GUARD_BYTES 256

int
case_int (Case *test, int low, int high)
{
  return g_rand_int_range (test->random, low, high + 1);
}

double
case_double (Case *test, double low, double high)
{
  return g_rand_double_range (test->random, low, high);
}

gboolean
case_one_in (Case *test, int n)
{
  return case_int (test, 1, n) == 1;
}

static int
side_up_to (Case *test, int limit)
{
  static const int units[] = { 4, 16, 16, 32, 64, 128, 512, 2048 };
  int unit = CASE_PICK (test, units);

  if (unit > limit || case_one_in (test, 4))
    return case_int (test, 1, limit);

  int multiple = unit * case_int (test, 1, limit / unit);
  return case_one_in (test, 2) ? multiple : multiple + case_int (test, -3, 3);
}

void
case_size (Case *test, int *width, int *height)
{
  static const struct {
    int share, width, height;
  } classes[] = {
    { 20, 1, 1 },
    { 80, 5, 5 },
    { 200, 40, 40 },
    { 330, 200, 80 },
    { 120, 1100, 24 },
    { 60, 600, 300 },
    { 80, 4200, 6 },
    { 60, 20, 2200 },
    { 15, 2100, 1 },
    { 15, 1, 2100 },
    { 6, CF_MAX_SIDE, 3 },
    { 6, 3, CF_MAX_SIDE },
    { 7, 2048, 1100 },
  };
  int ticket = case_int (test, 0, 999);

  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++) {
    ticket -= classes[i].share;
    if (ticket < 0) {
      int sides[] = { side_up_to (test, classes[i].width), 0 };

      sides[1] = side_up_to (test, classes[i].height);
      *width = MIN (sides[0], CF_MAX_SIDE);
      *height = MIN (sides[1], CF_MAX_SIDE);
      return;
    }
  }
  *width = case_int (test, 2049, 2112);
  *height = case_int (test, 2049, 2112);
}

static void
pick_span (Case *test, int size, int *start, int *length)
{
  *start = case_one_in (test, 3) ? 0 : case_int (test, 0, size - 1);
  *length =
      case_one_in (test, 3) ? size - *start : case_int (test, 1, size - *start);
}

CfRect
case_rect (Case *test, int width, int height)
{
  CfRect rect;

  pick_span (test, width, &rect.x, &rect.width);
  pick_span (test, height, &rect.y, &rect.height);
  return rect;
}

GstVideoFormat
case_format (Case *test)
{
  /* The formats with paths of their own come up more often. */
  g_auto (GStrv) names =
      g_strsplit (GST_CF_FORMATS ", GRAY8, GRAY8, GRAY8, GRAY8, GRAY16_LE, "
                                 "GRAY16_LE, NV12, RGB, RGBA, YUY2",
          ", ", -1);

  return gst_video_format_from_string (
      names[case_int (test, 0, g_strv_length (names) - 1)]);
}

RefPicture *
case_blank_picture (Case *test, GstVideoFormat format, int width, int height)
{
  static const GstVideoColorMatrix matrices[] = { GST_VIDEO_COLOR_MATRIX_BT601,
    GST_VIDEO_COLOR_MATRIX_BT709, GST_VIDEO_COLOR_MATRIX_BT2020 };
  RefPicture *picture = ref_picture_new_format (format, width, height);
  GstVideoColorimetry *colorimetry = &picture->info.colorimetry;

  if (GST_VIDEO_INFO_IS_YUV (&picture->info)) {
    colorimetry->matrix = CASE_PICK (test, matrices);
    colorimetry->range = case_one_in (test, 3) ? GST_VIDEO_COLOR_RANGE_0_255
                                               : GST_VIDEO_COLOR_RANGE_16_235;
  } else if (case_one_in (test, 6)) {
    colorimetry->range = GST_VIDEO_COLOR_RANGE_16_235;
  }
  test->format = format;
  return picture;
}

RefPattern
case_fill (Case *test, RefPicture *picture)
{
  static const char *const names[] = { "random", "extreme", "flat", "narrow",
    "brightest" };
  static const RefPattern patterns[] = { REF_PATTERN_RANDOM, REF_PATTERN_RANDOM,
    REF_PATTERN_RANDOM, REF_PATTERN_RANDOM, REF_PATTERN_RANDOM,
    REF_PATTERN_NARROW, REF_PATTERN_NARROW, REF_PATTERN_EXTREMES,
    REF_PATTERN_EXTREMES, REF_PATTERN_FLAT, REF_PATTERN_BRIGHTEST };
  RefPattern pattern = CASE_PICK (test, patterns);

  ref_picture_fill (picture, pattern, g_rand_int (test->random));
  case_tell (test, "%s codes", names[pattern]);
  return pattern;
}

RefPicture *
case_picture (Case *test, GstVideoFormat format)
{
  int width, height;

  case_size (test, &width, &height);
  RefPicture *picture = case_blank_picture (test, format, width, height);
  case_fill (test, picture);
  return picture;
}

void
case_tell (Case *test, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_append (test->story, "  ");
  g_string_append_vprintf (test->story, format, arguments);
  g_string_append_c (test->story, '\n');
  va_end (arguments);
}

void
case_fail (Case *test, const char *context, char *problem)
{
  if (problem && !test->failure)
    test->failure = g_strdup_printf ("%s: %s", context, problem);
  g_free (problem);
}

static void
fail_fatally (Case *test, const CfWorker *worker, const GError *error)
{
  case_fail (test, target_name (worker), g_strdup (error->message));
  test->fatal = TRUE;
}

static Frame *
new_frame (Case *test, const char *role, const GstVideoInfo *info,
    gboolean aligned, gsize guard)
{
  Layout layout =
      aligned ? LAYOUT_ALIGNED : case_int (test, LAYOUT_ALIGNED, LAYOUT_MIXED);
  Frame *frame = frame_new (info, layout, guard, test->random);
  g_autoptr (GString) text = g_string_new (NULL);

  frame_describe (frame, text);
  case_tell (test, "%s %s", role, text->str);
  return frame;
}

static Frame *
new_input (Case *test, const RefPicture *picture, gboolean aligned)
{
  Frame *frame = new_frame (test, "in ", &picture->info, aligned, 0);

  frame_pack (frame, picture);
  frame_soil (frame, test->random);
  return frame;
}

static gboolean
run_filter (Case *test, CfWorker *worker, const Operation *operation,
    const Frame *in, Frame *out)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Frame) in_after = frame_copy (in);
  CfImage from = frame_lend (in, worker), to = frame_lend (out, worker);

  if (!operation_run (operation, worker, &from, &to, &error) ||
      !frame_take_back (out, worker, &to, &error) ||
      !frame_take_back (in_after, worker, &from, &error)) {
    fail_fatally (test, worker, error);
    return FALSE;
  }
  case_fail (test, "the input was written to", frame_compare (in, in_after));
  return TRUE;
}

RefPicture *
case_filter (Case *test, const Operation *operation, const RefPicture *in,
    const RefPicture *expected, int tolerance)
{
  gboolean aligned = case_one_in (test, 2);
  g_autoptr (Frame) input = new_input (test, in, aligned);
  g_autoptr (Frame) poisoned = new_frame (test, "out",
      expected ? &expected->info : &in->info, aligned, GUARD_BYTES);
  g_autoptr (Frame) earlier = NULL;

  for (CfWorker **worker = test->workers; *worker && !test->failure; worker++) {
    g_autoptr (Frame) output = frame_copy (poisoned);
    g_autoptr (Frame) repacked = frame_copy (poisoned);
    const char *name = target_name (*worker);

    if (!run_filter (test, *worker, operation, input, output))
      break;

    g_autoptr (RefPicture) result = frame_unpack (output);
    if (expected)
      case_fail (test, name, ref_picture_compare (expected, result, tolerance));

    /* Whatever now differs is no code: a guard, padding or a spare sample. */
    g_autofree char *outside = g_strconcat (name, ", outside the codes", NULL);
    frame_pack (repacked, result);
    case_fail (test, outside, frame_compare (repacked, output));

    if (earlier)
      case_fail (test, "cuda against cpu", frame_compare (earlier, output));
    else
      earlier = g_steal_pointer (&output);
  }
  return earlier && !test->failure ? frame_unpack (earlier) : NULL;
}

void
case_measure (Case *test, const CfStatsParams *params, const RefPicture *in,
    const CfStats *expected)
{
  g_autoptr (Frame) input = new_input (test, in, case_one_in (test, 2));

  for (CfWorker **each = test->workers; *each && !test->failure; each++) {
    CfWorker *worker = *each;
    g_autoptr (GError) error = NULL;
    g_autoptr (Frame) after = frame_copy (input);
    CfImage image = frame_lend (input, worker);
    CfStats stats;

    memset (&stats, 0x55, sizeof stats);
    if (!worker->backend->measure (worker, &image, params, &error) ||
        !worker->backend->collect (worker, &stats, &error) ||
        !frame_take_back (after, worker, &image, &error)) {
      fail_fatally (test, worker, error);
      return;
    }
    case_fail (
        test, target_name (worker), ref_stats_compare (expected, &stats));
    case_fail (test, "the input was written to", frame_compare (input, after));
  }
}
