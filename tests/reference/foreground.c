/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/foreground.h"

#include "tests/reference/common.h"
#include "tests/reference/gray.h"

#include <math.h>

/* A colour that lies on a limit is inside, despite errors of this size. */
#define ROUNDING 1e-9

/* Returns the highest gray of the darker class. */
static int
find_otsu_threshold (const RefPicture *gray, const guint8 *is_allowed)
{
  int n_levels = ref_picture_max_value (gray) + 1, best = 0;
  gint64 *counts = g_new0 (gint64, n_levels);
  long double n = 0, sum = 0, n_dark = 0, dark_sum = 0, best_variance = 0;

  for (int i = 0; i < gray->info.width * gray->info.height; i++) {
    counts[gray->component[0].samples[i]] += is_allowed[i];
    n += is_allowed[i];
    sum += is_allowed[i] * gray->component[0].samples[i];
  }
  for (int level = 0; level < n_levels; level++) {
    n_dark += counts[level];
    dark_sum += counts[level] * level;
    if (counts[level] == 0 || n_dark == n)
      continue;

    long double gap = (sum - dark_sum) / (n - n_dark) - dark_sum / n_dark;
    long double variance = n_dark * (n - n_dark) * gap * gap;
    if (variance > best_variance * (1 + 1e-15L)) {
      best_variance = variance;
      best = level;
    }
  }
  g_free (counts);
  return best;
}

/* Replaces each of @count values, @step apart, by the sum of those within
 * @radius of it. The outermost values are repeated. */
static void
sum_neighbours (gint64 *values, int count, gsize step, int radius)
{
  gint64 *before = g_new0 (gint64, count + 1);
  gint64 first = values[0], last = values[(count - 1) * step];

  for (int i = 0; i < count; i++)
    before[i + 1] = before[i] + values[i * step];
  for (int i = 0; i < count; i++)
    values[i * step] = before[MIN (i + radius + 1, count)] -
        before[MAX (i - radius, 0)] + first * MAX (radius - i, 0) +
        last * MAX (i + radius + 1 - count, 0);
  g_free (before);
}

static void
compare_locally (
    const RefPicture *gray, const CfBlobsParams *params, guint8 *is_set)
{
  int width = gray->info.width, height = gray->info.height;
  int radius = params->radius ? params->radius
                              : CLAMP (MIN (width, height) / 8, 1, 1023);
  gint64 side = 2 * radius + 1;
  int scale = ref_picture_max_value (gray) / 255;
  const guint16 *samples = gray->component[0].samples;
  gint64 *sums = g_new0 (gint64, (gsize) width * height);

  for (int i = 0; i < width * height; i++)
    sums[i] = samples[i];
  for (int y = 0; y < height; y++)
    sum_neighbours (sums + y * width, width, 1, radius);
  for (int x = 0; x < width; x++)
    sum_neighbours (sums + x, height, width, radius);
  for (int i = 0; i < width * height; i++) {
    gint64 excess = samples[i] - ref_divide (sums[i], side * side);

    is_set[i] &= params->invert ? -excess >= params->contrast * scale
                                : excess > params->contrast * scale;
  }
  g_free (sums);
}

void
ref_pixel_rgb (const RefPicture *in, int x, int y, double rgb[3])
{
  double black = ref_picture_black (in), span = ref_picture_white (in) - black;

  for (int c = 0; c < 3; c++)
    rgb[c] = (REF_SAMPLE (in, c % ref_picture_n_channels (in), x, y) - black) *
        255 / span;
  if (!GST_VIDEO_INFO_IS_YUV (&in->info))
    return;

  double scale = 255 / (black > 0 ? span * 224 / 219 : span), kr, kb;
  int column = x >> in->component[1].x_shift,
      row = y >> in->component[1].y_shift;
  double u = REF_SAMPLE (in, 1, column, row) - ref_picture_neutral (in);
  double v = REF_SAMPLE (in, 2, column, row) - ref_picture_neutral (in);

  ref_luma_weights (&in->info, &kr, &kb);
  double red = 2 * (1 - kr) * v * scale, blue = 2 * (1 - kb) * u * scale;
  rgb[0] += red;
  rgb[1] -= (kr * red + kb * blue) / (1 - kr - kb);
  rgb[2] += blue;
}

