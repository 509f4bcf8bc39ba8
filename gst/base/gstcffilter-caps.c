/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base class's caps negotiation. */
#include "config.h"

#include "gst/engine/gstcfbuffer.h"
#include "gst/base/gstcffilter-private.h"
#include "gst/engine/gstcfformat.h"

/* Never negotiated, as our own memory travels under plain caps. It is only the
 * filter of a caps query, which a tee intersects over all its branches. */
#define OWN_MEMORY_FEATURE "memory:CudaFiltersMemory"

/* Sizes are not limited here, so that set_caps can state the limit. */
#define SYSTEM_CAPS GST_VIDEO_CAPS_MAKE ("{ " GST_CF_FORMATS "%s%s }")
#ifdef HAVE_CUDA
#define CUDA_CAPS \
  GST_VIDEO_CAPS_MAKE_WITH_FEATURES ( \
      GST_CF_CUDA_MEMORY_FEATURE, "{ " GST_CF_CUDA_MEMORY_FORMATS " }")
#else
#define CUDA_CAPS ""
#endif

void
gst_cf_filter_class_add_pads (GstCfFilterClass *klass, const char *extra_format)
{
  g_autofree char *text = g_strdup_printf (SYSTEM_CAPS "; " CUDA_CAPS,
      extra_format ? ", " : "", extra_format ? extra_format : "");
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);
  const GValue *names =
      gst_structure_get_value (gst_caps_get_structure (caps, 0), "format");

  klass->n_formats = gst_value_list_get_size (names);
  g_assert (klass->n_formats <= GST_CF_MAX_FORMATS);
  for (guint i = 0; i < klass->n_formats; i++)
    klass->formats[i] =
        gst_video_format_get_info (gst_video_format_from_string (
            g_value_get_string (gst_value_list_get_value (names, i))));

  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  gst_element_class_add_pad_template (GST_ELEMENT_CLASS (klass),
      gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (GST_ELEMENT_CLASS (klass),
      gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
}

static GstCfBackend
active_backend (GstBaseTransform *trans)
{
  GST_OBJECT_LOCK (trans);
  GstCfBackend backend = gst_cf_filter_get_private (trans)->choice.active;
  GST_OBJECT_UNLOCK (trans);
  return backend;
}

static gboolean
peer_takes (GstBaseTransform *trans, GstCaps *caps)
{
  g_autoptr (GstCaps) taken = gst_pad_peer_query_caps (trans->srcpad, caps);

  return gst_caps_can_intersect (taken, caps);
}

/* Our elements name CUDAMemory, but among themselves our own memory is better:
 * it holds gray, and needs no wait. So CUDAMemory is for peers that name it and
 * do not all take ours. */
static gboolean
peer_wants_cuda_memory (GstBaseTransform *trans)
{
  g_autoptr (GstCaps) own =
      gst_caps_from_string ("video/x-raw(" OWN_MEMORY_FEATURE ")");

  if (peer_takes (trans, own))
    return FALSE;

  g_autoptr (GstCaps) all = gst_pad_peer_query_caps (trans->srcpad, NULL);
  return gst_cf_caps_have_cuda_memory (all);
}

gboolean
gst_cf_filter_answer_memory_query (GstBaseTransform *trans, GstQuery *query)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (trans);
  GstCaps *filter = NULL;

  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    gst_query_parse_caps (query, &filter);
  if (!filter || !gst_cf_caps_name_feature (filter, OWN_MEMORY_FEATURE))
    return FALSE;

  /* An element that only forwards wants what its peer wants. */
  gboolean forwards = !klass->converts && !klass->makes_gray &&
      gst_cf_filter_is_neutral (trans);
  gboolean wants_cuda_memory = forwards &&
      active_backend (trans) == GST_CF_BACKEND_CUDA &&
      peer_wants_cuda_memory (trans);

  gst_query_set_caps_result (query, wants_cuda_memory ? GST_CAPS_NONE : filter);
  return TRUE;
}

static gboolean
makes_gray (GstCfFilter *filter)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (filter);

  GST_OBJECT_LOCK (filter);
  gboolean gray = klass->makes_gray && klass->makes_gray (filter);
  GST_OBJECT_UNLOCK (filter);
  return gray;
}

static gboolean
is_gray_of (const GstVideoFormatInfo *in, const GstVideoFormatInfo *out)
{
  return out->format ==
      (in->depth[0] > 8 ? GST_VIDEO_FORMAT_GRAY16_LE : GST_VIDEO_FORMAT_GRAY8);
}

static gboolean
is_named (const GValue *name, const GstVideoFormatInfo *format)
{
  return G_VALUE_HOLDS_STRING (name) &&
      g_strcmp0 (g_value_get_string (name), format->name) == 0;
}

static gboolean
names_format (const GValue *value, const GstVideoFormatInfo *format)
{
  if (!value)
    return TRUE;
  if (!GST_VALUE_HOLDS_LIST (value))
    return is_named (value, format);

  for (guint i = 0; i < gst_value_list_get_size (value); i++) {
    if (is_named (gst_value_list_get_value (value, i), format))
      return TRUE;
  }
  return FALSE;
}

