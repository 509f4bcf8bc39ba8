/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file connects GstBaseTransform's caps negotiation to gstcfoffer.h and
 * gstcfchoice.h. */
#include "gst/base/gstcfchoice.h"
#include "gst/base/gstcffilter-private.h"
#include "gst/base/gstcflinks.h"
#include "gst/engine/gstcfcolorimetry.h"

static GstBaseTransformClass *parent_class;

static GstCfTerms
get_terms (GstBaseTransform *trans)
{
  const GstCfBackendChoice *choice = &GST_CF_PRIVATE (trans)->choice;

  GST_OBJECT_LOCK (trans);
  gboolean is_on_cpu = choice->active == GST_CF_BACKEND_CPU;
  GST_OBJECT_UNLOCK (trans);
  return (GstCfTerms){ gst_cf_filter_describe_output (trans), trans->sinkpad,
    trans->srcpad, !is_on_cpu, choice->is_implicit };
}

gboolean
gst_cf_filter_answer_private_query (GstBaseTransform *trans, GstQuery *query)
{
  GstCfTerms terms = get_terms (trans);

  return gst_cf_offer_own_memory (&terms, query) ||
      gst_cf_answer_resizer_query (&terms.output, query);
}

static GstCaps *
gst_cf_filter_transform_caps (GstBaseTransform *trans,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  GstCfTerms terms = get_terms (trans);

  return gst_cf_offer_caps (&terms, direction, caps, filter);
}

/* Caps of any size are accepted here, so that a frame that is too large fails
 * later, with an error that states the limit. */
static gboolean
gst_cf_filter_accept_caps (
    GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps)
{
  g_autoptr (GstCaps) small = gst_caps_copy (caps);

  if (direction == GST_PAD_SINK && !gst_caps_is_any (small))
    gst_caps_set_simple (
        small, "width", G_TYPE_INT, 1, "height", G_TYPE_INT, 1, NULL);
  return parent_class->accept_caps (trans, direction, small);
}

/* No conversion changes the dynamic range, so @kept takes that of @in. */
static void
follow_dynamic_range (GstCaps *in, GstCaps *kept)
{
  GstVideoInfo from, to;

  if (!gst_cf_video_info_from_caps (&from, in) ||
      !gst_cf_video_info_from_caps (&to, kept) ||
      gst_cf_name_dynamic_range (&from.colorimetry) ==
          gst_cf_name_dynamic_range (&to.colorimetry))
    return;

  GstVideoColorimetry colorimetry =
      gst_cf_nearest_colorimetry (&from, to.finfo, to.height);
  g_autofree char *name = gst_video_colorimetry_to_string (&colorimetry);
  gst_caps_set_simple (kept, "colorimetry", G_TYPE_STRING, name, NULL);
  gst_structure_remove_fields (gst_caps_get_structure (kept, 0),
      "mastering-display-info", "content-light-level", NULL);
}

/* The caps are kept only once a frame has passed, because until then an
 * orientation tag may still rotate the picture. Even the frame rate is kept,
 * because Matroska refuses a new one, and the timestamps say what it is. */
static GstCaps *
choose_output (GstBaseTransform *trans, GstCaps *caps, gboolean *size_is_free)
{
  const GstCfFilterPrivate *priv = GST_CF_PRIVATE (trans);
  GstCfTerms terms = get_terms (trans);
  g_autoptr (GstCaps) kept = gst_pad_get_current_caps (trans->srcpad);

  if (priv->keeps_caps && priv->has_had_frames && kept) {
    kept = gst_caps_make_writable (kept);
    follow_dynamic_range (caps, kept);
    if (gst_cf_downstream_takes (&terms, kept)) {
      GST_INFO_OBJECT (trans, "the output keeps its caps for a muxer");
      *size_is_free = FALSE;
      return g_steal_pointer (&kept);
    }
  }
  return gst_cf_choose_output (&terms, caps, size_is_free);
}

static GstCaps *
gst_cf_filter_fixate_caps (GstBaseTransform *trans, GstPadDirection direction,
    GstCaps *caps, GstCaps *offered)
{
  GstCfFilterPrivate *priv = GST_CF_PRIVATE (trans);

  gst_caps_unref (offered);
  priv->negotiated = gst_cf_filter_describe_output (trans);
  return choose_output (trans, caps, &priv->size_is_free);
}

