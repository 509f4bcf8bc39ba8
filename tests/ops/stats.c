/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/stats.h"
#include "tests/support/case.h"

/* Sets a few lone pixels, which favour the corners and may tie, to @code. They
 * fall inside and outside the region. */
static void
plant (Case *test, RefPicture *picture, int code)
{
  int channels = GST_VIDEO_INFO_IS_RGB (&picture->info) ? 3 : 1;

  for (int n = case_int (test, 0, 3); n > 0; n--) {
    CfRect rect = case_rect (test, picture->info.width, picture->info.height);
    int x = rect.x + rect.width - 1, y = rect.y + rect.height - 1;

    for (int c = case_int (test, 0, channels - 1); c < channels; c++)
      REF_CODE (picture, c, x, y) = code;
    case_tell (test, "%d at (%d, %d)", code, x, y);
  }
}

static void
pick_options (Case *test, int max_code, CfStatsParams *params)
{
  static const double clips[] = { 1e-9, 0.001, 0.01, 0.25, 0.5 };
  const int thresholds[] = { 0, max_code - 1, max_code, max_code + 1, 65535,
    G_MAXINT };

  params->clip = 0;
  params->dark_threshold = -1;
  if (case_one_in (test, 3))
    params->clip = case_one_in (test, 2) ? CASE_PICK (test, clips)
                                         : case_double (test, 0, 0.5);
  if (case_one_in (test, 3))
    params->dark_threshold = case_one_in (test, 3)
        ? CASE_PICK (test, thresholds)
        : case_int (test, 0, max_code);
  params->counts_bright = case_one_in (test, 4);
  params->bright_threshold = case_one_in (test, 3)
      ? CASE_PICK (test, thresholds)
      : case_int (test, 0, max_code);
  params->least_change = case_one_in (test, 3)
      ? CASE_PICK (test, thresholds)
      : case_int (test, 0, max_code / 2);
  params->n_bins = !case_one_in (test, 4) ? 0
      : case_one_in (test, 2)             ? 1 << case_int (test, 0, 12)
                              : case_int (test, 1, CF_STATS_MAX_BINS);
  params->sharpness = case_one_in (test, 4);
}

#define MAX_RECTS 6
/* The reference visits every pixel for every area. */
#define MAX_WORK 300000

typedef struct {
  int n_areas, n_bins;
  CfArea areas[CF_STATS_MAX_AREAS];
  CfRect rects[CF_STATS_MAX_AREAS][MAX_RECTS];
  CfStats *results;
} Expected;

static gboolean
overlaps (const CfRect *a, const CfRect *b)
{
  return a->x < b->x + b->width && b->x < a->x + a->width &&
      a->y < b->y + b->height && b->y < a->y + a->height;
}

static CfArea
pick_area (Case *test, CfRect *rects, int width, int height)
{
  CfArea area = { .rects = rects };
  int left = width, top = height, right = 0, bottom = 0;

  for (int tries = case_int (test, 0, MAX_RECTS); tries > 0; tries--) {
    CfRect rect = case_rect (test, width, height);
    gboolean is_free = TRUE;

    if (tries > 1)
      rect = (CfRect){ rect.x, rect.y, (rect.width + 2) / 3,
        (rect.height + 1) / 2 };
    for (int i = 0; i < area.n_rects; i++)
      is_free &= !overlaps (&rect, &rects[i]);
    if (!is_free)
      continue;

    rects[area.n_rects++] = rect;
    area.n_pixels += rect.width * rect.height;
    left = MIN (left, rect.x);
    top = MIN (top, rect.y);
    right = MAX (right, rect.x + rect.width);
    bottom = MAX (bottom, rect.y + rect.height);
    area.bounds = (CfRect){ left, top, right - left, bottom - top };
  }
  return area;
}

