/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/frame.h"

#include "gst/engine/gstcfformat.h"

/* Rows and their bytes come from GStreamer's table, not from the kernels'. */
void
frame_measure_plane (
    const GstVideoInfo *info, int plane, int *row_bytes, int *rows)
{
  *row_bytes = *rows = 0;
  for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS (info); c++) {
    if ((int) GST_VIDEO_INFO_COMP_PLANE (info, c) == plane) {
      *row_bytes = GST_VIDEO_INFO_COMP_WIDTH (info, c) *
          GST_VIDEO_INFO_COMP_PSTRIDE (info, c);
      *rows = GST_VIDEO_INFO_COMP_HEIGHT (info, c);
    }
  }
}

GstBuffer *
picture_to_layout (const RefPicture *picture, const Layout *layout)
{
  const GstVideoInfo *info = &picture->info;
  int n_planes = GST_VIDEO_INFO_N_PLANES (info);
  GstBuffer *buffer = gst_buffer_new ();
  gsize offset[GST_VIDEO_MAX_PLANES] = { 0 }, total = 0;
  int stride[GST_VIDEO_MAX_PLANES] = { 0 }, rows;

  for (int p = 0; p < n_planes; p++) {
    frame_measure_plane (info, p, &stride[p], &rows);
    stride[p] += layout->row_padding;
    offset[p] = total + layout->lead;
    total = offset[p] + (gsize) stride[p] * (rows + layout->spare_rows);
    if (layout->memory_per_plane || p == n_planes - 1)
      gst_buffer_append_memory (buffer,
          gst_allocator_alloc (
              NULL, total - gst_buffer_get_size (buffer), NULL));
  }
  gst_buffer_memset (buffer, 0, layout->filler, total);
  gst_buffer_add_video_meta_full (buffer, GST_VIDEO_FRAME_FLAG_NONE,
      GST_VIDEO_INFO_FORMAT (info), info->width, info->height, n_planes, offset,
      stride);

  ref_picture_write (picture, buffer);
  return buffer;
}

static void
fill_with_noise (guint8 *bytes, gsize size, guint32 state)
{
  for (gsize i = 0; i < size; i++) {
    state = state * 1664525 + 1013904223;
    bytes[i] = state >> 24;
  }
}

Frame *
frame_new (
    const GstVideoInfo *info, const Layout *layouts, gsize guard, GRand *random)
{
  Frame *frame = g_new0 (Frame, 1);

  frame->info = *info;
  frame->n_planes = GST_VIDEO_INFO_N_PLANES (info);
  for (int p = 0; p < frame->n_planes; p++) {
    FramePlane *plane = &frame->plane[p];
    int row_bytes, rows;

    frame_measure_plane (info, p, &row_bytes, &rows);
    plane->start = guard + layouts[p].lead;
    plane->stride = row_bytes + layouts[p].row_padding;
    plane->size =
        plane->start + (gsize) (rows - 1) * plane->stride + row_bytes + guard;
    plane->bytes = g_malloc (plane->size);
    fill_with_noise (plane->bytes, plane->size, g_rand_int (random));
  }
  return frame;
}

Frame *
frame_copy (const Frame *frame)
{
  Frame *copy = g_memdup2 (frame, sizeof *frame);

  for (int p = 0; p < frame->n_planes; p++)
    copy->plane[p].bytes =
        g_memdup2 (frame->plane[p].bytes, frame->plane[p].size);
  return copy;
}

void
frame_free (Frame *frame)
{
  for (int p = 0; p < frame->n_planes; p++)
    g_free (frame->plane[p].bytes);
  g_free (frame);
}

void
frame_describe (const Frame *frame, GString *text)
{
  const GstVideoInfo *info = &frame->info;

  g_string_append_printf (
      text, "%s %dx%d", GST_VIDEO_INFO_NAME (info), info->width, info->height);
  if (info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235)
    g_string_append (text, " limited");
  if (GST_VIDEO_INFO_IS_YUV (info))
    g_string_append_printf (text, ", matrix %d, chroma site %d",
        info->colorimetry.matrix, info->chroma_site);
  for (int p = 0; p < frame->n_planes; p++)
    g_string_append_printf (text, " [address %% 16 = %zu, stride %d]",
        frame->plane[p].start % 16, frame->plane[p].stride);
}

