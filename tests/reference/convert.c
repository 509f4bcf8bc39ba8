/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/convert.h"

#include "tests/reference/common.h"
#include "tests/reference/resample.h"

#include <math.h>

/* Two neighbouring colours of a palette differ by at most this much. */
#define PALETTE_STEP 10
/* An RGB channel changes by at most this much when Y, U and V each change by 1.
 */
#define MATRIX_GAIN 3.5

/* This holds Y, U, V or R, G, B as fractions of their range. Gray has no
 * chroma. */
typedef struct {
  double value[3];
} Color;

static gboolean
is_bayer (const GstVideoInfo *info)
{
  return info->finfo->n_components == 1 && !GST_VIDEO_INFO_IS_GRAY (info);
}

/* Returns the mean of the nearest Bayer samples of @color. */
static int
interpolate (const RefPicture *bayer, char color, int x, int y)
{
  const GstVideoInfo *info = &bayer->info;

  for (int distance = 0;; distance++) {
    int sum = 0, count = 0;

    for (int i = 0; i < 9; i++) {
      int u = x + i % 3 - 1, v = y + i / 3 - 1;

      if (ABS (u - x) + ABS (v - y) == distance &&
          info->finfo->name[(v & 1) * 2 + (u & 1)] == color) {
        sum += REF_SAMPLE (bayer, 0,
            ref_fold (u, info->width, CF_BORDER_REFLECT101),
            ref_fold (v, info->height, CF_BORDER_REFLECT101));
        count++;
      }
    }
    if (count > 0)
      return (sum + count / 2) / count;
  }
}

/* The result keeps the Bayer frame's info, because that holds the depth. */
static RefPicture *
demosaic (const RefPicture *bayer)
{
  const GstVideoInfo *info = &bayer->info;
  RefPicture *rgb =
      ref_picture_new_format (GST_VIDEO_FORMAT_RGB, info->width, info->height);

  for (int c = 0; c < 3; c++) {
    for (int y = 0; y < info->height; y++) {
      for (int x = 0; x < info->width; x++)
        REF_SAMPLE (rgb, c, x, y) = interpolate (bayer, "rgb"[c], x, y);
    }
  }
  rgb->info = *info;
  return rgb;
}

static double
zero_of (const RefPicture *picture, int c)
{
  return ref_picture_is_chroma (picture, c) ? ref_picture_neutral (picture)
                                            : ref_picture_black (picture);
}

static double
span_of (const RefPicture *picture, int c)
{
  if (ref_picture_is_chroma (picture, c) && ref_picture_black (picture) > 0)
    return ref_picture_neutral (picture) * 224 / 128.0;
  return ref_picture_white (picture) - ref_picture_black (picture);
}

static Color
to_rgb (Color color, const GstVideoInfo *info)
{
  double kr, kb, y = color.value[0];

  if (GST_VIDEO_INFO_IS_RGB (info) || is_bayer (info))
    return color;
  ref_luma_weights (info, &kr, &kb);

  double r = y + 2 * (1 - kr) * color.value[2];
  double b = y + 2 * (1 - kb) * color.value[1];
  return (Color){ { r, (y - kr * r - kb * b) / (1 - kr - kb), b } };
}

static Color
from_rgb (Color color, const GstVideoInfo *info)
{
  double kr, kb, r = color.value[0], b = color.value[2];

  if (GST_VIDEO_INFO_IS_RGB (info))
    return color;
  ref_luma_weights (info, &kr, &kb);

  double y = kr * r + (1 - kr - kb) * color.value[1] + kb * b;
  return (Color){ { y, (b - y) / (2 - 2 * kb), (r - y) / (2 - 2 * kr) } };
}

static Color
color_of (guint32 rgb)
{
  return (Color){ { (rgb >> 16 & 255) / 255.0, (rgb >> 8 & 255) / 255.0,
      (rgb & 255) / 255.0 } };
}

double
ref_exact_value (const RefPicture *picture, int component, guint32 rgb)
{
  return zero_of (picture, component) +
      span_of (picture, component) *
      from_rgb (color_of (rgb), &picture->info).value[component];
}

