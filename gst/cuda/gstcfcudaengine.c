/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfcudaengine.h"

#include "config.h"
#include "gst/cuda/gstcfbranch.h"
#include "gst/cuda/gstcfheld.h"
#include "gst/cuda/gstcfinterop.h"
#include "gst/cuda/gstcfpool.h"
#include "gst/cuda/gstcfside.h"
#include "gst/engine/gstcfdebug.h"

#ifdef HAVE_NVTX
#include <nvtx3/nvToolsExt.h>
#else
#define nvtxRangePushA(name)
#define nvtxRangePop()
#endif

typedef struct {
  GstCfEngine base;
  GstCfContext *context;
  GstCfOwner *owner;
  /* It is NULL if gstreamer-cuda cannot be used. */
  const GstCfInteropMemory *cuda_memory;

  /* These are replaced when the caps change. */
  GstCfRouter router;
  /* With CUDAMemory, this is the GstCudaStream of router.stream. */
  GstMiniObject *shared_stream;
  GstAllocator *input_allocator;
  GstCfBranch branch;

  /* Either of these shows that one of our elements is downstream. Both are
   * needed, because a tee hides the first and a capsfilter the second. */
  gboolean peer_offers_our_pool;
  GstCfSiblings *peers;

  /* The current input if it is not our memory, and our memory that wraps it. */
  GstBuffer *foreign_input;
  GstMemory *wrapped_input;

  GstAllocator *side_allocator; /* It is made on first use. */
  /* A kernel that nobody waits for is reading the current input. */
  gboolean is_still_reading;

  GstCfHeld held;
  CUevent link;
  const char *input_path, *route; /* These were last written to the log. */
} CudaEngine;

static void
log_input_path (CudaEngine *self, const char *path)
{
  if (path != self->input_path)
    GST_INFO_OBJECT (self->base.element, "the input is %s", path);
  self->input_path = path;
}

static gboolean
begin_cuda_memory (CudaEngine *self, GstCfOperand *operand, GstBuffer *buffer,
    const GstVideoInfo *info, GstMapFlags flags, GError **error)
{
  /* The map comes first, as it may queue an upload on the memory's stream. */
  return self->cuda_memory->map (
             &operand->mapping, buffer, info, flags, error) &&
      self->cuda_memory->acquire (
          &self->link, buffer, flags, self->router.stream, error);
}

/* The count also shows the references that no buffer holds, such as those of a
 * tee's other branches, or of an application. */
static gboolean
is_sole_holder (GstMemory *memory)
{
  return !memory->parent && gst_memory_is_writable (memory) &&
      !GST_MEMORY_IS_READONLY (memory) &&
      GST_MINI_OBJECT_REFCOUNT_VALUE (memory) == 1;
}

static gboolean
begin_input (
    CudaEngine *self, GstCfOperand *in, GstBuffer *buffer, GError **error)
{
  const GstVideoInfo *info = &self->base.links->in_info;
  const GObject *holder = gst_cf_buffer_get_cuda_holder (buffer);

  if (holder == self->context->holder) {
    log_input_path (self, "CUDAMemory of our context, used in place");
    return begin_cuda_memory (self, in, buffer, info, GST_MAP_READ, error);
  }

  in->frame = gst_cf_buffer_peek_frame (buffer, self->context, info);
  if (in->frame) {
    log_input_path (self, "our own memory, pinned or already on the device");
    in->is_expendable = gst_buffer_is_writable (buffer) &&
        is_sole_holder (gst_buffer_peek_memory (buffer, 0));
  } else {
    log_input_path (self,
        holder ? "CUDAMemory of another context, so it is copied"
               : "upstream's own memory, so it is uploaded");
    self->wrapped_input =
        gst_cf_branch_wrap (&self->branch, buffer, self->input_allocator);
    self->foreign_input = gst_buffer_ref (buffer);
    in->frame = gst_cf_memory_get_frame (self->wrapped_input);
    in->is_expendable = is_sole_holder (self->wrapped_input);
  }

  in->mapping.image = self->base.links->in;
  return gst_cf_frame_locate (
      in->frame, self->router.stream, &in->mapping.image, error);
}

