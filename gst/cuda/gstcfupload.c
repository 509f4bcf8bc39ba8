/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfupload.h"

#include "kernels/core/threads.h"
#include "kernels/device/bands.h"

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* PCIe transfers are fastest in aligned lines of this many bytes. */
#define LINE_BYTES 64

/* A thread stages this much at a time. Without helpers it takes larger pieces,
 * because each costs it a driver call. */
#define PIECE_BYTES (128 * 1024)
#define LONE_PIECE_BYTES (1024 * 1024)
/* One core copies this many bytes to pinned memory in a microsecond. */
#define STAGED_BYTES 4096
/* Further threads cost CPU time, so staging takes only as many as it needs to
 * finish within this share of the time between frames. */
#define SHARE_OF_PERIOD 0.125

/* Widens @rect to multiples of LINE_BYTES, or to whole rows if it then covers
 * more than half of a row. */
static CfRect
widen (CfRect rect, int row_bytes)
{
  int left = rect.x / LINE_BYTES * LINE_BYTES;
  int right = MIN (
      cf_ceil_div (rect.x + rect.width, LINE_BYTES) * LINE_BYTES, row_bytes);

  if (right - left > row_bytes / 2)
    return (CfRect){ 0, rect.y, row_bytes, rect.height };
  return (CfRect){ left, rect.y, right - left, rect.height };
}

static void
add_part (GstCfUpload *upload, int plane, CfRect rect)
{
  if (rect.width > 0 && rect.height > 0)
    upload->parts[upload->n_parts++] = (GstCfPart){ plane, rect };
}

static void
add_difference (GstCfUpload *upload, int plane, CfRect outer, CfRect inner)
{
  int right = inner.x + inner.width, bottom = inner.y + inner.height;

  if (inner.width == 0) {
    add_part (upload, plane, outer);
    return;
  }
  add_part (upload, plane,
      (CfRect){ outer.x, outer.y, outer.width, inner.y - outer.y });
  add_part (upload, plane,
      (CfRect){ outer.x, inner.y, inner.x - outer.x, inner.height });
  add_part (upload, plane,
      (CfRect){ right, inner.y, outer.x + outer.width - right, inner.height });
  add_part (upload, plane,
      (CfRect){
          outer.x, bottom, outer.width, outer.y + outer.height - bottom });
}

void
gst_cf_upload_plan (GstCfUpload *upload, const CfImage *image,
    const GstCfCoverage *before, const CfFootprint *needed)
{
  gboolean was_empty = TRUE;

  *upload = (GstCfUpload){ .completes = TRUE };
  for (int i = 0; i < image->format.n_planes; i++) {
    int row_bytes = cf_image_row_bytes (image, i);
    CfRect after = cf_rect_around (before->plane[i],
        widen (cf_footprint_in_plane (needed, image, i), row_bytes));

    add_difference (upload, i, after, before->plane[i]);
    upload->after.plane[i] = after;
    upload->completes &=
        after.width == row_bytes && after.height == cf_image_rows (image, i);
    was_empty &= before->plane[i].width == 0;
  }
  upload->is_whole = was_empty && upload->completes;
}

/* Returns @part of @image as a gray image with one byte per pixel. */
static CfImage
view_part (const CfImage *image, const GstCfPart *part)
{
  const CfPlane *plane = &image->plane[part->plane];

  return (CfImage){
    .format = { .n_planes = 1, .n_components = 1, .component[0].step = 1 },
    .width = part->rect.width,
    .height = part->rect.height,
    .plane[0] = { plane->data + part->rect.y * plane->stride + part->rect.x,
        plane->stride },
  };
}

static gboolean
queue_part (const GstCfPart *part, CfStream *stream, const CfImage *from,
    CfMemoryKind kind, const CfImage *to, GError **error)
{
  CfImage source = view_part (from, part), target = view_part (to, part);

  return cf_stream_copy_image (
      stream, &source, kind, &target, CF_MEMORY_DEVICE, error);
}

gboolean
gst_cf_upload_queue (const GstCfUpload *upload, CfStream *stream,
    const CfImage *from, CfMemoryKind kind, const CfImage *to, GError **error)
{
  if (upload->is_whole)
    return cf_stream_copy_image (
        stream, from, kind, to, CF_MEMORY_DEVICE, error);

  for (int i = 0; i < upload->n_parts; i++) {
    if (!queue_part (&upload->parts[i], stream, from, kind, to, error))
      return FALSE;
  }
  return TRUE;
}