/* @structure with the formats that a conversion leads to, seen from the pad of
 * @direction, or NULL if there are none. */
static GstStructure *
convert_formats (GstCfFilter *filter, GstPadDirection direction,
    const GstStructure *structure, gboolean to_gray)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (filter);
  GstCfConverts converts = to_gray ? is_gray_of : klass->converts;
  const GValue *given = gst_structure_get_value (structure, "format");
  const GstVideoFormatInfo *near[GST_CF_MAX_FORMATS];
  g_auto (GValue) far = G_VALUE_INIT;
  guint n_near = 0;

  if (!converts)
    return NULL;

  for (guint i = 0; i < klass->n_formats; i++) {
    if (names_format (given, klass->formats[i]))
      near[n_near++] = klass->formats[i];
  }

  g_value_init (&far, GST_TYPE_LIST);
  for (guint i = 0; i < klass->n_formats; i++) {
    const GstVideoFormatInfo *format = klass->formats[i];
    GValue name = G_VALUE_INIT;
    gboolean reached = FALSE;

    for (guint j = 0; j < n_near && !reached; j++)
      reached = direction == GST_PAD_SINK ? converts (near[j], format)
                                          : converts (format, near[j]);
    if (reached) {
      g_value_set_static_string (
          g_value_init (&name, G_TYPE_STRING), format->name);
      gst_value_list_append_and_take_value (&far, &name);
    }
  }
  if (gst_value_list_get_size (&far) == 0)
    return NULL;

  GstStructure *converted = gst_structure_copy (structure);
  gst_structure_set_value (converted, "format", &far);
  if (to_gray)
    gst_structure_remove_fields (converted, "colorimetry", "chroma-site", NULL);
  return converted;
}

static void
free_size (GstStructure *structure)
{
  gst_structure_set (structure, "width", GST_TYPE_INT_RANGE, 1, G_MAXINT,
      "height", GST_TYPE_INT_RANGE, 1, G_MAXINT, NULL);
  if (gst_structure_has_field (structure, "pixel-aspect-ratio"))
    gst_structure_set (structure, "pixel-aspect-ratio", GST_TYPE_FRACTION_RANGE,
        1, G_MAXINT, G_MAXINT, 1, NULL);
}

static GstCaps *
merge (GstCaps *caps, GstStructure *structure)
{
  return structure ? gst_caps_merge_structure (caps, structure) : caps;
}

/* The other pad's formats and sizes, the best first, without features. */
static GstCaps *
other_frames (GstCfFilter *filter, GstPadDirection direction, GstCaps *caps)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (filter);
  GstCaps *result = gst_caps_new_empty ();
  gboolean to_gray = makes_gray (filter);

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    GstStructure *same = gst_structure_copy (gst_caps_get_structure (caps, i));

    if (klass->fixate_size)
      free_size (same);

    GstStructure *converted =
        convert_formats (filter, direction, same, to_gray);
    if (to_gray && direction == GST_PAD_SINK)
      result = merge (merge (result, converted), same);
    else
      result = merge (merge (result, same), converted);
  }
  return result;
}

/* The same in each memory. The format counts before the memory. */
static GstCaps *
other_caps (GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps,
    gboolean cuda_memory_first)
{
  g_autoptr (GstCaps) frames =
      other_frames (GST_CF_FILTER (trans), direction, caps);

  /* The CPU can map CUDAMemory, but has none to give. */
  if (direction == GST_PAD_SINK && active_backend (trans) == GST_CF_BACKEND_CPU)
    return g_steal_pointer (&frames);

  GstCaps *result = gst_caps_new_empty ();
  for (guint i = 0; i < 2 * gst_caps_get_size (frames); i++) {
    gboolean cuda_memory = (i % 2 == 0) == cuda_memory_first;

    gst_caps_append_structure_full (result,
        gst_structure_copy (gst_caps_get_structure (frames, i / 2)),
        cuda_memory ? gst_caps_features_new (GST_CF_CUDA_MEMORY_FEATURE, NULL)
                    : NULL);
  }
  return result;
}

static GstCaps *
gst_cf_filter_transform_caps (GstBaseTransform *trans,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) result = other_caps (trans, direction, caps, FALSE);

  if (filter)
    return gst_caps_intersect_full (filter, result, GST_CAPS_INTERSECT_FIRST);
  return g_steal_pointer (&result);
}

/* Sets a field of @caps to @value, which it takes, unless the peer objects. */
static void
prefer (GstBaseTransform *trans, GstCaps *caps, const char *field, char *value)
{
  g_autoptr (GstCaps) wanted = gst_caps_copy (caps);

  if (!value)
    return;
  gst_caps_set_simple (wanted, field, G_TYPE_STRING, value, NULL);
  if (peer_takes (trans, wanted))
    gst_caps_set_simple (caps, field, G_TYPE_STRING, value, NULL);
  g_free (value);
}

/* What GStreamer assumes of an untagged frame depends on its size and format,
 * so the output states what held for the input. */
