/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/drawing/gstcfink.h"

#include "gst/engine/gstcfcolorimetry.h"
#include "kernels/ops/tone/tone.h"

#include <math.h>

/* These describe the reference displays of BT.1886 and of HLG. */
#define SDR_GAMMA 2.4
#define HLG_PEAK_NITS 1000
#define HLG_GAMMA 1.2

gboolean
gst_cf_ink_set (GstCfInk *ink, const GstVideoColorimetry *colorimetry)
{
  gboolean is_hdr = gst_cf_colorimetry_is_hdr (colorimetry);
  GstVideoTransferFunction transfer =
      is_hdr ? colorimetry->transfer : GST_VIDEO_TRANSFER_UNKNOWN;
  gboolean is_bt2020 =
      is_hdr && colorimetry->primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020;

  if (transfer == ink->transfer && is_bt2020 == ink->is_bt2020)
    return FALSE;
  *ink = (GstCfInk){ transfer, is_bt2020 };
  return TRUE;
}

static guint32
convert_rgb (const GstCfInk *ink, guint32 rgb)
{
  /* The matrix from BT.709 is that of BT.2087. */
  static const double to_bt2020[3][3] = { { 0.6274, 0.3293, 0.0433 },
    { 0.0691, 0.9195, 0.0114 }, { 0.0164, 0.0880, 0.8956 } };
  static const double luminance_weights[3] = { 0.2126, 0.7152, 0.0722 };
  double sdr[3], luminance = 0, factor = (double) CF_SDR_WHITE / CF_PQ_PEAK;
  guint32 result = 0;

  for (int c = 0; c < 3; c++) {
    sdr[c] = pow ((rgb >> (16 - 8 * c) & 0xff) / 255.0, SDR_GAMMA);
    luminance += luminance_weights[c] * sdr[c];
  }
  /* HLG encodes the scene's light, so the display's gamma is taken out. */
  if (ink->transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67 && luminance > 0)
    factor = pow (luminance * CF_SDR_WHITE / HLG_PEAK_NITS, 1 / HLG_GAMMA) /
        luminance;

  for (int c = 0; c < 3; c++) {
    const double *row = to_bt2020[c];
    double light = ink->is_bt2020
        ? row[0] * sdr[0] + row[1] * sdr[1] + row[2] * sdr[2]
        : sdr[c];

    result = result << 8 |
        lrint (255 *
            gst_video_transfer_function_encode (ink->transfer, factor * light));
  }
  return result;
}

guint32
gst_cf_ink_convert (GstCfInk *ink, guint32 color)
{
  guint32 rgb = color & 0xffffff;
  /* This is Fibonacci hashing. */
  guint slot = rgb * 2654435769U >> (32 - GST_CF_INK_CACHE_BITS);

  if (ink->transfer == GST_VIDEO_TRANSFER_UNKNOWN)
    return color;
  if (ink->from[slot] != rgb) {
    ink->from[slot] = rgb;
    ink->to[slot] = convert_rgb (ink, rgb);
  }
  return (color & 0xff000000) | ink->to[slot];
}
