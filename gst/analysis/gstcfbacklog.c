/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcfbacklog.h"

#include "gst/engine/gstcfbin.h"

#define MAX_MEGABYTES 64

/* These are the measured sizes of GStreamer's objects, including the overhead
 * of malloc(). */
#define MESSAGE_BYTES 1000
#define STRUCTURE_BYTES 100
#define FIELD_BYTES 32

/* Each message holds a reference, as it may outlive the element. */
struct GstCfBacklog {
  GMutex lock;
  GQueue entries; /* The oldest is first. */
  gsize bytes;

  gint n_skipped;
  gboolean has_warned;
};

typedef struct {
  GList
      link; /* Its data is NULL once the message is known to have been read. */
  GstCfBacklog *backlog;
  guint32 seqnum;
  gsize bytes;
} Entry;

GstCfBacklog *
gst_cf_backlog_new (void)
{
  GstCfBacklog *self = g_atomic_rc_box_new0 (GstCfBacklog);

  g_mutex_init (&self->lock);
  return self;
}

static void
clear_backlog (gpointer self)
{
  g_mutex_clear (&((GstCfBacklog *) self)->lock);
}

void
gst_cf_backlog_unref (GstCfBacklog *self)
{
  g_atomic_rc_box_release_full (self, clear_backlog);
}

/* All items of an array are assumed to have the size of the last one. */
static gsize
estimate_bytes (const GstStructure *fields) /* NOLINT(misc-no-recursion) */
{
  gsize bytes = STRUCTURE_BYTES;

  for (int i = 0; i < gst_structure_n_fields (fields); i++) {
    const GValue *value = gst_structure_get_value (
        fields, gst_structure_nth_field_name (fields, i));
    guint count =
        GST_VALUE_HOLDS_ARRAY (value) ? gst_value_array_get_size (value) : 0;

    bytes += FIELD_BYTES + count * sizeof (GValue);
    if (count > 0 &&
        GST_VALUE_HOLDS_STRUCTURE (gst_value_array_get_value (value, 0)))
      bytes += count *
          estimate_bytes (gst_value_get_structure (
              gst_value_array_get_value (value, count - 1)));
  }
  return bytes;
}

static void
strike_off (Entry *entry)
{
  if (g_steal_pointer (&entry->link.data)) {
    g_queue_unlink (&entry->backlog->entries, &entry->link);
    entry->backlog->bytes -= entry->bytes;
  }
}

static void
on_message_freed (gpointer data, GstMiniObject *message)
{
  Entry *entry = data;

  g_mutex_lock (&entry->backlog->lock);
  strike_off (entry);
  g_mutex_unlock (&entry->backlog->lock);
  gst_cf_backlog_unref (entry->backlog);
  g_free (entry);
}

static gboolean
is_full (GstCfBacklog *self)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->lock);

  return self->bytes >= (gsize) MAX_MEGABYTES * 1000 * 1000;
}

/* A program may keep the messages that it has read, so they must not count as
 * waiting. They are the ones that are older than the first message on the
 * bus. */
static void
forget_read (GstCfBacklog *self, GstElement *element)
{
  g_autoptr (GstElement) top = gst_cf_element_get_top (element);
  g_autoptr (GstBus) bus = gst_element_get_bus (top);
  g_autoptr (GstMessage) first = bus ? gst_bus_peek (bus) : NULL;
  Entry *oldest;

  g_mutex_lock (&self->lock);
  while ((oldest = g_queue_peek_head (&self->entries)) &&
      (!first ||
          gst_util_seqnum_compare (
              oldest->seqnum, gst_message_get_seqnum (first)) < 0))
    strike_off (oldest);
  g_mutex_unlock (&self->lock);
}

static void
skip (GstCfBacklog *self, GstElement *element)
{
  self->n_skipped += self->n_skipped < G_MAXINT;
  if (!self->has_warned)
    GST_ELEMENT_WARNING (element, RESOURCE, NO_SPACE_LEFT,
        ("%d MB of results are waiting on the bus, so further ones are left "
         "out until it is read. Read the bus, or set post-messages=false",
            MAX_MEGABYTES),
        (NULL));
  self->has_warned = TRUE;
}

void
gst_cf_backlog_post (
    GstCfBacklog *self, GstElement *element, GstCfShared *results)
{
  if (is_full (self))
    forget_read (self, element);
  if (is_full (self)) {
    skip (self, element);
    return;
  }

  GstMessage *message = gst_cf_shared_to_message (results, element);
  GstStructure *fields = gst_message_writable_structure (message);
  if (self->n_skipped > 0)
    gst_structure_set (fields, "skipped", G_TYPE_INT, self->n_skipped, NULL);
  self->n_skipped = 0;

  Entry *entry = g_new (Entry, 1);
  *entry = (Entry){ { entry }, g_atomic_rc_box_acquire (self),
    gst_message_get_seqnum (message), MESSAGE_BYTES + estimate_bytes (fields) };
  gst_mini_object_weak_ref (GST_MINI_OBJECT (message), on_message_freed, entry);

  g_mutex_lock (&self->lock);
  g_queue_push_tail_link (&self->entries, &entry->link);
  self->bytes += entry->bytes;
  g_mutex_unlock (&self->lock);
  gst_element_post_message (element, message);
}
