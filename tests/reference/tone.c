/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/tone.h"

#include <math.h>

#define M1 0.1593017578125
#define M2 78.84375
#define C1 0.8359375
#define C2 18.8515625
#define C3 18.6875
#define WHITE_NITS 203.0
#define BLACK_NITS 0.203

typedef struct {
  double value[3];
} Color;

typedef struct {
  const CfToneParams *params;
  Color to_xyz[3], from_xyz[3]; /* These are the rows of two matrices. */
  double pq_peak, pq_white, pq_black;
} Mapping;

static double
dot (Color a, Color b)
{
  return a.value[0] * b.value[0] + a.value[1] * b.value[1] +
      a.value[2] * b.value[2];
}

static Color
multiply (const Color rows[3], Color color)
{
  return (Color){ { dot (rows[0], color), dot (rows[1], color),
      dot (rows[2], color) } };
}

static void
invert (const Color rows[3], Color inverse[3])
{
  for (int i = 0; i < 9; i++) {
    const double *a = rows[(i % 3 + 1) % 3].value;
    const double *b = rows[(i % 3 + 2) % 3].value;
    int j = (i / 3 + 1) % 3, k = (i / 3 + 2) % 3;

    inverse[i / 3].value[i % 3] = a[j] * b[k] - a[k] * b[j];
  }

  double determinant = multiply (inverse,
      (Color){ { rows[0].value[0], rows[1].value[0], rows[2].value[0] } })
                           .value[0];
  for (int i = 0; i < 9; i++)
    inverse[i / 3].value[i % 3] /= determinant;
}

/* This is the normalised primary matrix of SMPTE RP 177. */
static void
find_xyz_matrix (const double primaries[3][2], Color rows[3])
{
  Color inverse[3], white = { { 0.3127 / 0.329, 1, 0.3583 / 0.329 } };

  for (int c = 0; c < 3; c++) {
    rows[0].value[c] = primaries[c][0];
    rows[1].value[c] = primaries[c][1];
    rows[2].value[c] = 1 - primaries[c][0] - primaries[c][1];
  }
  invert (rows, inverse);

  Color scale = multiply (inverse, white);
  for (int i = 0; i < 9; i++)
    rows[i / 3].value[i % 3] *= scale.value[i % 3];
}

static double
to_pq (double nits)
{
  double y = pow (nits / 10000, M1);

  return nits == 0 ? 0 : pow ((C1 + C2 * y) / (1 + C3 * y), M2);
}

static double
from_pq (double signal)
{
  double root = pow (signal, 1 / M2);

  return 10000 * pow ((root - C1) / (C2 - C3 * root), 1 / M1);
}

static Color
hlg_to_pq (const Mapping *self, Color color)
{
  double peak = self->params->peak;

  for (int c = 0; c < 3; c++) {
    double e = color.value[c];

    color.value[c] = e > 0.5
        ? (exp ((e - 0.55991073) / 0.17883277) + 0.28466892) / 12
        : e * e / 3;
  }

  double gain = peak *
      pow (dot (self->to_xyz[1], color),
          fmax (0.2 + 0.42 * log10 (peak / 1000), 0));
  for (int c = 0; c < 3; c++)
    color.value[c] = to_pq (gain * color.value[c]);
  return color;
}

/* Returns the nits that BT.2390's EETF gives for a PQ @signal. */
static double
eetf (const Mapping *self, double signal)
{
  double max_lum = self->pq_white / self->pq_peak;
  double min_lum = self->pq_black / self->pq_peak;
  double ks = 1.5 * max_lum - 0.5, e1 = MIN (signal / self->pq_peak, 1);
  double t = (e1 - ks) / (1 - ks);
  double e2 = e1 <= ks ? e1
                       : (1 + 2 * t) * (1 - t) * (1 - t) * ks +
          t * (1 - t) * (1 - t) * (1 - ks) + t * t * (3 - 2 * t) * max_lum;
  double e3 = e2 + min_lum * pow (1 - e2, 4);
  double top = max_lum + min_lum * pow (1 - max_lum, 4);

  return from_pq (self->pq_black +
      (e3 - min_lum) / (top - min_lum) * (self->pq_white - self->pq_black));
}

static Color
tone_map (const Mapping *self, Color color)
{
  double black = pow (BLACK_NITS, 1 / 2.4), white = pow (WHITE_NITS, 1 / 2.4);

  if (self->params->transfer == CF_TRANSFER_HLG)
    color = hlg_to_pq (self, color);
  for (int c = 0; c < 3; c++)
    color.value[c] = eetf (self, color.value[c]);
  color = multiply (self->from_xyz, multiply (self->to_xyz, color));
  for (int c = 0; c < 3; c++) {
    double nits = CLAMP (color.value[c], BLACK_NITS, WHITE_NITS);

    color.value[c] = (pow (nits, 1 / 2.4) - black) / (white - black);
  }
  return color;
}

/* Returns the point before @value on axis @c, and the way to the next. */
static int
locate (const CfLutPart *part, int c, double value, double *fraction)
{
  double share = (value - part->low[c]) / (part->high[c] - part->low[c]);
  double position = CLAMP (share, 0, 1) * (part->size - 1);
  int index = MIN ((int) position, part->size - 2);

  *fraction = position - index;
  return index;
}