static gboolean
begin_output (
    CudaEngine *self, GstCfOperand *out, GstBuffer *buffer, GError **error)
{
  const GstVideoInfo *info = &self->base.links->out_info;

  if (gst_cf_buffer_get_cuda_holder (buffer))
    return begin_cuda_memory (self, out, buffer, info, GST_MAP_WRITE, error);

  out->frame = gst_cf_memory_get_frame (gst_buffer_peek_memory (buffer, 0));
  out->mapping.image = self->base.links->out;
  return gst_cf_frame_begin_write (
      out->frame, self->router.stream, &out->mapping.image, error);
}

static gboolean
end_input (
    CudaEngine *self, GstCfOperand *in, GstBuffer *buffer, GError **error)
{
  if (!in->frame)
    return gst_cf_held_add (&self->held, buffer, self->router.stream, error);
  return in->on_host ||
      gst_cf_frame_end_read (in->frame, self->router.stream, error);
}

static gboolean
end_output (
    CudaEngine *self, GstCfOperand *out, GstBuffer *buffer, GError **error)
{
  gboolean waited;

  if (out->frame)
    return gst_cf_frame_end_write (
        out->frame, self->router.stream, out->on_host, error);
  if (!self->cuda_memory->publish (
          &self->link, buffer, self->router.stream, &waited, error))
    return FALSE;
  if (waited)
    gst_cf_held_let_go (&self->held);
  return TRUE;
}

static void
drop_wrapped_input (CudaEngine *self)
{
  g_clear_pointer (&self->wrapped_input, gst_memory_unref);
  gst_clear_buffer (&self->foreign_input);
}

static void
close_operand (GstCfOperand *operand)
{
  gst_cf_mapping_close (&operand->mapping);
  operand->frame = NULL;
  operand->on_host = operand->is_expendable = FALSE;
}

static gboolean
cuda_run (GstCfEngine *engine, GstBuffer *inbuf, GstBuffer *outbuf,
    GstCfProcessFunc process, GError **error)
{
  CudaEngine *self = (CudaEngine *) engine;
  GstCfOperand *in = &self->router.in, *out = &self->router.out;

  drop_wrapped_input (self);
  if (!cf_device_enter (self->context->device, error))
    return FALSE;

  /* A profiler then shows which element has queued each kernel and copy. */
  nvtxRangePushA (GST_OBJECT_NAME (engine->element));
  self->is_still_reading = FALSE;
  gboolean done = begin_input (self, in, inbuf, error);
  if (done && outbuf)
    done = begin_output (self, out, outbuf, error) &&
        process (
            engine->element, &in->mapping.image, &out->mapping.image, error) &&
        end_input (self, in, inbuf, error) &&
        end_output (self, out, outbuf, error);
  else if (done)
    done = process (engine->element, &in->mapping.image, NULL, error) &&
        (!self->is_still_reading || end_input (self, in, inbuf, error));

  /* No event covers the work that was queued before a failure, so wait for
   * it. */
  if (!done)
    cf_stream_finish (self->router.stream, NULL);

  close_operand (out);
  close_operand (in);
  nvtxRangePop ();
  cf_device_leave ();

  if (done && self->router.name != self->route)
    GST_INFO_OBJECT (engine->element, "it works %s", self->router.name);
  self->route = self->router.name;
  return done;
}

static gboolean
cuda_call (GstCfEngine *engine, const CfCall *call, GError **error)
{
  return gst_cf_router_run (&((CudaEngine *) engine)->router, call, error);
}

static gboolean
cuda_copy (
    GstCfEngine *engine, const CfImage *from, const CfImage *to, GError **error)
{
  return gst_cf_router_copy (&((CudaEngine *) engine)->router, from, to, error);
}

static GstAllocator *
get_side_allocator (CudaEngine *self)
{
  if (!self->side_allocator)
    self->side_allocator =
        gst_cf_side_allocator_new (self->context, self->owner);
  return self->side_allocator;
}

static GstBuffer *
cuda_call_into_side (
    GstCfEngine *engine, CfCall call, int n_rows, GError **error)
{
  CudaEngine *self = (CudaEngine *) engine;

  self->is_still_reading = TRUE;
  return gst_cf_side_write (
      get_side_allocator (self), &self->router, call, n_rows, error);
}