gboolean
gst_cf_filter_needs_other_caps (
    GstBaseTransform *trans, const GstCfOutput *output)
{
  const GstCfFilterPrivate *priv = GST_CF_PRIVATE (trans);
  const GstCfOutput *negotiated = &priv->negotiated;

  return output->picture != negotiated->picture ||
      output->maps_tones != negotiated->maps_tones ||
      output->applies_lut != negotiated->applies_lut ||
      memcmp (&output->tensor, &negotiated->tensor, sizeof output->tensor) !=
      0 ||
      (priv->size_is_free &&
          !gst_cf_framing_same_size (&output->framing, &negotiated->framing));
}

void
gst_cf_filter_explain_refusal (GstBaseTransform *trans, GstCaps *caps)
{
  GstCfTerms terms = get_terms (trans);
  GError *error = gst_cf_find_refusal (&terms, caps);

  if (error)
    gst_cf_filter_fail (GST_ELEMENT (trans), error);
}

gboolean
gst_cf_filter_plan_links (
    GstBaseTransform *trans, GstCfLinks *links, GError **error)
{
  GstCfTerms terms = get_terms (trans);
  g_autoptr (GstCaps) in = gst_pad_get_current_caps (trans->sinkpad);
  g_autoptr (GstCaps) out = choose_output (trans, in, &(gboolean){ 0 });

  if (!gst_caps_is_empty (out))
    return gst_cf_links_init (links, in, out, &terms.output, error);

  /* There is no refusal if downstream has changed its caps in the meantime. */
  GError *refusal = gst_cf_find_refusal (&terms, in);
  if (refusal)
    g_propagate_error (error, refusal);
  return !refusal;
}

static gboolean
take_links (GstBaseTransform *trans, const GstCfLinks *links, GError **error)
{
  GstCfFilterPrivate *priv = GST_CF_PRIVATE (trans);
  gboolean same_size = links->in.width == priv->links.in.width &&
      links->in.height == priv->links.in.height;

  gst_cf_filter_cancel_head_start (trans);
  GST_OBJECT_LOCK (trans);
  priv->links = *links;
  GST_OBJECT_UNLOCK (trans);
  return priv->engine->funcs->configure (priv->engine, same_size, error);
}

static gboolean
gst_cf_filter_set_caps (GstBaseTransform *trans, GstCaps *in, GstCaps *out)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (trans);
  GstCfOutput output = gst_cf_filter_describe_output (trans);
  GError *error = NULL;
  GstCfLinks links;

  if (!gst_cf_links_init (&links, in, out, &output, &error) ||
      !take_links (trans, &links, &error)) {
    gst_cf_filter_fail (GST_ELEMENT (trans), error);
    return FALSE;
  }

  GST_CF_PRIVATE (trans)->has_new_caps = TRUE;
  GST_INFO_OBJECT (trans, "%dx%d %s to %dx%d %s; the output is %s",
      links.in_info.width, links.in_info.height, links.in_info.finfo->name,
      links.out_info.width, links.out_info.height, links.out_info.finfo->name,
      links.cuda_memory_out ? "CUDAMemory, which downstream asks for"
          : GST_CF_PRIVATE (trans)->choice.active == GST_CF_BACKEND_CUDA
          ? "kept on the device until somebody maps it"
          : "system memory");
  if (klass->reset)
    klass->reset ((GstCfFilter *) trans);
  return TRUE;
}

gboolean
gst_cf_filter_follow_surface (
    GstBaseTransform *trans, GstBuffer *buffer, GError **error)
{
  GstCfFilterPrivate *priv = GST_CF_PRIVATE (trans);
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  guint width = priv->links.caps_width, height = priv->links.caps_height;

  if (priv->output.resizes && meta && gst_buffer_get_video_crop_meta (buffer)) {
    width = MAX (width, meta->width);
    height = MAX (height, meta->height);
  }
  if (width == (guint) priv->links.in_info.width &&
      height == (guint) priv->links.in_info.height)
    return TRUE;

  GstCfLinks links = priv->links;
  return gst_cf_links_set_surface (&links, width, height, error) &&
      take_links (trans, &links, error);
}

void
gst_cf_filter_class_init_negotiation (GstBaseTransformClass *klass)
{
  parent_class = g_type_class_peek_parent (klass);

  klass->transform_caps = gst_cf_filter_transform_caps;
  klass->accept_caps = gst_cf_filter_accept_caps;
  klass->fixate_caps = gst_cf_filter_fixate_caps;
  klass->set_caps = gst_cf_filter_set_caps;
}
