/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The readers of the files that properties name share these functions. */
#pragma once

#include <gst/gst.h>

/* Sets an error about a file's contents, and is FALSE. */
#define GST_CF_REFUSE_FILE(error, ...) \
  (g_set_error ( \
       error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, __VA_ARGS__), \
      FALSE)

/* Fails unless @location is a regular file, because opening a pipe could block
 * for ever. */
gboolean gst_cf_file_get_size (
    const char *location, gsize *size, GError **error);

/* Returns the contents of such a file, followed by a NUL, or NULL. A file of
 * more than @max_mebibytes is not read. */
char *gst_cf_file_read (
    const char *location, int max_mebibytes, gsize *length, GError **error);
