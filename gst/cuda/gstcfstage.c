/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfstage.h"

#include <glib.h>

#define BAND_BYTES (256 * 1024)
#define MAX_HELPERS 3

/* Counted, since a helper may start only after the others have done it all. */
typedef struct {
  CfImage from, to;
  int band_rows, n_bands;
  gint next_band; /* atomic */

  GMutex lock;
  GCond finished;
  int bands_done;
} Copy;

static void
copy_clear (gpointer data)
{
  Copy *copy = data;

  g_mutex_clear (&copy->lock);
  g_cond_clear (&copy->finished);
}

static CfImage
band_of (const CfImage *image, int top, int rows)
{
  CfImage band = *image;

  band.height = MIN (rows, image->height - top);
  for (int i = 0; i < image->format.n_components; i++) {
    const CfComponent *component = &image->format.component[i];
    const CfPlane *plane = &image->plane[component->plane];

    band.plane[component->plane].data =
        plane->data + (top >> component->y_shift) * plane->stride;
  }
  return band;
}

static void
copy_bands (Copy *copy)
{
  int index;

  while ((index = g_atomic_int_add (&copy->next_band, 1)) < copy->n_bands) {
    CfImage from =
        band_of (&copy->from, index * copy->band_rows, copy->band_rows);
    CfImage to = band_of (&copy->to, index * copy->band_rows, copy->band_rows);

    cf_image_copy (&from, &to);

    g_mutex_lock (&copy->lock);
    if (++copy->bands_done == copy->n_bands)
      g_cond_signal (&copy->finished);
    g_mutex_unlock (&copy->lock);
  }
}

static void
help (gpointer copy, gpointer unused)
{
  copy_bands (copy);
  g_atomic_rc_box_release_full (copy, copy_clear);
}

static gpointer
new_helpers (gpointer unused)
{
  return g_thread_pool_new (
      help, NULL, (gint) g_get_num_processors (), FALSE, NULL);
}

void
gst_cf_stage_image (const CfImage *from, const CfImage *to)
{
  static GOnce helpers = G_ONCE_INIT;
  Copy *copy = g_atomic_rc_box_new0 (Copy);

  copy->from = *from;
  copy->to = *to;
  /* An even number, so that no row of chroma is split. */
  copy->band_rows = (BAND_BYTES / cf_image_row_bytes (from, 0) + 2) & ~1;
  copy->n_bands = (from->height + copy->band_rows - 1) / copy->band_rows;
  g_mutex_init (&copy->lock);
  g_cond_init (&copy->finished);

  for (int i = 0; i < MIN (copy->n_bands / 2, MAX_HELPERS); i++)
    g_thread_pool_push (g_once (&helpers, new_helpers, NULL),
        g_atomic_rc_box_acquire (copy), NULL);
  copy_bands (copy);

  g_mutex_lock (&copy->lock);
  while (copy->bands_done < copy->n_bands)
    g_cond_wait (&copy->finished, &copy->lock);
  g_mutex_unlock (&copy->lock);
  g_atomic_rc_box_release_full (copy, copy_clear);
}
