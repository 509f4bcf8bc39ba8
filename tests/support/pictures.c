/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/pictures.h"

#include "tests/reference/common.h"
#include "tests/support/random.h"

#include <glib/gstdio.h>
#include <gst/check/gstcheck.h>

const GstVideoFormat all_formats[N_FORMATS] = {
  FORMAT (GRAY8),
  FORMAT (GRAY16_LE),
  FORMAT (NV12),
  FORMAT (YUY2),
  FORMAT (P010_10LE),
  FORMAT (RGB),
  FORMAT (BGRA),
  FORMAT (I420),
  FORMAT (RGBA),
  FORMAT (RGBx),
  FORMAT (BGRx),
  FORMAT (BGR),
  FORMAT (UYVY),
  FORMAT (YV12),
  FORMAT (NV21),
  FORMAT (Y42B),
  FORMAT (Y444),
  FORMAT (ARGB),
  FORMAT (ABGR),
  FORMAT (xRGB),
  FORMAT (xBGR),
  FORMAT (RGBP),
  FORMAT (BGRP),
  FORMAT (GBR),
  FORMAT (GBRA),
  FORMAT (P016_LE),
  FORMAT (I420_10LE),
  FORMAT (I422_10LE),
  FORMAT (Y444_16LE),
  FORMAT (RGBA64_LE),
  FORMAT (NV16),
  FORMAT (NV24),
  FORMAT (YVYU),
  FORMAT (VUYA),
  FORMAT (AYUV),
  FORMAT (Y210),
  FORMAT (P012_LE),
  FORMAT (I420_12LE),
  FORMAT (I422_12LE),
  FORMAT (Y444_10LE),
  FORMAT (Y444_12LE),
  FORMAT (GBR_10LE),
  FORMAT (GBR_12LE),
  FORMAT (GRAY16_BE),
#if GST_CHECK_VERSION(1, 24, 0)
  FORMAT (GBR_16LE),
#endif
};

const GstVideoFormat rgb8_formats[N_RGB8_FORMATS] = { FORMAT (RGB),
  FORMAT (BGR), FORMAT (RGBA), FORMAT (BGRA), FORMAT (ARGB), FORMAT (ABGR),
  FORMAT (RGBx), FORMAT (BGRx), FORMAT (xRGB), FORMAT (xBGR), FORMAT (RGBP),
  FORMAT (BGRP), FORMAT (GBR), FORMAT (GBRA) };

const Size odd_sizes[N_SIZES] = { { 1, 1 }, { 6, 35 }, { 131, 19 } };

Size
random_size (GRand *random)
{
  static const int longest_sides[] = { 4, 40, 40, 130, 300 };
  int unit = random_int (random, 1, 2);
  int width = random_int (random, 1, PICK (random, longest_sides) / unit);
  int height =
      random_int (random, 1, 1 + PICK (random, longest_sides) / unit / 3);

  return (Size){ width * unit, height * unit };
}

gboolean
polygon_holds (const Polygon *polygon, int x, int y)
{
  return ref_polygon_holds (polygon->points, polygon->n_corners, x, y);
}

char *
new_temporary_file (void)
{
  g_autoptr (GError) error = NULL;
  char *path;
  int descriptor = g_file_open_tmp ("cudafilters-XXXXXX", &path, &error);

  g_assert_no_error (error);
  g_close (descriptor, NULL);
  return path;
}

RefPicture *
picture_new_noise (GstVideoFormat format, int width, int height, guint32 seed)
{
  RefPicture *picture = ref_picture_new_format (format, width, height);

  ref_picture_fill (picture, REF_PATTERN_RANDOM, seed);
  return picture;
}

RefPicture *
picture_new_flat (GstVideoFormat format, int width, int height, int sample)
{
  RefPicture *picture = ref_picture_new_format (format, width, height);

  for (int c = 0; c < picture->n_components; c++) {
    int value = c == 3 ? ref_picture_max_value (picture) : sample;

    if (ref_picture_is_chroma (picture, c))
      value = ref_picture_neutral (picture);
    ref_picture_fill_component (picture, c, value);
  }
  return picture;
}

RefPicture *
picture_new_samples (
    GstVideoFormat format, int width, int height, const int *values)
{
  RefPicture *picture = picture_new_flat (format, width, height, 0);

  for (int c = 0; c < (GST_VIDEO_INFO_IS_RGB (&picture->info) ? 3 : 1); c++) {
    for (int i = 0; i < width * height; i++)
      picture->component[c].samples[i] = values[i];
  }
  return picture;
}

void
picture_fill_rect (RefPicture *picture, int component, CfRect rect, int value)
{
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    for (int x = MAX (rect.x, 0); x < rect.x + rect.width; x++)
      REF_SAMPLE (picture, component, x, y) = value;
  }
}

