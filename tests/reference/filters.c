/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gray, edges and box. */
#include "tests/reference/reference.h"

#include <math.h>
#include <stdlib.h>

#define MAX_TAPS (2 * CF_BOX_MAX_RADIUS + 1)

typedef struct {
  int radius;
  int weight[MAX_TAPS];
} Taps;

/* Rounds to nearest, halves up; both are at least 0. */
static gint64
divide (gint64 numerator, gint64 denominator)
{
  return (2 * numerator + denominator) / (2 * denominator);
}

static int
weigh (int r, int g, int b, CfGrayMethod method)
{
  gint64 sum = method == CF_GRAY_BT709 ? 6966LL * r + 23436LL * g + 2366LL * b
                                       : 9798LL * r + 19235LL * g + 3735LL * b;

  return divide (sum, 32768);
}

GstVideoFormat
ref_gray_format (GstVideoFormat format)
{
  return gst_video_format_get_info (format)->depth[0] > 8
      ? GST_VIDEO_FORMAT_GRAY16_LE
      : GST_VIDEO_FORMAT_GRAY8;
}

static int
gray_of_rgb (const RefPicture *in, int x, int y, CfGrayMethod method)
{
  int r = REF_CODE (in, 0, x, y), g = REF_CODE (in, 1, x, y),
      b = REF_CODE (in, 2, x, y);

  switch (method) {
    case CF_GRAY_RED:
      return r;
    case CF_GRAY_GREEN:
      return g;
    case CF_GRAY_BLUE:
      return b;
    case CF_GRAY_ALPHA:
      return GST_VIDEO_INFO_HAS_ALPHA (&in->info) ? REF_CODE (in, 3, x, y)
                                                  : ref_picture_max_code (in);
    default:
      return weigh (r, g, b, method);
  }
}

static RefPicture *
to_gray (const RefPicture *in, CfGrayMethod method)
{
  RefPicture *gray = ref_picture_new_format (
      ref_gray_format (GST_VIDEO_INFO_FORMAT (&in->info)), in->info.width,
      in->info.height);
  int black = ref_picture_black (in), white = ref_picture_white (in);
  gint64 max_code = ref_picture_max_code (gray);

  for (int y = 0; y < in->info.height; y++) {
    for (int x = 0; x < in->info.width; x++) {
      gboolean is_rgb = GST_VIDEO_INFO_IS_RGB (&in->info);
      int code =
          is_rgb ? gray_of_rgb (in, x, y, method) : REF_CODE (in, 0, x, y);

      REF_CODE (gray, 0, x, y) = is_rgb && method == CF_GRAY_ALPHA
          ? code
          : divide (
                (CLAMP (code, black, white) - black) * max_code, white - black);
    }
  }
  return gray;
}

static RefPicture *
copy_without_chroma (const RefPicture *in)
{
  RefPicture *out = ref_picture_copy (in);

  for (int c = 0; c < in->n_components; c++) {
    if (ref_picture_is_chroma (in, c))
      ref_picture_fill_component (out, c, ref_picture_neutral (in));
  }
  return out;
}

/* The code of @picture that is as bright as @level out of @max_level. */
static int
code_in_range (const RefPicture *picture, gint64 level, int max_level)
{
  int black = ref_picture_black (picture);

  return black +
      divide (level * (ref_picture_white (picture) - black), max_level);
}

void
ref_limit_gray (RefPicture *gray)
{
  guint16 *codes = gray->component[0].codes;

  gray->info.colorimetry.range = GST_VIDEO_COLOR_RANGE_16_235;
  for (int i = 0; i < gray->info.width * gray->info.height; i++)
    codes[i] = code_in_range (gray, codes[i], ref_picture_max_code (gray));
}

/* Shows @gray in @format, with the range and alpha of @in. */
static RefPicture *
show_gray (const RefPicture *gray, const RefPicture *in, GstVideoFormat format)
{
  if (format == GST_VIDEO_INFO_FORMAT (&gray->info))
    return ref_picture_copy (gray);

  g_assert_cmpint (format, ==, GST_VIDEO_INFO_FORMAT (&in->info));
  RefPicture *out = copy_without_chroma (in);
  int max_code = ref_picture_max_code (gray);

  for (int c = 0; c < (GST_VIDEO_INFO_IS_RGB (&in->info) ? 3 : 1); c++) {
    for (int y = 0; y < in->info.height; y++) {
      for (int x = 0; x < in->info.width; x++)
        REF_CODE (out, c, x, y) =
            code_in_range (in, REF_CODE (gray, 0, x, y), max_code);
    }
  }
  return out;
}

