/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/picture.h"

static gsize
count_values (const RefComponent *component)
{
  return (gsize) component->width * component->height;
}

static gboolean
has_filler (const GstVideoFormatInfo *finfo)
{
  return GST_VIDEO_FORMAT_INFO_IS_RGB (finfo) && finfo->n_components == 3 &&
      finfo->pixel_stride[0] == 4;
}

RefPicture *
ref_picture_new (const GstVideoInfo *info)
{
  const GstVideoFormatInfo *finfo = info->finfo;
  RefPicture *picture = g_new0 (RefPicture, 1);

  picture->info = *info;
  picture->n_components = has_filler (finfo) ? 4 : finfo->n_components;
  for (int c = 0; c < picture->n_components; c++) {
    RefComponent *component = &picture->component[c];

    component->x_shift = finfo->w_sub[c];
    component->y_shift = finfo->h_sub[c];
    component->width = GST_VIDEO_SUB_SCALE (component->x_shift, info->width);
    component->height = GST_VIDEO_SUB_SCALE (component->y_shift, info->height);
    component->samples = g_new0 (guint16, count_values (component));
  }
  return picture;
}

RefPicture *
ref_picture_new_format (GstVideoFormat format, int width, int height)
{
  return ref_picture_new_like (NULL, format, width, height);
}

RefPicture *
ref_picture_new_like (
    const RefPicture *model, GstVideoFormat format, int width, int height)
{
  GstVideoInfo info;

  if (!gst_video_info_set_format (&info, format, width, height))
    g_error ("No picture of %dx%d is possible", width, height);
  /* This is the chroma site that caps imply. Newer versions of GStreamer leave
   * it unknown here. */
  if (GST_VIDEO_INFO_IS_YUV (&info))
    info.chroma_site =
        height > 576 ? GST_VIDEO_CHROMA_SITE_MPEG2 : GST_VIDEO_CHROMA_SITE_JPEG;
  if (model &&
      GST_VIDEO_INFO_IS_YUV (&model->info) == GST_VIDEO_INFO_IS_YUV (&info) &&
      GST_VIDEO_INFO_IS_RGB (&model->info) == GST_VIDEO_INFO_IS_RGB (&info)) {
    info.colorimetry = model->info.colorimetry;
    info.chroma_site = model->info.chroma_site;
  }
  return ref_picture_new (&info);
}

RefPicture *
ref_picture_copy (const RefPicture *picture)
{
  RefPicture *copy = g_memdup2 (picture, sizeof *picture);

  for (int c = 0; c < copy->n_components; c++) {
    RefComponent *component = &copy->component[c];

    component->samples = g_memdup2 (
        component->samples, count_values (component) * sizeof (guint16));
  }
  return copy;
}

void
ref_picture_free (RefPicture *picture)
{
  for (int c = 0; c < picture->n_components; c++)
    g_free (picture->component[c].samples);
  g_free (picture);
}

static int
depth (const RefPicture *picture)
{
  return picture->info.finfo->depth[0];
}

static gboolean
is_limited (const GstVideoInfo *info)
{
  GstVideoColorRange range = info->colorimetry.range;

  return GST_VIDEO_INFO_IS_YUV (info) ? range != GST_VIDEO_COLOR_RANGE_0_255
                                      : range == GST_VIDEO_COLOR_RANGE_16_235;
}

gboolean
ref_is_cosited (const GstVideoInfo *info, int component, int axis)
{
  if (axis == 0)
    return info->finfo->w_sub[component] &&
        info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED;
  return info->finfo->h_sub[component] &&
      info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED;
}

gboolean
ref_same_color (const GstVideoInfo *info, const GstVideoInfo *other)
{
  return is_limited (info) == is_limited (other) &&
      ref_is_cosited (info, 1, 0) == ref_is_cosited (other, 1, 0) &&
      ref_is_cosited (info, 1, 1) == ref_is_cosited (other, 1, 1) &&
      (!GST_VIDEO_INFO_IS_YUV (info) ||
          info->colorimetry.matrix == other->colorimetry.matrix);
}

static gboolean
is_rgb10 (const GstVideoFormatInfo *finfo)
{
  return finfo->format == GST_VIDEO_FORMAT_RGB10A2_LE ||
      finfo->format == GST_VIDEO_FORMAT_BGR10A2_LE;
}

int
ref_format_shift (const GstVideoFormatInfo *finfo)
{
  return finfo->format == GST_VIDEO_FORMAT_Y210 ? 6 : finfo->shift[0];
}

gboolean
ref_has_spare_luma (const GstVideoInfo *info)
{
  return info->finfo->n_planes == 1 && info->finfo->w_sub[1] && info->width % 2;
}

int
ref_component_max_value (const RefPicture *picture, int component)
{
  return component == 3 && is_rgb10 (picture->info.finfo)
      ? 3
      : ref_picture_max_value (picture);
}

