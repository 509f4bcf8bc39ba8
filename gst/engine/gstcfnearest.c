/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/engine/gstcfnearest.h"

#include "gst/engine/gstcfformat.h"

static int
subsampling (const CfFormat *format)
{
  return format->component[1].x_shift + format->component[1].y_shift;
}

/* A hardware encoder lists NV12 first. It also takes 4:4:4 and RGB, but many
 * players refuse what it makes of those. */
static gboolean
prefers_nv12 (const GstCaps *taken)
{
  if (gst_caps_get_size (taken) == 0)
    return FALSE;

  const GValue *first =
      gst_structure_get_value (gst_caps_get_structure (taken, 0), "format");
  if (first && GST_VALUE_HOLDS_LIST (first))
    first = gst_value_list_get_value (first, 0);
  return first && G_VALUE_HOLDS_STRING (first) &&
      g_strcmp0 (g_value_get_string (first), "NV12") == 0;
}

/* Returns the cost of converting @picture to @format. Lost information weighs
 * most, then the work of a colour matrix, and then wasted bytes. */
static guint64
distance (const CfFormat *picture, const CfFormat *format, gboolean to_encoder)
{
  bool is_gray = picture->family == CF_FAMILY_GRAY;
  /* Gray has no chroma to lose, so the coarsest subsampling suits it best. */
  int coarser = subsampling (format) - (is_gray ? 2 : subsampling (picture));
  bool is_needlessly_fine = to_encoder && format->family != CF_FAMILY_GRAY &&
      subsampling (format) == 0 && (is_gray || subsampling (picture) > 0);
  const int counts[] = {
    !is_gray && format->family == CF_FAMILY_GRAY,
    picture->has_alpha && (!format->has_alpha || format->is_bit_packed),
    MAX (picture->depth - format->depth, 0),
    is_needlessly_fine,
    MAX (coarser, 0),
    format->family != picture->family,
    MAX (format->depth - picture->depth, 0),
    is_gray && format->family == CF_FAMILY_YUV,
    MAX (-coarser, 0),
    format->has_alpha && !picture->has_alpha,
    to_encoder && format->n_planes != 2,
    format->big_endian || ((format->n_planes > 1) != (picture->n_planes > 1)),
  };
  guint64 total = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (counts); i++)
    total = total * 16 + counts[i];
  return total;
}

GstCaps *
gst_cf_nearest_format (
    const GstCaps *caps, const GstCaps *taken, const CfFormat *picture)
{
  gboolean to_encoder = prefers_nv12 (taken);
  GstCaps *nearest = gst_caps_new_empty ();
  guint64 least = G_MAXUINT64;

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GValue *names =
        gst_structure_get_value (gst_caps_get_structure (caps, i), "format");
    gboolean is_list = GST_VALUE_HOLDS_LIST (names);

    for (guint j = 0; j < (is_list ? gst_value_list_get_size (names) : 1);
         j++) {
      const GValue *name =
          is_list ? gst_value_list_get_value (names, j) : names;
      CfFormat format = gst_cf_format_describe (
          gst_cf_format_from_name (g_value_get_string (name)));

      if (distance (picture, &format, to_encoder) < least) {
        least = distance (picture, &format, to_encoder);
        gst_caps_take (&nearest, gst_caps_copy_nth (caps, i));
        gst_caps_set_value (nearest, "format", name);
      }
    }
  }
  return nearest;
}
