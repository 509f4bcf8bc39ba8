/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pad templates of the base class's subclasses. */
#include "config.h"

#include "gst/base/gstcffilter-private.h"
#include "gst/engine/gstcfbuffer.h"
#include "gst/engine/gstcfformat.h"

#define ANY_SIDE "(int) [ 1, " G_STRINGIFY (CF_MAX_SIDE) " ]"
#define ANY_SIZE \
  ", width = " ANY_SIDE ", height = " ANY_SIDE \
  ", framerate = " GST_VIDEO_FPS_RANGE
#define RAW_CAPS(feature, formats) \
  "video/x-raw(" feature "), format = (string) { " formats "%s }" ANY_SIZE

/* The caps live as long as the class. */
static GstCaps *
parse_class_caps (const char *text)
{
  GstCaps *caps = gst_caps_from_string (text);

  GST_MINI_OBJECT_FLAG_SET (caps, GST_MINI_OBJECT_FLAG_MAY_BE_LEAKED);
  return caps;
}

GstCaps *
gst_cf_caps_with_compositions (const GstCaps *caps)
{
  GstCaps *marked = gst_caps_copy (caps);

  for (guint i = 0; i < gst_caps_get_size (marked); i++)
    gst_caps_features_add (gst_caps_get_features (marked, i),
        GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
  return marked;
}

static const char *
extra_formats (GstCfPads pads)
{
  return pads & GST_CF_PADS_RGB10 ? ", " GST_CF_RGB10_FORMATS : "";
}

static void
add_pad (GstCfFilterClass *klass, GstPadDirection direction, GstCfPads pads)
{
  const char *extra = extra_formats (pads);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_append_printf (text,
      RAW_CAPS (GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY, GST_CF_FORMATS), extra);
#ifdef HAVE_CUDA
  g_string_append_printf (text,
      "; " RAW_CAPS (GST_CF_CUDA_MEMORY_FEATURE, GST_CF_CUDA_MEMORY_FORMATS),
      extra);
#endif
  g_string_append_printf (text,
      "; " RAW_CAPS (GST_CAPS_FEATURE_FORMAT_INTERLACED,
          GST_CF_FORMATS) ", interlace-mode = (string) alternate",
      extra);
  if (direction == GST_PAD_SINK && pads & GST_CF_PADS_COMPOSITIONS_IN) {
    g_autoptr (GstCaps) plain = gst_caps_from_string (text->str);
    g_autoptr (GstCaps) marked = gst_cf_caps_with_compositions (plain);
    g_autofree char *more = gst_caps_to_string (marked);

    g_string_append_printf (text, "; %s", more);
  }
  if (direction == GST_PAD_SINK && pads & GST_CF_PADS_BAYER_IN)
    g_string_append (text,
        "; video/x-bayer, format = (string) { " GST_CF_BAYER_FORMATS
        " }" ANY_SIZE);
  if (pads & GST_CF_PADS_TENSORS)
    g_string_append (text, "; " GST_CF_TENSOR_CAPS (GST_CF_TENSOR_TYPES));
  if (direction == GST_PAD_SRC && pads & GST_CF_PADS_ONLY_TENSORS_OUT)
    g_string_assign (text,
        GST_CF_TENSOR_CAPS (
            "float32, float16, uint8") ", framerate = " GST_VIDEO_FPS_RANGE);

  g_autoptr (GstCaps) caps = parse_class_caps (text->str);
  gst_element_class_add_pad_template (GST_ELEMENT_CLASS (klass),
      gst_pad_template_new (direction == GST_PAD_SINK ? "sink" : "src",
          direction, GST_PAD_ALWAYS, caps));
}

void
gst_cf_filter_class_add_pads (GstCfFilterClass *klass, GstCfPads pads)
{
  g_autofree char *all =
      g_strconcat (GST_CF_FORMATS, extra_formats (pads), NULL);
  g_auto (GStrv) names = g_strsplit (all, ", ", -1);
  g_autofree char *common = g_strdup_printf (
      "video/x-raw, format = (string) { " GST_CF_COMMON_FORMATS "%s }; "
      "video/x-raw(" GST_CF_CUDA_MEMORY_FEATURE "), "
      "format = (string) { " GST_CF_COMMON_CUDA_FORMATS " }",
      pads & GST_CF_PADS_COMMON_BIG_ENDIAN ? ", GRAY16_BE" : "");

  klass->n_formats = g_strv_length (names);
  g_assert (klass->n_formats <= GST_CF_MAX_FORMATS);
  for (guint i = 0; i < klass->n_formats; i++)
    klass->formats[i] = gst_cf_format_from_name (names[i]);
  klass->pads = pads;
  klass->common_caps = parse_class_caps (common);

  add_pad (klass, GST_PAD_SINK, pads);
  add_pad (klass, GST_PAD_SRC, pads);
}
