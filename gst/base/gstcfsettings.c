/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfsettings.h"

#include "kernels/pixel/filter.h"

GST_CF_DEFINE_ENUM (GstCfBorder, gst_cf_border,
    { CF_BORDER_REFLECT101, "Mirrored about the outermost pixel: cb|abc",
        "reflect101" },
    { CF_BORDER_REPLICATE, "The outermost pixel, repeated: aa|abc",
        "replicate" })

GParamSpec *
gst_cf_border_param_spec (void)
{
  return g_param_spec_enum ("border", "Border", "What lies beyond the frame",
      gst_cf_border_get_type (), CF_BORDER_REFLECT101, GST_CF_CONTROLLABLE);
}

GST_CF_DEFINE_ENUM (GstCfRescaleMethod, gst_cf_rescale_method,
    { CF_SCALE_LINEAR, "Bilinear", "linear" },
    { CF_SCALE_NEAREST, "The nearest pixel", "nearest" },
    { CF_SCALE_AREA, "The mean of the covered area; antialiases", "area" },
    { CF_SCALE_CUBIC, "Catmull-Rom; antialiases", "cubic" },
    { CF_SCALE_LANCZOS, "Lanczos with three lobes; antialiases", "lanczos" })

GParamSpec *
gst_cf_resize_param_spec (void)
{
  return g_param_spec_enum ("method", "Method", "How to resize",
      gst_cf_rescale_method_get_type (), CF_SCALE_LINEAR, GST_CF_CONTROLLABLE);
}

G_DEFINE_QUARK (gst_cf_setting_offset, gst_cf_offset)

static void
set_setting (
    GObject *object, guint offset, const GValue *value, GParamSpec *pspec)
{
  gpointer field = G_STRUCT_MEMBER_P (object, offset);

  GST_OBJECT_LOCK (object);
  switch (G_TYPE_FUNDAMENTAL (pspec->value_type)) {
    case G_TYPE_BOOLEAN:
      *(gboolean *) field = g_value_get_boolean (value);
      break;
    case G_TYPE_ENUM:
      *(gint *) field = g_value_get_enum (value);
      break;
    case G_TYPE_FLAGS:
      *(guint *) field = g_value_get_flags (value);
      break;
    case G_TYPE_INT:
      *(gint *) field = g_value_get_int (value);
      break;
    case G_TYPE_UINT:
      *(guint *) field = g_value_get_uint (value);
      break;
    case G_TYPE_UINT64:
      *(guint64 *) field = g_value_get_uint64 (value);
      break;
    case G_TYPE_DOUBLE:
      *(gdouble *) field = g_value_get_double (value);
      break;
    case G_TYPE_STRING:
      g_free (*(gchar **) field);
      *(gchar **) field = g_value_dup_string (value);
      break;
    default:
      g_assert (GST_VALUE_HOLDS_ARRAY (value));
      g_value_copy (value, field);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
get_setting (GObject *object, guint offset, GValue *value, GParamSpec *pspec)
{
  gconstpointer field = G_STRUCT_MEMBER_P (object, offset);

  GST_OBJECT_LOCK (object);
  switch (G_TYPE_FUNDAMENTAL (pspec->value_type)) {
    case G_TYPE_BOOLEAN:
      g_value_set_boolean (value, *(const gboolean *) field);
      break;
    case G_TYPE_ENUM:
      g_value_set_enum (value, *(const gint *) field);
      break;
    case G_TYPE_FLAGS:
      g_value_set_flags (value, *(const guint *) field);
      break;
    case G_TYPE_INT:
      g_value_set_int (value, *(const gint *) field);
      break;
    case G_TYPE_UINT:
      g_value_set_uint (value, *(const guint *) field);
      break;
    case G_TYPE_UINT64:
      g_value_set_uint64 (value, *(const guint64 *) field);
      break;
    case G_TYPE_DOUBLE:
      g_value_set_double (value, *(const gdouble *) field);
      break;
    case G_TYPE_STRING:
      g_value_set_string (value, *(gchar *const *) field);
      break;
    default:
      g_value_copy (field, value);
  }
  GST_OBJECT_UNLOCK (object);
}

/* G_PARAM_CONSTRUCT would leave a zero where the given value is refused. */
void
gst_cf_settings_init (GObject *object)
{
  guint n_properties;
  g_autofree GParamSpec **properties = g_object_class_list_properties (
      G_OBJECT_GET_CLASS (object), &n_properties);

  for (guint i = 0; i < n_properties; i++) {
    GParamSpec *pspec = properties[i];
    guint offset = GPOINTER_TO_UINT (
        g_param_spec_get_qdata (pspec, gst_cf_offset_quark ()));

    if (offset && GST_IS_PARAM_SPEC_ARRAY_LIST (pspec))
      gst_value_array_append_value (
          g_value_init (G_STRUCT_MEMBER_P (object, offset), GST_TYPE_ARRAY),
          g_param_spec_get_default_value (
              GST_PARAM_SPEC_ARRAY_LIST (pspec)->element_spec));
    else if (offset)
      set_setting (
          object, offset, g_param_spec_get_default_value (pspec), pspec);
  }
}

void
gst_cf_install_setting (gpointer klass, guint offset, GParamSpec *pspec)
{
  GObjectClass *object_class = klass;

  object_class->set_property = set_setting;
  object_class->get_property = get_setting;
  g_param_spec_set_qdata (
      pspec, gst_cf_offset_quark (), GUINT_TO_POINTER (offset));
  g_object_class_install_property (object_class, offset, pspec);
}
