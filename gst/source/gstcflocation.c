/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcflocation.h"

#include <errno.h>
#include <glib/gstdio.h>

#define SCHEME "[A-Za-z][A-Za-z0-9+.-]*://"
#define HIDDEN "***"

/* A pasted URL often has white space around it. In a file's name, white space
 * counts. Returns NULL if @text is not a URI. */
static char *
trim_uri (const char *text)
{
  if (!g_regex_match_simple ("^\\s*" SCHEME, text, G_REGEX_RAW, 0))
    return NULL;
  return g_strstrip (g_strdup (text));
}

/* People type a password as it is, and GStreamer would take an @ or a # in it
 * for the end of the credentials. */
static char *
escape_credentials (const char *uri)
{
  const char *start = strstr (uri, "://") + strlen ("://");
  const char *end = g_strrstr_len (start, strcspn (start, "/?"), "@");
  GString *escaped = g_string_new_len (uri, start - uri);

  if (end) {
    g_autofree char *credentials = g_strndup (start, end - start);

    g_string_append_uri_escaped (escaped, credentials,
        G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS ":%", FALSE);
  }
  return g_string_free (g_string_append (escaped, end ? end : start), FALSE);
}

static gboolean
resolve_path (GstCfLocation *location, const char *path, GError **error)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0) {
    const char *cause = g_strerror (errno);
    g_autofree char *name = gst_cf_location_redact (path);

    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "%s: there is no camera or file at %s%s", cause, name,
        g_str_has_prefix (path, "/dev/")
            ? ". \"ls /dev/video*\" lists the cameras that are plugged in."
            : "");
    return FALSE;
  }

  g_autofree char *folder = g_get_current_dir ();
  location->path = g_path_is_absolute (path)
      ? g_strdup (path)
      : g_build_filename (folder, path, NULL);
  location->uri = g_filename_to_uri (location->path, NULL, NULL);
  location->kind = S_ISCHR (status.st_mode) ? GST_CF_LOCATION_CAMERA
      : S_ISFIFO (status.st_mode)           ? GST_CF_LOCATION_PIPE
                                            : GST_CF_LOCATION_FILE;
  return TRUE;
}

gboolean
gst_cf_location_resolve (
    GstCfLocation *location, const char *text, GError **error)
{
  g_autofree char *uri = trim_uri (text);

  if (!uri)
    return resolve_path (location, text, error);

  if (gst_uri_has_protocol (uri, "file") ||
      gst_uri_has_protocol (uri, "v4l2")) {
    const char *escaped = strchr (strstr (uri, "://") + strlen ("://"), '/');
    g_autofree char *path = g_uri_unescape_string (escaped, NULL);

    return resolve_path (location, path ? path : uri, error);
  }

  location->kind = gst_uri_has_protocol (uri, "fd") ? GST_CF_LOCATION_PIPE
                                                    : GST_CF_LOCATION_NETWORK;
  location->uri = escape_credentials (uri);
  return TRUE;
}

void
gst_cf_location_clear (GstCfLocation *location)
{
  g_clear_pointer (&location->uri, g_free);
  g_clear_pointer (&location->path, g_free);
}

/* A mistyped URL is taken for a path, so paths are redacted too, where they
 * look as if they had a password or a query. */
char *
gst_cf_location_redact (const char *location)
{
  g_autofree char *uri = trim_uri (location);
  g_autofree char *text = g_utf8_make_valid (uri ? uri : location, -1);
  const char *rest = uri ? strstr (text, "://") + strlen ("://") : text;
  const char *query = strchr (rest, '?'), *at = strrchr (rest, '@');
  GString *safe = g_string_new_len (text, rest - text);

  if (at &&
      (memchr (rest, ':', at - rest) ||
          (uri && !memchr (rest, '/', at - rest)))) {
    g_string_append (safe, HIDDEN);
    /* Either the password has a ? or the query has an @, so everything is
     * hidden. */
    if (query && query < at)
      return g_string_free (safe, FALSE);
    rest = at;
  }

  if (query && (uri || strchr (query, '=')))
    g_string_append (
        g_string_append_len (safe, rest, query - rest), "?" HIDDEN);
  else
    g_string_append (safe, rest);
  return g_string_free (safe, FALSE);
}

static gboolean
redact_match (const GMatchInfo *match, GString *result, gpointer unused)
{
  g_autofree char *url = g_match_info_fetch (match, 0);
  g_autofree char *safe = gst_cf_location_redact (url);

  g_string_append (result, safe);
  return FALSE;
}

char *
gst_cf_location_redact_text (const char *location, const char *text)
{
  g_autoptr (GRegex) url = g_regex_new (SCHEME "\\S*[^\\s.,\"')]", 0, 0, NULL);
  g_autoptr (GString) quoted = g_string_new (text);
  g_autofree char *uri = trim_uri (location);
  const char *query = uri ? strchr (uri, '?') : NULL;

  /* The pattern would stop at a space in the query. */
  if (query && query[1])
    g_string_replace (quoted, query, "?" HIDDEN, 0);

  g_autofree char *valid = g_utf8_make_valid (quoted->str, -1);
  return g_regex_replace_eval (url, valid, -1, 0, 0, redact_match, NULL, NULL);
}