static double
gray_of (Color color, const GstVideoInfo *info)
{
  if (GST_VIDEO_INFO_IS_YUV (info) || GST_VIDEO_INFO_IS_GRAY (info))
    return color.value[0];
  return 0.299 * color.value[0] + 0.587 * color.value[1] +
      0.114 * color.value[2];
}

typedef struct {
  const RefPicture *in;
  RefPicture *out;
  const CfConvertParams *params;
  const guint32 *colors;
  /* Each component is resampled to a grid in the output's picture. */
  double *samples[4];
  RefGrid grid[4][2];
} Conversion;

static void
resample (Conversion *self, int c)
{
  const GstVideoInfo *in = &self->in->info, *out = &self->out->info;
  const CfConvertParams *params = self->params;
  CfRect size = { 0, 0, params->scale.picture.width,
    params->scale.picture.height };
  gboolean stays_chroma = GST_VIDEO_INFO_IS_YUV (in) &&
      GST_VIDEO_INFO_IS_YUV (out) &&
      in->colorimetry.matrix == out->colorimetry.matrix && !params->palette;
  RefGrid from[] = { ref_grid (in, c, &params->crop, 0),
    ref_grid (in, c, &params->crop, 1) };

  for (int axis = 0; axis < 2; axis++) {
    self->grid[c][axis] = ref_grid (out, c, &size, axis);
    if (!stays_chroma || !from[axis ^ params->orientation.transposes].shift)
      self->grid[c][axis].shift = 0;
  }
  self->samples[c] = ref_resample (&self->in->component[c], from,
      params->orientation, self->grid[c], params->scale.method);
}

static double
sample_at (const Conversion *self, int c, int x, int y)
{
  const RefGrid *grid = self->grid[c];
  gsize width = GST_VIDEO_SUB_SCALE (grid[0].shift, grid[0].length);

  g_assert (self->samples[c]);
  double sample =
      self->samples[c][(y >> grid[1].shift) * width + (x >> grid[0].shift)];

  return CLAMP (sample, 0, ref_component_max_value (self->in, c));
}

static double
gain_of (const RefPicture *in, const CfScaleParams *params)
{
  return params->stretch ? span_of (in, 0) / (params->high - params->low)
                         : params->gain;
}

/* This averages over the pixels that share a sample of @grid with (@x, @y). */
static double
mean_factor (const CfPixelMap *map, const RefGrid grid[2], int x, int y)
{
  double sum = 0;

  for (int i = 0; i < 4; i++) {
    gsize u =
        MIN ((x & ~grid[0].shift) + (i % 2 & grid[0].shift), map->width - 1);
    gsize v =
        MIN ((y & ~grid[1].shift) + (i / 2 & grid[1].shift), map->height - 1);

    sum += map->values[v * map->width + u];
  }
  return sum / 4;
}

/* Returns component @c of a pixel as a fraction of its range, after gain and
 * offset. */
static double
share_at (const Conversion *self, int c, int x, int y)
{
  const CfScaleParams *params = &self->params->scale;
  const CfPixelMap *map = params->gain_map, *dark = params->offset_map;
  double zero = zero_of (self->in, c), span = span_of (self->in, c);
  double gain = gain_of (self->in, params), pivot = zero, offset = 0;

  if (map)
    gain *= mean_factor (
        map, self->grid[c], params->picture.x + x, params->picture.y + y);
  if (!ref_picture_is_chroma (self->in, c)) {
    if (params->stretch)
      pivot = params->low;
    else
      offset = params->offset * span /
          (self->params->palette ? 255 : span_of (self->out, 0));
    if (dark)
      pivot += dark->values[(gsize) (params->picture.y + y) * dark->width +
          params->picture.x + x];
  }

  double sample = (sample_at (self, c, x, y) - pivot) * gain + zero + offset;
  return (CLAMP (sample, 0, ref_picture_max_value (self->in)) - zero) / span;
}

