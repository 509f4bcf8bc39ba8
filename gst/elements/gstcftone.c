/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudatone
 *
 * Changes tones and colours. In this order, it maps HDR to SDR, applies a
 * gamma, raises the local contrast, and applies a LUT from a .cube file.
 *
 * |[
 * gst-launch-1.0 cudasrc location=hdr.mp4 ! cudatone ! autovideosink
 * ]|
 */
#include "gst/analysis/gstcfvalues.h"
#include "gst/elements/gstcfcube.h"
#include "gst/elements/gstcfelements.h"
#include "gst/engine/gstcfcolorimetry.h"
#include "kernels/ops/clahe/clahe.h"
#include "kernels/pixel/packing.h"

/* These are in nits. A peak below the second is a mistake in the caps. */
#define DEFAULT_PEAK 1000
#define LOWEST_CREDIBLE_PEAK 100
#define MASTERING_UNITS_PER_NIT 10000.0

typedef struct {
  gboolean tone_map;
  gdouble gamma;
  CfClaheParams clahe;
  gchar *lut_location;
} Settings;

G_DECLARE_FINAL_TYPE (GstCfTone, gst_cf_tone, GST, CF_TONE, GstCfFilter)

struct _GstCfTone {
  GstCfFilter parent;

  Settings settings;
  CfLut *lut;
  CfToneParams params;
};

#define gst_cf_tone_parent_class parent_class
G_DEFINE_TYPE (GstCfTone, gst_cf_tone, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudatone, "cudatone", GST_RANK_NONE, gst_cf_tone_get_type ());

static gboolean
has_lut (const Settings *settings)
{
  return settings->lut_location && *settings->lut_location;
}

static gboolean
maps_tones (const Settings *settings, const GstVideoInfo *in)
{
  return settings->tone_map && gst_cf_colorimetry_is_hdr (&in->colorimetry);
}

static gboolean
changes_values (GstCfFilter *filter)
{
  const Settings *settings = &GST_CF_TONE (filter)->settings;

  return maps_tones (settings, &gst_cf_filter_get_links (filter)->in_info) ||
      settings->gamma != 1 || settings->clahe.clip_limit > 0 ||
      has_lut (settings);
}

static GstCfOutput
gst_cf_tone_describe_output (GstCfFilter *filter)
{
  const Settings *settings = &GST_CF_TONE (filter)->settings;

  return (GstCfOutput){
    GST_CF_PICTURE_LIKE_INPUT,
    .converts = TRUE,
    .is_passthrough = !changes_values (filter),
    .changes_values = changes_values (filter),
    .maps_tones = settings->tone_map,
    .applies_lut = has_lut (settings),
  };
}

static gboolean
is_credible (gdouble peak)
{
  return peak >= LOWEST_CREDIBLE_PEAK && peak <= CF_PQ_PEAK;
}

/* The content's own peak is tighter than that of its mastering display. */
static gdouble
find_peak (const GstCaps *caps)
{
  GstVideoContentLightLevel content;
  GstVideoMasteringDisplayInfo display;

  if (gst_video_content_light_level_from_caps (&content, caps) &&
      is_credible (content.max_content_light_level))
    return content.max_content_light_level;
  if (gst_video_mastering_display_info_from_caps (&display, caps) &&
      is_credible (
          display.max_display_mastering_luminance / MASTERING_UNITS_PER_NIT))
    return display.max_display_mastering_luminance / MASTERING_UNITS_PER_NIT;
  return DEFAULT_PEAK;
}

/* HDR without usable primaries is taken to have those of BT.2020. */
static CfToneParams
describe_hdr (GstCfFilter *filter, const GstVideoColorimetry *colorimetry)
{
  g_autoptr (GstCaps) caps =
      gst_pad_get_current_caps (GST_BASE_TRANSFORM_SINK_PAD (filter));
  const GstVideoColorPrimariesInfo *xy =
      gst_video_color_primaries_get_info (colorimetry->primaries);
  gdouble peak = caps ? find_peak (caps) : DEFAULT_PEAK;

  if (xy->Ry == 0)
    xy = gst_video_color_primaries_get_info (GST_VIDEO_COLOR_PRIMARIES_BT2020);
  GST_INFO_OBJECT (filter, "the input is %s, with a peak of %g nits",
      gst_cf_name_dynamic_range (colorimetry), peak);
  return (CfToneParams){
    colorimetry->transfer == GST_VIDEO_TRANSFER_SMPTE2084 ? CF_TRANSFER_PQ
                                                          : CF_TRANSFER_HLG,
    MAX (peak, CF_SDR_WHITE),
    { { xy->Rx, xy->Ry }, { xy->Gx, xy->Gy }, { xy->Bx, xy->By } },
  };
}

