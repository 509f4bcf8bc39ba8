/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base class's answers to caps queries. */
#include "gst/base/gstcffilter-private.h"
#include "gst/engine/gstcfbuffer.h"
#include "gst/engine/gstcfformat.h"

/* Never negotiated, as our own memory travels under plain caps. It is only the
 * filter of a caps query, which a tee intersects over all its branches. */
#define OWN_MEMORY_FEATURE "memory:CudaFiltersMemory"

static GstBaseTransformClass *parent_class;

gboolean
gst_cf_filter_peer_takes (GstBaseTransform *trans, GstCaps *caps)
{
  g_autoptr (GstCaps) taken = gst_pad_peer_query_caps (trans->srcpad, caps);

  return gst_caps_can_intersect (taken, caps);
}

/* Our elements name CUDAMemory, but among themselves our own memory is better:
 * it holds gray, and needs no wait. So CUDAMemory is for peers that name it and
 * do not all take ours. */
gboolean
gst_cf_filter_peer_wants_cuda_memory (GstBaseTransform *trans)
{
  g_autoptr (GstCaps) own =
      gst_caps_from_string ("video/x-raw(" OWN_MEMORY_FEATURE ")");

  if (gst_cf_filter_peer_takes (trans, own))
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
  gboolean forwards = !klass->fixate_size &&
      gst_cf_filter_get_picture (trans) == GST_CF_PICTURE_LIKE_INPUT &&
      gst_cf_filter_is_neutral (trans);
  gboolean wants_cuda_memory = forwards &&
      gst_cf_filter_active_backend (trans) == GST_CF_BACKEND_CUDA &&
      gst_cf_filter_peer_wants_cuda_memory (trans);

  gst_query_set_caps_result (query, wants_cuda_memory ? GST_CAPS_NONE : filter);
  return TRUE;
}

static gboolean
is_gray_of (const GstVideoFormatInfo *in, const GstVideoFormatInfo *out)
{
  return out->format ==
      (in->depth[0] > 8 ? GST_VIDEO_FORMAT_GRAY16_LE : GST_VIDEO_FORMAT_GRAY8);
}

static gboolean
is_other_gray_of (const GstVideoFormatInfo *in, const GstVideoFormatInfo *out)
{
  return in != out && is_gray_of (in, out);
}

static gboolean
is_gray16 (const GstVideoFormatInfo *in, const GstVideoFormatInfo *out)
{
  return out->format == GST_VIDEO_FORMAT_GRAY16_LE;
}

static gboolean
is_gray8 (const GstVideoFormatInfo *in, const GstVideoFormatInfo *out)
{
  return out->format == GST_VIDEO_FORMAT_GRAY8;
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

/* @structure with the other natural formats, seen from the pad of @direction,
 * or NULL if there are none. */
static GstStructure *
related_formats (GstCfFilter *filter, GstPadDirection direction,
    const GstStructure *structure, GstCfFormatRelation relates)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (filter);
  const GValue *given = gst_structure_get_value (structure, "format");
  const GstVideoFormatInfo *near[GST_CF_MAX_FORMATS];
  g_auto (GValue) far = G_VALUE_INIT;
  guint n_near = 0;

  if (!relates)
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
      reached = direction == GST_PAD_SINK ? relates (near[j], format)
                                          : relates (format, near[j]);
    if (reached) {
      g_value_set_static_string (
          g_value_init (&name, G_TYPE_STRING), format->name);
      gst_value_list_append_and_take_value (&far, &name);
    }
  }
  if (gst_value_list_get_size (&far) == 0)
    return NULL;

  GstStructure *related = gst_structure_copy (structure);
  gst_structure_set_value (related, "format", &far);
  if (relates != klass->is_akin)
    gst_structure_remove_fields (related, "colorimetry", "chroma-site", NULL);
  return related;
}

static void
free_size (GstStructure *structure)
{
  gst_structure_set (structure, "width", GST_TYPE_INT_RANGE, 1, CF_MAX_SIDE,
      "height", GST_TYPE_INT_RANGE, 1, CF_MAX_SIDE, NULL);
  if (gst_structure_has_field (structure, "pixel-aspect-ratio"))
    gst_structure_set (structure, "pixel-aspect-ratio", GST_TYPE_FRACTION_RANGE,
        1, G_MAXINT, G_MAXINT, 1, NULL);
}

