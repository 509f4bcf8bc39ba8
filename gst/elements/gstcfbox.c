/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudabox
 *
 * Blurs with the mean of a window, over the whole frame or only inside its
 * regions of interest.
 *
 * |[
 * gst-launch-1.0 videotestsrc ! cudabox radius=8 ! autovideosink
 * ]|
 */
#include "gst/elements/gstcfelements.h"
#include "gst/engine/gstcfformat.h"
#include "kernels/ops/box/box.h"

#define SETTING(field) offsetof (GstCfBox, settings.field)

typedef enum {
  REGIONS_FRAME,
  REGIONS_ROI_META,
} Regions;

typedef struct {
  gint radius, radius_y;
  CfBorder border;
  Regions regions;
} Settings;

G_DECLARE_FINAL_TYPE (GstCfBox, gst_cf_box, GST, CF_BOX, GstCfFilter)

struct _GstCfBox {
  GstCfFilter parent;
  Settings settings, active;
  CfBoxParams params;
  GArray *regions; /* of CfRect */
};

G_DEFINE_TYPE (GstCfBox, gst_cf_box, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudabox, "cudabox", GST_RANK_NONE, gst_cf_box_get_type ());

GST_CF_DEFINE_ENUM (GstCfBoxRegions, gst_cf_box_regions,
    { REGIONS_FRAME, "The whole frame", "frame" },
    { REGIONS_ROI_META, "Inside each GstVideoRegionOfInterestMeta",
        "roi-meta" })

static void
collect_regions (GArray *regions, GstBuffer *buffer, const CfImage *image)
{
  gpointer state = NULL;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta_filtered (
              buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    CfRect rect =
        gst_cf_region_meta_rect ((GstVideoRegionOfInterestMeta *) meta);

    if (cf_image_clip_rect (image, &rect))
      g_array_append_val (regions, rect);
  }
}

static GstCfPicture
gst_cf_box_take_settings (GstCfFilter *filter)
{
  GST_CF_BOX (filter)->active = GST_CF_BOX (filter)->settings;
  return GST_CF_PICTURE_LIKE_INPUT;
}

static gboolean
gst_cf_box_is_neutral (GstCfFilter *filter)
{
  const Settings *settings = &GST_CF_BOX (filter)->settings;

  return settings->radius == 0 && settings->radius_y <= 0;
}

static GstCfAction
gst_cf_box_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfBox *self = GST_CF_BOX (filter);
  Settings settings = self->active;

  self->params = (CfBoxParams){
    .radius_x = settings.radius,
    .radius_y = settings.radius_y < 0 ? settings.radius : settings.radius_y,
    .border = settings.border,
  };
  if (self->params.radius_x == 0 && self->params.radius_y == 0)
    return GST_CF_ACTION_FORWARD;

  if (settings.regions == REGIONS_ROI_META) {
    g_array_set_size (self->regions, 0);
    collect_regions (
        self->regions, inbuf, &gst_cf_filter_get_links (filter)->in);
    if (self->regions->len == 0)
      return GST_CF_ACTION_FORWARD;
    self->params.regions = &g_array_index (self->regions, CfRect, 0);
    self->params.n_regions = self->regions->len;
  }
  return GST_CF_ACTION_TRANSFORM;
}

static gboolean
gst_cf_box_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  return gst_cf_filter_run (
      filter, cf_box (in, out, &GST_CF_BOX (filter)->params), error);
}

static void
gst_cf_box_finalize (GObject *object)
{
  g_array_unref (GST_CF_BOX (object)->regions);
  G_OBJECT_CLASS (gst_cf_box_parent_class)->finalize (object);
}

static void
gst_cf_box_init (GstCfBox *self)
{
  self->regions = g_array_new (FALSE, FALSE, sizeof (CfRect));
}

static void
gst_cf_box_class_init (GstCfBoxClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA box blur", "Filter/Effect/Video/Hardware",
      "Blurs the frame, or its regions of interest, with the mean of a window",
      GST_CF_AUTHOR);
  gst_cf_filter_class_add_pads (filter_class, GST_CF_PADS_PLAIN);

  gst_cf_install_setting (klass, SETTING (radius),
      g_param_spec_int ("radius", "Radius",
          "The window is 2 * radius + 1 pixels wide", 0, CF_BOX_MAX_RADIUS, 1,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (radius_y),
      g_param_spec_int ("radius-y", "Vertical radius",
          "The window is 2 * radius-y + 1 pixels high; -1 follows radius", -1,
          CF_BOX_MAX_RADIUS, -1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (border), gst_cf_border_param_spec ());
  gst_cf_install_setting (klass, SETTING (regions),
      g_param_spec_enum ("regions", "Regions", "Where to blur",
          gst_cf_box_regions_get_type (), REGIONS_FRAME, GST_CF_CONTROLLABLE));

  G_OBJECT_CLASS (klass)->finalize = gst_cf_box_finalize;
  filter_class->take_settings = gst_cf_box_take_settings;
  filter_class->is_neutral = gst_cf_box_is_neutral;
  filter_class->prepare = gst_cf_box_prepare;
  filter_class->process = gst_cf_box_process;
}
