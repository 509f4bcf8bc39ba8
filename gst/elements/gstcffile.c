/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcffile.h"

#include <errno.h>
#include <sys/stat.h>

gboolean
gst_cf_file_get_size (const char *location, gsize *size, GError **error)
{
  struct stat status;

  if (stat (location, &status) != 0)
    return GST_CF_REFUSE_FILE (error, "%s", g_strerror (errno));
  *size = status.st_size;
  return S_ISREG (status.st_mode) ||
      GST_CF_REFUSE_FILE (error, "it is not a regular file");
}

char *
gst_cf_file_read (
    const char *location, int max_mebibytes, gsize *length, GError **error)
{
  g_autoptr (GError) cause = NULL;
  char *contents = NULL;

  if (gst_cf_file_get_size (location, length, error) &&
      (*length <= (gsize) max_mebibytes << 20 ||
          GST_CF_REFUSE_FILE (
              error, "it is larger than the limit of %d MiB", max_mebibytes)) &&
      !g_file_get_contents (location, &contents, length, &cause))
    (void) GST_CF_REFUSE_FILE (error, "%s", cause->message);
  return contents;
}
