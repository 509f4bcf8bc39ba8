/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These are the specifications of properties that several elements have. */
#pragma once

#include <gst/gst.h>

#define GST_CF_SETTING_FLAGS \
  (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)
#define GST_CF_CONTROLLABLE (GST_CF_SETTING_FLAGS | GST_PARAM_CONTROLLABLE)

/* This gain is enough to saturate any sample, and fits easily into a float. */
#define GST_CF_MAX_GAIN 1e6

/* Defines @name_get_type() from a list of GEnumValue. */
#define GST_CF_DEFINE_ENUM(Name, name, ...) \
  GST_CF_DEFINE_VALUES (GEnumValue, g_enum, Name, name, __VA_ARGS__)
/* Defines @name_get_type() from a list of GFlagsValue. */
#define GST_CF_DEFINE_FLAGS(Name, name, ...) \
  GST_CF_DEFINE_VALUES (GFlagsValue, g_flags, Name, name, __VA_ARGS__)
#define GST_CF_DEFINE_VALUES(Value, kind, Name, name, ...) \
  GType name##_get_type (void) \
  { \
    static const Value values[] = { __VA_ARGS__, { 0 } }; \
    static gsize type; \
\
    if (g_once_init_enter (&type)) \
      g_once_init_leave (&type, kind##_register_static (#Name, values)); \
    return type; \
  }

/* The property "border" is a CfBorder. */
GParamSpec *gst_cf_border_param_spec (void);

/* The property "method" of a resize is a CfScaleMethod. */
GParamSpec *gst_cf_resize_param_spec (void);

/* Pass the value of the property "color" through
 * gst_cf_color_make_visible(). */
GParamSpec *gst_cf_color_param_spec (const char *blurb, guint32 initial);

/* Users write 0xff0000 for red, so an alpha of 0 stands for opaque. */
static inline guint32
gst_cf_color_make_visible (guint32 color)
{
  return color >> 24 ? color : color | 0xff000000;
}

/* GLib only prints a warning for a number that is out of range, and the
 * pipeline would run on with the old value. This takes ownership of @pspec, and
 * returns one that states the same range but lets any number through, so that
 * the element can report the mistake. */
GParamSpec *gst_cf_param_spec_admit_all (GParamSpec *pspec);

/* Fails, and names the limits, if @value is outside the range of @pspec. */
gboolean gst_cf_param_check_range (
    GParamSpec *pspec, const GValue *value, GError **error);
