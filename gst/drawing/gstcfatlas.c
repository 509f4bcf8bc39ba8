/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/drawing/gstcfatlas.h"

#include <string.h>

#define FIRST_CAPACITY (1 << 20)

void
gst_cf_atlas_init (GstCfAtlas *atlas)
{
  *atlas = (GstCfAtlas){ { g_malloc (FIRST_CAPACITY), 0, FIRST_CAPACITY, 1 },
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free) };
}

void
gst_cf_atlas_clear (GstCfAtlas *atlas)
{
  g_clear_pointer (&atlas->pixels.bytes, g_free);
  g_clear_pointer (&atlas->sprites, g_hash_table_unref);
}

void
gst_cf_atlas_empty (GstCfAtlas *atlas)
{
  g_hash_table_remove_all (atlas->sprites);
  memset (atlas->characters, 0, sizeof atlas->characters);
  atlas->pixels.size = 0;
  atlas->pixels.serial++;
}

static void
grow (CfAtlas *pixels, gsize least)
{
  if (pixels->capacity >= least)
    return;
  pixels->capacity = (gsize) 1 << g_bit_storage (least - 1);
  pixels->bytes = g_realloc (pixels->bytes, pixels->capacity);
  pixels->serial++;
}

/* Half of the atlas is kept free for the next frame. The atlas grows if the
 * sprites of a single frame nearly fill the other half, because they would
 * otherwise be rendered again and again. */
void
gst_cf_atlas_start_frame (GstCfAtlas *atlas)
{
  CfAtlas *pixels = &atlas->pixels;

  if (atlas->was_emptied)
    grow (pixels, 4 * pixels->size);
  atlas->was_emptied = pixels->size > pixels->capacity / 2;
  if (atlas->was_emptied)
    gst_cf_atlas_empty (atlas);
}

static gboolean
is_character (const char *key)
{
  return g_ascii_isgraph (key[0]) && !key[1];
}

const GstCfSprite *
gst_cf_atlas_find (const GstCfAtlas *atlas, const char *key)
{
  return is_character (key) ? atlas->characters[(int) *key]
                            : g_hash_table_lookup (atlas->sprites, key);
}

const GstCfSprite *
gst_cf_atlas_add (GstCfAtlas *atlas, const char *key, GstCfSprite sprite,
    int pixel_bytes, const guint8 *rows, gsize stride)
{
  CfAtlas *pixels = &atlas->pixels;
  gsize row_bytes = (gsize) sprite.width * pixel_bytes;
  gsize size = (row_bytes * sprite.height + 3) & ~(gsize) 3;

  /* A shape's offset into the atlas has 32 bits, so such a sprite stays
   * empty. */
  if (pixels->size + size > G_MAXUINT32)
    sprite.width = sprite.height = size = 0;

  grow (pixels, pixels->size + size);
  sprite.start = pixels->size;
  memset (pixels->bytes + sprite.start, 0, size);
  for (int y = 0; y < sprite.height; y++)
    memcpy (pixels->bytes + sprite.start + y * row_bytes, rows + y * stride,
        row_bytes);
  pixels->size += size;

  GstCfSprite *kept = g_memdup2 (&sprite, sizeof sprite);
  g_hash_table_insert (atlas->sprites, g_strdup (key), kept);
  if (is_character (key))
    atlas->characters[(int) *key] = kept;
  return kept;
}
