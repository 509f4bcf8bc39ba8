/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/stats.h"
#include "tests/ops/choices.h"

/* Sets a few single pixels to @value. They favour the corners, may tie with
 * each other, and fall both inside and outside the region. */
static void
plant (Case *test, RefPicture *picture, int value)
{
  int channels = ref_picture_n_channels (picture);

  for (int n = case_int (test, 0, 3); n > 0; n--) {
    CfRect rect = case_rect (test, picture->info.width, picture->info.height);
    int x = rect.x + rect.width - 1, y = rect.y + rect.height - 1;

    for (int c = case_int (test, 0, channels - 1); c < channels; c++)
      REF_SAMPLE (picture, c, x, y) = value;
    case_tell (test, "%d at (%d, %d)", value, x, y);
  }
}

static void
pick_options (Case *test, int max_value, CfStatsParams *params)
{
  static const double clips[] = { 1e-9, 0.001, 0.01, 0.25, 0.5 };
  const int thresholds[] = { 0, max_value - 1, max_value, max_value + 1, 65535,
    G_MAXINT };

  params->clip = 0;
  params->dark_threshold = -1;
  if (case_one_in (test, 3))
    params->clip = case_one_in (test, 2) ? CASE_PICK (test, clips)
                                         : case_double (test, 0, 0.5);
  if (case_one_in (test, 3))
    params->dark_threshold = case_one_in (test, 3)
        ? CASE_PICK (test, thresholds)
        : case_int (test, 0, max_value);
  params->counts_bright = case_one_in (test, 4);
  params->bright_threshold = case_one_in (test, 3)
      ? CASE_PICK (test, thresholds)
      : case_int (test, 0, max_value);
  params->least_change = case_one_in (test, 3)
      ? CASE_PICK (test, thresholds)
      : case_int (test, 0, max_value / 2);
  params->n_bins = !case_one_in (test, 4) ? 0
      : case_one_in (test, 2)             ? 1 << case_int (test, 0, 12)
                              : case_int (test, 1, CF_STATS_MAX_BINS);
  params->sharpness = case_one_in (test, 4);
  params->bin_base = params->bin_bits = 0;
  if (params->n_bins && case_one_in (test, 2)) {
    params->bin_base = case_int (test, -64, max_value);
    params->bin_bits = case_int (test, 1, 17);
    case_tell (
        test, "bins for %d bits from %d", params->bin_bits, params->bin_base);
  }
}

/* The reference visits every pixel for every area. */
#define MAX_WORK 300000

typedef struct {
  int n_areas, n_bins;
  CfStats *results;
} Expected;

static void
pick_areas (Case *test, int width, int height, CfStatsParams *params)
{
  int most = CLAMP (MAX_WORK / (width * height), 1,
      case_one_in (test, 8) ? CF_STATS_MAX_AREAS : 4);

  params->n_areas = case_int (test, 1, most);
  params->areas = case_areas (test, params->n_areas, width, height);
  params->serial = case_new_serial ();
  case_tell (test, "%d areas", params->n_areas);
}

/* Without areas, the region is measured. */
static Expected
expect (const RefPicture *in, const RefPicture *previous,
    const CfStatsParams *params)
{
  CfArea region = ref_rect_area (&params->region);
  const CfArea *areas = params->areas ? params->areas : &region;
  int n_areas = MAX (params->n_areas, 1), n_bins = params->n_bins;
  CfStats *results =
      case_allocate (n_areas * (sizeof (CfStats) + n_bins * sizeof (guint32)));

  for (int i = 0; i < n_areas; i++) {
    g_autofree guint8 *inside =
        ref_area_mask (&areas[i], in->info.width, in->info.height);

    results[i] = ref_measure_area (in, previous, params, inside,
        cf_stats_histogram (results, n_areas, n_bins, i));
  }
  return (Expected){ n_areas, n_bins, results };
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
  int width, height;

  case_size (test, &width, &height);
  g_autoptr (RefPicture) in =
      case_blank_picture (test, case_format (test), width, height);
  g_autoptr (RefPicture) previous = NULL;
  int max_value = ref_picture_max_value (in);
  int n_frames = case_one_in (test, 4) ? 3 : 1;

  params.region = case_one_in (test, 2) ? (CfRect){ 0, 0, width, height }
                                        : case_rect (test, width, height);
  params.channels = case_one_in (test, 3) ? CF_STATS_ALL : CF_STATS_LUMA;
  if (case_one_in (test, 3))
    pick_areas (test, width, height, &params);

  for (int i = 0; i < n_frames && !test->failure; i++) {
    case_fill (test, in);
    plant (test, in, 0);
    plant (test, in, max_value);
    pick_options (test, max_value, &params);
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

    Expected expected = expect (in, previous, &params);
    case_measure (test, cf_stats (NULL, NULL, &params), in, &expected, compare);
    g_clear_pointer (&previous, ref_picture_free);
    previous = ref_picture_copy (in);
  }
}
