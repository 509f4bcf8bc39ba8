/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "config.h"

#include "gst/drawing/gstcfreadouts.h"
#include "gst/engine/gstcfformat.h"

#ifdef HAVE_ANALYTICS
#include <gst/analytics/analytics.h>
#endif

#define DARK_TEXT 0xff101418

/* Where the pixel of the extreme @name has got to, if it is still in sight. */
static gboolean
find_extreme (const GstCfCanvas *canvas, const GstCfReportMeta *meta,
    const GstStructure *fields, gboolean is_max, GstCfPoint *place)
{
  gint x, y;

  if (!gst_structure_get_int (fields, is_max ? "max-x" : "min-x", &x) ||
      !gst_structure_get_int (fields, is_max ? "max-y" : "min-y", &y))
    return FALSE;
  *place = gst_cf_transform_point (
      &meta->transform, (GstCfPoint){ x + 0.5, y + 0.5 });
  return place->x >= 0 && place->x < canvas->width && place->y >= 0 &&
      place->y < canvas->height;
}

/* A ring with four ticks, which leaves the pixel itself in sight. */
static void
add_marker (GstCfCanvas *canvas, GstCfPoint at, float radius, guint32 color)
{
  for (int is_rim = 1; is_rim >= 0; is_rim--) {
    guint32 ink = is_rim ? 0xd0000000 : color;
    float half = canvas->stroke * (is_rim ? 1.1F : 0.55F) + is_rim * 0.4F;

    gst_cf_canvas_add (canvas, GST_CF_LAYER_MARKS,
        (CfDrawShape){ CF_DRAW_RING, ink, at.x - radius, at.y - radius,
            at.x + radius, at.y + radius, half });
    for (int i = 0; i < 4; i++) {
      float x = i < 2 ? (2 * i - 1) * radius : 0,
            y = i < 2 ? 0 : (2 * i - 5) * radius;

      gst_cf_canvas_add (canvas, GST_CF_LAYER_MARKS,
          (CfDrawShape){ CF_DRAW_LINE, ink, at.x + x, at.y + y, at.x + 1.6F * x,
              at.y + 1.6F * y, half });
    }
  }
}

void
gst_cf_draw_extremes (GstCfCanvas *canvas, const GstCfReportMeta *meta)
{
  const GstCfReport *report = meta->report;
  int reach = 0.8F * canvas->em;
  GstCfPoint places[2];
  gboolean shows[2];

  for (int is_max = 0; is_max < 2; is_max++) {
    GstCfPoint *at = &places[is_max];

    shows[is_max] = find_extreme (canvas, meta, report->results, is_max, at);
    if (!shows[is_max])
      continue;
    add_marker (
        canvas, *at, 0.45F * canvas->em, is_max ? GST_CF_HOT : GST_CF_COLD);
    gst_cf_canvas_take (
        canvas, (CfRect){ at->x - reach, at->y - reach, 2 * reach, 2 * reach });
  }

  for (int is_max = 1; is_max >= 0; is_max--) {
    char number[GST_CF_NUMBER_SIZE];
    guint32 color = is_max ? GST_CF_HOT : GST_CF_COLD;
    const GstCfWord words[] = { { number, color, TRUE },
      { gst_cf_report_unit (report), color }, { NULL } };

    if (shows[is_max] &&
        gst_cf_print_reading (
            report, report->results, is_max ? "max" : "min", number))
      gst_cf_canvas_add_label (canvas, words,
          (CfRect){ places[is_max].x, places[is_max].y }, GST_CF_PANEL);
  }
}

/* A @confidence below 0 is left out. Each kind of thing keeps its colour. */
static void
draw_region (GstCfCanvas *canvas, CfRect rect, GQuark type, gfloat confidence)
{
  static const guint32 colors[] = { 0xff3ddc84, 0xffffb020, 0xff4fc3f7,
    0xffff7ab8, 0xffc6a0ff, 0xffe6ee4c };
  const char *name = type ? g_quark_to_string (type) : "";
  guint32 color = colors[g_str_hash (name) % G_N_ELEMENTS (colors)];
  char share[GST_CF_NUMBER_SIZE] = "";
  const GstCfWord words[] = { { name, DARK_TEXT }, { share, DARK_TEXT, TRUE },
    { NULL } };

  if (!cf_image_clip_rect (
          &(CfImage){ .width = canvas->width, .height = canvas->height },
          &rect))
    return;

  int right = rect.x + rect.width, bottom = rect.y + rect.height;
  const GstCfPoint corners[] = { { rect.x, rect.y }, { right, rect.y },
    { right, bottom }, { rect.x, bottom } };
  if (confidence >= 0 && confidence <= 1)
    g_snprintf (share, sizeof share, "%d%%", (int) (100 * confidence + 0.5F));
  gst_cf_canvas_add_outline (canvas, corners, G_N_ELEMENTS (corners),
      canvas->stroke, color, GST_CF_RIM);
  gst_cf_canvas_add_label (canvas, words, rect, color);
}

/* Only a measured frame carries an analyser's boxes as regions of interest. */
static void
draw_last_boxes (GstCfCanvas *canvas, const GstCfReportMeta *meta)
{
  const GstCfReport *report = meta->report;
  const GValue *blobs = gst_structure_get_value (report->results, "blobs");

  for (guint i = 0; i < gst_value_array_get_size (blobs); i++) {
    CfRect box = { 0 };

    gst_structure_get (
        gst_value_get_structure (gst_value_array_get_value (blobs, i)), "x",
        G_TYPE_INT, &box.x, "y", G_TYPE_INT, &box.y, "width", G_TYPE_INT,
        &box.width, "height", G_TYPE_INT, &box.height, NULL);

    const GstCfPoint corners[] = {
      gst_cf_transform_point (&meta->transform, (GstCfPoint){ box.x, box.y }),
      gst_cf_transform_point (&meta->transform,
          (GstCfPoint){ box.x + box.width, box.y + box.height }),
    };
    draw_region (canvas,
        gst_cf_canvas_bound (canvas, corners, G_N_ELEMENTS (corners)),
        report->region_type, -1);
  }
}

void
gst_cf_draw_regions (GstCfCanvas *canvas, GstBuffer *buffer)
{
  gpointer state = NULL;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    const GstVideoRegionOfInterestMeta *region =
        (GstVideoRegionOfInterestMeta *) meta;

    draw_region (
        canvas, gst_cf_region_meta_rect (region), region->roi_type, -1);
  }

  for (state = NULL; (meta = gst_buffer_iterate_meta_filtered (
                          buffer, &state, GST_CF_REPORT_META_API_TYPE));) {
    const GstCfReport *report = ((GstCfReportMeta *) meta)->report;

    if (report->region_type &&
        !gst_buffer_get_custom_meta (buffer, report->meta_name))
      draw_last_boxes (canvas, (GstCfReportMeta *) meta);
  }

#ifdef HAVE_ANALYTICS
  GstAnalyticsRelationMeta *analytics =
      gst_buffer_get_analytics_relation_meta (buffer);
  GstAnalyticsMtd item;
  gfloat confidence;
  CfRect box;

  for (state = NULL; analytics &&
       gst_analytics_relation_meta_iterate (
           analytics, &state, gst_analytics_od_mtd_get_mtd_type (), &item);) {
    if (gst_analytics_od_mtd_get_location (
            &item, &box.x, &box.y, &box.width, &box.height, &confidence))
      draw_region (
          canvas, box, gst_analytics_od_mtd_get_obj_type (&item), confidence);
  }
#endif
}
