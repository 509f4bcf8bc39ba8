/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lists that users write as GStreamer structures with ';' between them. */
#pragma once

#include <gst/gst.h>

#define GST_CF_MAX_ENTRIES 64

typedef struct {
  const char *property; /* that the list is the value of */
  char *text; /* as it was written */
  GstStructure *fields; /* all strings */
} GstCfEntry;

/* Returns an array of GstCfEntry with distinct names, and with no keys but
 * @keys, which end in NULL. @text may be NULL. */
GPtrArray *gst_cf_entries_parse (const char *property, const char *text,
    const char *const *keys, GError **error);

/* Sets an error that quotes @entry, and returns FALSE. */
gboolean gst_cf_entry_fail (const GstCfEntry *entry, GError **error,
    const char *format, ...) G_GNUC_PRINTF (3, 4);

/* A finite number, whole or not. */
gboolean gst_cf_parse_number (const char *text, gdouble *number);

/* Leaves @number as it is if @key is missing. */
gboolean gst_cf_entry_get_number (
    const GstCfEntry *entry, const char *key, gdouble *number, GError **error);
