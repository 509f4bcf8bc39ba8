/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcflevels.h"

#include "gst/analysis/gstcfvalues.h"
#include "gst/base/gstcfsettings.h"
#include "gst/elements/gstcfpixelmap.h"
#include "kernels/pixel/color.h"

#define SETTING(member) offsetof (GstCfLevels, member)

GST_CF_DEFINE_ENUM (GstCfPalette, gst_cf_palette,
    { CF_PALETTE_NONE, "The picture's own colours", "none" },
    { CF_PALETTE_INFERNO, "Black, purple, orange, yellow", "inferno" },
    { CF_PALETTE_TURBO, "A rainbow from blue to red", "turbo" },
    { CF_PALETTE_VIRIDIS, "Purple, green, yellow", "viridis" },
    { CF_PALETTE_BLACK_HOT, "White to black", "black-hot" },
    { CF_PALETTE_FALSE_COLOR, "Gray, with a colour for each exposure band",
        "false-color" })

static gboolean
is_set (const char *location)
{
  return location && *location;
}

gboolean
gst_cf_levels_are_active (const GstCfLevels *levels)
{
  return levels->gain != 1 || levels->offset != 0 || levels->auto_range ||
      is_set (levels->gain_map_location) ||
      is_set (levels->offset_map_location) || levels->palette;
}

void
gst_cf_levels_stop (GstCfLevels *levels)
{
  g_clear_pointer (&levels->gain_map, gst_cf_pixel_map_free);
  g_clear_pointer (&levels->offset_map, gst_cf_pixel_map_free);
  levels->range = (GstCfAutoRange){ 0 };
}

gboolean
gst_cf_levels_check (const GstCfLevels *levels, GError **error)
{
  const char *gains = levels->gain_map_location,
             *offsets = levels->offset_map_location;

  return (!is_set (gains) || gst_cf_pixel_map_exists ("gain", gains, error)) &&
      (!is_set (offsets) || gst_cf_pixel_map_exists ("offset", offsets, error));
}

/* Reads a map into @loaded, unless the @old one still serves or none is wanted.
 * Setting the same location again reads the file again. */
static gboolean
load_map (GstElement *element, const char *kind, char *const *location,
    const CfPixelMap *old, const CfImage *out, CfPixelMap **loaded,
    GError **error)
{
  if (!is_set (*location) ||
      (old && old->width == out->width && old->height == out->height &&
          !gst_cf_settings_was_set (element, location)))
    return TRUE;
  *loaded =
      gst_cf_pixel_map_load (kind, *location, out->width, out->height, error);
  return *loaded != NULL;
}

static void
replace_map (CfPixelMap **map, CfPixelMap *loaded, const char *location)
{
  if (!loaded && is_set (location))
    return;
  g_clear_pointer (map, gst_cf_pixel_map_free);
  *map = loaded;
}

gboolean
gst_cf_levels_configure (GstCfLevels *levels, GstElement *element,
    const CfImage *out, GError **error)
{
  g_autoptr (CfPixelMap) gains = NULL;
  g_autoptr (CfPixelMap) offsets = NULL;

  if (!load_map (element, "gain", &levels->gain_map_location, levels->gain_map,
          out, &gains, error) ||
      !load_map (element, "offset", &levels->offset_map_location,
          levels->offset_map, out, &offsets, error))
    return FALSE;

  replace_map (
      &levels->gain_map, g_steal_pointer (&gains), levels->gain_map_location);
  replace_map (&levels->offset_map, g_steal_pointer (&offsets),
      levels->offset_map_location);
  return TRUE;
}

static gdouble
mean_offset (const CfScaleParams *scale)
{
  return scale->offset_map ? scale->offset_map->mean : 0;
}

static gboolean
changes_values (const CfScaleParams *scale)
{
  return scale->gain != 1 || scale->offset != 0 || scale->stretch ||
      scale->gain_map || scale->offset_map;
}

