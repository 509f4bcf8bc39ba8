/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfchoice.h"

#include "gst/base/gstcflinks.h"
#include "gst/engine/gstcfdebug.h"
#include "gst/engine/gstcfformat.h"
#include "gst/engine/gstcfcolorimetry.h"
#include "gst/engine/gstcfnearest.h"

#define RESIZER_QUERY "cudafilters-resizer"

static GstCaps *
allowed_outputs (const GstCfTerms *terms, GstCaps *in, GstCfFormats formats)
{
  g_autoptr (GstCaps) ours = gst_cf_offer_outputs (terms, in, formats);

  if (gst_caps_is_empty (ours))
    return g_steal_pointer (&ours);

  g_autoptr (GstCaps) taken = gst_pad_peer_query_caps (terms->srcpad, ours);
  return gst_caps_intersect_full (ours, taken, GST_CAPS_INTERSECT_FIRST);
}

/* Sets a field of @caps to @value, unless downstream refuses the result. This
 * takes ownership of @value. */
static void
prefer (const GstCfTerms *terms, GstCaps *caps, const char *field, char *value)
{
  g_autoptr (GstCaps) wanted = gst_caps_copy (caps);

  if (!value)
    return;
  gst_caps_set_simple (wanted, field, G_TYPE_STRING, value, NULL);
  if (gst_cf_downstream_takes (terms, wanted))
    gst_caps_set_simple (caps, field, G_TYPE_STRING, value, NULL);
  g_free (value);
}

/* GStreamer's default colorimetry depends on a frame's size and format, so the
 * output caps state the colorimetry and the chroma site explicitly. */
static void
state_color (const GstCfTerms *terms, const GstVideoInfo *in, GstCaps *out)
{
  const GstCfOutput *output = &terms->output;
  GstStructure *structure = gst_caps_get_structure (out, 0);
  gint height = in->height;

  gst_structure_fixate_field (structure, "format");
  gst_structure_get_int (structure, "height", &height);

  const GstVideoFormatInfo *format =
      gst_cf_format_from_name (gst_structure_get_string (structure, "format"));
  GstVideoColorimetry colorimetry =
      gst_cf_nearest_colorimetry (in, format, height);
  if (output->is_artificial)
    gst_cf_colorimetry_make_sdr (&colorimetry);
  if (output->picture != GST_CF_PICTURE_LIKE_INPUT &&
      GST_VIDEO_FORMAT_INFO_IS_GRAY (format))
    gst_cf_colorimetry_make_gray (&colorimetry);
  prefer (terms, out, "colorimetry",
      gst_video_colorimetry_to_string (&colorimetry));

  if (format->w_sub[1] > 0)
    prefer (terms, out, "chroma-site",
        gst_video_chroma_site_to_string (in->finfo->w_sub[1] > 0
                ? in->chroma_site
                : GST_VIDEO_CHROMA_SITE_JPEG));
}

static void
keep_pixel_aspect_ratio (const GstStructure *in, GstStructure *out)
{
  const char *field = "pixel-aspect-ratio";
  gint n = 1, d = 1;

  gst_structure_get_fraction (in, field, &n, &d);
  if (gst_structure_has_field (out, field))
    gst_structure_fixate_field_nearest_fraction (out, field, n, d);
  else
    gst_structure_set (out, field, GST_TYPE_FRACTION, n, d, NULL);
}

gboolean
gst_cf_answer_resizer_query (const GstCfOutput *output, GstQuery *query)
{
  const GstStructure *asked = gst_query_get_structure (query);

  return output->resizes && asked &&
      gst_structure_has_name (asked, RESIZER_QUERY);
}

/* A scaler downstream lists its own output size first, because that would spare
 * it the work. A filter leaves the work to another of our elements, or the
 * analysers between them would measure a resized picture. An implicit filter
 * leaves it to any scaler. */
static gboolean
leaves_resizing (const GstCfTerms *terms)
{
  g_autoptr (GstQuery) query = gst_query_new_custom (
      GST_QUERY_CUSTOM, gst_structure_new_empty (RESIZER_QUERY));

  return terms->is_implicit || gst_pad_peer_query (terms->srcpad, query);
}

/* With @is_reluctant, this resizes only if downstream refuses the input's size.
 */
static GstCaps *
choose_size (const GstCfTerms *terms, const GstCaps *in, const GstCaps *out,
    gboolean is_reluctant)
{
  const GstCfFraming *framing = &terms->output.framing;
  const GstStructure *frames = gst_caps_get_structure (in, 0);
  GstCaps *sized = gst_caps_copy (out);

  if (is_reluctant) {
    gst_caps_set_simple (sized, "width", GST_TYPE_INT_RANGE, 1, CF_MAX_SIDE,
        "height", GST_TYPE_INT_RANGE, 1, CF_MAX_SIDE, "pixel-aspect-ratio",
        GST_TYPE_FRACTION_RANGE, 1, G_MAXINT, G_MAXINT, 1, NULL);
    gst_cf_geometry_fixate (frames, framing, gst_caps_get_structure (sized, 0));
    if (gst_cf_downstream_takes (terms, sized))
      return sized;
    gst_caps_take (&sized, gst_caps_copy (out));
  }
  if (terms->output.reframes)
    keep_pixel_aspect_ratio (frames, gst_caps_get_structure (sized, 0));
  gst_cf_geometry_fixate (frames, framing, gst_caps_get_structure (sized, 0));
  return sized;
}