static Color
look_up_curves (const CfLutPart *part, Color color)
{
  for (int c = 0; c < 3; c++) {
    double f;
    const float *at = part->values + 3 * locate (part, c, color.value[c], &f);

    color.value[c] = (1 - f) * at[c] + f * at[3 + c];
  }
  return color;
}

/* Walks along the cell's edges, and takes the largest fraction first. */
static Color
look_up_cube (const CfLutPart *part, Color color)
{
  const int steps[] = { 3, 3 * part->size, 3 * part->size * part->size };
  const float *at = part->values;
  double f[3];

  for (int c = 0; c < 3; c++)
    at += steps[c] * locate (part, c, color.value[c], &f[c]);
  color = (Color){ { at[0], at[1], at[2] } };
  for (int i = 0; i < 3; i++) {
    int axis = f[0] >= f[1] && f[0] >= f[2] ? 0 : f[1] >= f[2] ? 1 : 2;

    for (int c = 0; c < 3; c++)
      color.value[c] += f[axis] * (at[steps[axis] + c] - at[c]);
    at += steps[axis];
    f[axis] = -1;
  }
  return color;
}

static Color
clip (Color color)
{
  for (int c = 0; c < 3; c++)
    color.value[c] = CLAMP (color.value[c], 0, 1);
  return color;
}

static Color
change_color (const Mapping *self, Color color)
{
  const CfToneParams *params = self->params;

  color = clip (color);
  if (params->transfer != CF_TRANSFER_SDR)
    color = tone_map (self, color);
  for (int c = 0; c < 3 && params->gamma != 1; c++)
    color.value[c] = pow (color.value[c], 1 / params->gamma);
  if (params->lut && params->lut->curves.size)
    color = look_up_curves (&params->lut->curves, color);
  if (params->lut && params->lut->cube.size)
    color = look_up_cube (&params->lut->cube, color);
  return clip (color);
}

/* A Coding relates R'G'B' to a picture's sample values. */
typedef struct {
  Color from_rgb[3], to_rgb[3], zero, span;
} Coding;

static Coding
find_coding (const RefPicture *picture)
{
  Coding coding = { { { { 1, 0, 0 } }, { { 0, 1, 0 } }, { { 0, 0, 1 } } } };
  int black = ref_picture_black (picture);
  double kr, kb;

  ref_luma_weights (&picture->info, &kr, &kb);
  for (int c = 0; c < 3; c++) {
    gboolean is_chroma = c > 0 && !GST_VIDEO_INFO_IS_RGB (&picture->info);
    double weight = c == 0 ? kr : c == 2 ? kb : 1 - kr - kb;

    coding.zero.value[c] = is_chroma ? ref_picture_neutral (picture) : black;
    coding.span.value[c] =
        is_chroma && black ? 14 * black : ref_picture_white (picture) - black;
    if (GST_VIDEO_INFO_IS_RGB (&picture->info))
      continue;
    coding.from_rgb[0].value[c] = weight;
    coding.from_rgb[1].value[c] = ((c == 2) - weight) / (2 * (1 - kb));
    coding.from_rgb[2].value[c] = ((c == 0) - weight) / (2 * (1 - kr));
  }
  invert (coding.from_rgb, coding.to_rgb);
  return coding;
}

static Color
read_color (const RefPicture *in, const Coding *coding, int x, int y)
{
  Color color = { 0 };

  for (int c = 0; c < MIN (in->n_components, 3); c++) {
    const RefComponent *from = &in->component[c];

    color.value[c] =
        (REF_SAMPLE (in, c, x >> from->x_shift, y >> from->y_shift) -
            coding->zero.value[c]) /
        coding->span.value[c];
  }
  return multiply (coding->to_rgb, color);
}

static void
write_component (RefPicture *out, int c, const Color *colors)
{
  const RefComponent *to = &out->component[c];
  Coding coding = find_coding (out);

  for (int i = 0; i < to->width * to->height; i++) {
    double sum = 0;

    for (int k = 0; k < 4; k++) {
      int x = (i % to->width << to->x_shift) + (k % 2 & to->x_shift);
      int y = (i / to->width << to->y_shift) + (k / 2 & to->y_shift);

      sum += dot (coding.from_rgb[c],
          colors[MIN (y, out->info.height - 1) * out->info.width +
              MIN (x, out->info.width - 1)]);
    }
    sum = coding.zero.value[c] + coding.span.value[c] * sum / 4;
    to->samples[i] = lrint (CLAMP (sum, 0, ref_picture_max_value (out)));
  }
}

static void
write_alpha (const RefPicture *in, RefPicture *out)
{
  double opaque = ref_component_max_value (out, 3);
  gboolean is_kept = in->info.finfo == out->info.finfo ||
      (GST_VIDEO_INFO_HAS_ALPHA (&in->info) &&
          GST_VIDEO_INFO_HAS_ALPHA (&out->info));

  for (int i = 0; i < in->info.width * in->info.height; i++)
    out->component[3].samples[i] =
        lrint (is_kept ? in->component[3].samples[i] * opaque /
                    ref_component_max_value (in, 3)
                       : opaque);
}