static gboolean
cuda_call_with_side (
    GstCfEngine *engine, CfCall call, GstBuffer *side, GError **error)
{
  CudaEngine *self = (CudaEngine *) engine;

  return gst_cf_side_read (
      get_side_allocator (self), &self->router, call, side, error);
}

static guint
cuda_identify (GstCfEngine *engine, GstBuffer *buffer)
{
  GstCfFrame *frame = gst_cf_buffer_peek_frame (
      buffer, ((CudaEngine *) engine)->context, &engine->links->in_info);

  return frame ? gst_cf_frame_identify (frame) : 0;
}

static gboolean
cuda_share_input (GstCfEngine *engine, GError **error)
{
  GstCfRouter *router = &((CudaEngine *) engine)->router;

  return gst_cf_frame_end_read (router->in.frame, router->stream, error);
}

static gboolean
cuda_can_pass_through (GstCfEngine *engine, GstBuffer *inbuf)
{
  return !engine->links->cuda_memory_out ||
      gst_cf_buffer_get_cuda_holder (inbuf);
}

static gboolean
peer_uses_device (CudaEngine *self)
{
  return self->peer_offers_our_pool ||
      (self->peers && gst_cf_siblings_exist (self->peers));
}

/* In passthrough, this wraps the input in our own memory. That has the default
 * layout, costs nothing unless it is mapped, and saves the next of our elements
 * from uploading the frame again. */
static GstBuffer *
cuda_stand_in (GstCfEngine *engine, GstBuffer *inbuf)
{
  CudaEngine *self = (CudaEngine *) engine;
  const GstCfLinks *links = engine->links;

  /* In pull mode, the wrapped input can be left over from an earlier frame. */
  if (self->foreign_input != inbuf)
    drop_wrapped_input (self);

  gboolean readable = links->peer_reads_video_meta ||
      gst_cf_buffer_has_default_layout (inbuf, &links->in_info);
  if (links->cuda_memory_out ||
      (readable && !(self->wrapped_input && peer_uses_device (self)))) {
    drop_wrapped_input (self);
    return NULL;
  }

  GstBuffer *buffer = gst_buffer_new ();
  GstMemory *memory = self->wrapped_input
      ? g_steal_pointer (&self->wrapped_input)
      : gst_cf_allocator_new_memory (self->input_allocator, inbuf);

  if (gst_cf_memory_get_frame (memory)->source != inbuf)
    gst_cf_buffer_keep_out_of_pool (buffer, inbuf);
  drop_wrapped_input (self);
  gst_buffer_append_memory (buffer, memory);
  gst_cf_buffer_add_default_layout (buffer, &links->in_info);
  return buffer;
}

static gboolean
cuda_pushed (GstCfEngine *engine, GError **error)
{
  CudaEngine *self = (CudaEngine *) engine;

  drop_wrapped_input (self);
  if (!self->held.must_release)
    return TRUE;
  if (!cf_device_enter (self->context->device, error))
    return FALSE;

  gboolean released =
      gst_cf_held_release (&self->held, self->router.stream, error);
  cf_device_leave ();
  return released;
}

static gboolean
cuda_drain (GstCfEngine *engine, GError **error)
{
  CudaEngine *self = (CudaEngine *) engine;

  drop_wrapped_input (self);
  if (!self->router.stream)
    return TRUE;
  if (!cf_device_enter (self->context->device, error))
    return FALSE;

  gboolean finished = cf_stream_finish (self->router.stream, error);
  gst_cf_held_clear (&self->held);
  cf_device_leave ();
  return finished;
}

static void
cuda_note_caps_event (GstCfEngine *engine, GstEvent *event)
{
  gst_cf_branch_join (&((CudaEngine *) engine)->branch, event);
}

static GstBufferPool *
cuda_propose_pool (GstCfEngine *engine, GstCaps *caps)
{
  CudaEngine *self = (CudaEngine *) engine;

  return gst_cf_caps_have_cuda_memory (caps)
      ? self->cuda_memory->get_pool (
            self->context, caps, self->shared_stream, NULL)
      : gst_cf_pool_new (self->context, self->owner);
}