static void
pick_areas (Case *test, const GstVideoInfo *info, Expected *expected,
    CfStatsParams *params)
{
  static unsigned serial;
  int most = CLAMP (MAX_WORK / (info->width * info->height), 1,
      case_one_in (test, 8) ? CF_STATS_MAX_AREAS : 4);

  expected->n_areas = 1;
  expected->areas[0] = (CfArea){ .rects = &params->region, .n_rects = 1 };
  if (!case_one_in (test, 3))
    return;

  params->areas = expected->areas;
  params->n_areas = expected->n_areas = case_int (test, 1, most);
  params->serial = ++serial;
  for (int i = 0; i < params->n_areas; i++)
    expected->areas[i] =
        pick_area (test, expected->rects[i], info->width, info->height);
  case_tell (test, "%d areas", params->n_areas);
}

static void
expect (Expected *expected, const RefPicture *in, const RefPicture *previous,
    const CfStatsParams *params)
{
  expected->n_bins = params->n_bins;
  expected->results = g_malloc0 (expected->n_areas *
      (sizeof (CfStats) + params->n_bins * sizeof (guint32)));
  for (int i = 0; i < expected->n_areas; i++) {
    g_autofree guint8 *inside =
        g_malloc0 ((gsize) in->info.width * in->info.height);

    for (int k = 0; k < expected->areas[i].n_rects; k++)
      ref_mark_rect (inside, &in->info, expected->areas[i].rects[k]);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): g_autofree */
    expected->results[i] = ref_measure_area (in, previous, params, inside,
        cf_stats_histogram (
            expected->results, expected->n_areas, params->n_bins, i));
  }
}

static char *
compare (gconstpointer wanted, gconstpointer results)
{
  const Expected *expected = wanted;
  const CfStats *actual = results;
  int n_areas = expected->n_areas;

  for (int i = 0; i < n_areas; i++) {
    g_autofree char *wrong =
        ref_stats_compare (&expected->results[i], &actual[i]);

    if (wrong)
      return g_strdup_printf ("in area %d, %s", i, wrong);
  }
  return memcmp (expected->results + n_areas, actual + n_areas,
             sizeof (guint32) * n_areas * expected->n_bins)
      ? g_strdup ("a histogram differs")
      : NULL;
}

void
check_stats (Case *test)
{
  CfStatsParams params = { 0 };
  Expected expected;
  int width, height;

  case_size (test, &width, &height);
  g_autoptr (RefPicture) in =
      case_blank_picture (test, case_format (test), width, height);
  g_autoptr (RefPicture) previous = NULL;
  int max_code = ref_picture_max_code (in);
  int n_frames = case_one_in (test, 4) ? 3 : 1;

  params.region = case_one_in (test, 2) ? (CfRect){ 0, 0, width, height }
                                        : case_rect (test, width, height);
  params.channels = case_one_in (test, 3) ? CF_STATS_ALL : CF_STATS_LUMA;
  pick_areas (test, &in->info, &expected, &params);

  for (int i = 0; i < n_frames && !test->failure; i++) {
    case_fill (test, in);
    plant (test, in, 0);
    plant (test, in, max_code);
    pick_options (test, max_code, &params);
    if (n_frames > 1)
      params.difference = i == 0 ? CF_DIFFERENCE_KEEP : CF_DIFFERENCE_COMPARE;
    case_tell (test,
        "region %dx%d at (%d, %d), channels %d, clip %.17g, dark threshold %d, "
        "difference %d, bright threshold %d, least change %d, %d bins, "
        "sharpness %d",
        params.region.width, params.region.height, params.region.x,
        params.region.y, params.channels, params.clip, params.dark_threshold,
        params.difference, params.counts_bright ? params.bright_threshold : -1,
        params.least_change, params.n_bins, params.sharpness);

    expect (&expected, in, previous, &params);
    case_measure (test, cf_stats (NULL, NULL, &params), in, &expected, compare);
    g_free (expected.results);
    g_clear_pointer (&previous, ref_picture_free);
    previous = ref_picture_copy (in);
  }
}