static void
state_color (GstBaseTransform *trans, GstCaps *in, GstCaps *out)
{
  GstStructure *structure = gst_caps_get_structure (out, 0);
  GstVideoInfo info;

  gst_structure_fixate_field (structure, "format");
  const GstVideoFormatInfo *format =
      gst_video_format_get_info (gst_video_format_from_string (
          gst_structure_get_string (structure, "format")));
  if (!gst_video_info_from_caps (&info, in))
    return;

  /* Gray has no use for a matrix, but GStreamer's converter needs this one. */
  if (GST_VIDEO_FORMAT_INFO_IS_GRAY (format) &&
      makes_gray (GST_CF_FILTER (trans))) {
    info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
    info.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_BT601;
  }
  prefer (trans, out, "colorimetry",
      gst_video_colorimetry_to_string (&info.colorimetry));

  if (format->w_sub[1] > 0 &&
      !gst_structure_has_field (gst_caps_get_structure (in, 0), "chroma-site"))
    prefer (trans, out, "chroma-site",
        gst_video_chroma_site_to_string (info.chroma_site));
}

static GstCaps *
gst_cf_filter_fixate_caps (GstBaseTransform *trans, GstPadDirection direction,
    GstCaps *caps, GstCaps *allowed)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (trans);
  g_autoptr (GstCaps) preferred =
      other_caps (trans, direction, caps, peer_wants_cuda_memory (trans));
  GstCaps *result =
      gst_caps_intersect_full (preferred, allowed, GST_CAPS_INTERSECT_FIRST);

  gst_caps_unref (allowed);
  if (gst_caps_is_empty (result))
    return result;

  result = gst_caps_make_writable (gst_caps_truncate (result));
  if (klass->fixate_size)
    klass->fixate_size (
        gst_caps_get_structure (caps, 0), gst_caps_get_structure (result, 0));
  state_color (trans, caps, result);
  return gst_caps_fixate (result);
}

static gboolean
parse_caps (GstCaps *caps, GstVideoInfo *info, GError **error)
{
  gint width = 0, height = 0;

  gst_structure_get (gst_caps_get_structure (caps, 0), "width", G_TYPE_INT,
      &width, "height", G_TYPE_INT, &height, NULL);
  if (width > CF_MAX_SIDE || height > CF_MAX_SIDE ||
      width * height > CF_MAX_PIXELS) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "A frame of %dx%d is too large: the limit is %d pixels a side, and %d "
        "(2^28) in all",
        width, height, CF_MAX_SIDE, CF_MAX_PIXELS);
    return FALSE;
  }

  if (!gst_video_info_from_caps (info, caps)) {
    g_autofree char *text = gst_caps_to_string (caps);

    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
        "These caps do not describe a video frame: %s", text);
    return FALSE;
  }
  return TRUE;
}

static void
compare_frames (GstCfFilter *filter, GstCfLinks *links)
{
  GstVideoInfo *in = &links->in_info, *out = &links->out_info;

  /* Only gray is made anew. Otherwise the two differ only if the input is
   * untagged and the peer insists on a tag, which then describes both. */
  if (!(GST_VIDEO_INFO_IS_GRAY (out) && makes_gray (filter)))
    in->colorimetry = out->colorimetry;

  links->same_frames = in->finfo == out->finfo && in->width == out->width &&
      in->height == out->height &&
      in->colorimetry.range == out->colorimetry.range;
}

static gboolean
gst_cf_filter_set_caps (GstBaseTransform *trans, GstCaps *in, GstCaps *out)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (trans);
  GstCfFilterPrivate *priv = gst_cf_filter_get_private (trans);
  GstCfLinks links = {
    .cuda_memory_in = gst_cf_caps_have_cuda_memory (in),
    .cuda_memory_out = gst_cf_caps_have_cuda_memory (out),
  };
  GError *error = NULL;

  gboolean valid = parse_caps (in, &links.in_info, &error) &&
      parse_caps (out, &links.out_info, &error);
  if (valid) {
    compare_frames (GST_CF_FILTER (trans), &links);
    priv->links = links;
  }
  if (!valid || !priv->engine->funcs->configure (priv->engine, &error)) {
    gst_cf_filter_fail (GST_ELEMENT (trans), error);
    return FALSE;
  }

  GST_INFO_OBJECT (trans, "%dx%d %s to %dx%d %s; the output is %s",
      links.in_info.width, links.in_info.height, links.in_info.finfo->name,
      links.out_info.width, links.out_info.height, links.out_info.finfo->name,
      links.cuda_memory_out ? "CUDAMemory, as the peer names it"
          : active_backend (trans) == GST_CF_BACKEND_CUDA
          ? "kept on the device until somebody maps it"
          : "system memory");
  if (klass->reset)
    klass->reset (GST_CF_FILTER (trans));
  return TRUE;
}

void
gst_cf_filter_class_init_caps (GstBaseTransformClass *klass)
{
  klass->transform_caps = gst_cf_filter_transform_caps;
  klass->fixate_caps = gst_cf_filter_fixate_caps;
  klass->set_caps = gst_cf_filter_set_caps;
}
