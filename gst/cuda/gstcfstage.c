/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfstage.h"

#include <glib.h>

#define SLICE_BYTES (256 * 1024)
#define MAX_EXTRA_THREADS 3

/* Reference-counted: a thread may start after the others have done it all. */
typedef struct {
  CfImage from, to;
  int slice_rows, n_slices;
  gint next_slice; /* atomic */

  GMutex lock;
  GCond finished;
  int slices_done;
} Copy;

static void
copy_clear (gpointer data)
{
  Copy *copy = data;

  g_mutex_clear (&copy->lock);
  g_cond_clear (&copy->finished);
}

static CfImage
slice_of (const CfImage *image, int top, int rows)
{
  CfImage slice = *image;

  slice.height = MIN (rows, image->height - top);
  for (int i = 0; i < image->format.n_components; i++) {
    const CfComponent *component = &image->format.component[i];
    const CfPlane *plane = &image->plane[component->plane];

    slice.plane[component->plane].data =
        plane->data + (top >> component->y_shift) * plane->stride;
  }
  return slice;
}

static void
copy_slices (Copy *copy)
{
  int index;

  while ((index = g_atomic_int_add (&copy->next_slice, 1)) < copy->n_slices) {
    CfImage from =
        slice_of (&copy->from, index * copy->slice_rows, copy->slice_rows);
    CfImage to =
        slice_of (&copy->to, index * copy->slice_rows, copy->slice_rows);

    cf_image_copy (&from, &to);

    g_mutex_lock (&copy->lock);
    if (++copy->slices_done == copy->n_slices)
      g_cond_signal (&copy->finished);
    g_mutex_unlock (&copy->lock);
  }
}

static void
copy_in_pool (gpointer copy, gpointer unused)
{
  copy_slices (copy);
  g_atomic_rc_box_release_full (copy, copy_clear);
}

static gpointer
new_thread_pool (gpointer unused)
{
  return g_thread_pool_new (
      copy_in_pool, NULL, (gint) g_get_num_processors (), FALSE, NULL);
}

void
gst_cf_stage_image (const CfImage *from, const CfImage *to)
{
  static GOnce pool = G_ONCE_INIT;
  Copy *copy = g_atomic_rc_box_new0 (Copy);

  copy->from = *from;
  copy->to = *to;
  /* An even number, so that no row of chroma is split. */
  copy->slice_rows = (SLICE_BYTES / cf_image_row_bytes (from, 0) + 2) & ~1;
  copy->n_slices = (from->height + copy->slice_rows - 1) / copy->slice_rows;
  g_mutex_init (&copy->lock);
  g_cond_init (&copy->finished);

  for (int i = 0; i < MIN (copy->n_slices / 2, MAX_EXTRA_THREADS); i++)
    g_thread_pool_push (g_once (&pool, new_thread_pool, NULL),
        g_atomic_rc_box_acquire (copy), NULL);
  copy_slices (copy);

  g_mutex_lock (&copy->lock);
  while (copy->slices_done < copy->n_slices)
    g_cond_wait (&copy->finished, &copy->lock);
  g_mutex_unlock (&copy->lock);
  g_atomic_rc_box_release_full (copy, copy_clear);
}
