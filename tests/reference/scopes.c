/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/scopes.h"

#include "tests/reference/gray.h"

#include <math.h>

#define LEVELS 256
#define BINS 119
/* A colour within this share of a bin from its border is in doubt. */
#define BIN_DOUBT 0.02

/* Each count must lie between the pixels that surely belong to it and those
 * that may. */
typedef struct {
  int n_columns;
  guint32 *sure, *possible;
  guint64 total;
} Bounds;

static int
column_width (const RefPicture *in)
{
  int width = 1;

  while (width * 320 < in->info.width)
    width *= 2;
  return width;
}

static int
count_columns (const RefPicture *in)
{
  return (in->info.width - 1) / column_width (in) + 1;
}

RefPicture *
ref_scopes_new_counts (const RefPicture *in)
{
  return ref_picture_new_format (
      GST_VIDEO_FORMAT_GRAY16_LE, LEVELS, 4 * count_columns (in) + BINS);
}

/* Adds a pixel that belongs somewhere in these rows, at these indices. */
static void
add (Bounds *bounds, int first_row, int last_row, int first, int last)
{
  for (int row = first_row; row <= last_row; row++) {
    for (int i = first; i <= last; i++)
      bounds->possible[row * LEVELS + i]++;
  }
  if (first_row == last_row && first == last)
    bounds->sure[first_row * LEVELS + first]++;
  bounds->total++;
}

static int
level_of (const CfScopesParams *params, double value)
{
  double level =
      floor ((floor (value + 0.5) - params->base) / (1 << params->shift));

  return CLAMP (level, 0, LEVELS - 1);
}

static int
bin_of (double chroma, double nudge)
{
  double bin = floor (BINS / 2.0 + 112 * chroma + nudge);

  return CLAMP (bin, 0, BINS - 1);
}

/* Finds a pixel's red, green and blue in sample values, and its Cb and Cr from
 * -0.5 to 0.5. */
static void
find_color (const RefPicture *in, int x, int y, double rgb[3], double chroma[2])
{
  double span = ref_picture_white (in) - ref_picture_black (in), kr, kb;

  ref_luma_weights (&in->info, &kr, &kb);
  if (GST_VIDEO_INFO_IS_RGB (&in->info)) {
    for (int c = 0; c < 3; c++)
      rgb[c] = REF_SAMPLE (in, c, x, y);

    double luma = kr * rgb[0] + (1 - kr - kb) * rgb[1] + kb * rgb[2];
    chroma[0] = (rgb[2] - luma) / (2 - 2 * kb) / span;
    chroma[1] = (rgb[0] - luma) / (2 - 2 * kr) / span;
    return;
  }

  double luma = REF_SAMPLE (in, 0, x, y);
  double chroma_span = ref_picture_black (in) > 0 ? span * 224 / 219 : span;
  for (int c = 1; c < 3; c++)
    chroma[c - 1] = in->n_components == 1
        ? 0
        : (REF_SAMPLE (in, c, x >> in->component[c].x_shift,
               y >> in->component[c].y_shift) -
              ref_picture_neutral (in)) /
            chroma_span;
  rgb[0] = luma + (2 - 2 * kr) * chroma[1] * span;
  rgb[2] = luma + (2 - 2 * kb) * chroma[0] * span;
  rgb[1] = (luma - kr * rgb[0] - kb * rgb[2]) / (1 - kr - kb);
}

static void
add_pixel (Bounds *bounds, const RefPicture *in, const CfScopesParams *params,
    int x, int y)
{
  const RefComponent *second = &in->component[in->n_components > 1];
  int row = x / column_width (in), first_bin = 4 * bounds->n_columns;
  int luma = level_of (params, ref_gray_at (in, x, y, CF_GRAY_BT601));
  double doubt = ref_picture_max_value (in) / 30000.0, rgb[3], chroma[2];

  find_color (in, x, y, rgb, chroma);
  if (params->scopes & CF_SCOPE_WAVEFORM)
    add (bounds, row, row, luma, luma);
  if (!GST_VIDEO_INFO_IS_YUV (&in->info))
    doubt = 0;
  for (int c = 0; c < 3 && params->scopes & CF_SCOPE_PARADE; c++) {
    row += bounds->n_columns;
    add (bounds, row, row, level_of (params, rgb[c] - doubt),
        level_of (params, rgb[c] + doubt));
  }
  if (params->scopes & CF_SCOPE_VECTORSCOPE &&
      x % (1 << second->x_shift) == 0 && y % (1 << second->y_shift) == 0)
    add (bounds, first_bin + bin_of (chroma[0], -BIN_DOUBT),
        first_bin + bin_of (chroma[0], BIN_DOUBT),
        bin_of (chroma[1], -BIN_DOUBT), bin_of (chroma[1], BIN_DOUBT));
}

char *
ref_scopes_check (const RefPicture *in, const CfScopesParams *params,
    const RefPicture *counts)
{
  int n_counts = LEVELS * counts->info.height;
  g_autofree guint32 *sure = g_new0 (guint32, n_counts);
  g_autofree guint32 *possible = g_new0 (guint32, n_counts);
  Bounds bounds = { count_columns (in), sure, possible };
  gboolean saturates = FALSE;
  guint64 total = 0;

  for (int y = 0; y < in->info.height; y++) {
    for (int x = 0; x < in->info.width; x++)
      add_pixel (&bounds, in, params, x, y);
  }
  for (int i = 0; i < n_counts; i++) {
    guint32 count = counts->component[0].samples[i];

    if (count < MIN (sure[i], G_MAXUINT16) || count > possible[i])
      return g_strdup_printf ("count %d of row %d is %u, not %u to %u",
          i % LEVELS, i / LEVELS, count, sure[i], possible[i]);
    saturates |= count == G_MAXUINT16;
    total += count;
  }
  /* NOLINTBEGIN(clang-analyzer-unix.Malloc): g_autofree */
  return saturates || total == bounds.total
      ? NULL
      : g_strdup_printf ("the counts add up to %" G_GUINT64_FORMAT
                         ", not %" G_GUINT64_FORMAT,
            total, bounds.total);
  /* NOLINTEND(clang-analyzer-unix.Malloc) */
}
