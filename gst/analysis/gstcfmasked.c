/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Two metas list a frame's masks. The first has no tags, so every element
 * passes it on. The second is dropped by any element that moves pixels, so its
 * places hold as long as the two agree. */
#include "gst/analysis/gstcfmasked.h"

/* These are the constants of the 64-bit FNV-1a hash. */
#define FNV_BASIS G_GUINT64_CONSTANT (0xcbf29ce484222325)
#define FNV_PRIME G_GUINT64_CONSTANT (0x100000001b3)

typedef struct {
  guint64 hash; /* This is the sum of the masks' hashes. */
  int n_rects;
  CfRect rects[GST_CF_MASKED_MAX_RECTS];
} Masks;

typedef struct {
  GstMeta meta;
  Masks masks;
} MasksMeta;

static const GstMetaInfo *hash_info, *place_info;

static gboolean
init_meta (GstMeta *meta, gpointer masks, GstBuffer *buffer)
{
  ((MasksMeta *) meta)->masks = masks ? *(const Masks *) masks : (Masks){ 0 };
  return TRUE;
}

static gboolean
transform_meta (
    GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  return GST_META_TRANSFORM_IS_COPY (type) &&
      gst_buffer_add_meta (to, meta->info, &((MasksMeta *) meta)->masks);
}

static const GstMetaInfo *
register_meta (const char *name, const char *api, const gchar **tags)
{
  return gst_meta_register (gst_meta_api_type_register (api, tags), name,
      sizeof (MasksMeta), init_meta, NULL, transform_meta);
}

void
gst_cf_masked_register_metas (void)
{
  static const gchar *none[] = { NULL };
  static const gchar *of_place[] = { GST_META_TAG_VIDEO_STR,
    GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };

  hash_info = register_meta ("GstCfMaskHashMeta", "GstCfMaskHashMetaAPI", none);
  place_info =
      register_meta ("GstCfMaskPlaceMeta", "GstCfMaskPlaceMetaAPI", of_place);
}

static Masks *
find_masks (GstBuffer *buffer, const GstMetaInfo *info)
{
  MasksMeta *meta = (MasksMeta *) gst_buffer_get_meta (buffer, info->api);

  return meta ? &meta->masks : NULL;
}

static Masks *
ensure_masks (GstBuffer *buffer, const GstMetaInfo *info)
{
  if (!find_masks (buffer, info))
    gst_buffer_add_meta (buffer, info, NULL);
  return find_masks (buffer, info);
}

/* Rectangles that find no room are joined with their neighbours in the list,
 * because a polygon has one for each row. */
static void
add_mask (Masks *masks, const CfRect *rects, int n_rects, guint serial)
{
  int first = MIN (masks->n_rects, GST_CF_MASKED_MAX_RECTS - 1);
  int room = MIN (n_rects, GST_CF_MASKED_MAX_RECTS - first);
  guint64 hash = (FNV_BASIS ^ serial) * FNV_PRIME;

  for (gint64 i = 0; i < n_rects; i++) {
    const int sides[] = { rects[i].x, rects[i].y, rects[i].width,
      rects[i].height };
    CfRect *joined = &masks->rects[first + i * room / n_rects];

    *joined = cf_rect_around (*joined, rects[i]);
    for (gsize k = 0; k < G_N_ELEMENTS (sides); k++)
      hash = (hash ^ sides[k]) * FNV_PRIME;
  }
  masks->hash += hash;
  masks->n_rects = first + room;
}

void
gst_cf_masked_attach (
    GstBuffer *buffer, const CfRect *rects, int n_rects, guint serial)
{
  add_mask (ensure_masks (buffer, hash_info), rects, n_rects, serial);
  add_mask (ensure_masks (buffer, place_info), rects, n_rects, serial);
}

guint64
gst_cf_masked_hash (GstBuffer *buffer)
{
  const Masks *masks = find_masks (buffer, hash_info);

  return masks ? masks->hash : 0;
}

int
gst_cf_masked_find (GstBuffer *buffer, CfRect rects[GST_CF_MASKED_MAX_RECTS])
{
  const Masks *placed = find_masks (buffer, place_info);

  if (gst_cf_masked_hash (buffer) != (placed ? placed->hash : 0))
    return -1;
  if (!placed)
    return 0;
  memcpy (rects, placed->rects, sizeof placed->rects);
  return placed->n_rects;
}