int
ref_picture_max_value (const RefPicture *picture)
{
  return (1 << depth (picture)) - 1;
}

int
ref_picture_black (const RefPicture *picture)
{
  return is_limited (&picture->info) ? 16 << (depth (picture) - 8) : 0;
}

int
ref_picture_white (const RefPicture *picture)
{
  return is_limited (&picture->info) ? 235 << (depth (picture) - 8)
                                     : ref_picture_max_value (picture);
}

int
ref_picture_neutral (const RefPicture *picture)
{
  return 128 << (depth (picture) - 8);
}

gboolean
ref_picture_is_chroma (const RefPicture *picture, int component)
{
  return GST_VIDEO_INFO_IS_YUV (&picture->info) &&
      (component == 1 || component == 2);
}

void
ref_luma_weights (const GstVideoInfo *info, double *kr, double *kb)
{
  if (!GST_VIDEO_INFO_IS_YUV (info) ||
      !gst_video_color_matrix_get_Kr_Kb (info->colorimetry.matrix, kr, kb)) {
    *kr = 0.299;
    *kb = 0.114;
  }
}

int
ref_picture_n_channels (const RefPicture *picture)
{
  return GST_VIDEO_INFO_IS_RGB (&picture->info) ? 3 : 1;
}

void
ref_picture_set_gray (RefPicture *picture, int x, int y, int value)
{
  for (int c = 0; c < ref_picture_n_channels (picture); c++)
    REF_SAMPLE (picture, c, x, y) = value;
}

/* @base is random for each component, and @noise for each sample. */
static int
pattern_value (RefPattern pattern, int max_value, int base, int noise)
{
  switch (pattern) {
    case REF_PATTERN_RANDOM:
      return noise & max_value;
    case REF_PATTERN_EXTREMES:
      return noise & 1 ? max_value : 0;
    case REF_PATTERN_FLAT:
      return base & max_value;
    case REF_PATTERN_NARROW:
      return MIN ((base & max_value) + noise % 13, max_value);
    default:
      return max_value;
  }
}

void
ref_picture_fill (RefPicture *picture, RefPattern pattern, guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);

  for (int c = 0; c < picture->n_components; c++) {
    const RefComponent *component = &picture->component[c];
    int max_value = ref_component_max_value (picture, c);
    int base = g_rand_int (random) >> 16;

    for (gsize i = 0; i < count_values (component); i++)
      component->samples[i] =
          pattern_value (pattern, max_value, base, g_rand_int (random) >> 16);
  }
}

void
ref_picture_fill_component (RefPicture *picture, int component, int value)
{
  for (gsize i = 0; i < count_values (&picture->component[component]); i++)
    picture->component[component].samples[i] = value;
}

/* This says where a component's samples lie in a frame. */
typedef struct {
  guint8 *first;
  gssize step, stride;
} Samples;

static Samples
locate (const GstVideoFormatInfo *finfo, const GstVideoFrame *frame, int c)
{
  gboolean filler = c == 3 && has_filler (finfo);
  int plane = finfo->plane[filler ? 0 : c];
  int offset = finfo->poffset[c];

  if (filler)
    offset = MIN (finfo->poffset[0], finfo->poffset[2]) == 0 ? 3 : 0;
  /* For P010 and P016, GStreamer counts V's offset in samples, not bytes. */
  if (finfo->depth[0] > 8 && offset == 1)
    offset = 2;
  if (finfo->format == GST_VIDEO_FORMAT_Y210)
    offset = c == 0 ? 0 : 4 * c - 2;
  return (Samples){ (guint8 *) frame->data[plane] + offset,
    finfo->pixel_stride[filler ? 0 : c], frame->info.stride[plane] };
}

/* Returns the bit at which component @c starts in a word of 10-bit RGB. */
static int
first_bit (const GstVideoFormatInfo *finfo, int c)
{
  return 10 *
      (finfo->format == GST_VIDEO_FORMAT_BGR10A2_LE && c < 3 ? 2 - c : c);
}

/* @bytes need not be aligned. */
static guint32
read_word (const guint8 *bytes)
{
  guint32 word;

  memcpy (&word, bytes, sizeof word);
  return GUINT32_FROM_LE (word);
}

static void
write_value (
    const GstVideoFormatInfo *finfo, int c, guint8 *sample, guint value)
{
  int low = finfo->format == GST_VIDEO_FORMAT_GRAY16_BE ? 1 : 0;
  guint word = value << ref_format_shift (finfo);

  if (is_rgb10 (finfo)) {
    word = (c > 0 ? read_word (sample) : 0) | value << first_bit (finfo, c);
    word = GUINT32_TO_LE (word);
    memcpy (sample, &word, sizeof word);
    return;
  }
  sample[low] = word & 255;
  if (finfo->depth[0] > 8)
    sample[1 - low] = word >> 8;
}

