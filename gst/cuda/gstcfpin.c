/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfpin.h"

#include "gst/engine/gstcfdebug.h"

/* Pinning and unpinning together take about as long as one pageable upload. */
#define UPLOADS_BEFORE_PINNING 2

typedef struct {
  /* This has an entry for each upload, and is NULL once pinning has been
   * tried. */
  GArray *uploaders;
  GstCfContext *context; /* It is set once the memory is pinned. */
  gpointer data;
} Pin;

G_DEFINE_QUARK (gst_cf_pin, gst_cf_pin)

/* A mini object drops its qdata before it frees its bytes. */
static void
pin_free (gpointer data)
{
  Pin *pin = data;

  if (pin->context) {
    if (cf_device_enter (pin->context->device, NULL)) {
      CF_CUDA (NULL, cuMemHostUnregister, pin->data);
      cf_device_leave ();
    }
    gst_cf_context_unref (pin->context);
  }
  g_clear_pointer (&pin->uploaders, g_array_unref);
  g_free (pin);
}

static void
try_to_pin (Pin *pin, GstCfContext *context, GstMemory *memory)
{
  g_autoptr (GError) error = NULL;
  GstMapInfo map;

  if (!gst_memory_map (memory, &map, GST_MAP_READ))
    return;
  pin->data = map.data - memory->offset;
  gst_memory_unmap (memory, &map);

  if (CF_CUDA (&error, cuMemHostRegister, pin->data, memory->maxsize,
          CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP))
    pin->context = gst_cf_context_ref (context);
  GST_INFO ("upstream reuses %" G_GSIZE_FORMAT " bytes of its own: %s",
      memory->maxsize, error ? error->message : "pinned them");
}

/* Counts by uploader, as each branch of a tee may upload the same frame. */
static gboolean
keeps_coming_back (Pin *pin, guint uploader)
{
  guint earlier = 0;

  for (guint i = 0; i < pin->uploaders->len; i++)
    earlier += g_array_index (pin->uploaders, guint, i) == uploader;
  g_array_append_val (pin->uploaders, uploader);
  return earlier == UPLOADS_BEFORE_PINNING;
}

gboolean
gst_cf_pin_if_recurring (
    GstCfContext *context, GstBuffer *buffer, guint uploader)
{
  static GMutex lock;
  guint n_pinned = 0;

  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    GstMemory *memory = gst_buffer_peek_memory (buffer, i);
    GstMiniObject *object = GST_MINI_OBJECT (memory);

    /* Other kinds of memory can move or unmap their bytes without telling
     * us. */
    if (memory->parent || !gst_memory_is_type (memory, GST_ALLOCATOR_SYSMEM))
      continue;

    g_mutex_lock (&lock);
    Pin *pin = gst_mini_object_get_qdata (object, gst_cf_pin_quark ());
    if (!pin) {
      pin = g_new0 (Pin, 1);
      pin->uploaders = g_array_new (FALSE, FALSE, sizeof (guint));
      gst_mini_object_set_qdata (object, gst_cf_pin_quark (), pin, pin_free);
    }
    if (pin->uploaders && keeps_coming_back (pin, uploader)) {
      g_clear_pointer (&pin->uploaders, g_array_unref);
      try_to_pin (pin, context, memory);
    }
    n_pinned += pin->context != NULL;
    g_mutex_unlock (&lock);
  }
  return n_pinned == gst_buffer_n_memory (buffer);
}