/* Setting the same location again reads the file again. */
static gboolean
update_lut (GstCfTone *self, GError **error)
{
  const Settings *settings = &self->settings;
  CfLut *lut = NULL;

  if (self->lut && !gst_cf_settings_was_set (self, &settings->lut_location))
    return TRUE;
  if (has_lut (settings) &&
      !(lut = gst_cf_cube_load (settings->lut_location, error)))
    return FALSE;

  g_clear_pointer (&self->lut, gst_cf_cube_free);
  self->lut = lut;
  return TRUE;
}

static gboolean
gst_cf_tone_check (GstCfFilter *filter, GError **error)
{
  const Settings *settings = &GST_CF_TONE (filter)->settings;

  if (!has_lut (settings))
    return TRUE;

  CfLut *lut = gst_cf_cube_load (settings->lut_location, error);
  if (!lut)
    return FALSE;
  gst_cf_cube_free (lut);
  return TRUE;
}

static gboolean
gst_cf_tone_configure (
    GstCfFilter *filter, const GstCfLinks *links, GError **error)
{
  GstCfTone *self = GST_CF_TONE (filter);
  const GstVideoColorimetry *out = &links->out_info.colorimetry;
  gboolean is_mapped = maps_tones (&self->settings, &links->in_info);

  if (is_mapped && gst_cf_colorimetry_is_hdr (out)) {
    g_set_error (error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
        "Tone mapping makes SDR, and downstream takes only %s. Set "
        "tone-map=false to keep HDR",
        gst_cf_name_dynamic_range (out));
    return FALSE;
  }
  if (!update_lut (self, error))
    return FALSE;

  self->params = is_mapped ? describe_hdr (filter, &links->in_info.colorimetry)
                           : (CfToneParams){ CF_TRANSFER_SDR };
  self->params.gamma = self->settings.gamma;
  self->params.lut = self->lut;
  return TRUE;
}

static GstCfAction
gst_cf_tone_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  return changes_values (filter) ? GST_CF_ACTION_TRANSFORM
                                 : GST_CF_ACTION_PASSTHROUGH;
}

/* A frame goes from step to step through two scratch images in turn. */
typedef struct {
  GstCfFilter *filter;
  CfImage frame;
  int n_steps;
} Steps;

/* Moves on to a scratch image like @model, in a format with a packing. */
static gboolean
advance (Steps *steps, CfImage model, GError **error)
{
  if (!cf_format_has_packing (&model.format))
    model.format = cf_format_with_packing (&model.format);
  steps->frame = model;
  return gst_cf_filter_reserve_image (
      steps->filter, steps->n_steps++ % 2, &steps->frame, error);
}

