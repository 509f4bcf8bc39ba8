/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/drawing/gstcfcanvas.h"

#include <math.h>

/* The default font size is the frame's shorter side divided by this. */
#define EMS_PER_SIDE 44
#define MIN_FONT_SIZE 9
/* A readout may be moved by this many rows from its preferred place. */
#define MAX_ROWS_AWAY 8

void
gst_cf_canvas_init (GstCfCanvas *canvas)
{
  *canvas =
      (GstCfCanvas){ .taken = g_array_new (FALSE, FALSE, sizeof (CfRect)) };
  gst_cf_atlas_init (&canvas->atlas);
  for (int i = 0; i < 2; i++)
    canvas->shapes[i] = g_array_new (FALSE, FALSE, sizeof (CfDrawShape));
}

void
gst_cf_canvas_clear (GstCfCanvas *canvas)
{
  gst_cf_atlas_clear (&canvas->atlas);
  g_clear_pointer (&canvas->font, gst_cf_font_free);
  g_free (canvas->font_description);
  g_array_unref (canvas->taken);
  for (int i = 0; i < 2; i++)
    g_array_unref (canvas->shapes[i]);
}

static void
choose_font (GstCfCanvas *canvas, const char *description)
{
  int size =
      MAX (MIN (canvas->width, canvas->height) / EMS_PER_SIDE, MIN_FONT_SIZE);

  g_clear_pointer (&canvas->font, gst_cf_font_free);
  g_free (canvas->font_description);
  gst_cf_atlas_empty (&canvas->atlas);
  canvas->font_description = g_strdup (description);
  canvas->font =
      gst_cf_font_new (description, size, MAX (canvas->width / 2, 1));

  canvas->em = gst_cf_font_get_size (canvas->font);
  canvas->row_height = lrintf (1.45F * canvas->em);
  canvas->gap = MAX (lrintf (0.4F * canvas->em), 1);
  canvas->stroke = MAX (lrintf (canvas->em / 10), 1);
}

void
gst_cf_canvas_begin (GstCfCanvas *canvas, int width, int height,
    const GstVideoColorimetry *colorimetry, const char *font_description)
{
  if (gst_cf_ink_set (&canvas->ink, colorimetry))
    gst_cf_atlas_empty (&canvas->atlas);
  if (width != canvas->width || height != canvas->height ||
      g_strcmp0 (font_description, canvas->font_description) != 0) {
    canvas->width = width;
    canvas->height = height;
    choose_font (canvas, font_description);
  }
  gst_cf_atlas_start_frame (&canvas->atlas);
  g_array_set_size (canvas->taken, 0);
  for (int i = 0; i < 2; i++)
    g_array_set_size (canvas->shapes[i], 0);
}

CfDrawParams
gst_cf_canvas_end (GstCfCanvas *canvas)
{
  GArray *all = canvas->shapes[GST_CF_LAYER_MARKS];
  const GArray *readouts = canvas->shapes[GST_CF_LAYER_READOUTS];

  g_array_append_vals (all, readouts->data, readouts->len);
  for (guint i = 0; canvas->ink.transfer && i < all->len; i++) {
    CfDrawShape *shape = &g_array_index (all, CfDrawShape, i);

    shape->color = gst_cf_ink_convert (&canvas->ink, shape->color);
  }
  canvas->serial = MAX (canvas->serial + 1, 1);
  return (CfDrawParams){ (CfDrawShape *) all->data, all->len,
    canvas->atlas.pixels, canvas->serial };
}

void
gst_cf_canvas_add (GstCfCanvas *canvas, GstCfLayer layer, CfDrawShape shape)
{
  g_array_append_val (canvas->shapes[layer], shape);
}

void
gst_cf_canvas_add_box (
    GstCfCanvas *canvas, CfRect box, float radius, guint32 color)
{
  gst_cf_canvas_add (canvas, GST_CF_LAYER_READOUTS,
      (CfDrawShape){ CF_DRAW_BOX, color, box.x, box.y, box.x + box.width,
          box.y + box.height, radius });
}

