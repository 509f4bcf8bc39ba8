/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The shapes of one frame's overlay, and the room that its readouts take. All
 * sizes follow the font's. */
#pragma once

#include "gst/analysis/gstcfzones.h"
#include "gst/drawing/gstcffont.h"

#define GST_CF_WHITE 0xffffffff
#define GST_CF_PALE 0xffb8c0cc
#define GST_CF_PANEL 0xc8101418

/* Readouts lie over all lines and markers. */
typedef enum {
  GST_CF_LAYER_MARKS,
  GST_CF_LAYER_READOUTS,
} GstCfLayer;

typedef struct {
  GstCfAtlas atlas;
  GstCfFont *font;
  char *font_description;
  gboolean lacks_text; /* which was asked for, without a font */

  int width, height;
  float em; /* the font's size */
  int row_height; /* of a line of text in a readout */
  int gap; /* between readouts, and around text */
  int stroke; /* the width of lines */

  GArray *shapes[2]; /* of CfDrawShape, for each layer */
  GArray *taken; /* of CfRect */
  unsigned serial; /* of the last frame's shapes */
} GstCfCanvas;

void gst_cf_canvas_init (GstCfCanvas *canvas);
void gst_cf_canvas_clear (GstCfCanvas *canvas);

void gst_cf_canvas_begin (
    GstCfCanvas *canvas, int width, int height, const char *font_description);
/* The result lasts until the next frame begins. */
CfDrawParams gst_cf_canvas_end (GstCfCanvas *canvas);

void gst_cf_canvas_add (
    GstCfCanvas *canvas, GstCfLayer layer, CfDrawShape shape);
void gst_cf_canvas_add_box (
    GstCfCanvas *canvas, CfRect box, float radius, guint32 color);
void gst_cf_canvas_add_image (
    GstCfCanvas *canvas, const GstCfSprite *image, int x, int y);

/* A closed line with a @rim, so that it shows on any picture. */
void gst_cf_canvas_add_outline (GstCfCanvas *canvas, const GstCfPoint *corners,
    int n_corners, int stroke, guint32 color, guint32 rim);

/* A piece of a line of text. */
typedef struct {
  const char *text;
  guint32 color;
  gboolean is_number; /* so it is put together from single characters */
} GstCfWord;

/* @words end in one without text, and have spaces between them. They start at
 * @x, in the row whose top is @y. */
int gst_cf_canvas_measure (GstCfCanvas *canvas, const GstCfWord *words);
void gst_cf_canvas_write (
    GstCfCanvas *canvas, const GstCfWord *words, int x, int y);

/* Keeps readouts off @box. */
void gst_cf_canvas_take (GstCfCanvas *canvas, CfRect box);

/* Takes the first free one of @places for a readout of @box's size, or else the
 * nearest free place above or below the first. Returns FALSE if there is none.
 */
gboolean gst_cf_canvas_place (
    GstCfCanvas *canvas, CfRect *box, const GstCfPoint *places, int n_places);

/* One row of @words on a small panel, at a corner of @subject if there is room,
 * or beside it if it is a point. */
void gst_cf_canvas_add_label (GstCfCanvas *canvas, const GstCfWord *words,
    CfRect subject, guint32 background);

/* The pixels around @corners, cut to the frame. */
CfRect gst_cf_canvas_bound (
    const GstCfCanvas *canvas, const GstCfPoint *corners, int n_corners);
