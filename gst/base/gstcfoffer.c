/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfoffer.h"

#include "gst/base/gstcfupstream.h"
#include "gst/base/gstcfvideocrop.h"
#include "gst/engine/gstcfbuffer.h"
#include "gst/engine/gstcfengine.h"
#include "gst/engine/gstcfformat.h"

/* This feature is never negotiated, because our own memory uses plain caps. It
 * only appears as the filter of a caps query. A tee intersects the answers of
 * its branches, so the result tells whether all of them take our memory. */
#define OWN_MEMORY_FEATURE "memory:CudaFiltersMemory"

gboolean
gst_cf_downstream_takes (const GstCfTerms *terms, GstCaps *caps)
{
  g_autoptr (GstCaps) taken = gst_pad_peer_query_caps (terms->srcpad, caps);

  return gst_caps_can_intersect (taken, caps);
}

/* Our elements take CUDAMemory, but between them our own memory is better,
 * because it holds gray and needs no wait. So CUDAMemory is used only if
 * downstream lists it and does not take ours in every branch. */
static gboolean
downstream_wants_cuda_memory (const GstCfTerms *terms)
{
  g_autoptr (GstCaps) own =
      gst_caps_from_string ("video/x-raw(" OWN_MEMORY_FEATURE ")");

  if (!terms->makes_cuda_memory || gst_cf_downstream_takes (terms, own))
    return FALSE;

  g_autoptr (GstCaps) all = gst_pad_peer_query_caps (terms->srcpad, NULL);
  return gst_cf_caps_have_cuda_memory (all) &&
      !gst_cf_pad_meets_videocrop (terms->srcpad);
}

gboolean
gst_cf_offer_own_memory (const GstCfTerms *terms, GstQuery *query)
{
  const GstCfOutput *output = &terms->output;
  GstCaps *filter = NULL;

  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    gst_query_parse_caps (query, &filter);
  if (!filter || !gst_cf_caps_name_feature (filter, OWN_MEMORY_FEATURE))
    return FALSE;

  /* In passthrough, an element wants the memory that downstream wants. */
  gboolean wants_cuda_memory = !output->resizes &&
      output->picture == GST_CF_PICTURE_LIKE_INPUT && output->is_passthrough &&
      downstream_wants_cuda_memory (terms);

  gst_query_set_caps_result (query, wants_cuda_memory ? GST_CAPS_NONE : filter);
  return TRUE;
}

/* Returns whether both formats are gray, or both 8-bit RGB. An element that
 * converts between such formats itself loses less than a converter before it
 * would: a gain then applies to all 16 bits of gray, for example. */
static gboolean
are_of_one_kind (const GstVideoFormatInfo *in, const GstVideoFormatInfo *out)
{
  if (GST_VIDEO_FORMAT_INFO_IS_GRAY (in))
    return GST_VIDEO_FORMAT_INFO_IS_GRAY (out);
  return GST_VIDEO_FORMAT_INFO_IS_RGB (in) && in->depth[0] == 8 &&
      GST_VIDEO_FORMAT_INFO_IS_RGB (out) && out->depth[0] == 8;
}

/* @near is a format on the pad of @direction, and @far one on the other pad. */
static int
rank_formats (const GstCfOutput *output, GstPadDirection direction,
    const GstVideoFormatInfo *near, const GstVideoFormatInfo *far)
{
  if (direction == GST_PAD_SINK)
    return gst_cf_output_rank_format (output, near, far);
  if (output->converts && output->picture == GST_CF_PICTURE_LIKE_INPUT &&
      near != far && are_of_one_kind (far, near))
    return 2;
  return gst_cf_output_rank_format (output, far, near);
}

/* A list of formats is slow to intersect, and each element of a chain would
 * multiply the lists. So an offer notes which formats it has named, with which
 * other fields, and does not name them again. */
typedef struct {
  const GstCfTerms *terms;
  GstPadDirection direction;
  /* These are the formats of the sink pad's template. In a set of formats, bit
   * i stands for format i. */
  const GstVideoFormatInfo *formats[64];
  int n_formats;
  GArray *named;
} Offer;

