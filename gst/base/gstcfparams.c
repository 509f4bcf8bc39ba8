/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfparams.h"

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

GParamSpec *
gst_cf_color_param_spec (const char *blurb, guint32 initial)
{
  return g_param_spec_uint (
      "color", "Color", blurb, 0, G_MAXUINT32, initial, GST_CF_CONTROLLABLE);
}

/* Returns FALSE unless @pspec is an int, an unsigned int or a double. */
static gboolean
get_range (GParamSpec *pspec, gdouble *least, gdouble *most)
{
  if (G_IS_PARAM_SPEC_INT (pspec)) {
    *least = G_PARAM_SPEC_INT (pspec)->minimum;
    *most = G_PARAM_SPEC_INT (pspec)->maximum;
  } else if (G_IS_PARAM_SPEC_UINT (pspec)) {
    *least = G_PARAM_SPEC_UINT (pspec)->minimum;
    *most = G_PARAM_SPEC_UINT (pspec)->maximum;
  } else if (G_IS_PARAM_SPEC_DOUBLE (pspec)) {
    *least = G_PARAM_SPEC_DOUBLE (pspec)->minimum;
    *most = G_PARAM_SPEC_DOUBLE (pspec)->maximum;
  } else {
    return FALSE;
  }
  return TRUE;
}

static void
drop_validation (gpointer klass, gpointer unused)
{
  G_PARAM_SPEC_CLASS (klass)->value_validate = NULL;
#if GLIB_CHECK_VERSION(2, 74, 0)
  G_PARAM_SPEC_CLASS (klass)->value_is_valid = NULL;
#endif
}

GParamSpec *
gst_cf_param_spec_admit_all (GParamSpec *pspec)
{
  gdouble least, most;
  GTypeQuery parent;

  if (!get_range (pspec, &least, &most))
    return pspec;

  /* Classes are initialised under GLib's lock, so two threads cannot register
   * this type at once. */
  g_type_query (G_PARAM_SPEC_TYPE (pspec), &parent);
  g_autofree char *name = g_strconcat ("GstCf", parent.type_name, NULL);
  GType type = g_type_from_name (name);
  if (!type)
    type = g_type_register_static_simple (parent.type, name, parent.class_size,
        drop_validation, parent.instance_size, NULL, 0);

  GParamSpec *copy =
      g_param_spec_internal (type, pspec->name, g_param_spec_get_nick (pspec),
          g_param_spec_get_blurb (pspec), pspec->flags);
  memcpy (copy + 1, pspec + 1, parent.instance_size - sizeof *pspec);
  g_param_spec_sink (pspec);
  return copy;
}

gboolean
gst_cf_param_check_range (
    GParamSpec *pspec, const GValue *value, GError **error)
{
  GValue converted = G_VALUE_INIT;
  gdouble least, most;

  if (!get_range (pspec, &least, &most))
    return TRUE;

  g_value_transform (value, g_value_init (&converted, G_TYPE_DOUBLE));
  gdouble number = g_value_get_double (&converted);
  if (number >= least && number <= most)
    return TRUE;

  if (most == G_MAXINT)
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "%s is %.12g, and must be at least %.12g", pspec->name, number, least);
  else
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
        "%s is %.12g, and must be from %.12g to %.12g", pspec->name, number,
        least, most);
  return FALSE;
}