gboolean
gst_cf_levels_prepare (GstCfLevels *levels, GstElement *element,
    GstBuffer *buffer, const CfImage *in, CfConvertParams *params)
{
  CfScaleParams *scale = &params->scale;

  params->palette = levels->palette;
  scale->gain = levels->auto_range ? 1 : levels->gain;
  scale->offset = levels->auto_range ? 0 : levels->offset;
  scale->gain_map = levels->gain_map;
  scale->offset_map = levels->offset_map;

  if (levels->auto_range) {
    gst_cf_auto_range_update (
        &levels->range, element, buffer, in, levels->smoothing);
    gst_cf_auto_range_apply (&levels->range, in, levels->min_span, scale);
    /* The range was measured before the offset map lowered the values. */
    scale->low -= mean_offset (scale);
    scale->high -= mean_offset (scale);
  } else {
    levels->range.is_known = FALSE;
  }
  return changes_values (scale) || params->palette;
}

/* The legend is in the input's sample values, as an analyser's readouts are. So
 * the offset map's mean is added back. */
void
gst_cf_levels_attach_legend (
    const CfConvertParams *params, const CfImage *in, GstBuffer *outbuf)
{
  const CfScaleParams *scale = &params->scale;
  GstCfLegend legend = { params->palette, .black = cf_image_black (in),
    .white = cf_image_white (in) };
  gdouble values = legend.white - legend.black, last = CF_PALETTE_SIZE - 1;

  if (!params->palette) {
    if (changes_values (scale))
      gst_cf_legend_withhold (outbuf);
    return;
  }
  legend.low = mean_offset (scale) / values +
      (scale->stretch ? (scale->low - legend.black) / values
                      : -scale->offset / last / scale->gain);
  legend.high = legend.low +
      (scale->stretch ? (scale->high - scale->low) / values : 1 / scale->gain);
  gst_cf_legend_attach (outbuf, &legend);
}

void
gst_cf_levels_install_settings (gpointer klass, guint offset)
{
  gst_cf_install_setting (klass, offset + SETTING (gain),
      g_param_spec_double ("gain", "Gain",
          "The factor for sample values; luma is scaled about black, and "
          "chroma about neutral",
          0, GST_CF_MAX_GAIN, 1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, offset + SETTING (offset),
      g_param_spec_double ("offset", "Offset",
          "The number of output sample values to add after the gain; chroma "
          "and alpha get no offset",
          -GST_CF_MAX_GAIN * G_MAXUINT16, GST_CF_MAX_GAIN * G_MAXUINT16, 0,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, offset + SETTING (gain_map_location),
      g_param_spec_string ("gain-map-location", "Gain map location",
          "A one-channel PFM file of the output's size, with one more factor "
          "for each pixel (flat-field correction)",
          NULL, GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, offset + SETTING (offset_map_location),
      g_param_spec_string ("offset-map-location", "Offset map location",
          "A one-channel PFM file of the output's size, with the input sample "
          "values to subtract from each pixel before the gain (a dark frame)",
          NULL, GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, offset + SETTING (auto_range),
      g_param_spec_boolean ("auto-range", "Automatic range",
          "In place of gain and offset, map low..high from a cudaminmax "
          "upstream onto black..white",
          FALSE, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, offset + SETTING (smoothing),
      g_param_spec_double ("smoothing", "Smoothing",
          "For auto-range: the previous range's weight in the next; 1 locks it",
          0, 1, 0, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, offset + SETTING (min_span),
      g_param_spec_int ("min-span", "Minimum span",
          "For auto-range: a range of fewer input sample values is widened "
          "about its middle",
          1, G_MAXUINT16, 1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, offset + SETTING (palette),
      g_param_spec_enum ("palette", "Palette",
          "Colours the picture by its gray, after gain or auto-range",
          gst_cf_palette_get_type (), CF_PALETTE_NONE, GST_CF_CONTROLLABLE));
}
