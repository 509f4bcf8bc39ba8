/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/drawing/gstcfdraw.h"

#include <math.h>

/* Returns the sprite of @rectangle at its render size, with straight alpha that
 * includes the global alpha. Returns NULL if its pixels cannot be read. */
static const GstCfSprite *
render_rectangle (
    GstCfCanvas *canvas, GstVideoOverlayRectangle *rectangle, CfRect place)
{
  GstCfAtlas *atlas = &canvas->atlas;
  gfloat alpha = gst_video_overlay_rectangle_get_global_alpha (rectangle);
  char key[64];
  GstMapInfo map;

  /* No UTF-8 text starts with this byte, so the key cannot clash with a
   * text. */
  g_snprintf (key, sizeof key, "\xfe%u %dx%d %g",
      gst_video_overlay_rectangle_get_seqnum (rectangle), place.width,
      place.height, alpha);
  const GstCfSprite *sprite = gst_cf_atlas_find (atlas, key);
  if (sprite)
    return sprite;

  /* GStreamer would apply the global alpha by changing the shared rectangle. */
  GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_argb (
      rectangle, GST_VIDEO_OVERLAY_FORMAT_FLAG_GLOBAL_ALPHA);
  if (!pixels || !gst_buffer_map (pixels, &map, GST_MAP_READ))
    return NULL;

  const GstVideoMeta *meta = gst_buffer_get_video_meta (pixels);
  sprite = gst_cf_atlas_add (atlas, key,
      (GstCfSprite){ 0, meta->width, meta->height }, 4,
      map.data + meta->offset[0], meta->stride[0]);
  gst_buffer_unmap (pixels, &map);

  guint8 *copy = atlas->pixels.bytes + sprite->start;
  gsize size = (gsize) sprite->width * sprite->height * 4;
  for (gsize i = 0; alpha < 1 && i < size; i += 4)
    copy[i + 3] = lrintf (copy[i + 3] * alpha);
  for (gsize i = 0; canvas->ink.transfer && i < size; i += 4)
    GST_WRITE_UINT32_LE (copy + i,
        gst_cf_ink_convert (&canvas->ink, GST_READ_UINT32_LE (copy + i)));
  return sprite;
}

void
gst_cf_draw_compositions (GstCfCanvas *canvas, GstBuffer *buffer)
{
  gpointer state = NULL;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE))) {
    GstVideoOverlayComposition *composition =
        ((GstVideoOverlayCompositionMeta *) meta)->overlay;

    for (guint i = 0;
         i < gst_video_overlay_composition_n_rectangles (composition); i++) {
      GstVideoOverlayRectangle *rectangle =
          gst_video_overlay_composition_get_rectangle (composition, i);
      guint width, height;
      gint x, y;

      gst_video_overlay_rectangle_get_render_rectangle (
          rectangle, &x, &y, &width, &height);
      CfRect place = { x, y, MIN (width, G_MAXINT), MIN (height, G_MAXINT) },
             shown = place;
      if ((guint64) width * height > CF_MAX_PIXELS ||
          !cf_rect_clip (&shown, canvas->width, canvas->height))
        continue;

      const GstCfSprite *sprite = render_rectangle (canvas, rectangle, place);
      if (sprite)
        gst_cf_canvas_add_image (canvas, sprite, x, y);
      /* Readouts avoid only low rectangles, because a tall one is usually a
       * mostly transparent layer over the whole frame. */
      if (shown.height < canvas->height / 2)
        gst_cf_canvas_take (canvas, shown);
    }
  }
}
