/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions classify a location, and hide its secrets for display. */
#pragma once

#include <gst/gst.h>

typedef enum {
  GST_CF_LOCATION_FILE,
  GST_CF_LOCATION_PIPE, /* It ends like a file, but can be read only once. */
  GST_CF_LOCATION_CAMERA,
  GST_CF_LOCATION_NETWORK,
} GstCfLocationKind;

typedef struct {
  GstCfLocationKind kind;
  char *uri;
  char *path; /* It is NULL unless the location is in the file system. */
} GstCfLocation;

/* Fails if @text is a path at which nothing exists. */
gboolean gst_cf_location_resolve (
    GstCfLocation *location, const char *text, GError **error);
void gst_cf_location_clear (GstCfLocation *location);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GstCfLocation, gst_cf_location_clear)

/* Returns @location as UTF-8, with *** for its credentials and its query. */
char *gst_cf_location_redact (const char *location);

/* Returns @text with the secrets hidden in every URL, and in every quotation of
 * @location. */
char *gst_cf_location_redact_text (const char *location, const char *text);