static int
read_sample (const GstVideoFormatInfo *finfo, int c, const guint8 *sample)
{
  if (is_rgb10 (finfo))
    return read_word (sample) >> first_bit (finfo, c) & 1023;
  if (finfo->depth[0] == 8)
    return *sample;
  if (finfo->format == GST_VIDEO_FORMAT_GRAY16_BE)
    return sample[0] << 8 | sample[1];
  return sample[1] << 8 | sample[0];
}

void
ref_picture_pack (const RefPicture *picture, GstVideoFrame *frame)
{
  const GstVideoFormatInfo *finfo = picture->info.finfo;

  for (int c = 0; c < picture->n_components; c++) {
    const RefComponent *component = &picture->component[c];
    Samples samples = locate (finfo, frame, c);

    for (int y = 0; y < component->height; y++) {
      guint8 *row = samples.first + y * samples.stride;

      for (int x = 0; x < component->width; x++)
        write_value (
            finfo, c, row + x * samples.step, REF_SAMPLE (picture, c, x, y));
      if (c == 0 && ref_has_spare_luma (&picture->info))
        write_value (finfo, c, row + component->width * samples.step, 0);
    }
  }
}

void
ref_picture_unpack (RefPicture *picture, const GstVideoFrame *frame)
{
  const GstVideoFormatInfo *finfo = picture->info.finfo;
  int shift = ref_format_shift (finfo), all_bits = 0;

  for (int c = 0; c < picture->n_components; c++) {
    const RefComponent *component = &picture->component[c];
    Samples samples = locate (finfo, frame, c);

    for (int y = 0; y < component->height; y++) {
      for (int x = 0; x < component->width; x++) {
        int sample = read_sample (
            finfo, c, samples.first + y * samples.stride + x * samples.step);

        REF_SAMPLE (picture, c, x, y) = sample >> shift;
        all_bits |= sample;
      }
    }
  }
  picture->stray_bits = all_bits % (1 << shift) != 0;
}

static void
map_frame (GstVideoFrame *frame, const GstVideoInfo *info, GstBuffer *buffer,
    GstMapFlags flags)
{
  if (!gst_video_frame_map (frame, info, buffer, flags))
    g_error ("The buffer holds no %s frame of %dx%d",
        GST_VIDEO_INFO_NAME (info), info->width, info->height);
}

void
ref_picture_write (const RefPicture *picture, GstBuffer *buffer)
{
  GstVideoFrame frame;

  map_frame (&frame, &picture->info, buffer, GST_MAP_WRITE);
  ref_picture_pack (picture, &frame);
  gst_video_frame_unmap (&frame);
}

GstBuffer *
ref_picture_to_buffer (const RefPicture *picture)
{
  GstBuffer *buffer = gst_buffer_new_allocate (NULL, picture->info.size, NULL);

  gst_buffer_memset (buffer, 0, 0, picture->info.size);

  ref_picture_write (picture, buffer);
  return buffer;
}

RefPicture *
ref_picture_from_buffer (const GstVideoInfo *info, GstBuffer *buffer)
{
  RefPicture *picture = ref_picture_new (info);
  GstVideoFrame frame;

  map_frame (&frame, info, buffer, GST_MAP_READ);
  ref_picture_unpack (picture, &frame);
  gst_video_frame_unmap (&frame);
  return picture;
}

char *
ref_picture_compare (
    const RefPicture *expected, const RefPicture *actual, int tolerance)
{
  const GstVideoInfo *want = &expected->info, *got = &actual->info;

  if (want->finfo != got->finfo || want->width != got->width ||
      want->height != got->height) {
    return g_strdup_printf ("the picture is %s %dx%d, not %s %dx%d",
        GST_VIDEO_INFO_NAME (got), got->width, got->height,
        GST_VIDEO_INFO_NAME (want), want->width, want->height);
  }

  for (int c = 0; c < expected->n_components; c++) {
    const RefComponent *component = &expected->component[c];
    const guint16 *values = actual->component[c].samples;
    gsize first = 0, wrong = 0;

    for (gsize i = 0; i < count_values (component); i++) {
      if (ABS (values[i] - component->samples[i]) > tolerance && wrong++ == 0)
        first = i;
    }
    if (wrong > 0) {
      return g_strdup_printf (
          "%s %dx%d: component %d at (%zu, %zu) is %d, not %d (tolerance %d; "
          "%zu of its %zu samples are wrong)",
          GST_VIDEO_INFO_NAME (got), got->width, got->height, c,
          first % component->width, first / component->width, values[first],
          component->samples[first], tolerance, wrong,
          count_values (component));
    }
  }
  return actual->stray_bits ? g_strdup ("padding bits of the samples are set")
                            : NULL;
}