static GstBufferPool *
cuda_decide_pool (GstCfEngine *engine, GstCaps *caps, GstBufferPool *offered)
{
  CudaEngine *self = (CudaEngine *) engine;
  g_autoptr (GstEvent) caps_event = gst_pad_get_sticky_event (
      engine->element->srcpads->data, GST_EVENT_CAPS, 0);

  self->peer_offers_our_pool = gst_cf_pool_is_ours (offered, self->context);
  g_clear_pointer (&self->peers, gst_cf_siblings_unref);
  if (caps_event)
    self->peers = gst_cf_siblings_get (caps_event);

  return engine->links->cuda_memory_out
      ? self->cuda_memory->get_pool (
            self->context, caps, self->shared_stream, offered)
      : gst_cf_pool_new (self->context, self->owner);
}

static void
close_stream (CudaEngine *self)
{
  drop_wrapped_input (self);
  gst_clear_object (&self->input_allocator);

  if (self->router.stream && cf_device_enter (self->context->device, NULL)) {
    CF_CUDA (NULL, cuStreamSynchronize, self->router.stream->handle);
    gst_cf_held_clear (&self->held);
    g_clear_pointer (&self->link, cf_event_free);
    g_clear_pointer (&self->router.uploads, cf_stream_free);
    g_clear_pointer (&self->router.stream, cf_stream_free);
    cf_device_leave ();
  }
  gst_clear_mini_object (&self->shared_stream);
}

static gboolean
cuda_configure (GstCfEngine *engine, gboolean same_size, GError **error)
{
  CudaEngine *self = (CudaEngine *) engine;
  GstMiniObject *shared = NULL;
  CfStream *stream = NULL;
  CUstream handle = NULL;

  if (!cuda_drain (engine, error))
    return FALSE;

  /* Peers that take our pools then work on our stream, and need no events. */
  if ((engine->links->cuda_memory_in || engine->links->cuda_memory_out) &&
      !self->cuda_memory->new_stream (self->context, &shared, &handle, error))
    return FALSE;

  if (cf_device_enter (self->context->device, error)) {
    stream = cf_stream_new (self->context->device, handle, error);
    cf_device_leave ();
  }
  if (!stream) {
    gst_clear_mini_object (&shared);
    return FALSE;
  }

  if (same_size && engine->backend)
    cf_backend_move_lasting_tasks (engine->backend, &stream->backend);
  close_stream (self);
  self->shared_stream = shared;
  self->router.stream = stream;
  engine->backend = &stream->backend;
  self->input_allocator = gst_cf_allocator_new (self->context,
      &engine->links->in_info, &engine->links->in_tensor, self->owner);
  return TRUE;
}

static void
cuda_free (GstCfEngine *engine)
{
  CudaEngine *self = (CudaEngine *) engine;

  close_stream (self);
  gst_clear_object (&self->side_allocator);
  gst_cf_branch_leave (&self->branch);
  g_clear_pointer (&self->peers, gst_cf_siblings_unref);
  gst_cf_owner_unref (self->owner);
  gst_cf_context_unref (self->context);
  g_free (self);
}

GstCfEngine *
gst_cf_cuda_engine_new (GstElement *element, const GstCfLinks *links,
    GstCfContext *context, GstCfFailFunc fail)
{
  static const GstCfEngineFuncs funcs = {
    .free = cuda_free,
    .configure = cuda_configure,
    .note_caps_event = cuda_note_caps_event,
    .propose_pool = cuda_propose_pool,
    .decide_pool = cuda_decide_pool,
    .run = cuda_run,
    .call = cuda_call,
    .copy = cuda_copy,
    .call_into_side = cuda_call_into_side,
    .call_with_side = cuda_call_with_side,
    .identify = cuda_identify,
    .share_input = cuda_share_input,
    .can_pass_through = cuda_can_pass_through,
    .stand_in = cuda_stand_in,
    .pushed = cuda_pushed,
    .drain = cuda_drain,
  };
  const GstCfInterop *interop = gst_cf_get_interop ();
  CudaEngine *self = g_new0 (CudaEngine, 1);

  self->base = (GstCfEngine){ &funcs, element, links };
  self->context = gst_cf_context_ref (context);
  self->cuda_memory = interop ? interop->memory : NULL;
  self->owner = gst_cf_owner_new (element, fail);
  return &self->base;
}
