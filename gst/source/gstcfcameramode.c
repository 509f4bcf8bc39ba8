/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcfcameramode.h"

#include <math.h>

#define BEST_WIDTH 1920
#define BEST_HEIGHT 1080
#define BEST_RATE 30
#define LOWEST_FLUENT_RATE 25

/* These are the kinds of frame, with the cheapest to use first. */
static const char *const media_types[] = { "video/x-raw", "video/x-bayer",
  "image/jpeg" };

/* The fields in which a mode must match the wanted caps, with the strictest set
 * first. cudasrc can convert and resize, but cannot change the rate. */
static const char *const matching_fields[][5] = {
  { "format", "width", "height", "framerate" },
  { "width", "height", "framerate" },
  { "format", "framerate" },
  { "framerate" },
};

static GstStructure *
copy_fields (const GstStructure *structure, const char *const *fields)
{
  GstStructure *copy =
      gst_structure_new_empty (gst_structure_get_name (structure));

  for (; *fields; fields++) {
    if (gst_structure_has_field (structure, *fields))
      gst_structure_set_value (
          copy, *fields, gst_structure_get_value (structure, *fields));
  }
  return copy;
}

/* Returns what is left of @mode under the @fields of @wanted, or NULL. */
static GstStructure *
narrow (const GstStructure *mode, const GstStructure *wanted,
    const char *const *fields)
{
  g_autoptr (GstStructure) limits = copy_fields (wanted, fields);

  /* Only raw Bayer can be put out as Bayer. */
  if (!gst_structure_has_name (wanted, "video/x-raw"))
    return gst_structure_intersect (mode, limits);

  /* A mode that is decoded or demosaiced counts as the format that it gives. */
  if (!gst_structure_has_name (mode, "video/x-raw")) {
    g_autoptr (GstStructure) decoded = gst_structure_new ("video/x-raw",
        "format", G_TYPE_STRING,
        gst_structure_has_name (mode, "video/x-bayer") ? "RGB" : "I420", NULL);

    if (!gst_structure_can_intersect (decoded, limits))
      return NULL;
    gst_structure_remove_field (limits, "format");
    gst_structure_set_name (limits, gst_structure_get_name (mode));
  }
  return gst_structure_intersect (mode, limits);
}

/* Returns each mode that matches, with ranges fixed at their best value. */
static GstCaps *
list_modes (
    const GstCaps *offered, const GstCaps *wanted, const char *const *fields)
{
  GstCaps *modes = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (offered); i++) {
    g_autoptr (GstStructure) mode =
        copy_fields (gst_caps_get_structure (offered, i), matching_fields[0]);

    if (!gst_caps_features_is_equal (gst_caps_get_features (offered, i),
            GST_CAPS_FEATURES_MEMORY_SYSTEM_MEMORY))
      continue;
    for (guint j = 0; j < gst_caps_get_size (wanted); j++) {
      GstStructure *narrowed =
          narrow (mode, gst_caps_get_structure (wanted, j), fields);

      if (narrowed)
        modes = gst_caps_merge_structure (modes, narrowed);
    }
  }

  modes = gst_caps_normalize (modes);
  for (guint i = 0; i < gst_caps_get_size (modes); i++) {
    GstStructure *mode = gst_caps_get_structure (modes, i);

    gst_structure_fixate_field_nearest_int (mode, "width", BEST_WIDTH);
    gst_structure_fixate_field_nearest_int (mode, "height", BEST_HEIGHT);
    gst_structure_fixate_field_nearest_fraction (
        mode, "framerate", BEST_RATE, 1);
  }
  return modes;
}

/* The numbers are compared in order, and the lower one wins. */
typedef struct {
  gdouble cost[5];
} Rank;

static Rank
rank_mode (const GstStructure *mode)
{
  int width = 0, height = 0, rate_n = 0, rate_d = 1;
  gsize kind = 0;

  gst_structure_get (mode, "width", G_TYPE_INT, &width, "height", G_TYPE_INT,
      &height, "framerate", GST_TYPE_FRACTION, &rate_n, &rate_d, NULL);
  while (kind < G_N_ELEMENTS (media_types) &&
      !gst_structure_has_name (mode, media_types[kind]))
    kind++;

  /* Rounding makes 30000/1001 as good as 30. */
  gdouble rate = round ((gdouble) rate_n / rate_d);
  gdouble pixels = (gdouble) width * height;
  gboolean fits =
      MAX (width, height) <= BEST_WIDTH && MIN (width, height) <= BEST_HEIGHT;

  if (fits && rate >= LOWEST_FLUENT_RATE)
    return (Rank){ { 0, -pixels, fabs (rate - BEST_RATE), kind, -rate } };
  return (Rank){ { 1, -rate, !fits, fits ? -pixels : pixels, kind } };
}

static gboolean
is_better (const GstStructure *mode, const GstStructure *other)
{
  Rank a = rank_mode (mode), b = rank_mode (other);

  for (gsize i = 0; i < G_N_ELEMENTS (a.cost); i++) {
    if (a.cost[i] != b.cost[i])
      return a.cost[i] < b.cost[i];
  }
  return FALSE;
}

static char *
describe_modes (const GstCaps *offered)
{
  g_autoptr (GstCaps) any = gst_caps_new_empty_simple ("video/x-raw");
  g_autoptr (GstCaps) modes = list_modes (offered, any, matching_fields[0]);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < gst_caps_get_size (modes); i++) {
    g_autofree char *mode =
        gst_structure_to_string (gst_caps_get_structure (modes, i));

    g_string_append_printf (text, "\n  %s", mode);
  }
  return g_string_free (text, FALSE);
}

GstCaps *
gst_cf_camera_mode_choose (
    const GstCaps *offered, const GstCaps *wanted, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (matching_fields); i++) {
    g_autoptr (GstCaps) modes =
        list_modes (offered, wanted, matching_fields[i]);
    guint best = 0;

    for (guint j = 1; j < gst_caps_get_size (modes); j++) {
      if (is_better (gst_caps_get_structure (modes, j),
              gst_caps_get_structure (modes, best)))
        best = j;
    }
    if (!gst_caps_is_empty (modes))
      return gst_caps_copy_nth (modes, best);
  }

  g_autofree char *modes = describe_modes (offered);
  g_set_error (error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
      "The camera has no mode that downstream takes. Its modes are:%s",
      *modes ? modes : " none");
  return NULL;
}