static Color
color_at (const Conversion *self, int x, int y)
{
  const GstVideoInfo *in = &self->in->info, *out = &self->out->info;
  Color color = { 0 };

  for (int c = 0; c < MIN (self->in->n_components, 3); c++)
    color.value[c] = share_at (self, c, x, y);

  double gray = gray_of (color, in);
  if (self->colors)
    return from_rgb (
        color_of (self->colors[lrint (CLAMP (gray, 0, 1) * 255)]), out);
  return GST_VIDEO_INFO_IS_GRAY (out) ? (Color){ { gray } }
                                      : from_rgb (to_rgb (color, in), out);
}

/* Returns the weights of three pixels: the first one that a sample covers, and
 * its neighbour on each side. */
static const double *
pixel_weights (const Conversion *self, int c, int axis)
{
  static const double own[] = { 0, 1, 0 }, pair[] = { 0, 0.5, 0.5 },
                      around[] = { 0.25, 0.5, 0.25 };
  RefGrid grid =
      ref_grid (&self->out->info, c, &self->params->scale.picture, axis);
  gboolean has_chroma = self->in->n_components > 1 && !self->params->palette;

  if (!grid.shift)
    return own;
  return grid.cosited && !(has_chroma && self->grid[c][axis].shift) ? around
                                                                    : pair;
}

static int
value_of (const RefPicture *out, int c, double share)
{
  double sample = zero_of (out, c) + share * span_of (out, c);

  return lrint (CLAMP (sample, 0, ref_picture_max_value (out)));
}

static void
write_color (const Conversion *self, const Color *pixels, int c)
{
  const CfRect *picture = &self->params->scale.picture;
  const RefComponent *component = &self->out->component[c];
  const double *across = pixel_weights (self, c, 0),
               *down = pixel_weights (self, c, 1);

  for (int y = 0; y < picture->height; y += 1 << component->y_shift) {
    for (int x = 0; x < picture->width; x += 1 << component->x_shift) {
      double share = 0;

      for (int i = 0; i < 9; i++) {
        gsize u = CLAMP (x + i % 3 - 1, 0, picture->width - 1);
        gsize v = CLAMP (y + i / 3 - 1, 0, picture->height - 1);

        share += across[i % 3] * down[i / 3] *
            pixels[v * picture->width + u].value[c];
      }
      REF_SAMPLE (self->out, c, (picture->x + x) >> component->x_shift,
          (picture->y + y) >> component->y_shift) =
          value_of (self->out, c, share);
    }
  }
}

static void
write_alpha (const Conversion *self)
{
  const CfRect *picture = &self->params->scale.picture;
  double opaque = ref_component_max_value (self->out, 3);
  gboolean keeps_alpha = self->in->info.finfo == self->out->info.finfo ||
      (GST_VIDEO_INFO_HAS_ALPHA (&self->in->info) &&
          GST_VIDEO_INFO_HAS_ALPHA (&self->out->info));

  ref_picture_fill_component (self->out, 3,
      GST_VIDEO_INFO_HAS_ALPHA (&self->out->info)
          ? lrint ((self->params->border_color >> 24) * opaque / 255)
          : opaque);
  for (int y = 0; y < picture->height; y++) {
    for (int x = 0; x < picture->width; x++)
      REF_SAMPLE (self->out, 3, picture->x + x, picture->y + y) = keeps_alpha
          ? lrint (sample_at (self, 3, x, y) * opaque /
                ref_component_max_value (self->in, 3))
          : opaque;
  }
}

CfConvertParams
ref_convert_params (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return cf_convert_params_new (
      &(CfImage){ .width = in->width, .height = in->height },
      &(CfImage){ .width = out->width, .height = out->height });
}

RefPicture *
ref_convert (const RefPicture *in, const GstVideoInfo *out,
    const CfConvertParams *params, const guint32 *colors)
{
  g_autoptr (RefPicture) rgb = is_bayer (&in->info) ? demosaic (in) : NULL;
  Conversion self = { rgb ? rgb : in, ref_picture_new (out), params,
    params->palette ? colors : NULL };
  const CfRect *picture = &params->scale.picture;
  Color border = from_rgb (color_of (params->border_color), out);
  Color *pixels = g_new0 (Color, (gsize) picture->width * picture->height);

  for (int c = 0; c < self.in->n_components; c++)
    resample (&self, c);
  for (int y = 0; y < picture->height; y++) {
    for (int x = 0; x < picture->width; x++)
      pixels[(gsize) y * picture->width + x] = color_at (&self, x, y);
  }

  for (int c = 0; c < MIN (self.out->n_components, 3); c++) {
    ref_picture_fill_component (
        self.out, c, value_of (self.out, c, border.value[c]));
    write_color (&self, pixels, c);
  }
  if (self.out->n_components == 4)
    write_alpha (&self);

  for (int c = 0; c < self.in->n_components; c++)
    g_free (self.samples[c]);
  g_free (pixels);
  return self.out;
}