RefPicture *
ref_gray (
    const RefPicture *in, GstVideoFormat format, const CfGrayParams *params)
{
  if (GST_VIDEO_INFO_IS_YUV (&in->info) &&
      format == GST_VIDEO_INFO_FORMAT (&in->info))
    return copy_without_chroma (in);

  g_autoptr (RefPicture) gray = to_gray (in, params->method);
  return show_gray (gray, in, format);
}

static int
fold (int index, int size, CfBorder border)
{
  if (border == CF_BORDER_REPLICATE || size == 1)
    return CLAMP (index, 0, size - 1);
  while (index < 0 || index >= size)
    index = index < 0 ? -index : 2 * (size - 1) - index;
  return index;
}

/* Returns one weighted sum for each sample. */
static gint64 *
correlate (const RefComponent *in, const Taps *along_x, const Taps *along_y,
    CfBorder border)
{
  gsize width = in->width;
  gint64 *sums = g_new0 (gint64, width * in->height);
  int *columns = g_new (int, width);
  int *padded = g_new0 (int, width + MAX_TAPS);

  for (int y = 0; y < in->height; y++) {
    memset (columns, 0, width * sizeof *columns);
    for (int i = 0; i <= 2 * along_y->radius; i++) {
      const guint16 *row = in->codes +
          fold (y + i - along_y->radius, in->height, border) * width;
      int weight = along_y->weight[i];

      for (gsize x = 0; x < width; x++)
        columns[x] += weight * row[x];
    }

    for (int x = 0; x < in->width + 2 * along_x->radius; x++)
      padded[x] = columns[fold (x - along_x->radius, in->width, border)];
    for (int i = 0; i <= 2 * along_x->radius; i++) {
      for (gsize x = 0; x < width; x++)
        sums[y * width + x] += along_x->weight[i] * padded[x + i];
    }
  }
  g_free (columns);
  g_free (padded);
  return sums;
}

static RefPicture *
edge_strength (const RefPicture *in, const CfEdgesParams *params)
{
  static const Taps narrow = { 1, { -1, 0, 1 } },
                    wide = { 2, { -1, -2, 0, 2, 1 } };
  static const Taps smoothings[] = {
    [CF_EDGES_SIMPLE] = { 0, { 1 } },
    [CF_EDGES_PREWITT] = { 1, { 1, 1, 1 } },
    [CF_EDGES_SOBEL] = { 1, { 1, 2, 1 } },
    [CF_EDGES_SCHARR] = { 1, { 3, 10, 3 } },
    [CF_EDGES_SOBEL5] = { 2, { 1, 4, 6, 4, 1 } },
  };
  const Taps *derivative = params->op == CF_EDGES_SOBEL5 ? &wide : &narrow;
  const Taps *smoothing = &smoothings[params->op];
  RefPicture *gray = to_gray (in, CF_GRAY_BT601);
  const RefComponent *samples = &gray->component[0];
  gint64 *all_x = correlate (samples, derivative, smoothing, params->border);
  gint64 *all_y = correlate (samples, smoothing, derivative, params->border);
  float max_code = ref_picture_max_code (gray);

  for (gsize i = 0; i < (gsize) samples->width * samples->height; i++) {
    double gx = params->direction == CF_EDGES_Y ? 0 : all_x[i];
    double gy = params->direction == CF_EDGES_X ? 0 : all_y[i];
    float magnitude = params->norm == CF_EDGES_L1
        ? fabs (gx) + fabs (gy)
        : rint (sqrt (gx * gx + gy * gy));
    float scaled = rintf (magnitude * (float) params->gain);

    samples->codes[i] = MIN (scaled, max_code);
  }
  g_free (all_x);
  g_free (all_y);
  return gray;
}