typedef struct {
  GstStructure *fields; /* These are all fields but the format. */
  gboolean alternates;
  guint64 formats;
} Named;

#define BIT(i) (G_GUINT64_CONSTANT (1) << (i))

static void
clear_named (gpointer named)
{
  gst_structure_free (((Named *) named)->fields);
}

static void
offer_init (Offer *offer, const GstCfTerms *terms, GstPadDirection direction)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (terms->sinkpad);
  const GValue *names =
      gst_structure_get_value (gst_caps_get_structure (template, 0), "format");

  *offer =
      (Offer){ terms, direction, .n_formats = gst_value_list_get_size (names),
        .named = g_array_new (FALSE, FALSE, sizeof (Named)) };
  g_array_set_clear_func (offer->named, clear_named);
  g_assert (offer->n_formats < (int) G_N_ELEMENTS (offer->formats));
  for (int i = 0; i < offer->n_formats; i++)
    offer->formats[i] = gst_cf_format_from_name (
        g_value_get_string (gst_value_list_get_value (names, i)));
}

/* Returns the set of formats that the field @value allows. */
static guint64 /* NOLINTNEXTLINE(misc-no-recursion): lists seldom nest */
read_formats (const Offer *offer, const GValue *value)
{
  guint64 set = 0;

  if (!value)
    return BIT (offer->n_formats) - 1;
  if (GST_VALUE_HOLDS_LIST (value)) {
    for (guint i = 0; i < gst_value_list_get_size (value); i++)
      set |= read_formats (offer, gst_value_list_get_value (value, i));
  } else if (G_VALUE_HOLDS_STRING (value)) {
    const char *name = g_value_get_string (value);

    for (int i = 0; !set && i < offer->n_formats; i++)
      set = g_strcmp0 (name, offer->formats[i]->name) == 0 ? BIT (i) : 0;
  }
  return set;
}

/* Returns the other pad's natural formats of this @rank for the set @near.
 * @keeps_format tells whether each of them is natural for itself. */
static guint64
find_natural (
    const Offer *offer, guint64 near, int rank, gboolean *keeps_format)
{
  guint64 far = 0;

  *keeps_format = TRUE;
  for (int i = 0; i < offer->n_formats; i++) {
    for (int k = 0; k < offer->n_formats && !(far & BIT (i)); k++) {
      if (near & BIT (k) &&
          rank_formats (&offer->terms->output, offer->direction,
              offer->formats[k], offer->formats[i]) == rank) {
        far |= BIT (i);
        *keeps_format &= k == i;
      }
    }
  }
  return far;
}

/* Appends those formats of @named that are new, and takes its fields. */
static void
append_formats (GstCaps *caps, Offer *offer, Named named)
{
  GValue names = G_VALUE_INIT;

  for (guint i = 0; i < offer->named->len; i++) {
    const Named *earlier = &g_array_index (offer->named, Named, i);

    if (earlier->formats & named.formats &&
        earlier->alternates == named.alternates &&
        gst_structure_is_subset (named.fields, earlier->fields))
      named.formats &= ~earlier->formats;
  }
  g_array_append_val (offer->named, named);
  if (!named.formats)
    return;

  g_value_init (&names, GST_TYPE_LIST);
  for (int i = 0; i < offer->n_formats; i++) {
    GValue name = G_VALUE_INIT;

    if (!(named.formats & BIT (i)))
      continue;
    g_value_set_static_string (
        g_value_init (&name, G_TYPE_STRING), offer->formats[i]->name);
    gst_value_list_append_and_take_value (&names, &name);
  }

  GstStructure *structure = gst_structure_copy (named.fields);
  gst_structure_take_value (structure, "format", &names);
  gst_caps_append_structure (caps, structure);
}