static void
append (GstCaps *caps, GstStructure *structure)
{
  if (structure)
    gst_caps_append_structure (caps, structure);
}

/* The other pad's formats and sizes for one structure, which it takes. */
static GstCaps *
other_frames (GstBaseTransform *trans, GstPadDirection direction,
    GstStructure *same, GstCfReach reach)
{
  GstCfFilter *filter = GST_CF_FILTER (trans);
  GstCfPicture picture = gst_cf_filter_get_picture (trans);
  gboolean to_gray = picture == GST_CF_PICTURE_GRAY;
  GstCaps *frames = gst_caps_new_empty ();

  if (GST_CF_FILTER_GET_CLASS (filter)->fixate_size)
    free_size (same);

  if (reach == GST_CF_REACH_ANY) {
    gst_structure_remove_fields (
        same, "format", "colorimetry", "chroma-site", NULL);
    gst_structure_set_name (same, "video/x-raw");
    append (frames, gst_structure_copy (same));
    gst_structure_set_name (same, "video/x-bayer");
    append (frames, same);
  } else if (picture == GST_CF_PICTURE_RGB ||
      gst_structure_has_name (same, "video/x-bayer")) {
    gst_structure_free (same);
  } else if (picture == GST_CF_PICTURE_NUMBERS) {
    append (frames, related_formats (filter, direction, same, is_gray16));
    append (frames, related_formats (filter, direction, same, is_gray8));
    gst_structure_free (same);
  } else if (to_gray && direction == GST_PAD_SINK) {
    append (frames, related_formats (filter, direction, same, is_gray_of));
    append (frames, same);
  } else {
    /* Gray stays apart from the formats that become gray: a converter upstream
     * would choose otherwise if it found them in one list. */
    GstStructure *related = related_formats (filter, direction, same,
        to_gray ? is_other_gray_of : GST_CF_FILTER_GET_CLASS (filter)->is_akin);

    append (frames, same);
    append (frames, related);
  }
  return frames;
}

static GstCaps *
merge (GstCaps *caps, const GstStructure *structure, const char *feature)
{
  return gst_caps_merge_structure_full (caps, gst_structure_copy (structure),
      gst_caps_features_new (feature, NULL));
}

/* Between frames and the tensors made of them, only the rate is shared. */
static GstCaps *
across_tensor_maker (
    GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps)
{
  GstCaps *result = gst_caps_new_empty ();

  /* This takes the settings, unless the streaming thread does. */
  gst_cf_filter_get_picture (trans);
  GST_OBJECT_LOCK (trans);
  GstCfTensorInfo tensor =
      GST_CF_FILTER_GET_CLASS (trans)->describe_tensor (GST_CF_FILTER (trans));
  GST_OBJECT_UNLOCK (trans);

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GValue *rate =
        gst_structure_get_value (gst_caps_get_structure (caps, i), "framerate");
    GstCaps *other = direction == GST_PAD_SINK
        ? gst_caps_new_full (gst_cf_tensor_info_to_structure (&tensor), NULL)
        : gst_caps_make_writable (
              gst_pad_get_pad_template_caps (trans->sinkpad));

    if (rate)
      gst_caps_set_value (other, "framerate", rate);
    result = gst_caps_merge (result, other);
  }
  return result;
}

