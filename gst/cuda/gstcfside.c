/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfside.h"

#include "gst/engine/gstcfformat.h"

GstAllocator *
gst_cf_side_allocator_new (GstCfContext *context, GstCfOwner *owner)
{
  GstVideoInfo info = gst_cf_side_info ();

  return gst_cf_allocator_new (context, &info, &(GstCfTensorInfo){ 0 }, owner);
}

/* No event covers work that was queued before a failure, so this waits for it
 * while the side image still exists. */
static gboolean
finish_if_failed (GstCfRouter *router, gboolean done)
{
  if (!done)
    cf_stream_finish (router->stream, NULL);
  return done;
}

GstBuffer *
gst_cf_side_write (GstAllocator *allocator, GstCfRouter *router, CfCall call,
    int n_rows, GError **error)
{
  g_autoptr (GstBuffer) side = gst_buffer_new ();
  GstMemory *memory = gst_cf_allocator_new_memory (allocator, NULL);
  GstCfFrame *frame = gst_cf_memory_get_frame (memory);
  CfImage image;

  gst_buffer_append_memory (side, memory);
  gst_cf_image_init (&image, &frame->layout->device, NULL);
  image.height = n_rows;
  call.out = &image;

  gboolean done =
      gst_cf_frame_begin_write (frame, router->stream, &image, error) &&
      gst_cf_router_run (router, &call, error) &&
      gst_cf_frame_end_write (frame, router->stream, FALSE, error);
  return finish_if_failed (router, done) ? g_steal_pointer (&side) : NULL;
}

gboolean
gst_cf_side_read (GstAllocator *allocator, GstCfRouter *router, CfCall call,
    GstBuffer *side, GError **error)
{
  const GstCfFrameLayout *layout = gst_cf_allocator_get_layout (allocator);
  GstCfFrame *frame =
      gst_cf_buffer_peek_frame (side, layout->context, &layout->host);
  g_autoptr (GstMemory) uploaded =
      frame ? NULL : gst_cf_allocator_new_memory (allocator, side);
  CfStream *stream = router->stream;
  CfImage image;

  if (uploaded)
    frame = gst_cf_memory_get_frame (uploaded);
  gst_cf_image_init (&image, &layout->device, NULL);
  call.side = &image;
  return finish_if_failed (router,
      gst_cf_frame_locate (frame, stream, &image, error) &&
          gst_cf_frame_begin_read (frame, stream, stream, NULL, error) &&
          gst_cf_router_run (router, &call, error) &&
          gst_cf_frame_end_read (frame, stream, error));
}
