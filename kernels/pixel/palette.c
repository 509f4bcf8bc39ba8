/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/palette.h"

#define MAX_STOPS 27

/* A stop has a gray value in the top byte, and its RGB colour below. Linear
 * interpolation between the stops stays within one 8-bit sample value of
 * Inferno and Viridis (by Nathaniel Smith, Stefan van der Walt and Eric Firing;
 * CC0) and of Turbo (by Anton Mikhailov; Apache 2.0). */
static const uint32_t stops[][MAX_STOPS] = {
  [CF_PALETTE_INFERNO] = { 0x00000004, 0x07030210, 0x16120a32, 0x23260c51,
      0x2d380962, 0x3a4d0d6c, 0x52741a6e, 0x6a9a2865, 0x80bc3754, 0x97da4e3c,
      0xacef6c23, 0xc2fa9207, 0xc9fc9f07, 0xd2fcb014, 0xe1f8cd37, 0xedf3e55d,
      0xf4f1f179, 0xfbf6fa96, 0xfffcffa4 },
  [CF_PALETTE_TURBO] = { 0x0030123b, 0x08392a73, 0x104040a2, 0x184456c7,
      0x20466be3, 0x284680f6, 0x2e448ffe, 0x343d9efe, 0x3d2eb4f2, 0x481ccdd8,
      0x4f18dbc5, 0x551ae4b6, 0x5c27eea4, 0x643ff68a, 0x747dff56, 0x7d9cfe40,
      0x85b1f936, 0x91d0ea34, 0x9fecd13a, 0xa9f9bc39, 0xb4fea130, 0xc0fb7e21,
      0xd0eb500e, 0xded43305, 0xebb71d02, 0xf8920b01, 0xff7a0403 },
  [CF_PALETTE_VIRIDIS] = { 0x00440154, 0x14481d6f, 0x2346307e, 0x3b3d4d8a,
      0x5d2d708e, 0x841f948c, 0x931fa287, 0xa22ab07f, 0xb344bf70, 0xc66ccd5a,
      0xdfaadc32, 0xedd0e11c, 0xf4e2e418, 0xfdf8e621, 0xfffde725 },
  [CF_PALETTE_BLACK_HOT] = { 0x00ffffff, 0xff000000 },
};

/* Field monitors commonly use these colours and limits. Middle gray is a card
 * that reflects 18%, and the band above it is one stop brighter. */
const CfExposureBand cf_exposure_bands[CF_N_EXPOSURE_BANDS] = {
  { 99, 100, 0xff0000, "White" },
  { 97, 99, 0xffff00, "Near white" },
  { 52, 56, 0xff80c0, "Skin" },
  { 38, 42, 0x00c000, "Middle gray" },
  { 2.5, 4, 0x0060ff, "Near black" },
  { 0, 2.5, 0x9000c0, "Black" },
};

static void
fill_exposure_bands (uint32_t colors[CF_PALETTE_SIZE])
{
  for (uint32_t gray = 0; gray < CF_PALETTE_SIZE; gray++) {
    double percent = 100.0 * gray / (CF_PALETTE_SIZE - 1);

    colors[gray] = gray * 0x010101;
    for (int i = 0; i < CF_N_EXPOSURE_BANDS; i++) {
      const CfExposureBand *band = &cf_exposure_bands[i];

      if (percent >= band->low && percent <= band->high)
        colors[gray] = band->color;
    }
  }
}

static void
interpolate_stops (const uint32_t *stop, uint32_t colors[CF_PALETTE_SIZE])
{
  for (uint32_t gray = 0; gray < CF_PALETTE_SIZE; gray++) {
    stop += gray > stop[1] >> 24;

    uint32_t behind = gray - (stop[0] >> 24), ahead = (stop[1] >> 24) - gray;
    colors[gray] = 0;
    for (int shift = 0; shift < 24; shift += 8) {
      uint32_t sum = (stop[0] >> shift & 0xff) * ahead +
          (stop[1] >> shift & 0xff) * behind;

      colors[gray] |= (sum + (ahead + behind) / 2) / (ahead + behind) << shift;
    }
  }
}

void
cf_palette_fill (CfPalette palette, uint32_t colors[CF_PALETTE_SIZE])
{
  if (palette == CF_PALETTE_FALSE_COLOR)
    fill_exposure_bands (colors);
  else
    interpolate_stops (stops[palette], colors);
}