typedef struct {
  GstCfPart part;
  gint is_staged; /* This is atomic. */
} Piece;

/* Threads that call the driver at the same time block each other, so only the
 * thread @caller queues pieces. */
typedef struct {
  CfStream *stream;
  const CfImage *from, *staged, *to;
  GArray *pieces;

  GThread *caller;
  guint n_queued;
  gboolean failed;
  GError **error;
} Staging;

static void
cut_into_pieces (GArray *pieces, const GstCfPart *part, int piece_bytes)
{
  int rows = cf_ceil_div (piece_bytes, part->rect.width);

  for (int top = 0; top < part->rect.height; top += rows) {
    Piece piece = { *part };

    piece.part.rect.y += top;
    piece.part.rect.height = MIN (rows, part->rect.height - top);
    g_array_append_val (pieces, piece);
  }
}

/* Returns the next piece to queue, or NULL if it has not been staged yet. */
static const GstCfPart *
peek_staged (const Staging *staging)
{
  Piece *next = &g_array_index (staging->pieces, Piece, staging->n_queued);

  return staging->n_queued < staging->pieces->len &&
          g_atomic_int_get (&next->is_staged)
      ? &next->part
      : NULL;
}

static gboolean
continues (const GstCfPart *next, const GstCfPart *run)
{
  return next && next->plane == run->plane && next->rect.x == run->rect.x &&
      next->rect.width == run->rect.width &&
      next->rect.y == run->rect.y + run->rect.height;
}

static void
queue_staged (Staging *staging)
{
  const GstCfPart *next;

  while (!staging->failed && (next = peek_staged (staging))) {
    GstCfPart run = *next;

    for (staging->n_queued++; continues (next = peek_staged (staging), &run);
         staging->n_queued++)
      run.rect.height += next->rect.height;
    staging->failed = !queue_part (&run, staging->stream, staging->staged,
        CF_MEMORY_PINNED, staging->to, staging->error);
  }
}

#ifdef __SSE2__
static void
stage_row (guint8 *to, const guint8 *from, gsize size)
{
  gsize head = MIN (-(guintptr) to % LINE_BYTES, size);
  gsize tail = size - (size - head) % LINE_BYTES;

  memcpy (to, from, head);
  for (gsize i = head; i < tail; i += sizeof (__m128i))
    _mm_stream_si128 (
        (__m128i *) (to + i), _mm_loadu_si128 ((const __m128i *) (from + i)));
  memcpy (to + tail, from + tail, size - tail);
}

/* This uses non-temporal stores, because the GPU is slow to read data that is
 * still in a CPU core's cache. */
static void
stage_bytes (const CfImage *from, const CfImage *to)
{
  const CfPlane *source = from->plane, *target = to->plane;

  for (int y = 0; y < from->height; y++)
    stage_row (target->data + y * target->stride,
        source->data + y * source->stride, from->width);
  _mm_sfence ();
}
#else
#define stage_bytes cf_image_copy
#endif

static void
stage_piece (gconstpointer data, int index)
{
  Staging *staging = (Staging *) data;
  Piece *piece = &g_array_index (staging->pieces, Piece, index);
  CfImage from = view_part (staging->from, &piece->part);
  CfImage staged = view_part (staging->staged, &piece->part);

  stage_bytes (&from, &staged);
  g_atomic_int_set (&piece->is_staged, TRUE);
  if (g_thread_self () == staging->caller)
    queue_staged (staging);
}

gboolean
gst_cf_upload_stage (const GstCfUpload *upload, CfStream *stream,
    const CfImage *from, const CfImage *staged, const CfImage *to,
    gint64 period, GError **error)
{
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (Piece));
  Staging staging = { stream, from, staged, to, pieces, g_thread_self (),
    .error = error };
  double bytes = 0;

  for (int i = 0; i < upload->n_parts; i++)
    bytes +=
        (double) upload->parts[i].rect.width * upload->parts[i].rect.height;

  double microseconds = bytes / STAGED_BYTES;
  double needed = 1 + microseconds / (SHARE_OF_PERIOD * MAX (period, 1));
  int n_threads = MIN (cf_threads_for (microseconds), needed);

  for (int i = 0; i < upload->n_parts; i++)
    cut_into_pieces (pieces, &upload->parts[i],
        n_threads > 1 ? PIECE_BYTES : LONE_PIECE_BYTES);
  cf_threads_run (n_threads, (int) pieces->len, stage_piece, &staging);
  queue_staged (&staging);
  return !staging.failed;
}
