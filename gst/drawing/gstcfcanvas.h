/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A canvas holds the shapes of one frame's overlay, and tracks the space that
 * its readouts take. All sizes are in pixels, and scale with the font. */
#pragma once

#include "gst/analysis/gstcfreport.h"
#include "gst/drawing/gstcffont.h"
#include "gst/drawing/gstcfink.h"

#define GST_CF_WHITE 0xffffffff
#define GST_CF_PALE 0xffb8c0cc
#define GST_CF_PANEL 0xc8101418

/* Readouts lie over all lines and markers. */
typedef enum {
  GST_CF_LAYER_MARKS,
  GST_CF_LAYER_READOUTS,
} GstCfLayer;

struct GstCfCanvas {
  GstCfAtlas atlas;
  GstCfFont *font;
  char *font_description;
  GstCfInk ink;

  int width, height;
  float em; /* The size of the font. */
  int row_height; /* The height of a line of text in a readout. */
  int gap; /* The space between readouts, and around text. */
  int stroke; /* The width of lines. */

  GArray *shapes[2]; /* Each layer has an array of CfDrawShape. */
  GArray *taken; /* Each CfRect is a place that readouts must avoid. */
  unsigned serial; /* This identifies the last frame's shapes. */
};

void gst_cf_canvas_init (GstCfCanvas *canvas);
void gst_cf_canvas_clear (GstCfCanvas *canvas);

void gst_cf_canvas_begin (GstCfCanvas *canvas, int width, int height,
    const GstVideoColorimetry *colorimetry, const char *font_description);
/* The result lasts until the next frame begins. */
CfDrawParams gst_cf_canvas_end (GstCfCanvas *canvas);

void gst_cf_canvas_add (
    GstCfCanvas *canvas, GstCfLayer layer, CfDrawShape shape);
void gst_cf_canvas_add_box (
    GstCfCanvas *canvas, CfRect box, float radius, guint32 color);
/* Adds a line of the @width to the readouts. */
void gst_cf_canvas_add_line (GstCfCanvas *canvas, GstCfPoint from,
    GstCfPoint to, float width, guint32 color);
/* The pixels of @image must have gone through the canvas's ink. */
void gst_cf_canvas_add_image (
    GstCfCanvas *canvas, const GstCfSprite *image, int x, int y);

/* Adds a closed outline with a rim of the colour @rim, so that it is visible on
 * any picture. */
void gst_cf_canvas_add_outline (GstCfCanvas *canvas, const GstCfPoint *corners,
    int n_corners, int stroke, guint32 color, guint32 rim);

/* A piece of a line of text. */
typedef struct {
  const char *text;
  guint32 color;
  /* Each character is a sprite of its own, as numbers change often. */
  gboolean is_number;
} GstCfWord;

/* The last of @words has a NULL text, and spaces are put between them. The
 * first function returns their width. The second draws them from @x, in the row
 * whose top is @y. */
int gst_cf_canvas_measure (GstCfCanvas *canvas, const GstCfWord *words);
void gst_cf_canvas_write (
    GstCfCanvas *canvas, const GstCfWord *words, int x, int y);

/* Keeps readouts off @box. */
void gst_cf_canvas_take (GstCfCanvas *canvas, CfRect box);

/* Returns whether @box touches a place that readouts must avoid. */
gboolean gst_cf_canvas_is_taken (const GstCfCanvas *canvas, CfRect box);

/* Moves @box to the first of @places that is free, or else to the nearest free
 * place above or below the first one, and reserves it. Returns FALSE if there
 * is no free place. */
gboolean gst_cf_canvas_place (
    GstCfCanvas *canvas, CfRect *box, const GstCfPoint *places, int n_places);

/* Adds one row of @words on a small panel, if there is room. The panel goes at
 * a corner of @subject, or beside it if @subject is a point. */
void gst_cf_canvas_add_label (GstCfCanvas *canvas, const GstCfWord *words,
    CfRect subject, guint32 background);

/* Returns the bounding box of @corners, clipped to the frame. */
CfRect gst_cf_canvas_bound (
    const GstCfCanvas *canvas, const GstCfPoint *corners, int n_corners);
