/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudadenoise
 *
 * Removes a camera's noise by averaging over time, with no added latency. By
 * default it finds the noise level itself, and leaves moving objects sharp.
 *
 * |[
 * gst-launch-1.0 v4l2src ! cudadenoise ! autovideosink
 * gst-launch-1.0 v4l2src ! cudadenoise method=average frames=64 ! \
 *     video/x-raw,format=GRAY16_LE ! cudarescale gain=8 ! autovideosink
 * ]|
 */
#include "gst/analysis/gstcfmasked.h"
#include "gst/analysis/gstcfsignal.h"
#include "gst/elements/gstcfelements.h"
#include "kernels/ops/denoise/denoise.h"
#include "kernels/pixel/packing.h"

#define SETTING(member) offsetof (GstCfDenoise, settings.member)

G_STATIC_ASSERT (CF_DENOISE_MAX_RECTS >= GST_CF_MASKED_MAX_RECTS);

typedef struct {
  CfDenoiseMethod method;
  gdouble strength;
  gint frames;
} Settings;

G_DECLARE_FINAL_TYPE (
    GstCfDenoise, gst_cf_denoise, GST, CF_DENOISE, GstCfFilter)

struct _GstCfDenoise {
  GstCfFilter parent;
  Settings settings;

  gboolean has_history;
  /* This is the hash of the privacy masks that each history has last seen. */
  guint64 masks[2];
  CfDenoiseParams params;
};

#define gst_cf_denoise_parent_class parent_class
G_DEFINE_TYPE (GstCfDenoise, gst_cf_denoise, GST_TYPE_CF_FILTER)
GST_ELEMENT_REGISTER_DEFINE (
    cudadenoise, "cudadenoise", GST_RANK_NONE, gst_cf_denoise_get_type ());

GST_CF_DEFINE_ENUM (GstCfDenoiseMethod, gst_cf_denoise_method,
    { CF_DENOISE_ADAPTIVE, "Average what is still, and follow what moves",
        "adaptive" },
    { CF_DENOISE_AVERAGE, "A running mean of everything", "average" })

static gboolean
is_neutral (const Settings *settings)
{
  return settings->method == CF_DENOISE_AVERAGE ? settings->frames == 1
                                                : settings->strength == 0;
}

static GstCfOutput
gst_cf_denoise_describe_output (GstCfFilter *filter)
{
  return (GstCfOutput){ .converts = TRUE,
    .is_passthrough = is_neutral (&GST_CF_DENOISE (filter)->settings) };
}

static void
gst_cf_denoise_reset (GstCfFilter *filter)
{
  GST_CF_DENOISE (filter)->has_history = FALSE;
}

/* What a new mask hides is still in the history, and must not show through. */
static void
follow_masks (GstCfDenoise *self, GstBuffer *buffer)
{
  CfDenoiseParams *params = &self->params;
  guint64 hash = gst_cf_masked_hash (buffer);

  if (hash != self->masks[params->field]) {
    int count = gst_cf_masked_find (buffer, params->rects);

    params->n_rects = MAX (count, 0);
    params->restarts |= count < 0;
  }
  self->masks[params->field] = hash;
}

static GstCfAction
gst_cf_denoise_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfDenoise *self = GST_CF_DENOISE (filter);
  const Settings *settings = &self->settings;
  const GstVideoInfo *info = &gst_cf_filter_get_links (filter)->in_info;

  self->params = (CfDenoiseParams){
    .method = settings->method,
    .strength = settings->strength,
    .frames = settings->frames,
    .restarts = !self->has_history,
    .field = info->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE &&
        GST_VIDEO_BUFFER_IS_BOTTOM_FIELD (inbuf),
  };
  follow_masks (self, inbuf);

  /* This is set again once the frame has really entered the history. */
  self->has_history = FALSE;
  return is_neutral (settings) ? GST_CF_ACTION_PASSTHROUGH
                               : GST_CF_ACTION_TRANSFORM;
}

/* Frames are averaged in the deeper of the two formats, so that a deep output
 * keeps the precision that the averaging gains. Pixels of three bytes get a
 * fourth, so that the adaptive method can tell their colours apart. */
static gboolean
gst_cf_denoise_process (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfDenoise *self = GST_CF_DENOISE (filter);
  CfImage from = out->format.depth > in->format.depth ? *out : *in;

  if (!cf_format_has_packing (&from.format) ||
      (self->params.method == CF_DENOISE_ADAPTIVE &&
          cf_format_packing (&from.format) == CF_PACKING_RGB24))
    from.format = cf_format_with_packing (&from.format);

  CfImage to = from;
  gboolean converts_in = !cf_image_is_like (&from, in);
  gboolean converts_out = !cf_image_is_like (&to, out);

  if (converts_in &&
      !(gst_cf_filter_reserve_image (filter, 0, &from, error) &&
          gst_cf_filter_convert (filter, in, &from, NULL, error)))
    return FALSE;
  if (converts_out && !gst_cf_filter_reserve_image (filter, 1, &to, error))
    return FALSE;

  self->has_history = gst_cf_filter_run (filter,
      cf_denoise (
          converts_in ? &from : in, converts_out ? &to : out, &self->params),
      error);
  return self->has_history &&
      (!converts_out || gst_cf_filter_convert (filter, &to, out, NULL, error));
}

/* A camera that returns, or another stream, may show something else. */
static gboolean
gst_cf_denoise_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  const GstStructure *alarm;
  gboolean is_lost;

  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START ||
      gst_cf_signal_parse_event (event, &is_lost, &alarm))
    gst_cf_denoise_reset (GST_CF_FILTER (trans));
  return GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (trans, event);
}

static void
gst_cf_denoise_init (GstCfDenoise *self)
{
}

static void
gst_cf_denoise_class_init (GstCfDenoiseClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA temporal denoiser", "Filter/Effect/Video/Hardware",
      "Removes noise by averaging over time", GST_CF_AUTHOR);

  gst_cf_install_setting (klass, SETTING (method),
      g_param_spec_enum ("method", "Method", "How frames are averaged",
          gst_cf_denoise_method_get_type (), CF_DENOISE_ADAPTIVE,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (strength),
      g_param_spec_double ("strength", "Strength",
          "For method=adaptive: higher values remove more noise, and lower "
          "ones follow fainter motion",
          0, 1, 0.5, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, SETTING (frames),
      g_param_spec_int ("frames", "Frames",
          "For method=average: about how many frames the mean covers", 1,
          CF_DENOISE_MAX_FRAMES, 8, GST_CF_CONTROLLABLE));

  GST_BASE_TRANSFORM_CLASS (klass)->sink_event = gst_cf_denoise_sink_event;
  filter_class->describe_output = gst_cf_denoise_describe_output;
  filter_class->reset = gst_cf_denoise_reset;
  filter_class->prepare = gst_cf_denoise_prepare;
  filter_class->process = gst_cf_denoise_process;
}