int
picture_color_at (const RefPicture *picture, int x, int y)
{
  return REF_SAMPLE (picture, 0, x, y) << 16 |
      REF_SAMPLE (picture, 1, x, y) << 8 | REF_SAMPLE (picture, 2, x, y);
}

gboolean
pictures_differ (const RefPicture *a, const RefPicture *b)
{
  g_autofree char *difference = ref_picture_compare (a, b, 0);

  return difference != NULL;
}

GstBuffer *
picture_with_regions (const RefPicture *picture, const char *label,
    const CfRect *rects, int n_rects)
{
  GstBuffer *buffer = ref_picture_to_buffer (picture);

  for (int i = 0; i < n_rects; i++)
    gst_buffer_add_video_region_of_interest_meta (
        buffer, label, rects[i].x, rects[i].y, rects[i].width, rects[i].height);
  return buffer;
}

RefPicture *
picture_from_default_layout (const GstVideoInfo *info, GstBuffer *buffer)
{
  gsize size = gst_buffer_get_size (buffer);
  gpointer bytes = g_malloc (size);
  g_autoptr (GstBuffer) plain = gst_buffer_new_wrapped (bytes, size);

  fail_unless (size == info->size, "%s %dx%d takes %zu bytes, not %zu",
      GST_VIDEO_INFO_NAME (info), info->width, info->height, info->size, size);
  fail_unless_equals_uint64 (gst_buffer_extract (buffer, 0, bytes, size), size);
  return ref_picture_from_buffer (info, plain);
}

static RefPicture *
picture_from_tensor (GstBuffer *buffer)
{
  GstMapInfo map;

  if (!gst_buffer_map (buffer, &map, GST_MAP_READ))
    return NULL;

  RefPicture *row = ref_picture_new_format (FORMAT (GRAY8), (int) map.size, 1);
  for (gsize i = 0; i < map.size; i++)
    row->component[0].samples[i] = map.data[i];
  gst_buffer_unmap (buffer, &map);
  return row;
}

RefPicture *
picture_from_caps (GstCaps *caps, GstBuffer *buffer)
{
  GstVideoFrame frame;
  GstVideoInfo info;

  if (gst_structure_has_name (
          gst_caps_get_structure (caps, 0), "other/tensors"))
    return picture_from_tensor (buffer);

  g_assert_true (gst_video_info_from_caps (&info, caps));
  if (!gst_video_frame_map (&frame, &info, buffer, GST_MAP_READ))
    return NULL;

  RefPicture *picture = ref_picture_new (&info);
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  GstVideoFrame visible = frame;

  for (guint c = 0; crop && c < info.finfo->n_components; c++) {
    guint plane = info.finfo->plane[c];

    visible.data[plane] = (guint8 *) frame.data[plane] +
        (crop->y >> info.finfo->h_sub[c]) * frame.info.stride[plane] +
        (crop->x >> info.finfo->w_sub[c]) * info.finfo->pixel_stride[c];
  }
  ref_picture_unpack (picture, &visible);
  gst_video_frame_unmap (&frame);
  return picture;
}

RefPicture *
picture_on_pad (GstPad *pad, GstBuffer *buffer)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

  return caps ? picture_from_caps (caps, buffer) : NULL;
}

char *
raw_caps_string (GstVideoFormat format, int width, int height)
{
  const char *name = gst_video_format_to_string (format);

  if (width == 0)
    return g_strdup_printf ("video/x-raw,format=%s", name);
  return g_strdup_printf (
      "video/x-raw,format=%s,width=%d,height=%d", name, width, height);
}

void
assert_rect (CfRect actual, CfRect expected)
{
  fail_unless (memcmp (&actual, &expected, sizeof actual) == 0,
      "%dx%d at (%d, %d), not %dx%d at (%d, %d)", actual.width, actual.height,
      actual.x, actual.y, expected.width, expected.height, expected.x,
      expected.y);
}

void
assert_picture (const RefPicture *expected, const RefPicture *actual,
    int tolerance, const char *what)
{
  g_autofree char *difference =
      ref_picture_compare (expected, actual, tolerance);

  fail_if (difference, "%s: %s", what, difference);
}

void
assert_flat (const RefPicture *picture, int component, int sample)
{
  g_autoptr (RefPicture) expected = ref_picture_copy (picture);

  ref_picture_fill_component (expected, component, sample);
  assert_picture (expected, picture, 0, "a flat component");
}

void
assert_values (const RefPicture *picture, const int *values, gsize n_values)
{
  g_autoptr (RefPicture) expected = ref_picture_copy (picture);

  fail_unless_equals_int (picture->info.width * picture->info.height, n_values);
  for (gsize i = 0; i < n_values; i++)
    expected->component[0].samples[i] = values[i];
  assert_picture (expected, picture, 0, "the listed values");
}