/* Appends @structure with the other pad's natural formats of each rank. */
static void
append_natural_formats (
    GstCaps *caps, Offer *offer, GstStructure *structure, gboolean alternates)
{
  guint64 near =
      read_formats (offer, gst_structure_get_value (structure, "format"));

  gst_structure_remove_field (structure, "format");
  for (int rank = 1; rank <= GST_CF_N_FORMAT_RANKS; rank++) {
    gboolean keeps_format;
    guint64 far = find_natural (offer, near, rank, &keeps_format);

    if (!far)
      continue;

    GstStructure *fields = gst_structure_copy (structure);
    if (!keeps_format)
      gst_structure_remove_fields (fields, "colorimetry", "chroma-site", NULL);
    append_formats (caps, offer, (Named){ fields, alternates, far });
  }
}

/* Returns the other pad's formats and sizes for one @structure. */
static GstCaps *
other_frames (Offer *offer, const GstStructure *structure, gboolean alternates,
    GstCfFormats formats)
{
  const GstCfTerms *terms = offer->terms;
  g_autoptr (GstStructure) frame = gst_structure_copy (structure);
  GstCaps *frames = gst_caps_new_empty ();

  if (terms->output.resizes)
    gst_structure_set (frame, "width", GST_TYPE_INT_RANGE, 1, CF_MAX_SIDE,
        "height", GST_TYPE_INT_RANGE, 1, CF_MAX_SIDE, NULL);
  if (terms->output.resizes &&
      gst_structure_has_field (frame, "pixel-aspect-ratio"))
    gst_structure_set (frame, "pixel-aspect-ratio", GST_TYPE_FRACTION_RANGE, 1,
        G_MAXINT, G_MAXINT, 1, NULL);

  if (formats == GST_CF_ANY_FORMAT) {
    gst_structure_remove_fields (
        frame, "format", "colorimetry", "chroma-site", NULL);
    gst_structure_set_name (frame, "video/x-raw");
    gst_caps_append_structure (frames, gst_structure_copy (frame));
    gst_structure_set_name (frame, "video/x-bayer");
    gst_caps_append_structure (frames, gst_structure_copy (frame));
  } else if (!gst_structure_has_name (frame, "video/x-bayer")) {
    append_natural_formats (frames, offer, frame, alternates);
  }
  return frames;
}

static GstCaps *
merge (GstCaps *caps, const GstStructure *structure, const char *feature)
{
  return gst_caps_merge_structure_full (caps, gst_structure_copy (structure),
      gst_caps_features_new (feature, NULL));
}

/* Frames and the tensors that are made from them share only their rate. */
static GstCaps *
other_caps_of_tensor_maker (
    const GstCfTerms *terms, GstPadDirection direction, GstCaps *caps)
{
  GstCaps *result = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GValue *rate =
        gst_structure_get_value (gst_caps_get_structure (caps, i), "framerate");
    GstCaps *other = direction == GST_PAD_SINK
        ? gst_caps_new_full (
              gst_cf_tensor_info_to_structure (&terms->output.tensor), NULL)
        : gst_caps_make_writable (
              gst_pad_get_pad_template_caps (terms->sinkpad));

    if (rate)
      gst_caps_set_value (other, "framerate", rate);
    result = gst_caps_merge (result, other);
  }
  return result;
}

/* Appends a copy of @caps with the overlay composition feature, for an upstream
 * element that attaches its overlays instead of blending them. */