/* In the order of the result, the format counts before the memory. */
GstCaps *
gst_cf_filter_other_caps (GstBaseTransform *trans, GstPadDirection direction,
    GstCaps *caps, GstCfReach reach, gboolean cuda_memory_first)
{
  g_autoptr (GstCaps) result = gst_caps_new_empty ();
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (
      direction == GST_PAD_SINK ? trans->srcpad : trans->sinkpad);
  /* The CPU can map CUDAMemory, but has none to give. */
  gboolean has_cuda_memory = direction == GST_PAD_SRC ||
      gst_cf_filter_active_backend (trans) != GST_CF_BACKEND_CPU;

  if (GST_CF_FILTER_GET_CLASS (trans)->describe_tensor) {
    gst_caps_take (&result, across_tensor_maker (trans, direction, caps));
    return gst_caps_intersect_full (result, template, GST_CAPS_INTERSECT_FIRST);
  }

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    if (gst_cf_structure_is_tensor (gst_caps_get_structure (caps, i))) {
      result = gst_caps_merge (result, gst_caps_copy_nth (caps, i));
      continue;
    }

    gboolean alternates = gst_caps_features_contains (
        gst_caps_get_features (caps, i), GST_CAPS_FEATURE_FORMAT_INTERLACED);
    g_autoptr (GstCaps) frames = other_frames (trans, direction,
        gst_structure_copy (gst_caps_get_structure (caps, i)), reach);

    for (guint j = 0; j < gst_caps_get_size (frames); j++) {
      const GstStructure *frame = gst_caps_get_structure (frames, j);

      if (alternates) {
        result = merge (result, frame, GST_CAPS_FEATURE_FORMAT_INTERLACED);
        continue;
      }
      if (has_cuda_memory && cuda_memory_first)
        result = merge (result, frame, GST_CF_CUDA_MEMORY_FEATURE);
      result = merge (result, frame, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);
      if (has_cuda_memory && !cuda_memory_first)
        result = merge (result, frame, GST_CF_CUDA_MEMORY_FEATURE);
    }
  }
  if (direction == GST_PAD_SRC &&
      GST_CF_FILTER_GET_CLASS (trans)->pads & GST_CF_PADS_COMPOSITIONS_IN)
    gst_caps_append (result, gst_cf_caps_with_compositions (result));
  return gst_caps_intersect_full (result, template, GST_CAPS_INTERSECT_FIRST);
}

/* Takes @caps. */
static GstCaps *
filtered (GstCaps *caps, GstCaps *filter)
{
  if (filter)
    gst_caps_take (&caps,
        gst_caps_intersect_full (filter, caps, GST_CAPS_INTERSECT_FIRST));
  return caps;
}

/* A decoder asks about sizes with a filter that names no format, and then drops
 * from the answer all that it cannot make. */
static gboolean
chooses_format (const GstCaps *filter)
{
  return filter && gst_caps_get_size (filter) > 0 &&
      gst_structure_has_field (gst_caps_get_structure (filter, 0), "format");
}

static gboolean
peer_takes_nothing (GstBaseTransform *trans)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (trans->srcpad);

  return !gst_cf_filter_peer_takes (trans, template);
}

/* The inputs for an output of @caps: common formats that need no conversion,
 * other such formats, then the rest. A converter upstream would pass on
 * whatever it is offered, so one that is choosing hears only of the first set
 * that suits it. */
static GstCaps *
input_caps (GstBaseTransform *trans, GstCaps *caps, GstCaps *filter)
{
  /* The caps then reach us, and the error can name both sides. */
  if (gst_caps_is_empty (caps) && peer_takes_nothing (trans))
    return filtered (gst_pad_get_pad_template_caps (trans->sinkpad), filter);

  GstCaps *natural = filtered (gst_cf_filter_other_caps (trans, GST_PAD_SRC,
                                   caps, GST_CF_REACH_NATURAL, FALSE),
      filter);
  GstCaps *result = gst_caps_intersect_full (natural,
      GST_CF_FILTER_GET_CLASS (trans)->common_caps, GST_CAPS_INTERSECT_FIRST);

  if (gst_caps_is_empty (result) || !chooses_format (filter))
    result = gst_caps_merge (result, gst_caps_ref (natural));
  if (gst_caps_is_empty (result) || !chooses_format (filter))
    result = gst_caps_merge (result,
        filtered (gst_cf_filter_other_caps (
                      trans, GST_PAD_SRC, caps, GST_CF_REACH_ANY, FALSE),
            filter));
  gst_caps_unref (natural);
  return result;
}

static GstCaps *
gst_cf_filter_transform_caps (GstBaseTransform *trans,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  if (direction == GST_PAD_SRC)
    return input_caps (trans, caps, filter);

  GstCaps *natural = gst_cf_filter_other_caps (
      trans, direction, caps, GST_CF_REACH_NATURAL, FALSE);
  GstCaps *any = gst_cf_filter_other_caps (
      trans, direction, caps, GST_CF_REACH_ANY, FALSE);
  return filtered (gst_caps_merge (natural, any), filter);
}

/* A frame that is too large is let in, so that the error can state the limit.
 */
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

void
gst_cf_filter_class_init_caps (GstBaseTransformClass *klass)
{
  parent_class = g_type_class_peek_parent (klass);

  klass->transform_caps = gst_cf_filter_transform_caps;
  klass->accept_caps = gst_cf_filter_accept_caps;
}
