/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The drawing is compared with a picture at one size. At all others it must
 * have these properties. */
#include "tests/reference/annotate.h"
#include "tests/reference/stats.h"
#include "tests/support/case.h"

/* From this size on, markers and readout must be whole. */
#define MIN_WIDTH 160
#define MIN_HEIGHT 120

static CfStats
pick_stats (Case *test, const RefPicture *picture)
{
  int width = picture->info.width, height = picture->info.height;
  CfRect corners = case_rect (test, width, height);
  CfStats stats = { .count = (guint64) width * height };

  stats.min = case_int (test, 0, ref_picture_max_code (picture) - 1);
  stats.max = case_int (test, stats.min + 1, ref_picture_max_code (picture));
  stats.sum = stats.count * case_double (test, stats.min, stats.max);
  stats.min_x = corners.x;
  stats.min_y = corners.y;
  stats.max_x = corners.x + corners.width - 1;
  stats.max_y = corners.y + corners.height - 1;
  return stats;
}

static RefPicture *
annotate (Case *test, const RefPicture *in, const CfStats *stats)
{
  case_tell (test, "min %d at (%d, %d), max %d at (%d, %d), mean %.3f",
      stats->min, stats->min_x, stats->min_y, stats->max, stats->max_x,
      stats->max_y, ref_stats_mean (stats));
  return case_filter (test, cf_annotate (NULL, NULL, stats), in, NULL, 0);
}

static int
marker_reach (const RefPicture *picture)
{
  return 12 + MAX (picture->info.width, picture->info.height) / 32;
}

/* The largest change of any component of a pixel. */
static int
change_at (const RefPicture *a, const RefPicture *b, int x, int y)
{
  int largest = 0;

  for (int c = 0; c < a->n_components; c++) {
    int u = x >> a->component[c].x_shift, v = y >> a->component[c].y_shift;

    largest =
        MAX (largest, ABS (REF_CODE (a, c, u, v) - REF_CODE (b, c, u, v)));
  }
  return largest;
}

static char *
check_marker (const RefPicture *in, const RefPicture *out, int x, int y)
{
  int reach = marker_reach (in), contrast = 0;

  for (int v = MAX (y - reach, 0); v < MIN (y + reach, in->info.height); v++) {
    for (int u = MAX (x - reach, 0); u < MIN (x + reach, in->info.width); u++)
      contrast = MAX (contrast, change_at (in, out, u, v));
  }
  if (contrast >= ref_picture_max_code (in) / 3)
    return NULL;
  return g_strdup_printf (
      "near (%d, %d) no code changes by more than %d", x, y, contrast);
}

/* Away from the markers, all changes lie in one small rectangle. */
static char *
check_readout_extent (
    const RefPicture *in, const RefPicture *out, const CfStats *stats)
{
  int width = in->info.width, height = in->info.height,
      reach = marker_reach (in);
  int left = width, top = height, right = 0, bottom = 0;

  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      gboolean on_marker =
          MAX (ABS (x - stats->min_x), ABS (y - stats->min_y)) <= reach ||
          MAX (ABS (x - stats->max_x), ABS (y - stats->max_y)) <= reach;

      if (!on_marker && change_at (in, out, x, y) > 0) {
        left = MIN (left, x);
        top = MIN (top, y);
        right = MAX (right, x + 1);
        bottom = MAX (bottom, y + 1);
      }
    }
  }
  if (right == 0 || (right - left) * (bottom - top) <= width * height / 4)
    return NULL;
  return g_strdup_printf (
      "pixels change from (%d, %d) to (%d, %d)", left, top, right, bottom);
}

/* Other figures give another picture. */
static void
check_readout_follows (
    Case *test, const RefPicture *in, const RefPicture *out, CfStats stats)
{
  switch (case_int (test, 0, 2)) {
    case 0:
      stats.min++;
      break;
    case 1:
      stats.max--;
      break;
    default:
      stats.sum += stats.count;
  }

  g_autoptr (RefPicture) other = annotate (test, in, &stats);
  g_autofree char *difference =
      other ? ref_picture_compare (out, other, 0) : NULL;
  if (!difference)
    case_fail (test, "readout", g_strdup ("it does not show that change"));
}

static void
check_picture (Case *test, GstVideoFormat format)
{
  g_autoptr (RefPicture) in =
      case_blank_picture (test, format, REF_ANNOTATED_SIDE, REF_ANNOTATED_SIDE);
  CfStats stats;

  case_fill (test, in);
  case_filter_exactly (
      test, cf_annotate (NULL, NULL, &stats), in, ref_annotate (in, &stats));
}

void
check_annotate (Case *test)
{
  GstVideoFormat format = case_format (test);
  gboolean whole = case_one_in (test, 3);
  int width, height;

  if (gst_video_format_get_info (format)->depth[0] == 8)
    check_picture (test, format);

  case_size (test, &width, &height);
  if (whole) {
    width = case_int (test, MIN_WIDTH, case_one_in (test, 30) ? 1920 : 400);
    height = MAX (width * 9 / 16, MIN_HEIGHT) + case_int (test, 0, 60);
  }

  g_autoptr (RefPicture) in = case_blank_picture (test, format, width, height);
  case_fill (test, in);
  if (whole && case_one_in (test, 3)) {
    int code =
        case_one_in (test, 2) ? ref_picture_black (in) : ref_picture_white (in);

    case_tell (test, "covered with gray %d", code);
    for (int c = 0; c < MIN (in->n_components, 3); c++)
      ref_picture_fill_component (in, c,
          ref_picture_is_chroma (in, c) ? ref_picture_neutral (in) : code);
  }

  CfStats stats = pick_stats (test, in);
  g_autoptr (RefPicture) out = annotate (test, in, &stats);
  if (!out || !whole)
    return;

  case_fail (test, "marker", check_marker (in, out, stats.min_x, stats.min_y));
  case_fail (test, "marker", check_marker (in, out, stats.max_x, stats.max_y));
  case_fail (test, "readout", check_readout_extent (in, out, &stats));
  check_readout_follows (test, in, out, stats);
}
