/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/drawing/gstcfdraw.h"

#define DARK_TEXT 0xff101418

/* These labels are the same for all that an analyser finds. */
static gboolean
says_nothing (const char *label)
{
  return g_str_equal (label, "blob") || g_str_equal (label, "motion");
}

/* The colour comes from a hash of the label, so it is the same on every
 * frame. */
static void
draw_region (GstCfCanvas *canvas, const GstCfRegion *region, GstCfTags tags)
{
  static const guint32 colors[] = { 0xff3ddc84, 0xffffb020, 0xff4fc3f7,
    0xffff7ab8, 0xffc6a0ff, 0xffe6ee4c };
  const char *name = region->label ? g_quark_to_string (region->label) : "";
  CfRect rect = region->box;
  guint32 color = colors[g_str_hash (name) % G_N_ELEMENTS (colors)];
  char share[GST_CF_NUMBER_SIZE] = "", track[GST_CF_NUMBER_SIZE] = "";
  gboolean is_terse = tags == GST_CF_TAGS_AUTO;
  const GstCfWord words[] = { { is_terse && says_nothing (name) ? "" : name,
                                  DARK_TEXT },
    { region->track ? "id" : "", DARK_TEXT }, { track, DARK_TEXT, TRUE },
    { share, DARK_TEXT, TRUE }, { NULL } };

  if (!cf_rect_clip (&rect, canvas->width, canvas->height))
    return;

  int right = rect.x + rect.width, bottom = rect.y + rect.height;
  const GstCfPoint corners[] = { { rect.x, rect.y }, { right, rect.y },
    { right, bottom }, { rect.x, bottom } };
  /* A score of exactly 1 stands in where there is no real one. */
  if (region->score >= 0 && (is_terse ? region->score < 1 : region->score <= 1))
    g_snprintf (share, sizeof share, "%d%%", (int) (100 * region->score + 0.5));
  if (region->track)
    g_snprintf (track, sizeof track, "%d", region->track);
  gst_cf_canvas_add_outline (canvas, corners, G_N_ELEMENTS (corners),
      canvas->stroke, color, GST_CF_RIM);
  if (tags != GST_CF_TAGS_NONE)
    gst_cf_canvas_add_label (canvas, words, rect, color);
}

void
gst_cf_draw_regions (GstCfCanvas *canvas, const GArray *regions, GstCfTags tags)
{
  for (guint i = 0; i < regions->len; i++)
    draw_region (canvas, &g_array_index (regions, GstCfRegion, i), tags);
}
