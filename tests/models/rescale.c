/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/convert.h"
#include "tests/support/model.h"
#include "tests/support/pictures.h"

#define DIRECTIONS "identity horiz vert 180 ul-lr 90l 90r ur-ll"
#define PALETTES "none inferno turbo viridis black-hot"

/* Every gain map that make_up() writes holds these factors. */
static float *
new_factors (int count)
{
  float *factors = g_new (float, count);

  for (int i = 0; i < count; i++)
    factors[i] = 0.5F + (float) (i * 37 % 101) / 100;
  return factors;
}

static CfConvertParams
read_params (
    const char *element, const GstVideoInfo *in, const GstVideoInfo *out)
{
  CfConvertParams params = ref_convert_params (in, out);
  int direction = model_choice (element, "video-direction", DIRECTIONS);
  CfRect *crop = &params.crop;

  crop->x = model_number (element, "crop-left", 0);
  crop->y = model_number (element, "crop-top", 0);
  crop->width -= crop->x + model_number (element, "crop-right", 0);
  crop->height -= crop->y + model_number (element, "crop-bottom", 0);
  params.orientation =
      (CfOrientation){ direction & 1, direction & 2, direction & 4 };
  params.palette = model_choice (element, "palette", PALETTES);
  params.scale.method = model_choice (element, "method", MODEL_SCALE_METHODS);
  params.scale.gain = model_number (element, "gain", 1);
  params.scale.offset = model_number (element, "offset", 0);
  return params;
}

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  const RefPicture *in = frame->in;
  GstVideoInfo later = *frame->out, *out = &later;
  g_autofree float *factors = model_text (element, "gain-map-location")
      ? new_factors (out->width * out->height)
      : NULL;
  CfPixelMap map = { out->width, out->height, factors };
  CfConvertParams params = read_params (element, &in->info, out);

  params.scale.gain_map = factors ? &map : NULL;

  if (frame->measured && model_choice (element, "auto-range", MODEL_BOOLEAN)) {
    int low = int_field (frame->measured, "low"),
        high = int_field (frame->measured, "high");
    double widening = low == high ? 0.5 : 0;

    params.scale.stretch = true;
    params.scale.low = low - widening;
    params.scale.high = high + widening;
  }

  if (!frame->converts && GST_VIDEO_INFO_IS_GRAY (out) &&
      !GST_VIDEO_INFO_IS_GRAY (&in->info)) {
    later.finfo = in->info.finfo;
    later.colorimetry = in->info.colorimetry;
    later.chroma_site = in->info.chroma_site;
  }
  return model_convert (in, out, &params, &frame->tolerance);
}

static void
add_gain_map (Draft *draft)
{
  int width = draft->info.width, height = draft->info.height;
  float *factors = new_factors (width * height);
  g_autoptr (GString) file = g_string_new (NULL);

  g_string_printf (file, "Pf\n%d %d\n%s\n", width, height,
      G_BYTE_ORDER == G_LITTLE_ENDIAN ? "-1.0" : "1.0");
  for (int y = height - 1; y >= 0; y--)
    g_string_append_len (
        file, (const char *) &factors[y * width], width * sizeof (float));
  g_free (factors);

  draft->file = new_temporary_file ();
  g_assert_true (g_file_set_contents (draft->file, file->str, file->len, NULL));

  g_autofree char *escaped = g_strescape (draft->file, NULL);
  draft_set (draft, "gain-map-location=\"%s\"", escaped);
}

static void
choose_output (Draft *draft)
{
  GstVideoInfo *info = &draft->info;
  GstVideoFormat format = GST_VIDEO_INFO_FORMAT (info);

  if (GST_VIDEO_INFO_IS_GRAY (info))
    format = one_in (draft->random, 2) ? FORMAT (GRAY8) : FORMAT (GRAY16_LE);
  else if (GST_VIDEO_INFO_IS_RGB (info) && info->finfo->depth[0] == 8 &&
      one_in (draft->random, 2))
    format = PICK (draft->random, rgb8_formats);

  Size size = one_in (draft->random, 4) ? (Size){ info->width, info->height }
                                        : random_size (draft->random);
  gst_video_info_set_format (info, format, size.width, size.height);
  draft->fixes_format = TRUE;
}

static void
make_up (Draft *draft)
{
  if (draft->info.finfo && one_in (draft->random, 3)) {
    draft_set (draft, "crop-left=%d crop-bottom=%d",
        random_int (draft->random, 0, draft->info.width / 2),
        random_int (draft->random, 0, draft->info.height / 2));
    draft_choose (draft, "video-direction", DIRECTIONS);
    if (one_in (draft->random, 3))
      draft_choose (draft, "palette", PALETTES);
  }
  if (draft->info.finfo) {
    choose_output (draft);
  } else {
    draft->info.width = 72;
    draft->info.height = 40;
  }
  draft->fixes_size = TRUE;
  draft->region_is_intact = FALSE;

  draft_set (draft, "add-borders=false");
  draft_choose (draft, "method", MODEL_SCALE_METHODS);
  draft_choose (draft, "gain", "1 1 1 0.125 0.5 1.5");
  if (one_in (draft->random, 3))
    draft_set (draft, "offset=%d", random_int (draft->random, -20, 20));
  if (draft->with_options)
    add_gain_map (draft);
  if (draft->with_options && draft->just_measured)
    draft_set (draft, "auto-range=true");
}

const Model model_rescale = { "cudarescale", "cudarescale gain=0.75", filter,
  .make_up = make_up };
