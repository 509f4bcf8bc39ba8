/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "config.h"

#include "gst/drawing/gstcfdotfont.h"
#include "gst/drawing/gstcffont.h"

#ifdef HAVE_PANGO
#include <math.h>
#include <pango/pangocairo.h>
#endif

#define MAX_SIZE 1024
#define DOTS_PER_POINT (96.0 / 72)
/* This width in pixels is below Cairo's limit for a surface. */
#define MAX_WIDTH 16384

struct GstCfFont {
  int size, max_width;
#ifdef HAVE_PANGO
  PangoFontDescription *description;
  /* The layout is created for the first text, because finding fonts is slow. */
  PangoLayout *layout;
  int middle; /* The middle of a digit, in pixels from the baseline. */
  gboolean is_missing; /* No font is installed. */
#endif
};

int
gst_cf_font_get_size (const GstCfFont *font)
{
  return font->size;
}

#ifdef HAVE_PANGO

GstCfFont *
gst_cf_font_new (const char *description, int size, int max_width)
{
  GstCfFont *font = g_new0 (GstCfFont, 1);
  PangoFontDescription *given =
      pango_font_description_from_string (description ? description : "Bold");
  double asked =
      pango_units_to_double (pango_font_description_get_size (given));

  if (asked > 0)
    size = lround (asked *
        (pango_font_description_get_size_is_absolute (given) ? 1
                                                             : DOTS_PER_POINT));
  if (!pango_font_description_get_family (given))
    pango_font_description_set_family_static (given, "Sans");
  *font = (GstCfFont){ CLAMP (size, 1, MAX_SIZE), MIN (max_width, MAX_WIDTH),
    given };
  pango_font_description_set_absolute_size (given, font->size * PANGO_SCALE);
  return font;
}

void
gst_cf_font_free (GstCfFont *font)
{
  pango_font_description_free (font->description);
  g_clear_object (&font->layout);
  g_free (font);
}

/* A font map serves one thread at a time, so each element has its own. */
static void
make_layout (GstCfFont *font)
{
  PangoFontMap *fonts = pango_cairo_font_map_new ();
  PangoContext *context = pango_font_map_create_context (fonts);
  g_autoptr (GObject) found =
      (GObject *) pango_context_load_font (context, font->description);
  PangoRectangle digit;

  font->layout = pango_layout_new (context);
  g_object_unref (context);
  g_object_unref (fonts);
  pango_layout_set_font_description (font->layout, font->description);
  pango_layout_set_single_paragraph_mode (font->layout, TRUE);
  pango_layout_set_ellipsize (font->layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_width (font->layout, font->max_width * PANGO_SCALE);
  pango_layout_set_text (font->layout, "0", -1);
  /* Without a font, Pango crashes or gives uninitialised extents. */
  font->is_missing =
      !found || pango_layout_get_unknown_glyphs_count (font->layout) > 0;
  if (font->is_missing)
    return;

  pango_layout_get_pixel_extents (font->layout, &digit, NULL);
  font->middle = digit.y + digit.height / 2 -
      PANGO_PIXELS (pango_layout_get_baseline (font->layout));
}

static const GstCfSprite *
render (GstCfFont *font, GstCfAtlas *atlas, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  PangoRectangle ink, logical;

  pango_layout_set_text (font->layout, valid, -1);
  pango_layout_get_pixel_extents (font->layout, &ink, &logical);

  cairo_surface_t *surface =
      cairo_image_surface_create (CAIRO_FORMAT_A8, ink.width, ink.height);
  cairo_t *cairo = cairo_create (surface);
  cairo_move_to (cairo, -ink.x, -ink.y);
  pango_cairo_show_layout (cairo, font->layout);
  cairo_destroy (cairo);
  cairo_surface_flush (surface);

  int baseline = PANGO_PIXELS (pango_layout_get_baseline (font->layout));
  const guint8 *pixels = cairo_image_surface_get_data (surface);
  GstCfSprite sprite = { 0, pixels ? ink.width : 0, pixels ? ink.height : 0,
    ink.x - logical.x, ink.y - baseline - font->middle, logical.width };
  const GstCfSprite *kept = gst_cf_atlas_add (
      atlas, text, sprite, 1, pixels, cairo_image_surface_get_stride (surface));
  cairo_surface_destroy (surface);
  return kept;
}

const GstCfSprite *
gst_cf_font_render (GstCfFont *font, GstCfAtlas *atlas, const char *text)
{
  const GstCfSprite *known = gst_cf_atlas_find (atlas, text);

  if (known)
    return known;
  if (!font->layout)
    make_layout (font);
  return font->is_missing
      ? gst_cf_dot_font_render (atlas, text, font->size, font->max_width)
      : render (font, atlas, text);
}

#else

GstCfFont *
gst_cf_font_new (const char *description, int size, int max_width)
{
  return g_memdup2 (&(GstCfFont){ size, max_width }, sizeof (GstCfFont));
}

void
gst_cf_font_free (GstCfFont *font)
{
  g_free (font);
}

const GstCfSprite *
gst_cf_font_render (GstCfFont *font, GstCfAtlas *atlas, const char *text)
{
  const GstCfSprite *known = gst_cf_atlas_find (atlas, text);

  return known
      ? known
      : gst_cf_dot_font_render (atlas, text, font->size, font->max_width);
}

#endif