void
gst_cf_canvas_add_line (GstCfCanvas *canvas, GstCfPoint from, GstCfPoint to,
    float width, guint32 color)
{
  gst_cf_canvas_add (canvas, GST_CF_LAYER_READOUTS,
      (CfDrawShape){
          CF_DRAW_LINE, color, from.x, from.y, to.x, to.y, width / 2 });
}

static void
add_sprite (GstCfCanvas *canvas, CfDrawKind kind, const GstCfSprite *sprite,
    int x, int y, guint32 color)
{
  if (sprite->width > 0)
    gst_cf_canvas_add (canvas, GST_CF_LAYER_READOUTS,
        (CfDrawShape){ kind, color, x, y, x + sprite->width, y + sprite->height,
            .data = sprite->start });
}

void
gst_cf_canvas_add_image (
    GstCfCanvas *canvas, const GstCfSprite *image, int x, int y)
{
  add_sprite (canvas, CF_DRAW_IMAGE, image, x, y, 0);
}

/* A line is sharp if its edges lie between pixels. A line on the frame's edge
 * is moved inwards, so that it is visible. */
static float
snap (double place, int stroke, int size)
{
  double half = stroke / 2.0;

  if (place >= 0 && place <= size && size > stroke)
    place = CLAMP (place, half, size - half);
  return CLAMP (floor (place - half + 0.5) + half, -1e6, 1e6);
}

void
gst_cf_canvas_add_outline (GstCfCanvas *canvas, const GstCfPoint *corners,
    int n_corners, int stroke, guint32 color, guint32 rim)
{
  GArray *marks = canvas->shapes[GST_CF_LAYER_MARKS];
  guint first = marks->len;
  int rim_width = (canvas->stroke + 1) / 2;

  g_array_set_size (marks, first + 2 * n_corners);
  CfDrawShape *rims = &g_array_index (marks, CfDrawShape, first),
              *lines = rims + n_corners;
  for (int i = 0; i < n_corners; i++)
    lines[i] = (CfDrawShape){ CF_DRAW_LINE, color,
      snap (corners[i].x, stroke, canvas->width),
      snap (corners[i].y, stroke, canvas->height), .radius = stroke / 2.0F };
  for (int i = 0; i < n_corners; i++) {
    lines[i].x1 = lines[(i + 1) % n_corners].x0;
    lines[i].y1 = lines[(i + 1) % n_corners].y0;
    rims[i] = lines[i];
    rims[i].color = rim;
    rims[i].radius += rim_width;
  }
}

/* Returns the width. Draws only if there is a @pen. */
static int
set_words (GstCfCanvas *canvas, const GstCfWord *words, const CfRect *pen)
{
  int width = 0;

  for (const GstCfWord *word = words; word->text; word++) {
    if (width > 0 && *word->text)
      width += lrintf (0.35F * canvas->em);

    for (const char *next = word->text; *next;
         next += word->is_number ? 1 : strlen (next)) {
      const char character[] = { *next, 0 };
      const GstCfSprite *sprite = gst_cf_font_render (
          canvas->font, &canvas->atlas, word->is_number ? character : next);

      if (pen)
        add_sprite (canvas, CF_DRAW_MASK, sprite, pen->x + width + sprite->left,
            pen->y + sprite->top, word->color);
      width += sprite->advance;
    }
  }
  return width;
}

int
gst_cf_canvas_measure (GstCfCanvas *canvas, const GstCfWord *words)
{
  return set_words (canvas, words, NULL);
}

void
gst_cf_canvas_write (GstCfCanvas *canvas, const GstCfWord *words, int x, int y)
{
  set_words (canvas, words, &(CfRect){ x, y + canvas->row_height / 2 });
}

void
gst_cf_canvas_take (GstCfCanvas *canvas, CfRect box)
{
  g_array_append_val (canvas->taken, box);
}

gboolean
gst_cf_canvas_is_taken (const GstCfCanvas *canvas, CfRect box)
{
  for (guint i = 0; i < canvas->taken->len; i++) {
    const CfRect *other = &g_array_index (canvas->taken, CfRect, i);

    if (box.x <= other->x + other->width && other->x <= box.x + box.width &&
        box.y <= other->y + other->height && other->y <= box.y + box.height)
      return TRUE;
  }
  return FALSE;
}