RefPicture *
ref_tone (
    const RefPicture *in, const GstVideoInfo *info, const CfToneParams *params)
{
  static const double bt709[3][2] = { { 0.64, 0.33 }, { 0.3, 0.6 },
    { 0.15, 0.06 } };
  Mapping mapping = { params, .pq_peak = to_pq (params->peak),
    .pq_white = to_pq (WHITE_NITS), .pq_black = to_pq (BLACK_NITS) };
  int width = info->width, n_pixels = width * info->height;
  Color *colors = g_new0 (Color, n_pixels);
  RefPicture *out = ref_picture_new (info);
  Coding coding = find_coding (in);

  find_xyz_matrix (bt709, mapping.to_xyz);
  invert (mapping.to_xyz, mapping.from_xyz);
  if (params->transfer != CF_TRANSFER_SDR)
    find_xyz_matrix (params->primaries, mapping.to_xyz);

  for (int i = 0; i < n_pixels; i++)
    colors[i] =
        change_color (&mapping, read_color (in, &coding, i % width, i / width));
  for (int c = 0; c < MIN (out->n_components, 3); c++)
    write_component (out, c, colors);
  if (out->n_components == 4)
    write_alpha (in, out);
  g_free (colors);
  return out;
}

/* Returns the most that an output changes if each input changes by 1. */
static double
steepness (const CfLutPart *part, int n_axes)
{
  int n_values = 3 * (int) pow (part->size, n_axes);
  double total = 0;

  for (int axis = 0, step = 3; axis < n_axes; axis++, step *= part->size) {
    double most = 0;

    for (int i = 0; i < n_values; i++) {
      int c = n_axes == 1 ? i % 3 : axis;

      if (i / step % part->size > 0)
        most = fmax (most,
            fabsf (part->values[i] - part->values[i - step]) /
                (part->high[c] - part->low[c]));
    }
    total += most * (part->size - 1);
  }
  return part->size ? total : 1;
}

/* The error is a share of the range, and each step magnifies that of the steps
 * before. Tone mapping errs most in a channel that is nearly black because its
 * colour lies on the edge of BT.709's gamut. */
int
ref_tone_tolerance (
    const RefPicture *in, const RefPicture *out, const CfToneParams *params)
{
  double error = params->transfer != CF_TRANSFER_SDR ? 1.5e-3
      : GST_VIDEO_INFO_IS_YUV (&in->info)            ? 1e-6
                                                     : 0;

  if (params->gamma > 1)
    error = pow (error, 1 / params->gamma) + 3e-6;
  else if (params->gamma < 1)
    error = (error + 8e-6 * (1 / params->gamma - 1)) / params->gamma;
  if (params->lut)
    error = (error + 2e-7) * steepness (&params->lut->curves, 1);
  if (params->lut && params->lut->cube.size)
    error = (error + 8e-6 / (params->lut->cube.size - 1)) *
        steepness (&params->lut->cube, 3);
  return 1 + (int) (fmin (error, 1) * ref_picture_max_value (out));
}

CfLut *
ref_lut_new (int curves_size, int cube_size, double strength)
{
  static int serial;
  int n_points = cube_size * cube_size * cube_size;
  CfLut *lut =
      g_malloc (sizeof *lut + 3 * sizeof (float) * (curves_size + n_points));
  float *values = (float *) (lut + 1);

  *lut = (CfLut){ { curves_size, { 0 }, { 1, 1, 1 }, values },
    { cube_size, { 0 }, { 1, 1, 1 }, values + 3 * curves_size },
    g_atomic_int_add (&serial, 1) + 1 };
  for (int i = 0; i < 3 * curves_size; i++) {
    int point = i / 3;
    double x = point / (curves_size - 1.0);

    *values++ = x + strength * sin ((2 + i % 3) * x);
  }
  for (int i = 0; i < n_points; i++) {
    const int at[] = { i % cube_size, i / cube_size % cube_size,
      i / cube_size / cube_size };
    double unit = 1.0 / (cube_size - 1);

    for (int c = 0; c < 3; c++) {
      double other = at[(c + 1) % 3] * unit, third = at[(c + 2) % 3] * unit;

      *values++ = at[c] * unit + strength * (other * (1 + c * third) - third);
    }
  }
  return lut;
}

GString *
ref_lut_to_text (const CfLut *lut)
{
  int side = lut->cube.size;
  GString *text = g_string_new (NULL);

  if (lut->curves.size)
    g_string_append_printf (text, "LUT_1D_SIZE %d\n", lut->curves.size);
  if (side)
    g_string_append_printf (text, "LUT_3D_SIZE %d\n", side);
  for (int i = 0; i < 3 * (lut->curves.size + side * side * side); i++) {
    char number[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append (text,
        g_ascii_formatd (number, sizeof number, "%.9g", lut->curves.values[i]));
    g_string_append_c (text, i % 3 == 2 ? '\n' : ' ');
  }
  return text;
}
