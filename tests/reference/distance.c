/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/distance.h"

#include "tests/reference/gray.h"

#include <math.h>

#define FAR ((gint64) 1 << 40)

/* This is one pass of the squared distance transform, over @count values that
 * are @step apart. Each becomes the minimum, over all of them, of the value
 * plus its squared distance. */
static void
spread (gint64 *squares, int count, gsize step)
{
  gint64 *values = g_new (gint64, count);
  gint64 *places = g_new (gint64, count);
  int n = 0, next = 0;

  for (int i = 0; i < count; i++) {
    values[n] = squares[i * step];
    places[n] = i;
    n += values[n] < FAR;
  }

  /* The search goes outwards on each side until the distance alone exceeds the
   * minimum. */
  for (int i = 0; i < count; i++) {
    gint64 least = FAR;

    next += next < n && places[next] < i;
    for (int side = -1; side <= 1; side += 2) {
      for (int k = side < 0 ? next - 1 : next; k >= 0 && k < n; k += side) {
        gint64 away = (places[k] - i) * (places[k] - i);

        if (away >= least)
          break;
        least = MIN (least, values[k] + away);
      }
    }
    squares[i * step] = least;
  }
  g_free (values);
  g_free (places);
}

RefPicture *
ref_distance (
    const RefPicture *in, GstVideoFormat format, const CfDistanceParams *params)
{
  int width = in->info.width, height = in->info.height;
  g_autoptr (RefPicture) gray = ref_to_gray (in, CF_GRAY_BT601);
  RefPicture *out = ref_picture_new_format (format, width, height);
  gint64 *squares = g_new0 (gint64, (gsize) width * height);
  double threshold = params->threshold * ref_picture_max_value (gray);
  int white = ref_picture_max_value (out);

  for (int i = 0; i < width * height; i++) {
    gboolean bright = gray->component[0].samples[i] >= threshold;

    squares[i] = bright == !params->invert ? 0 : FAR;
  }
  for (int x = 0; x < width; x++)
    spread (squares + x, height, width);
  for (int y = 0; y < height; y++)
    spread (squares + (gsize) y * width, width, 1);

  for (int i = 0; i < width * height; i++)
    out->component[0].samples[i] = squares[i] == FAR
        ? white
        : fmin (rint (sqrt (squares[i]) * params->gain), white);
  g_free (squares);
  return out;
}
