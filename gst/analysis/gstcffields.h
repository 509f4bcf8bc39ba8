/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions put fields into messages and custom metas. GStreamer would
 * copy each item of a long array for each of them, so they share the arrays
 * instead. A copy that an application makes is its own. */
#pragma once

#include <gst/gst.h>

/* This holds a reference count for fields that no longer change. */
typedef struct {
  GstStructure *fields;
} GstCfShared;

/* This takes ownership of @fields. */
GstCfShared *gst_cf_shared_new (GstStructure *fields);
void gst_cf_shared_unref (GstCfShared *shared);

/* Returns an element message with the fields of @shared. */
GstMessage *gst_cf_shared_to_message (GstCfShared *shared, GstElement *source);
/* Sets the fields of @shared in the custom meta @name. */
void gst_cf_shared_attach (
    GstCfShared *shared, GstBuffer *buffer, const char *name);

/* Every custom meta needs a transform function, because GStreamer 1.20's own
 * leaves the copy's fields tied to the original buffer, which may be freed. */
gboolean gst_cf_copy_fields_meta (GstBuffer *to, GstCustomMeta *meta,
    GstBuffer *from, GQuark type, gpointer data, gpointer unused);
/* Registers a custom meta that survives conversion and scaling, unless it is
 * already registered. */
void gst_cf_register_fields_meta (const char *name);
/* Both return the fields of the custom meta @name. If @buffer lacks it, the
 * first returns NULL and the second adds it. */
GstStructure *gst_cf_buffer_find_fields (GstBuffer *buffer, const char *name);
GstStructure *gst_cf_buffer_ensure_fields (GstBuffer *buffer, const char *name);