static void
append_with_compositions (GstCaps *caps)
{
  GstCaps *marked = gst_caps_copy (caps);

  for (guint i = 0; i < gst_caps_get_size (marked); i++)
    gst_caps_features_add (gst_caps_get_features (marked, i),
        GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
  gst_caps_append (caps, marked);
}

/* A decoder chooses CUDAMemory whenever it is offered. Only an element that
 * resizes takes the crop metas that a videocrop would then need. */
static GstCaps *
possible_inputs (const GstCfTerms *terms)
{
  GstCaps *caps = gst_pad_get_pad_template_caps (terms->sinkpad);

  if (!terms->output.resizes && gst_cf_pad_meets_videocrop (terms->sinkpad))
    return gst_cf_caps_drop_cuda_memory (caps);
  return caps;
}

/* The result is sorted by format first, and then by the kind of memory. */
static GstCaps *
other_caps (const GstCfTerms *terms, GstPadDirection direction, GstCaps *caps,
    GstCfFormats formats, gboolean cuda_memory_first)
{
  g_autoptr (GstCaps) result = gst_caps_new_empty ();
  g_autoptr (GstCaps) template = direction == GST_PAD_SINK
      ? gst_pad_get_pad_template_caps (terms->srcpad)
      : possible_inputs (terms);
  gboolean has_cuda_memory =
      direction == GST_PAD_SRC || terms->makes_cuda_memory;

  if (terms->output.tensor.rank) {
    gst_caps_take (
        &result, other_caps_of_tensor_maker (terms, direction, caps));
    return gst_caps_intersect_full (result, template, GST_CAPS_INTERSECT_FIRST);
  }

  Offer offer;
  offer_init (&offer, terms, direction);
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    if (gst_cf_structure_is_tensor (gst_caps_get_structure (caps, i))) {
      result = gst_caps_merge (result, gst_caps_copy_nth (caps, i));
      continue;
    }

    gboolean alternates = gst_caps_features_contains (
        gst_caps_get_features (caps, i), GST_CAPS_FEATURE_FORMAT_INTERLACED);
    g_autoptr (GstCaps) frames = other_frames (
        &offer, gst_caps_get_structure (caps, i), alternates, formats);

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
  g_array_unref (offer.named);
  if (gst_cf_caps_name_feature (
          template, GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION))
    append_with_compositions (result);
  return gst_caps_intersect_full (result, template, GST_CAPS_INTERSECT_FIRST);
}

GstCaps *
gst_cf_offer_outputs (
    const GstCfTerms *terms, GstCaps *caps, GstCfFormats formats)
{
  return other_caps (
      terms, GST_PAD_SINK, caps, formats, downstream_wants_cuda_memory (terms));
}

/* This takes ownership of @caps. */
static GstCaps *
filtered (GstCaps *caps, GstCaps *filter)
{
  if (filter)
    gst_caps_take (&caps,
        gst_caps_intersect_full (filter, caps, GST_CAPS_INTERSECT_FIRST));
  return caps;
}

/* Returns whether @filter names a format. A decoder asks about sizes with a
 * filter that names none, and then drops the formats that it cannot produce
 * from the answer. */
static gboolean
chooses_format (const GstCaps *filter)
{
  return filter && gst_caps_get_size (filter) > 0 &&
      gst_structure_has_field (gst_caps_get_structure (filter, 0), "format");
}

static gboolean
downstream_takes_nothing (const GstCfTerms *terms)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (terms->srcpad);

  return !gst_cf_downstream_takes (terms, template);
}

GstCaps *
gst_cf_offer_caps (const GstCfTerms *terms, GstPadDirection direction,
    GstCaps *caps, GstCaps *filter)
{
  /* If downstream accepts nothing, the template caps are offered anyway.
   * Upstream then sends its caps, and the error can name both sides. */
  if (direction == GST_PAD_SRC && gst_caps_is_empty (caps) &&
      downstream_takes_nothing (terms))
    return filtered (gst_pad_get_pad_template_caps (terms->sinkpad), filter);

  GstCaps *natural =
      other_caps (terms, direction, caps, GST_CF_NATURAL_FORMATS, FALSE);

  /* A converter upstream would pass through any format that it is offered. It
   * is offered only the natural formats, so that the conversion happens where
   * the pipeline's author has put the converter. Before tone mapping, however,
   * the converter would relabel HDR or cut its depth. And the branches of a
   * tee may have no natural format in common. */
  if (direction == GST_PAD_SRC && chooses_format (filter) &&
      !terms->output.maps_tones && gst_caps_can_intersect (natural, filter) &&
      !gst_cf_upstream_has_tee (terms->sinkpad))
    return filtered (natural, filter);
  return filtered (
      gst_caps_merge (natural,
          other_caps (terms, direction, caps, GST_CF_ANY_FORMAT, FALSE)),
      filter);
}