static GstVideoFrame
as_video_frame (const Frame *frame)
{
  GstVideoFrame video = { .info = frame->info };

  for (int p = 0; p < frame->n_planes; p++) {
    video.data[p] = frame->plane[p].bytes + frame->plane[p].start;
    video.info.stride[p] = frame->plane[p].stride;
  }
  return video;
}

void
frame_pack (Frame *frame, const RefPicture *picture)
{
  GstVideoFrame video = as_video_frame (frame);

  ref_picture_pack (picture, &video);
}

RefPicture *
frame_unpack (const Frame *frame)
{
  GstVideoFrame video = as_video_frame (frame);
  RefPicture *picture = ref_picture_new (&frame->info);

  ref_picture_unpack (picture, &video);
  return picture;
}

void
frame_soil (Frame *frame, GRand *random)
{
  const GstVideoInfo *info = &frame->info;
  int low_bits = (1 << ref_format_shift (info->finfo)) - 1;

  for (int p = 0; p < frame->n_planes; p++) {
    const FramePlane *plane = &frame->plane[p];
    int row_bytes, rows;

    frame_measure_plane (info, p, &row_bytes, &rows);
    for (int y = 0; y < rows; y++) {
      guint8 *row = plane->bytes + plane->start + (gsize) y * plane->stride;

      for (int x = 0; low_bits && x < row_bytes; x += 2)
        row[x] |= g_rand_int (random) & low_bits;
      if (ref_has_spare_luma (info))
        row[info->finfo->pixel_stride[0] * info->width +
            info->finfo->poffset[0]] = g_rand_int (random);
    }
  }
}

void
frame_invert_outside (Frame *frame, int plane, CfRect kept)
{
  const FramePlane *place = &frame->plane[plane];
  int row_bytes, rows;

  frame_measure_plane (&frame->info, plane, &row_bytes, &rows);
  for (int y = 0; y < rows; y++) {
    guint8 *row = place->bytes + place->start + (gsize) y * place->stride;
    gboolean has_kept = y >= kept.y && y < kept.y + kept.height;

    for (int x = 0; x < (has_kept ? kept.x : row_bytes); x++)
      row[x] ^= 0xff;
    for (int x = kept.x + kept.width; has_kept && x < row_bytes; x++)
      row[x] ^= 0xff;
  }
}

char *
frame_compare (const Frame *expected, const Frame *actual)
{
  for (int p = 0; p < expected->n_planes; p++) {
    const FramePlane *plane = &expected->plane[p];
    const guint8 *bytes = actual->plane[p].bytes;
    gsize i = 0;

    if (memcmp (plane->bytes, bytes, plane->size) == 0)
      continue;
    while (plane->bytes[i] == bytes[i])
      i++;

    gssize offset = i - plane->start;
    return g_strdup_printf ("byte %zd of row %zd of plane %d is %d, not %d",
        offset % plane->stride, offset / plane->stride, p, bytes[i],
        plane->bytes[i]);
  }
  return NULL;
}

CfImage
frame_allocate_on (const Frame *frame, CfBackend *backend)
{
  CfImage image;

  gst_cf_image_init (&image, &frame->info, NULL);
  for (int p = 0; p < frame->n_planes; p++) {
    const FramePlane *plane = &frame->plane[p];
    gboolean read_in_vectors = backend->funcs->on_device &&
        plane->start % 16 == 0 && plane->stride % 16 == 0;
    guint8 *data = backend_allocate (
        backend, read_in_vectors ? GST_ROUND_UP_16 (plane->size) : plane->size);

    image.plane[p] = (CfPlane){ data + plane->start, plane->stride };
  }
  return image;
}

static guint8 *
memory_of (const Frame *frame, const CfImage *image, int plane)
{
  return image->plane[plane].data - frame->plane[plane].start;
}

void
frame_send (const Frame *frame, CfBackend *backend, const CfImage *image)
{
  for (int p = 0; p < frame->n_planes; p++)
    backend_upload (backend, memory_of (frame, image, p), frame->plane[p].bytes,
        frame->plane[p].size);
}

void
frame_fetch (Frame *frame, CfBackend *backend, const CfImage *image)
{
  for (int p = 0; p < frame->n_planes; p++)
    backend_download (backend, frame->plane[p].bytes,
        memory_of (frame, image, p), frame->plane[p].size);
}

void
frame_release_on (const Frame *frame, CfBackend *backend, const CfImage *image)
{
  for (int p = 0; p < frame->n_planes; p++)
    cf_backend_release (backend, CF_MEMORY_DEVICE, memory_of (frame, image, p));
}
