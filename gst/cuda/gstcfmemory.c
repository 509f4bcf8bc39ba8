/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfmemory.h"

#include "gst/cuda/gstcfaccess.h"

typedef struct {
  GstMemory memory;
  GstCfFrame frame;
  gint n_writers; /* An atomic count of the open maps for writing. */
} GstCfMemory;

G_DECLARE_FINAL_TYPE (
    GstCfAllocator, gst_cf_allocator, GST, CF_ALLOCATOR, GstAllocator)

struct _GstCfAllocator {
  GstAllocator parent;

  GstCfFrameLayout layout;
  GstCfOwner *owner;
  GstMemoryCopyFunction copy_to_system_memory;

  /* A pool throws a buffer away whenever a copy still shares its memory, so the
   * allocator itself recycles memory. The object lock guards this list. */
  GPtrArray *idle;
  gint64 last_time; /* Memory was last asked for then. The lock guards this. */
};

G_DEFINE_TYPE (GstCfAllocator, gst_cf_allocator, GST_TYPE_ALLOCATOR)

GstCfFrame *
gst_cf_memory_get_frame (GstMemory *memory)
{
  return &((GstCfMemory *) (memory->parent ? memory->parent : memory))->frame;
}

static gpointer
memory_map (GstMemory *memory, GstMapInfo *info, gsize maxsize)
{
  GstCfAllocator *self = GST_CF_ALLOCATOR (memory->allocator);
  GError *error = NULL;
  gpointer data = NULL;

  if (cf_device_enter (self->layout.context->device, &error)) {
    data = gst_cf_frame_map (gst_cf_memory_get_frame (memory),
        (info->flags & GST_MAP_WRITE) != 0, &error);
    cf_device_leave ();
  }
  if (error)
    gst_cf_owner_report (self->owner, error);
  else if (info->flags & GST_MAP_WRITE)
    g_atomic_int_inc (&((GstCfMemory *) memory)->n_writers);
  return data;
}

static void
memory_unmap (GstMemory *memory, GstMapInfo *info)
{
  if (info->flags & GST_MAP_WRITE) {
    gst_cf_frame_host_changed (gst_cf_memory_get_frame (memory));
    g_atomic_int_add (&((GstCfMemory *) memory)->n_writers, -1);
  }
}

/* A decoder keeps its reference frames mapped for writing, so each one is
 * copied on its way to us. That copy is made in pinned memory, ready for the
 * upload. Any other copy may be kept for a long time, and so uses system
 * memory. */
static GstMemory *
memory_copy (GstMemory *memory, gssize offset, gssize size)
{
  GstCfAllocator *self = GST_CF_ALLOCATOR (memory->allocator);
  gsize whole = self->layout.host.size;
  const GstCfMemory *ours = (GstCfMemory *) memory;
  GstMapInfo map;

  if (memory->parent || !g_atomic_int_get (&ours->n_writers) || offset != 0 ||
      (size < 0 ? memory->size : (gsize) size) != whole)
    return self->copy_to_system_memory (memory, offset, size);

  g_autoptr (GstMemory) copy =
      gst_cf_allocator_new_memory (memory->allocator, NULL);
  if (!gst_memory_map (copy, &map, GST_MAP_WRITE))
    return NULL;
  memcpy (map.data, ours->frame.host, whole);
  gst_memory_unmap (copy, &map);
  return g_steal_pointer (&copy);
}

static GstMemory *
memory_share (GstMemory *memory, gssize offset, gssize size)
{
  GstMemory *share = g_new0 (GstMemory, 1);

  gst_memory_init (share, GST_MEMORY_FLAG_READONLY, memory->allocator,
      memory->parent ? memory->parent : memory, memory->maxsize, memory->align,
      memory->offset + offset, size < 0 ? memory->size - offset : (gsize) size);
  return share;
}

static void
gst_cf_allocator_free (GstAllocator *allocator, GstMemory *memory)
{
  GstCfAllocator *self = GST_CF_ALLOCATOR (allocator);
  GError *error = NULL;

  if (memory->parent) {
    g_free (memory);
    return;
  }

  GstCfFrame *frame = gst_cf_memory_get_frame (memory);
  if (frame->source) {
    gboolean entered = cf_device_enter (self->layout.context->device, NULL);

    if (!gst_cf_frame_drop_source (frame, &error))
      gst_cf_owner_report (self->owner, error);
    if (entered)
      cf_device_leave ();
  }

  GST_OBJECT_LOCK (self);
  g_ptr_array_add (self->idle, memory);
  GST_OBJECT_UNLOCK (self);
}

