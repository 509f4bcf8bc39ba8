/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A setting is a property whose value is stored in a member of the element's
 * structure. While the element streams, a new value waits until the streaming
 * thread applies it between two frames. That thread therefore reads the members
 * without a lock; other threads take the object lock.
 *
 * An invalid value is an error at the start. Later it is a warning, and the
 * last good value stays. */
#pragma once

#include "gst/base/gstcfparams.h"

/* Checks the element's settings, and derives from them what is needed to
 * process frames. It must change nothing if it fails. */
typedef gboolean (*GstCfConfigureFunc) (GstElement *element, GError **error);

/* @offset is the offset of the member in the instance, and the member's C type
 * must match @pspec. An array is stored as a GValue, which at first holds one
 * item with the default value. */
void gst_cf_install_setting (gpointer klass, guint offset, GParamSpec *pspec);

/* A class that has other properties too calls these from its own accessors.
 * @offset is negative for a member of its private structure. */
void gst_cf_settings_set_property (
    GObject *object, guint offset, const GValue *value, GParamSpec *pspec);
void gst_cf_settings_get_property (
    GObject *object, guint offset, GValue *value, GParamSpec *pspec);

/* The settings are freed with @element. @configure may be NULL. */
void gst_cf_settings_init (GstElement *element, GstCfConfigureFunc configure);

/* This needs the element's final class, so a parent class cannot call it from
 * its instance_init(). */
void gst_cf_settings_set_defaults (GstElement *element);

/* Between the start and the stop, only the streaming thread writes the members
 * that hold settings. */
void gst_cf_settings_start (GstElement *element);
void gst_cf_settings_stop (GstElement *element);

/* Fails if a value that waits to be applied is out of its range. */
gboolean gst_cf_settings_check_ranges (GstElement *element, GError **error);

/* Applies the new values. It configures the element if there are any, if it has
 * not been configured since the start, or if the caps are new. */
gboolean gst_cf_settings_apply (
    GstElement *element, gboolean has_new_caps, GError **error);

/* Tells a GstCfConfigureFunc whether the setting at the given address has just
 * been set, even to the same value. At the start, this is true of every
 * setting. */
gboolean gst_cf_settings_was_set (gpointer element, gconstpointer member);
