/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfheld.h"

#include "gst/cuda/gstcfinterop.h"

/* Holding an input after the push keeps the GPU busy, but only a pool that can
 * grow can spare the buffer. A buffer without a pool may be one of a decoder's
 * few surfaces. */
static gboolean
upstream_can_spare (GstCfHeld *held, GstBuffer *buffer)
{
  GstParentBufferMeta *parent = gst_buffer_get_parent_buffer_meta (buffer);
  gboolean is_copy = parent && gst_buffer_n_memory (parent->buffer) == 1 &&
      gst_buffer_peek_memory (parent->buffer, 0) ==
          gst_buffer_peek_memory (buffer, 0);
  GstBufferPool *pool = is_copy ? parent->buffer->pool : buffer->pool;

  if (!pool || !gst_buffer_is_writable (buffer))
    return FALSE;

  if (gst_object_replace ((GstObject **) &held->pool, GST_OBJECT (pool))) {
    g_autoptr (GstStructure) config = gst_buffer_pool_get_config (pool);
    guint max = 1;

    gst_buffer_pool_config_get_params (config, NULL, NULL, NULL, &max);
    held->pool_grows =
        max == 0 && gst_cf_get_interop ()->memory->is_pool (pool);
  }
  return held->pool_grows;
}

static void
let_go_of_oldest (GstCfHeld *held)
{
  gst_clear_buffer (&held->ring[held->oldest].buffer);
  held->oldest = (held->oldest + 1) % GST_CF_MAX_HELD;
  held->count--;
}

/* Events are expensive: querying one takes a third as long as a kernel launch,
 * and recording one stalls the GPU. So one event serves two inputs, and is
 * queried only when the ring is full. */
static gboolean
make_room (GstCfHeld *held, GError **error)
{
  guint second = (held->oldest + 1) % GST_CF_MAX_HELD;

  if (held->count < GST_CF_MAX_HELD)
    return TRUE;
  if (!cf_event_wait (held->ring[second].read, &held->usual_wait, error))
    return FALSE;
  let_go_of_oldest (held);
  let_go_of_oldest (held);
  return TRUE;
}

gboolean
gst_cf_held_add (
    GstCfHeld *held, GstBuffer *buffer, CfStream *stream, GError **error)
{
  if (!make_room (held, error))
    return FALSE;

  guint place = (held->oldest + held->count) % GST_CF_MAX_HELD;
  CUevent *read = &held->ring[place].read;
  gboolean must_release = !upstream_can_spare (held, buffer);
  if ((must_release || held->count % 2 == 1) &&
      (!cf_event_ensure (read, error) ||
          !CF_CUDA (error, cuEventRecord, *read, stream->handle)))
    return FALSE;

  held->must_release = must_release;
  held->ring[place].buffer = gst_buffer_ref (buffer);
  held->count++;
  return TRUE;
}

gboolean
gst_cf_held_release (GstCfHeld *held, CfStream *stream, GError **error)
{
  guint newest = (held->oldest + held->count - 1) % GST_CF_MAX_HELD;
  gboolean read = held->count == 0 ||
      cf_event_wait (held->ring[newest].read, &held->usual_wait, error);

  if (!read)
    cf_stream_finish (stream, NULL);
  gst_cf_held_let_go (held);
  return read;
}

void
gst_cf_held_let_go (GstCfHeld *held)
{
  while (held->count > 0)
    let_go_of_oldest (held);
  held->must_release = FALSE;
}

void
gst_cf_held_clear (GstCfHeld *held)
{
  gst_cf_held_let_go (held);
  for (int i = 0; i < GST_CF_MAX_HELD; i++)
    g_clear_pointer (&held->ring[i].read, cf_event_free);
  gst_clear_object (&held->pool);
}
