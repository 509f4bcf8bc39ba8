/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/edges.h"

#include "tests/reference/common.h"
#include "tests/reference/fill.h"
#include "tests/reference/gray.h"

#include <math.h>

static RefPicture *
edge_strength (const RefPicture *in, const CfEdgesParams *params)
{
  static const Taps narrow = { 1, { -1, 0, 1 } },
                    wide = { 2, { -1, -2, 0, 2, 1 } };
  static const struct {
    Taps smoothing;
    int step_response;
  } operators[] = {
    [CF_EDGES_SIMPLE] = { { 0, { 1 } }, 1 },
    [CF_EDGES_PREWITT] = { { 1, { 1, 1, 1 } }, 3 },
    [CF_EDGES_SOBEL] = { { 1, { 1, 2, 1 } }, 4 },
    [CF_EDGES_SCHARR] = { { 1, { 3, 10, 3 } }, 16 },
    [CF_EDGES_SOBEL5] = { { 2, { 1, 4, 6, 4, 1 } }, 48 },
  };
  const Taps *derivative = params->op == CF_EDGES_SOBEL5 ? &wide : &narrow;
  const Taps *smoothing = &operators[params->op].smoothing;
  RefPicture *gray = ref_to_gray (in, CF_GRAY_BT601);
  const RefComponent *samples = &gray->component[0];
  gint64 *all_x =
      ref_correlate (samples, derivative, smoothing, params->border);
  gint64 *all_y =
      ref_correlate (samples, smoothing, derivative, params->border);
  float max_value = ref_picture_max_value (gray);
  int response = operators[params->op].step_response;
  float gain = params->normalize ? params->gain * 4 / response : params->gain;

  for (gsize i = 0; i < (gsize) samples->width * samples->height; i++) {
    double gx = params->direction == CF_EDGES_Y ? 0 : all_x[i];
    double gy = params->direction == CF_EDGES_X ? 0 : all_y[i];
    float magnitude = params->norm == CF_EDGES_L1
        ? fabs (gx) + fabs (gy)
        : rint (sqrt (gx * gx + gy * gy));
    float scaled = rintf (magnitude * gain);

    samples->samples[i] = MIN (scaled, max_value);
  }
  g_free (all_x);
  g_free (all_y);
  return gray;
}

RefPicture *
ref_paint (const RefPicture *in, const RefPicture *mask, guint32 color)
{
  g_autoptr (GArray) pixels = g_array_new (FALSE, FALSE, sizeof (CfRect));

  for (int y = 0; y < in->info.height; y++) {
    for (int x = 0; x < in->info.width; x++) {
      if (REF_SAMPLE (mask, 0, x, y))
        g_array_append_vals (pixels, &(CfRect){ x, y, 1, 1 }, 1);
    }
  }

  CfFillParams fill = { color, (const CfRect *) pixels->data, pixels->len };
  return pixels->len > 0 ? ref_fill (in, &fill) : ref_picture_copy (in);
}

RefPicture *
ref_edges (
    const RefPicture *in, GstVideoFormat format, const CfEdgesParams *params)
{
  g_autoptr (RefPicture) edges = edge_strength (in, params);
  guint16 *values = edges->component[0].samples;
  int max_value = ref_picture_max_value (edges);

  if (params->output != CF_EDGES_STRENGTH) {
    for (gsize i = 0; i < (gsize) in->info.width * in->info.height; i++)
      values[i] = values[i] >= params->threshold * max_value ? max_value : 0;
  }
  return params->output == CF_EDGES_OVERLAY
      ? ref_paint (in, edges, params->color)
      : ref_show_gray (edges, in, format);
}
