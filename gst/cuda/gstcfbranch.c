/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfbranch.h"

struct GstCfSiblings {
  /* These masks have a bit for each branch. A branch is reliable as long as it
   * takes the uploads that are kept for it. */
  guint64 members, reliable;
};

/* This is stored as a buffer's qdata until all siblings have taken it, or the
 * buffer is freed. It references the buffer's memory and not the buffer itself.
 * So a writer gets a copy, and a pool replaces the buffer instead of waiting
 * for a branch that has dropped the frame. */
typedef struct {
  GstCfSiblings *siblings;
  GstMemory *memory;
  guint64 awaited, served;
} Upload;

/* This guards all siblings and uploads. No thread blocks while it holds it. */
static GMutex lock;

G_DEFINE_QUARK (gst_cf_siblings, gst_cf_siblings)
G_DEFINE_QUARK (gst_cf_upload, gst_cf_upload)

void
gst_cf_siblings_unref (GstCfSiblings *siblings)
{
  g_atomic_rc_box_release (siblings);
}

GstCfSiblings *
gst_cf_siblings_get (GstEvent *caps_event)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&lock);
  GstMiniObject *event = GST_MINI_OBJECT (caps_event);
  GstCfSiblings *siblings =
      gst_mini_object_get_qdata (event, gst_cf_siblings_quark ());

  if (!siblings) {
    siblings = g_atomic_rc_box_new0 (GstCfSiblings);
    gst_mini_object_set_qdata (event, gst_cf_siblings_quark (), siblings,
        (GDestroyNotify) gst_cf_siblings_unref);
  }
  return g_atomic_rc_box_acquire (siblings);
}

gboolean
gst_cf_siblings_exist (GstCfSiblings *siblings)
{
  g_mutex_lock (&lock);
  gboolean exist = siblings->members != 0;
  g_mutex_unlock (&lock);
  return exist;
}

void
gst_cf_branch_join (GstCfBranch *branch, GstEvent *caps_event)
{
  GstCfSiblings *siblings = gst_cf_siblings_get (caps_event);

  gst_cf_branch_leave (branch);
  g_mutex_lock (&lock);
  guint64 lowest_free = ~siblings->members & (siblings->members + 1);
  siblings->members |= lowest_free;
  siblings->reliable |= lowest_free;
  g_mutex_unlock (&lock);
  *branch = (GstCfBranch){ siblings, lowest_free };
}

void
gst_cf_branch_leave (GstCfBranch *branch)
{
  GstCfSiblings *siblings = branch->siblings;

  if (!siblings)
    return;
  g_mutex_lock (&lock);
  siblings->members &= ~branch->bit;
  siblings->reliable &= ~branch->bit;
  g_mutex_unlock (&lock);
  gst_cf_siblings_unref (siblings);
  *branch = (GstCfBranch){ 0 };
}

static void
upload_free (gpointer data)
{
  Upload *upload = data;

  g_mutex_lock (&lock);
  upload->siblings->reliable &= ~upload->awaited;
  g_mutex_unlock (&lock);

  gst_memory_unref (upload->memory);
  gst_cf_siblings_unref (upload->siblings);
  g_free (upload);
}

/* The sizes can differ if only one of the branches applies a crop meta. */
static gboolean
upload_suits (const Upload *upload, const GstCfBranch *branch,
    GstBuffer *buffer, const GstCfFrameLayout *layout)
{
  const GstCfFrame *frame = gst_cf_memory_get_frame (upload->memory);
  guint n_memories = gst_buffer_n_memory (buffer);

  if (upload->served & branch->bit ||
      frame->layout->context != layout->context ||
      frame->layout->host.width != layout->host.width ||
      frame->layout->host.height != layout->host.height ||
      GST_BUFFER_PTS (frame->source) != GST_BUFFER_PTS (buffer) ||
      gst_buffer_n_memory (frame->source) != n_memories)
    return FALSE;

  for (guint i = 0; i < n_memories; i++) {
    if (gst_buffer_peek_memory (frame->source, i) !=
        gst_buffer_peek_memory (buffer, i))
      return FALSE;
  }
  return TRUE;
}

/* gst_buffer_copy() is not used, because from GStreamer 1.24 the copy would
 * keep a pooled buffer from returning to its pool. */
static GstBuffer *
share_pixels (GstBuffer *buffer)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  GstBuffer *sharer = gst_buffer_new ();

  GST_BUFFER_PTS (sharer) = GST_BUFFER_PTS (buffer);
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++)
    gst_buffer_append_memory (sharer, gst_buffer_get_memory (buffer, i));
  if (meta)
    meta->meta.info->transform_func (sharer, (GstMeta *) meta, buffer,
        _gst_meta_transform_copy, &(GstMetaTransformCopy){ FALSE, 0, -1 });
  return sharer;
}

static Upload *
upload_new (GstCfSiblings *siblings, GstBuffer *buffer, GstAllocator *allocator)
{
  g_autoptr (GstBuffer) pixels = share_pixels (buffer);
  Upload *upload = g_new0 (Upload, 1);

  upload->siblings = g_atomic_rc_box_acquire (siblings);
  upload->awaited = siblings->reliable;
  upload->memory = gst_cf_allocator_new_memory (allocator, pixels);
  GST_MINI_OBJECT_FLAG_SET (upload->memory, GST_MEMORY_FLAG_READONLY);
  return upload;
}

/* Returns whether the branch should offer its upload to the others. */
static gboolean
should_share (GstCfBranch *branch)
{
  guint64 *reliable = &branch->siblings->reliable;

  if (!(*reliable & branch->bit) &&
      branch->frames_since_miss++ == branch->patience) {
    *reliable |= branch->bit;
    branch->patience = 2 * branch->patience + 1;
    branch->frames_since_miss = 0;
  }
  return *reliable & branch->bit && *reliable != branch->bit;
}

GstMemory *
gst_cf_branch_wrap (
    GstCfBranch *branch, GstBuffer *buffer, GstAllocator *allocator)
{
  GstCfSiblings *siblings = branch->siblings;
  GstMiniObject *object = GST_MINI_OBJECT (buffer);
  GstMemory *memory = NULL;
  Upload *finished = NULL;

  if (!branch->bit)
    return gst_cf_allocator_new_memory (allocator, buffer);

  g_mutex_lock (&lock);
  Upload *upload = gst_mini_object_get_qdata (object, gst_cf_upload_quark ());
  if (should_share (branch) && !upload && !gst_buffer_is_writable (buffer)) {
    upload = upload_new (siblings, buffer, allocator);
    gst_mini_object_set_qdata (
        object, gst_cf_upload_quark (), upload, upload_free);
  }

  if (upload && upload->siblings == siblings) {
    if (upload_suits (
            upload, branch, buffer, gst_cf_allocator_get_layout (allocator))) {
      memory = gst_memory_ref (upload->memory);
      upload->served |= branch->bit;
      upload->awaited &= ~branch->bit;
    }
    if (!memory || !upload->awaited)
      finished = gst_mini_object_steal_qdata (object, gst_cf_upload_quark ());
  }
  g_mutex_unlock (&lock);

  if (finished)
    upload_free (finished);
  return memory ? memory : gst_cf_allocator_new_memory (allocator, buffer);
}
