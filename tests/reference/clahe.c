/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/clahe.h"

#include "tests/reference/common.h"
#include "tests/reference/gray.h"

#include <math.h>

typedef struct {
  const RefPicture *in;
  const CfClaheParams *params;
  int tile_width, tile_height, n_bins;
  int *curves;
} Equalizer;

/* A value may lie exactly between two levels, so the precision of the stretch
 * is part of its definition. */
static int
level_at (const RefPicture *in, int x, int y)
{
  int black = ref_picture_black (in), max_value = ref_picture_max_value (in);
  float ratio = (float) max_value / (ref_picture_white (in) - black);
  long level = lrintf ((ref_gray_at (in, x, y, CF_GRAY_BT601) - black) * ratio);

  return CLAMP (level, 0, max_value);
}

static void
make_curve (const Equalizer *self, int column, int row, int *bins)
{
  const GstVideoInfo *info = &self->in->info;
  int area = self->tile_width * self->tile_height, n_bins = self->n_bins;
  int limit = MAX ((int) (self->params->clip_limit * area / n_bins), 1);
  int excess = 0, sum = 0;

  for (int i = 0; i < area; i++) {
    int x = column * self->tile_width + i % self->tile_width;
    int y = row * self->tile_height + i / self->tile_width;
    int *bin = &bins[level_at (self->in,
        ref_fold (x, info->width, CF_BORDER_REFLECT101),
        ref_fold (y, info->height, CF_BORDER_REFLECT101))];

    *(*bin < limit ? bin : &excess) += 1;
  }
  for (int i = 0; i < excess % n_bins; i++)
    bins[i * (n_bins / (excess % n_bins))]++;
  for (int i = 0; i < n_bins; i++) {
    sum += bins[i] + excess / n_bins;
    bins[i] = lrintf (sum * ((n_bins - 1.0F) / area));
  }
}

/* Each tile's weight falls from 1 at its centre to 0 at its neighbours'. */
static int
equalize (const Equalizer *self, int x, int y)
{
  int tiles = self->params->tiles, level = level_at (self->in, x, y);
  int black = ref_picture_black (self->in);
  double u = CLAMP ((double) x / self->tile_width - 0.5, 0, tiles - 1);
  double v = CLAMP ((double) y / self->tile_height - 0.5, 0, tiles - 1);
  double sum = 0;

  for (int row = floor (v); row <= ceil (v); row++) {
    for (int column = floor (u); column <= ceil (u); column++)
      sum += (1 - fabs (u - column)) * (1 - fabs (v - row)) *
          self->curves[(row * tiles + column) * self->n_bins + level];
  }
  return black +
      lrint (sum * (ref_picture_white (self->in) - black) / (self->n_bins - 1));
}

RefPicture *
ref_clahe (const RefPicture *in, const CfClaheParams *params)
{
  int width = in->info.width, height = in->info.height, tiles = params->tiles;
  int max_value = ref_picture_max_value (in);
  int *curves = g_new0 (int, tiles *tiles *(max_value + 1));
  Equalizer self = { in, params, width / tiles, height / tiles, max_value + 1,
    curves };
  RefPicture *out = ref_picture_copy (in);

  if (width % tiles != 0 || height % tiles != 0) {
    self.tile_width = (width + tiles - width % tiles) / tiles;
    self.tile_height = (height + tiles - height % tiles) / tiles;
  }
  for (int i = 0; i < tiles * tiles; i++)
    make_curve (&self, i % tiles, i / tiles, curves + i * self.n_bins);

  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      int change =
          equalize (&self, x, y) - ref_gray_at (in, x, y, CF_GRAY_BT601);

      for (int c = 0; c < ref_picture_n_channels (in); c++)
        REF_SAMPLE (out, c, x, y) =
            CLAMP (REF_SAMPLE (in, c, x, y) + change, 0, max_value);
    }
  }
  g_free (curves);
  return out;
}