static int
color_code (const RefPicture *picture, int component, guint32 color)
{
  int max_code = ref_picture_max_code (picture);
  int r = color >> 16 & 255, g = color >> 8 & 255, b = color & 255;
  int unit = max_code / 255;
  double kr, kb;

  if (GST_VIDEO_INFO_IS_RGB (&picture->info))
    return code_in_range (
        picture, (int[]){ r, g, b }[component] * unit, max_code);
  if (GST_VIDEO_INFO_IS_GRAY (&picture->info))
    return code_in_range (
        picture, weigh (r * unit, g * unit, b * unit, CF_GRAY_BT601), max_code);

  if (!gst_video_color_matrix_get_Kr_Kb (
          picture->info.colorimetry.matrix, &kr, &kb)) {
    kr = 0.299;
    kb = 0.114;
  }
  /* A frame's description holds the weights in single precision. */
  kr = (float) kr;
  kb = (float) kb;

  int black = ref_picture_black (picture),
      neutral = ref_picture_neutral (picture);
  double luma = kr * r + (1 - kr - kb) * g + kb * b;
  if (component == 0)
    return rint (black + luma / 255 * (ref_picture_white (picture) - black));

  double chroma =
      component == 1 ? (b - luma) / (1 - kb) : (r - luma) / (1 - kr);
  double span = black > 0 ? neutral * 224 / 128.0 : max_code;
  return CLAMP (rint (neutral + chroma / 255 * span / 2), 0, max_code);
}

/* Blends from @in, so a chroma sample gets one value from any of its pixels. */
static RefPicture *
paint (const RefPicture *in, const RefPicture *mask, guint32 color)
{
  RefPicture *out = ref_picture_copy (in);
  int alpha = color >> 24;

  for (int c = 0; c < MIN (in->n_components, 3); c++) {
    int code = color_code (in, c, color);

    for (int y = 0; y < in->info.height; y++) {
      for (int x = 0; x < in->info.width; x++) {
        int u = x >> in->component[c].x_shift,
            v = y >> in->component[c].y_shift;

        if (REF_CODE (mask, 0, x, y))
          REF_CODE (out, c, u, v) = divide (
              code * alpha + REF_CODE (in, c, u, v) * (255 - alpha), 255);
      }
    }
  }
  return out;
}

RefPicture *
ref_edges (
    const RefPicture *in, GstVideoFormat format, const CfEdgesParams *params)
{
  g_autoptr (RefPicture) edges = edge_strength (in, params);
  guint16 *codes = edges->component[0].codes;
  int max_code = ref_picture_max_code (edges);

  if (params->output != CF_EDGES_STRENGTH) {
    for (gsize i = 0; i < (gsize) in->info.width * in->info.height; i++)
      codes[i] = codes[i] >= params->threshold * max_code ? max_code : 0;
  }
  return params->output == CF_EDGES_OVERLAY ? paint (in, edges, params->color)
                                            : show_gray (edges, in, format);
}

static Taps
flat_taps (int radius, int shift)
{
  Taps taps = { .radius = GST_VIDEO_SUB_SCALE (shift, radius) };

  for (int i = 0; i <= 2 * taps.radius; i++)
    taps.weight[i] = 1;
  return taps;
}

RefPicture *
ref_box (const RefPicture *in, const CfBoxParams *params)
{
  const CfRect whole = { 0, 0, in->info.width, in->info.height };
  RefPicture *out = ref_picture_copy (in);

  for (int c = 0; c < in->n_components; c++) {
    const RefComponent *component = &in->component[c];
    Taps along_x = flat_taps (params->radius_x, component->x_shift);
    Taps along_y = flat_taps (params->radius_y, component->y_shift);
    int area = (2 * along_x.radius + 1) * (2 * along_y.radius + 1);
    gint64 *sums = correlate (component, &along_x, &along_y, params->border);

    for (int r = 0; r < MAX (params->n_regions, 1); r++) {
      const CfRect *rect = params->n_regions > 0 ? &params->regions[r] : &whole;

      for (int y = rect->y; y < rect->y + rect->height; y++) {
        for (int x = rect->x; x < rect->x + rect->width; x++) {
          gsize i = (gsize) (y >> component->y_shift) * component->width +
              (x >> component->x_shift);

          out->component[c].codes[i] = divide (sums[i], area);
        }
      }
    }
    g_free (sums);
  }
  return out;
}
