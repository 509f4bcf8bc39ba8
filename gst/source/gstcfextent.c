/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcfextent.h"

#include <fcntl.h>
#include <gst/gst.h>
#include <unistd.h>

enum {
  CONTAINER_UNSEEN,
  CONTAINER_MP4,
  CONTAINER_MATROSKA,
  CONTAINER_AVI,
  CONTAINER_OTHER,
};

#define EBML_HEADER 0x1a45dfa3
#define EBML_SEGMENT 0x18538067
#define EBML_CLUSTER 0x1f43b675

/* A top-level part of the file: a box, an element or a chunk. Only parts with
 * media count, since programs append all kinds of bytes to their files. */
typedef struct {
  guint64 size; /* It includes the header. With 0, the scan ends. */
  gboolean has_media, is_open_ended;
} Part;

static gboolean
is_named (const guint8 *name, const char *expected)
{
  return memcmp (name, expected, 4) == 0;
}

static Part
read_mp4_box (const guint8 *header)
{
  const guint8 *name = header + 4;
  guint64 size = GST_READ_UINT32_BE (header);

  if (size == 1)
    size = GST_READ_UINT64_BE (header + 8);
  return (Part){ size,
    .has_media = is_named (name, "mdat") || is_named (name, "moov") ||
        is_named (name, "moof"),
    .is_open_ended = size == 0 || is_named (name, "moof") };
}

/* The position of the first set bit gives the length of the size in bytes. If
 * all other bits are set, the size is unknown, and the element's children
 * follow. */
static Part
read_matroska_element (const guint8 *header)
{
  guint32 id = GST_READ_UINT32_BE (header);
  int length = 9 - (int) g_bit_storage (header[4]);

  if (id >> 28 != 1 || header[4] == 0)
    return (Part){ 0 };

  guint64 unknown = (G_GUINT64_CONSTANT (1) << 7 * length) - 1;
  guint64 size = GST_READ_UINT64_BE (header + 4) >> 8 * (8 - length) & unknown;
  return (Part){ 4 + length + (size == unknown ? 0 : size),
    .has_media = id == EBML_SEGMENT || id == EBML_CLUSTER,
    .is_open_ended = size == unknown };
}

static Part
read_avi_chunk (const guint8 *header)
{
  guint32 size = GST_READ_UINT32_LE (header + 4);

  if (!is_named (header, "RIFF"))
    return (Part){ 0 };
  if (size == 0 || size == G_MAXUINT32)
    return (Part){ .is_open_ended = TRUE };
  return (Part){ (guint64) size + 8, .has_media = TRUE };
}

static int
identify (const guint8 *header)
{
  if (is_named (header + 4, "ftyp"))
    return CONTAINER_MP4;
  if (GST_READ_UINT32_BE (header) == EBML_HEADER)
    return CONTAINER_MATROSKA;
  return is_named (header + 8, "AVI ") ? CONTAINER_AVI : CONTAINER_OTHER;
}

static void
read_header (GstCfExtent *self)
{
  if (self->container == CONTAINER_UNSEEN)
    self->container = identify (self->header);

  Part part = self->container == CONTAINER_MP4 ? read_mp4_box (self->header)
      : self->container == CONTAINER_MATROSKA
      ? read_matroska_element (self->header)
      : self->container == CONTAINER_AVI ? read_avi_chunk (self->header)
                                         : (Part){ 0 };

  self->is_open_ended |= part.is_open_ended;
  if (part.size == 0 || part.size > G_MAXINT64 - self->header_offset) {
    self->container = CONTAINER_OTHER;
    return;
  }

  self->header_offset += part.size;
  if (part.has_media)
    self->declared_size = self->header_offset;

  /* After a short part, the next header begins in the bytes already read. */
  gsize used = MIN (part.size, sizeof self->header);
  self->header_size -= used;
  memmove (self->header, self->header + used, self->header_size);
}

void
gst_cf_extent_feed (
    GstCfExtent *self, guint64 offset, const guint8 *data, gsize size)
{
  while (self->container != CONTAINER_OTHER) {
    guint64 wanted = self->header_offset + self->header_size;

    if (wanted < offset || wanted - offset >= size)
      return;

    gsize count =
        MIN (sizeof self->header - self->header_size, size - (wanted - offset));
    memcpy (self->header + self->header_size, data + (wanted - offset), count);
    self->header_size += count;
    if (self->header_size == sizeof self->header)
      read_header (self);
  }
}

guint64
gst_cf_extent_read_file (GstCfExtent *self, const char *path)
{
  int file = open (path, O_RDONLY | O_CLOEXEC);
  guint8 bytes[sizeof self->header];

  if (file < 0)
    return 0;

  while (self->container != CONTAINER_OTHER) {
    guint64 offset = self->header_offset + self->header_size;
    gssize count = pread (file, bytes, sizeof bytes, offset);

    if (count <= 0)
      break;
    gst_cf_extent_feed (self, offset, bytes, count);
  }

  off_t size = lseek (file, 0, SEEK_END);
  close (file);
  return MAX (size, 0);
}
