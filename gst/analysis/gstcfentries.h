/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This parses lists of entries, which users write as GStreamer structures with
 * ';' between them. */
#pragma once

#include <gst/gst.h>

#define GST_CF_MAX_ENTRIES 64

typedef struct {
  const char *property; /* The name of the property that holds the list. */
  char *text; /* The entry as the user wrote it. */
  GstStructure *fields; /* Every value is a string. */
} GstCfEntry;

/* Returns an array of GstCfEntry with distinct names, and with no keys but
 * @keys, which end in NULL. @text may be NULL. */
GPtrArray *gst_cf_entries_parse (const char *property, const char *text,
    const char *const *keys, GError **error);

/* Sets an error that quotes @entry, and returns FALSE. */
gboolean gst_cf_entry_fail (const GstCfEntry *entry, GError **error,
    const char *format, ...) G_GNUC_PRINTF (3, 4);

/* Parses a finite number, which may have a fraction. */
gboolean gst_cf_parse_number (const char *text, gdouble *number);

/* Leaves @number as it is if @key is missing. */
gboolean gst_cf_entry_get_number (
    const GstCfEntry *entry, const char *key, gdouble *number, GError **error);