static gboolean
try_place (GstCfCanvas *canvas, CfRect *box, GstCfPoint place)
{
  box->x = CLAMP (place.x, 0, canvas->width - box->width);
  box->y = CLAMP (place.y, 0, canvas->height - box->height);
  if (gst_cf_canvas_is_taken (canvas, *box))
    return FALSE;
  gst_cf_canvas_take (canvas, *box);
  return TRUE;
}

gboolean
gst_cf_canvas_place (
    GstCfCanvas *canvas, CfRect *box, const GstCfPoint *places, int n_places)
{
  if (box->width > canvas->width || box->height > canvas->height)
    return FALSE;
  for (int i = 0; i < n_places; i++) {
    if (try_place (canvas, box, places[i]))
      return TRUE;
  }
  for (int i = 2; i < 2 * (MAX_ROWS_AWAY + 1); i++) {
    int away = i / 2 * (canvas->row_height + canvas->stroke + 1);

    if (try_place (canvas, box,
            (GstCfPoint){ places->x, places->y + (i % 2 ? -away : away) }))
      return TRUE;
  }
  return FALSE;
}

/* Sets the place of the label @box. Returns FALSE if there is no room. */
static gboolean
place_label (GstCfCanvas *canvas, CfRect *box, CfRect subject)
{
  int space = 2 * canvas->stroke;
  int left = subject.x - canvas->stroke / 2;
  int right = subject.x + subject.width, bottom = subject.y + subject.height;
  int above = subject.y - box->height - space,
      level = subject.y - box->height / 2;
  const GstCfPoint at_corners[] = { { left, above },
    { subject.x + space, subject.y + space }, { left, bottom + space },
    { right - box->width, above }, { right - box->width, bottom + space },
    { subject.x + space, bottom - box->height - space } };
  const GstCfPoint beside[] = { { subject.x + canvas->em, level },
    { subject.x - canvas->em - box->width, level },
    { subject.x - box->width / 2.0, subject.y + canvas->em },
    { subject.x - box->width / 2.0, subject.y - canvas->em - box->height } };

  return subject.width == 0
      ? gst_cf_canvas_place (canvas, box, beside, G_N_ELEMENTS (beside))
      : gst_cf_canvas_place (
            canvas, box, at_corners, G_N_ELEMENTS (at_corners));
}

/* The label is laid out at the frame's origin and then moved, so that its words
 * need not be measured in a separate pass. */
void
gst_cf_canvas_add_label (GstCfCanvas *canvas, const GstCfWord *words,
    CfRect subject, guint32 background)
{
  GArray *shapes = canvas->shapes[GST_CF_LAYER_READOUTS];
  guint panel = shapes->len;
  CfRect box = { .height = canvas->row_height };

  gst_cf_canvas_add_box (canvas, box, canvas->em / 5, background);
  int text_width =
      set_words (canvas, words, &(CfRect){ canvas->gap, box.height / 2 });
  box.width = text_width + 2 * canvas->gap;
  g_array_index (shapes, CfDrawShape, panel).x1 = box.width;
  if (text_width == 0 || !place_label (canvas, &box, subject))
    g_array_set_size (shapes, panel);

  for (guint i = panel; i < shapes->len; i++) {
    CfDrawShape *shape = &g_array_index (shapes, CfDrawShape, i);

    shape->x0 += box.x;
    shape->x1 += box.x;
    shape->y0 += box.y;
    shape->y1 += box.y;
  }
}

CfRect
gst_cf_canvas_bound (
    const GstCfCanvas *canvas, const GstCfPoint *corners, int n_corners)
{
  int left = canvas->width, top = canvas->height, right = 0, bottom = 0;

  for (int i = 0; i < n_corners; i++) {
    int x = lrint (CLAMP (corners[i].x, 0, canvas->width));
    int y = lrint (CLAMP (corners[i].y, 0, canvas->height));

    left = MIN (left, x);
    top = MIN (top, y);
    right = MAX (right, x);
    bottom = MAX (bottom, y);
  }
  return (CfRect){ left, top, right - left, bottom - top };
}
