/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This test sends a frame of 150 million pixels through several elements. The
 * frame repeats one tile of rows, so the models need only three tiles: the
 * first, an inner one and the last. */
#include "tests/stress/stress.h"
#include "tests/support/rig.h"

#define WIDTH 29192
#define TILE_ROWS 20
#define N_TILES 257
#define LINE \
  "cudaminmax ! cudabox radius=2 ! cudasobel output=overlay " \
  "color=0x80ff0000 ! cudagray ! cudarescale method=nearest"

static GstBuffer *
repeat (GstBuffer *tile, int count)
{
  gsize size = gst_buffer_get_size (tile);
  guint8 *data = g_malloc (count * size);

  for (int i = 0; i < count; i++)
    gst_buffer_extract (tile, 0, data + i * size, size);
  return gst_buffer_new_wrapped (data, count * size);
}

TEST (test_huge_frame)
{
  const int out_rows = TILE_ROWS / 2;
  g_autofree char *caps =
      raw_caps_string (FORMAT (GRAY8), WIDTH / 2, N_TILES * out_rows);
  g_autoptr (Rig) rig = rig_new (LINE, caps);
  g_autoptr (RefPicture) tile =
      picture_new_noise (FORMAT (RGBA), WIDTH, TILE_ROWS, 1);
  g_autoptr (GstBuffer) packed = ref_picture_to_buffer (tile),
                        three = repeat (packed, 3);
  GstVideoInfo in, out;
  int tolerance;

  gst_video_info_set_format (&in, FORMAT (RGBA), WIDTH, 3 * TILE_ROWS);
  gst_video_info_set_format (&out, FORMAT (GRAY8), WIDTH / 2, 3 * out_rows);
  g_autoptr (RefPicture) tiles = ref_picture_from_buffer (&in, three);
  g_autoptr (RefPicture) expected =
      model_picture (LINE, tiles, &out, &tolerance);

  gst_video_info_set_format (&in, FORMAT (RGBA), WIDTH, N_TILES * TILE_ROWS);
  g_autoptr (GstBuffer) result =
      rig_convert (rig, &in, repeat (packed, N_TILES));
  g_autoptr (RefPicture) actual = rig_read (rig, result);
  for (int i = 0; i < N_TILES; i++) {
    int like = (i > 0) + (i == N_TILES - 1);

    fail_if (memcmp (&REF_SAMPLE (actual, 0, 0, i * out_rows),
                 &REF_SAMPLE (expected, 0, 0, like * out_rows),
                 sizeof (guint16) * out.width * out_rows) != 0,
        "tile %d is wrong", i);
  }

  g_autoptr (GstStructure) fields = inbox_take_statistics (rig->inbox);
  gst_structure_set (fields, "height", G_TYPE_INT, TILE_ROWS, NULL);
  assert_statistics ("cudaminmax", tile, NULL, fields);
}