GstMemory *
gst_cf_allocator_new_memory (GstAllocator *allocator, GstBuffer *source)
{
  GstCfAllocator *self = GST_CF_ALLOCATOR (allocator);
  gsize size = self->layout.host.size;
  GstCfMemory *memory = NULL;

  GST_OBJECT_LOCK (self);
  gint64 period = g_get_monotonic_time () - self->last_time;
  self->last_time += period;
  if (self->idle->len > 0)
    memory = g_ptr_array_steal_index (self->idle, self->idle->len - 1);
  GST_OBJECT_UNLOCK (self);

  if (!memory) {
    memory = g_new0 (GstCfMemory, 1);
    gst_cf_frame_init (&memory->frame, &self->layout);
  }

  gst_memory_init (&memory->memory, 0, allocator, NULL, size, 0, 0, size);
  gst_cf_frame_forget (&memory->frame);
  gst_buffer_replace (&memory->frame.source, source);
  memory->frame.source_period = period;
  return &memory->memory;
}

GstCfFrame *
gst_cf_buffer_peek_frame (
    GstBuffer *buffer, GstCfContext *context, const GstVideoInfo *info)
{
  if (gst_buffer_n_memory (buffer) != 1)
    return NULL;

  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  if (!GST_IS_CF_ALLOCATOR (memory->allocator) || memory->offset != 0)
    return NULL;

  GstCfFrame *frame = gst_cf_memory_get_frame (memory);
  const GstVideoInfo *own = &frame->layout->host;
  if (frame->layout->context != context || own->finfo != info->finfo ||
      own->width != info->width || own->height != info->height ||
      !gst_cf_buffer_has_default_planes (buffer, own))
    return NULL;
  return frame;
}

GstAllocator *
gst_cf_allocator_new (GstCfContext *context, const GstVideoInfo *info,
    const GstCfTensorInfo *tensor, GstCfOwner *owner)
{
  GstCfAllocator *self = g_object_new (gst_cf_allocator_get_type (), NULL);

  gst_cf_frame_layout_init (&self->layout, gst_cf_context_ref (context), info);
  self->layout.tensor = *tensor;
  self->owner = gst_cf_owner_ref (owner);
  return gst_object_ref_sink (self);
}

const GstCfFrameLayout *
gst_cf_allocator_get_layout (GstAllocator *allocator)
{
  return &GST_CF_ALLOCATOR (allocator)->layout;
}

static void
gst_cf_allocator_finalize (GObject *object)
{
  GstCfAllocator *self = GST_CF_ALLOCATOR (object);

  if (cf_device_enter (self->layout.context->device, NULL)) {
    for (guint i = 0; i < self->idle->len; i++)
      gst_cf_frame_clear (gst_cf_memory_get_frame (self->idle->pdata[i]));
    cf_device_leave ();
  }
  g_ptr_array_unref (self->idle);
  gst_cf_owner_unref (self->owner);
  gst_cf_context_unref (self->layout.context);

  G_OBJECT_CLASS (gst_cf_allocator_parent_class)->finalize (object);
}

static void
gst_cf_allocator_init (GstCfAllocator *self)
{
  GstAllocator *allocator = GST_ALLOCATOR (self);

  allocator->mem_type = "CudaFiltersMemory";
  allocator->mem_map_full = memory_map;
  allocator->mem_unmap_full = memory_unmap;
  self->copy_to_system_memory = allocator->mem_copy;
  allocator->mem_copy = memory_copy;
  allocator->mem_share = memory_share;
  GST_OBJECT_FLAG_SET (self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
  gst_cf_access_offer (allocator);
  self->idle = g_ptr_array_new_with_free_func (g_free);
}

static void
gst_cf_allocator_class_init (GstCfAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_cf_allocator_finalize;
  GST_ALLOCATOR_CLASS (klass)->free = gst_cf_allocator_free;
}
