/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A setting is a property that only stores its value in a field of the element,
 * under the object lock. It can change while playing, and most are
 * controllable. Elements copy their settings once per frame. */
#pragma once

#include <gst/gst.h>

#define GST_CF_SETTING_FLAGS \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)
#define GST_CF_CONTROLLABLE (GST_CF_SETTING_FLAGS | GST_PARAM_CONTROLLABLE)

/* Far beyond saturation, and well inside single precision. */
#define GST_CF_MAX_GAIN 1e6

/* @offset is the field's place in the instance; its C type matches @pspec.
 * An array is a GValue, which starts with one element of its default. */
void gst_cf_install_setting (gpointer klass, guint offset, GParamSpec *pspec);

/* Gives all settings of a new @object their defaults. */
void gst_cf_settings_init (GObject *object);

/* Defines @name_get_type() from a list of GEnumValue. */
#define GST_CF_DEFINE_ENUM(Name, name, ...) \
  GType name##_get_type (void) \
  { \
    static const GEnumValue values[] = { __VA_ARGS__, { 0 } }; \
    static gsize type; \
\
    if (g_once_init_enter (&type)) \
      g_once_init_leave (&type, g_enum_register_static (#Name, values)); \
    return type; \
  }

/* The "border" setting, a CfBorder. */
GParamSpec *gst_cf_border_param_spec (void);

/* The "method" setting of a resize, a CfScaleMethod. */
GParamSpec *gst_cf_resize_param_spec (void);