static gboolean
only_moves_values (
    const RefPicture *in, const RefPicture *out, const CfConvertParams *params)
{
  const GstVideoFormatInfo *from = in->info.finfo, *to = out->info.finfo;
  const CfRect *crop = &params->crop;
  gboolean transposes = params->orientation.transposes;
  gboolean keeps_chroma = from->w_sub[1] == to->w_sub[1] &&
      from->h_sub[1] == to->h_sub[1] &&
      (!from->w_sub[1] ||
          (crop->x == 0 && crop->y == 0 &&
              cf_orientation_is_upright (params->orientation)));

  return keeps_chroma && ref_same_color (&in->info, &out->info) &&
      GST_VIDEO_FORMAT_INFO_IS_YUV (from) ==
      GST_VIDEO_FORMAT_INFO_IS_YUV (to) &&
      GST_VIDEO_FORMAT_INFO_IS_GRAY (from) ==
      GST_VIDEO_FORMAT_INFO_IS_GRAY (to) &&
      from->depth[0] == to->depth[0] && !params->palette &&
      (transposes ? crop->height : crop->width) == out->info.width &&
      (transposes ? crop->width : crop->height) == out->info.height &&
      params->scale.picture.width == out->info.width &&
      params->scale.picture.height == out->info.height;
}

int
ref_convert_tolerance (
    const RefPicture *in, const RefPicture *out, const CfConvertParams *params)
{
  const CfScaleParams *scale = &params->scale;
  const CfPixelMap *map = scale->gain_map;
  gboolean scales_values = scale->stretch || map || scale->offset_map ||
      scale->gain != 1 || scale->offset != 0;
  double factor = 1, error = 0; /* The error is a fraction of the range. */

  if (!scales_values && only_moves_values (in, out, params))
    return 0;

  gboolean resizes = scale->method != CF_SCALE_NEAREST &&
      scale->picture.width * scale->picture.height !=
          params->crop.width * params->crop.height;

  /* A sample is rounded before its value is scaled. */
  for (gsize i = 0; map && i < (gsize) map->width * map->height; i++)
    factor = fmax (factor, fabsf (map->values[i]));
  if (scales_values)
    error = (in->info.finfo->depth[0] > 8 || resizes ? 0.5 : 1 / 32.0) *
        (in->info.finfo == out->info.finfo ||
                    in->n_components + out->n_components == 2
                ? 1
                : MATRIX_GAIN) *
        gain_of (in, scale) * factor / span_of (in, 0);
  /* A gray between two colours may take either. */
  if (params->palette)
    error = (error * 255 + 1) * PALETTE_STEP / 255;
  return 1 + (int) fmin (error * ref_picture_max_value (out), G_MAXUINT16);
}

static CfConvertParams
params_of_scale (
    const RefPicture *in, const RefPicture *out, const CfScaleParams *scale)
{
  CfConvertParams params = ref_convert_params (&in->info, &out->info);
  CfRect whole = params.scale.picture;

  params.scale = *scale;
  if (scale->picture.width == 0)
    params.scale.picture = whole;
  return params;
}

RefPicture *
ref_scale (const RefPicture *in, GstVideoFormat format, int width, int height,
    const CfScaleParams *scale)
{
  g_autoptr (RefPicture) like =
      ref_picture_new_like (in, format, width, height);
  CfConvertParams params = params_of_scale (in, like, scale);

  return ref_convert (in, &like->info, &params, NULL);
}

int
ref_scale_tolerance (
    const RefPicture *in, const RefPicture *out, const CfScaleParams *scale)
{
  CfConvertParams params = params_of_scale (in, out, scale);

  return ref_convert_tolerance (in, out, &params);
}