static gboolean
has_fixed_size (const GstCaps *caps)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);

  return gst_structure_has_field_typed (structure, "width", G_TYPE_INT) &&
      gst_structure_has_field_typed (structure, "height", G_TYPE_INT);
}

static GstCaps *
choose_format (const GstCfTerms *terms, GstCaps *caps, const GstVideoInfo *in)
{
  GstCaps *natural = allowed_outputs (terms, caps, GST_CF_NATURAL_FORMATS);

  if (!gst_caps_is_empty (natural)) {
    GST_INFO_OBJECT (terms->srcpad, "downstream takes a natural format");
    return natural;
  }
  gst_caps_unref (natural);

  g_autoptr (GstCaps) any = allowed_outputs (terms, caps, GST_CF_ANY_FORMAT);
  g_autoptr (GstCaps) taken = gst_pad_peer_query_caps (terms->srcpad, NULL);
  CfFormat format = gst_cf_output_get_format (&terms->output, in);

  GST_INFO_OBJECT (terms->srcpad,
      "downstream takes no natural format for %s, so the output is the one "
      "that loses least of %" GST_PTR_FORMAT,
      in->finfo->name, taken);
  return gst_cf_nearest_format (any, taken, &format);
}

/* Mastering information describes the input's light, so it is dropped unless
 * @caps show the same. */
static void
drop_stale_mastering (
    const GstCfOutput *output, const GstVideoInfo *in, GstCaps *caps)
{
  GstVideoInfo out;

  if (output->is_artificial ||
      (output->applies_lut && gst_cf_video_info_from_caps (&out, caps) &&
          out.colorimetry.transfer != in->colorimetry.transfer))
    gst_structure_remove_fields (gst_caps_get_structure (caps, 0),
        "mastering-display-info", "content-light-level", NULL);
}

/* This queries downstream again, because one of our own elements there has only
 * offered the formats that it would not have to convert. */
GstCaps *
gst_cf_choose_output (
    const GstCfTerms *any_input, GstCaps *caps, gboolean *size_is_free)
{
  GstCfTerms resolved = *any_input, *terms = &resolved;
  GstVideoInfo in;

  *size_is_free = FALSE;
  if (!gst_cf_video_info_from_caps (&in, caps))
    return gst_caps_new_empty ();
  resolved.output = gst_cf_output_resolve (&any_input->output, &in);

  gboolean is_tensor =
      gst_cf_video_info_is_tensor (&in) || terms->output.tensor.rank;
  GstCaps *result = is_tensor
      ? allowed_outputs (terms, caps, GST_CF_NATURAL_FORMATS)
      : choose_format (terms, caps, &in);
  if (gst_caps_is_empty (result))
    return result;

  result = gst_caps_make_writable (gst_caps_truncate (result));
  if (terms->output.resizes) {
    gboolean is_reluctant = leaves_resizing (terms);

    *size_is_free = !has_fixed_size (result) || is_reluctant;
    GST_INFO_OBJECT (terms->srcpad, "the size %s",
        *size_is_free ? "follows the input as far as downstream allows"
                      : "is fixed by downstream");
    gst_caps_take (&result, choose_size (terms, caps, result, is_reluctant));
  } else if (gst_structure_has_field (
                 gst_caps_get_structure (result, 0), "pixel-aspect-ratio")) {
    /* If the input states no ratio, this is the range of a scaler downstream.
     */
    keep_pixel_aspect_ratio (
        gst_caps_get_structure (caps, 0), gst_caps_get_structure (result, 0));
  }
  if (!is_tensor)
    state_color (terms, &in, result);
  result = gst_caps_make_writable (gst_caps_fixate (result));
  drop_stale_mastering (&terms->output, &in, result);
  return result;
}

GError *
gst_cf_find_refusal (const GstCfTerms *terms, GstCaps *caps)
{
  GError *error = NULL;
  GstVideoInfo info;

  if (!gst_cf_caps_parse (caps, &info, &(GstCfTensorInfo){ 0 }, &error))
    return error;

  g_autoptr (GstCaps) allowed =
      allowed_outputs (terms, caps, GST_CF_ANY_FORMAT);
  if (!gst_caps_is_empty (allowed))
    return NULL;

  g_autoptr (GstCaps) taken = gst_pad_peer_query_caps (terms->srcpad, NULL);
  g_autoptr (GstCaps) tensor = terms->output.tensor.rank
      ? gst_cf_offer_outputs (terms, caps, GST_CF_ANY_FORMAT)
      : NULL;
  g_autofree char *input = gst_caps_to_string (tensor ? tensor : caps);
  g_autofree char *output = gst_caps_to_string (taken);
  if (!gst_caps_is_empty (taken) && !gst_cf_caps_check_size (taken, &error))
    return error;
  return g_error_new (GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
      "No output suits both sides. The %s is %s, and downstream takes %s",
      tensor ? "tensor" : "input", input,
      gst_caps_is_empty (taken) ? "nothing" : output);
}
