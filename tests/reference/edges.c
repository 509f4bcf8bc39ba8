/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/edges.h"

#include "tests/reference/common.h"
#include "tests/reference/gray.h"

#include <math.h>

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
  RefPicture *gray = ref_to_gray (in, CF_GRAY_BT601);
  const RefComponent *samples = &gray->component[0];
  gint64 *all_x =
      ref_correlate (samples, derivative, smoothing, params->border);
  gint64 *all_y =
      ref_correlate (samples, smoothing, derivative, params->border);
  float max_code = ref_picture_max_code (gray);
  static const int step_responses[] = { [CF_EDGES_SIMPLE] = 1,
    [CF_EDGES_PREWITT] = 3,
    [CF_EDGES_SOBEL] = 4,
    [CF_EDGES_SCHARR] = 16,
    [CF_EDGES_SOBEL5] = 48 };
  float gain = params->normalize ? params->gain * 4 / step_responses[params->op]
                                 : params->gain;

  for (gsize i = 0; i < (gsize) samples->width * samples->height; i++) {
    double gx = params->direction == CF_EDGES_Y ? 0 : all_x[i];
    double gy = params->direction == CF_EDGES_X ? 0 : all_y[i];
    float magnitude = params->norm == CF_EDGES_L1
        ? fabs (gx) + fabs (gy)
        : rint (sqrt (gx * gx + gy * gy));
    float scaled = rintf (magnitude * gain);

    samples->codes[i] = MIN (scaled, max_code);
  }
  g_free (all_x);
  g_free (all_y);
  return gray;
}

/* Blends from @in, so a chroma sample gets one value from any of its pixels. */
RefPicture *
ref_paint (const RefPicture *in, const RefPicture *mask, guint32 color)
{
  RefPicture *out = ref_picture_copy (in);
  int alpha = color >> 24;

  for (int c = 0; c < MIN (in->n_components, 3); c++) {
    int code = ref_color_code (in, c, color);

    for (int y = 0; y < in->info.height; y++) {
      for (int x = 0; x < in->info.width; x++) {
        int u = x >> in->component[c].x_shift,
            v = y >> in->component[c].y_shift;

        if (REF_CODE (mask, 0, x, y))
          REF_CODE (out, c, u, v) = ref_divide (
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
  return params->output == CF_EDGES_OVERLAY
      ? ref_paint (in, edges, params->color)
      : ref_show_gray (edges, in, format);
}