/* In interlaced 4:2:0, a chroma row belongs to two rows of one field. */
static gboolean
run_tone (GstCfFilter *filter, const CfImage *in, const CfImage *out,
    const CfToneParams *params, GError **error)
{
  if (!gst_cf_filter_has_fields (filter) || in->height % 4 != 0 ||
      !(in->format.component[1].y_shift | out->format.component[1].y_shift))
    return gst_cf_filter_run (filter, cf_tone (in, out, params), error);

  for (int parity = 0; parity < 2; parity++) {
    CfImage from = cf_image_field (in, parity),
            to = cf_image_field (out, parity);

    if (!gst_cf_filter_run (filter, cf_tone (&from, &to, params), error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
axis_suits (int in_shift, bool in_cosited, int out_shift, bool out_cosited)
{
  if (in_shift == out_shift)
    return !in_shift || in_cosited == out_cosited;
  return out_shift && !out_cosited;
}

/* The tone operation keeps or averages chroma, but does not interpolate it.
 * Its gray is that of RGB, and not the luma of YUV. */
static gboolean
tone_can_write (const CfImage *in, const CfImage *out)
{
  const CfComponent *from = &in->format.component[1],
                    *to = &out->format.component[1];

  if (out->format.family == CF_FAMILY_GRAY)
    return in->format.family != CF_FAMILY_YUV;
  return axis_suits (
             from->x_shift, in->cosited_x, to->x_shift, out->cosited_x) &&
      axis_suits (from->y_shift, in->cosited_y, to->y_shift, out->cosited_y);
}

/* Returns how @in is described after @params. A LUT gives gray a colour. */
static CfImage
toned (CfImage in, const CfToneParams *params)
{
  gdouble kr, kb;

  if (params->transfer != CF_TRANSFER_SDR &&
      gst_video_color_matrix_get_Kr_Kb (
          GST_VIDEO_COLOR_MATRIX_BT709, &kr, &kb)) {
    in.kr = kr;
    in.kb = kb;
  }
  if (params->lut && in.format.family == CF_FAMILY_GRAY) {
    in.format.family = CF_FAMILY_RGB;
    in.format = cf_format_with_packing (&in.format);
  }
  return in;
}

static gboolean
finish_with_tone (Steps *steps, const CfToneParams *params, const CfImage *out,
    GError **error)
{
  CfImage in = steps->frame;

  if (tone_can_write (&in, out))
    return run_tone (steps->filter, &in, out, params, error);
  return advance (steps, toned (in, params), error) &&
      run_tone (steps->filter, &in, &steps->frame, params, error) &&
      gst_cf_filter_convert (steps->filter, &steps->frame, out, NULL, error);
}

/* Applies all that comes before local contrast, which needs a packing. */
static gboolean
prepare_for_clahe (Steps *steps, CfToneParams params, GError **error)
{
  CfImage in = steps->frame;

  params.lut = NULL;
  if (params.transfer != CF_TRANSFER_SDR || params.gamma != 1)
    return advance (steps, toned (in, &params), error) &&
        run_tone (steps->filter, &in, &steps->frame, &params, error);
  return cf_format_has_packing (&in.format) ||
      (advance (steps, in, error) &&
          gst_cf_filter_convert (
              steps->filter, &in, &steps->frame, NULL, error));
}

static gboolean
gst_cf_tone_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  const GstCfTone *self = GST_CF_TONE (filter);
  const CfClaheParams *clahe = &self->settings.clahe;
  const CfToneParams only_lut = { .gamma = 1, .lut = self->lut };
  Steps steps = { filter, *in };

  if (clahe->clip_limit == 0)
    return finish_with_tone (&steps, &self->params, out, error);
  if (!prepare_for_clahe (&steps, self->params, error))
    return FALSE;

  CfImage flat = steps.frame;
  if (!self->lut && cf_image_is_like (out, &flat))
    return gst_cf_filter_run (filter, cf_clahe (&flat, out, clahe), error);
  if (!advance (&steps, flat, error) ||
      !gst_cf_filter_run (filter, cf_clahe (&flat, &steps.frame, clahe), error))
    return FALSE;
  return self->lut
      ? finish_with_tone (&steps, &only_lut, out, error)
      : gst_cf_filter_convert (filter, &steps.frame, out, NULL, error);
}

/* No step is linear, so the numbers on a palette's scale would be wrong. */
static GstBuffer *
gst_cf_tone_finish (GstCfFilter *filter, GstBuffer *outbuf)
{
  if (changes_values (filter))
    gst_cf_legend_withhold (outbuf);
  return outbuf;
}

static void
gst_cf_tone_finalize (GObject *object)
{
  g_clear_pointer (&GST_CF_TONE (object)->lut, gst_cf_cube_free);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_tone_init (GstCfTone *self)
{
}

#define SETTING(member) offsetof (GstCfTone, settings.member)

static void
gst_cf_tone_class_init (GstCfToneClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA tone and colour filter", "Filter/Effect/Video/Hardware",
      "Maps HDR to SDR, and applies gamma, local contrast (CLAHE) and a LUT",
      GST_CF_AUTHOR);

  gst_cf_install_setting (klass, SETTING (tone_map),
      g_param_spec_boolean ("tone-map", "Tone map",
          "Turn HDR (PQ or HLG) into BT.709; other video is left alone", TRUE,
          GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, SETTING (gamma),
      g_param_spec_double ("gamma", "Gamma",
          "Above 1 brightens the mid-tones, and below 1 darkens them", 0.1, 10,
          1, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (clahe.clip_limit),
      g_param_spec_double ("local-contrast", "Local contrast",
          "The clip limit of CLAHE, usually 2 to 4; 0 turns it off", 0, 65536,
          0, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (clahe.tiles),
      g_param_spec_int ("tiles", "Tiles",
          "The number of CLAHE's tiles along each side of the frame", 1,
          CF_CLAHE_MAX_TILES, 8, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (lut_location),
      g_param_spec_string ("lut-location", "LUT location",
          "A .cube file with a 1D or 3D look-up table", NULL,
          GST_CF_SETTING_FLAGS));

  G_OBJECT_CLASS (klass)->finalize = gst_cf_tone_finalize;
  filter_class->describe_output = gst_cf_tone_describe_output;
  filter_class->check = gst_cf_tone_check;
  filter_class->configure = gst_cf_tone_configure;
  filter_class->prepare = gst_cf_tone_prepare;
  filter_class->process = gst_cf_tone_process;
  filter_class->finish = gst_cf_tone_finish;
}