typedef struct {
  double hue, saturation, value;
} Hsv;

static Hsv
find_hsv (const RefPicture *in, int x, int y)
{
  double rgb[3];
  int top = 0;

  ref_pixel_rgb (in, x, y, rgb);
  for (int c = 0; c < 3; c++) {
    rgb[c] = CLAMP (rgb[c], 0, 255) / 255;
    top = rgb[c] > rgb[top] ? c : top;
  }

  double next = rgb[(top + 1) % 3], previous = rgb[(top + 2) % 3];
  double chroma = rgb[top] - MIN (next, previous);
  if (chroma == 0)
    return (Hsv){ 0, 0, rgb[top] };

  double hue = 120 * top + 60 * (next - previous) / chroma;
  return (Hsv){ hue < 0 ? hue + 360 : hue, chroma / rgb[top], rgb[top] };
}

static gboolean
is_within (double value, const double range[2])
{
  gboolean reaches = value >= range[0] - ROUNDING;
  gboolean stays = value <= range[1] + ROUNDING;

  return range[0] <= range[1] ? reaches && stays : reaches || stays;
}

/* Clipping and gray give the ends of a scale exactly. */
static gboolean
is_near_limit (double value, const double range[2], double end, double slack)
{
  return value != 0 && value != end &&
      (fabs (value - range[0]) < slack || fabs (value - range[1]) < slack ||
          value < slack || value > end - slack);
}

gboolean
ref_color_is_doubtful (
    const RefPicture *in, int x, int y, const CfBlobsParams *params)
{
  const double slack = 2e-6;

  if (GST_VIDEO_INFO_IS_RGB (&in->info) && ref_picture_white (in) == 255)
    return FALSE;

  Hsv hsv = find_hsv (in, x, y);
  return is_near_limit (hsv.value, params->value, 1, slack) ||
      is_near_limit (
          hsv.saturation, params->saturation, 1, slack / hsv.value) ||
      is_near_limit (
          hsv.hue, params->hue, 360, 360 * slack / hsv.value / hsv.saturation);
}

guint8 *
ref_foreground (const RefPicture *in, const CfBlobsParams *params)
{
  g_autoptr (RefPicture) gray = ref_to_gray (in, CF_GRAY_BT601);
  int width = in->info.width, height = in->info.height;
  CfArea frame = ref_rect_area (&(CfRect){ 0, 0, width, height });
  guint8 *is_set =
      ref_area_mask (params->within ? params->within : &frame, width, height);
  double least = params->method == CF_BLOBS_OTSU
      ? find_otsu_threshold (gray, is_set) + 1
      : params->threshold * ref_picture_max_value (gray);

  if (params->method == CF_BLOBS_LOCAL) {
    compare_locally (gray, params, is_set);
    return is_set;
  }
  for (int i = 0; i < width * height; i++) {
    bool passes = gray->component[0].samples[i] >= least;

    if (params->method == CF_BLOBS_COLOR) {
      Hsv hsv = find_hsv (in, i % width, i / width);

      passes = is_within (hsv.hue, params->hue) &&
          is_within (hsv.saturation, params->saturation) &&
          is_within (hsv.value, params->value);
    }
    is_set[i] &= passes != params->invert;
  }
  return is_set;
}

RefPicture *
ref_foreground_mask (const RefPicture *in, const CfBlobsParams *params)
{
  RefPicture *mask = ref_to_gray (in, CF_GRAY_BT601);
  g_autofree guint8 *is_set = ref_foreground (in, params);

  for (int i = 0; i < in->info.width * in->info.height; i++)
    mask->component[0].samples[i] = is_set[i] * ref_picture_max_value (mask);
  return mask;
}
