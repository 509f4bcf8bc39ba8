/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfpixelmap.h"

#include "gst/elements/gstcffile.h"

#include <errno.h>
#include <gst/gst.h>
#include <math.h>
#include <stdio.h>

#define MAX_HEADER 4096
#define MAX_WORD 64
#define MAX_TRAILER 2 /* The file may end in a line end of up to 2 bytes. */

typedef struct {
  guint64 width, height;
  gboolean little_endian;
  gsize length; /* The number of bytes up to the end of the last word. */
} Header;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (FILE, fclose)

/* Skips white space and comments. A word must end before the text does. */
static gboolean
next_word (const char *text, gsize length, gsize *position, char word[MAX_WORD])
{
  gboolean in_comment = FALSE;
  gsize used = 0;

  for (; *position < length && used < MAX_WORD - 1; ++*position) {
    char c = text[*position];

    if (used == 0 && (c == '#' || in_comment)) {
      in_comment = c != '\n' && c != '\r';
    } else if (!g_ascii_isspace (c)) {
      word[used++] = g_ascii_isprint (c) ? c : '?';
    } else if (used > 0) {
      word[used] = '\0';
      return TRUE;
    }
  }
  return FALSE;
}

static gboolean
parse_header (const char *text, gsize length, Header *header, GError **error)
{
  char magic[MAX_WORD], width[MAX_WORD], height[MAX_WORD], scale[MAX_WORD];
  gsize *position = &header->length;
  char *end;

  if (!next_word (text, length, position, magic))
    return GST_CF_REFUSE_FILE (
        error, "it is empty, truncated or not a PFM file");
  if (g_str_equal (magic, "PF"))
    return GST_CF_REFUSE_FILE (
        error, "it has three channels, and a map has one");
  if (!g_str_equal (magic, "Pf"))
    return GST_CF_REFUSE_FILE (
        error, "it is not a PFM file, which starts with \"Pf\"");

  if (!next_word (text, length, position, width) ||
      !next_word (text, length, position, height) ||
      !next_word (text, length, position, scale))
    return GST_CF_REFUSE_FILE (error, "its header is truncated or too long");

  if (!g_ascii_string_to_unsigned (
          width, 10, 1, G_MAXUINT64, &header->width, NULL) ||
      !g_ascii_string_to_unsigned (
          height, 10, 1, G_MAXUINT64, &header->height, NULL))
    return GST_CF_REFUSE_FILE (
        error, "its header gives the size as %sx%s", width, height);

  /* Programs disagree on what the scale's magnitude means, so only its sign is
   * used. */
  gdouble value = g_ascii_strtod (scale, &end);
  if (*end || !isfinite (value) || value == 0)
    return GST_CF_REFUSE_FILE (
        error, "its header gives the scale as %s", scale);
  header->little_endian = value < 0;
  return TRUE;
}

/* Returns the offset of the samples. They follow the end of the header's last
 * line, or else the single white space character that the format requires. */
static gsize
find_samples (const char *text, gsize length, gsize header_length)
{
  gsize i = header_length;

  while (i < length && (text[i] == ' ' || text[i] == '\t' || text[i] == '\r'))
    i++;
  return (i < length && text[i] == '\n' ? i : header_length) + 1;
}

static gboolean
ends_in_line_end (FILE *file, long length)
{
  return fseek (file, -length, SEEK_END) == 0 &&
      (length == 1 || fgetc (file) == '\r') && fgetc (file) == '\n';
}

static gboolean
read_samples (FILE *file, const Header *header, CfPixelMap *map, GError **error)
{
  for (int y = map->height - 1; y >= 0; y--) {
    float *row = map->values + (gsize) y * map->width;

    if (fread (row, sizeof *row, map->width, file) != (gsize) map->width)
      return GST_CF_REFUSE_FILE (error, "it is truncated or unreadable");

    for (int x = 0; x < map->width; x++) {
      row[x] = header->little_endian ? GFLOAT_FROM_LE (row[x])
                                     : GFLOAT_FROM_BE (row[x]);
      if (!isfinite (row[x]))
        return GST_CF_REFUSE_FILE (
            error, "the value at (%d, %d) is not finite", x, y);
      map->mean += row[x];
    }
  }
  map->mean /= (double) map->width * map->height;
  return TRUE;
}

static gboolean
read_map (const char *location, CfPixelMap *map, GError **error)
{
  gsize size = sizeof (float) * map->width * map->height;
  char text[MAX_HEADER];
  Header header = { 0 };
  gsize file_size;

  if (!gst_cf_file_get_size (location, &file_size, error))
    return FALSE;

  g_autoptr (FILE) file = fopen (location, "rbe");
  if (!file)
    return GST_CF_REFUSE_FILE (error, "%s", g_strerror (errno));

  gsize length = fread (text, 1, sizeof text, file);
  if (!parse_header (text, length, &header, error))
    return FALSE;
  if (header.width != (guint) map->width ||
      header.height != (guint) map->height)
    return GST_CF_REFUSE_FILE (error,
        "its size is %" G_GUINT64_FORMAT "x%" G_GUINT64_FORMAT
        ", and the output is %dx%d",
        header.width, header.height, map->width, map->height);

  gsize start = find_samples (text, length, header.length);
  gsize present = MAX (file_size, length) - start;
  if (present < size)
    return GST_CF_REFUSE_FILE (error,
        "it is truncated: it has %zu of %zu bytes of samples", present, size);

  /* Otherwise 64-bit floats, NumPy's default, would be misread without an
   * error. */
  if (present - size > MAX_TRAILER)
    return GST_CF_REFUSE_FILE (error,
        "it has %zu bytes of samples, and 32-bit floats take %zu", present,
        size);

  if (present > size && !ends_in_line_end (file, present - size))
    return GST_CF_REFUSE_FILE (
        error, "it has stray bytes before or after its samples");

  if (fseek (file, start, SEEK_SET) != 0)
    return GST_CF_REFUSE_FILE (error, "%s", g_strerror (errno));
  if (!(map->values = g_try_malloc (size)))
    return GST_CF_REFUSE_FILE (error, "there is not enough memory for it");
  return read_samples (file, &header, map, error);
}

static void
name_map (const char *kind, const char *location, GError **error)
{
  g_autofree char *name = g_filename_display_name (location);

  g_prefix_error (error, "Cannot use the %s map \"%s\": ", kind, name);
}

gboolean
gst_cf_pixel_map_exists (const char *kind, const char *location, GError **error)
{
  gsize size;

  if (gst_cf_file_get_size (location, &size, error))
    return TRUE;
  name_map (kind, location, error);
  return FALSE;
}

CfPixelMap *
gst_cf_pixel_map_load (const char *kind, const char *location, int width,
    int height, GError **error)
{
  static gint serial;
  CfPixelMap *map = g_new0 (CfPixelMap, 1);

  map->width = width;
  map->height = height;
  map->serial = g_atomic_int_add (&serial, 1) + 1;
  if (read_map (location, map, error))
    return map;

  name_map (kind, location, error);
  gst_cf_pixel_map_free (map);
  return NULL;
}

void
gst_cf_pixel_map_free (CfPixelMap *map)
{
  g_free (map->values);
  g_free (map);
}
