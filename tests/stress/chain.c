/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/stress/chain.h"

#include "gst/engine/gstcfformat.h"
#include "tests/support/pictures.h"
#include "tests/support/runner.h"

#include <glib/gstdio.h>

#define CROP_MARGINS 4
#define MEASURED_TENSOR "cudatensor ! cudaminmax"
#define ALL_MARKS \
  "cudamatch threshold=1 max-features=100 ! cudamotion attach-meta=true ! " \
  "cudaminmax ! cudaoverlay show=statistics+zones+histogram+regions+matches"

/* videocrop and videoconvert are given only these formats. */
static const GstVideoFormat core_formats[] = { FORMAT (GRAY8),
  FORMAT (GRAY16_LE), FORMAT (NV12), FORMAT (I420), FORMAT (RGBA),
  FORMAT (BGRA), FORMAT (RGB), FORMAT (BGR), FORMAT (YUY2), FORMAT (Y444) };

gboolean
stage_is_ours (const Stage *stage)
{
  return stage->model->make_up != NULL;
}

gboolean
chain_has_cudasrc (const Chain *chain)
{
  return chain->stages[0].model == &model_src;
}

static gboolean
has_even_size (const GstVideoInfo *info)
{
  return info->width % 2 == 0 && info->height % 2 == 0;
}

gboolean
fits_cuda_memory (const GstVideoInfo *info)
{
  g_auto (GStrv) names = g_strsplit (GST_CF_CUDA_MEMORY_FORMATS, ", ", -1);

  return has_even_size (info) &&
      g_strv_contains ((const char *const *) names, GST_VIDEO_INFO_NAME (info));
}

static Stage *
append (Chain *chain, char *element)
{
  g_assert_cmpint (chain->n_stages, <, CHAIN_MAX_STAGES);
  chain->stages[chain->n_stages] = (Stage){ element,
    g_str_has_prefix (element, model_src.name) ? &model_src
                                               : model_find (element) };
  return &chain->stages[chain->n_stages++];
}

/* Puts random settings between the name of @stage and the settings it has. */
static void
make_up (Stage *stage, Draft *draft)
{
  g_autofree char *given = stage->element;

  draft->text = g_string_new (stage->model->name);
  draft->fixes_format = draft->fixes_size = FALSE;
  stage->model->make_up (draft);
  g_string_append (draft->text, given + strlen (stage->model->name));

  stage->element = g_string_free (draft->text, FALSE);
  stage->file = g_steal_pointer (&draft->file);
  if (draft->fixes_format)
    stage->format = GST_VIDEO_INFO_FORMAT (&draft->info);
  if (draft->fixes_size) {
    stage->width = draft->info.width;
    stage->height = draft->info.height;
  }
  draft->just_measured = stage->model == &model_minmax;
}

Chain *
chain_new_plain (const char *line)
{
  g_auto (GStrv) elements = g_strsplit (line, " ! ", -1);
  Chain *chain = g_new0 (Chain, 1);

  for (char **element = elements; *element; element++)
    append (chain, g_strdup (*element));
  return chain;
}

Chain *
chain_new (guint32 seed, const char *line)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Draft draft = { random, .with_options = TRUE, .region_is_intact = TRUE };
  Chain *chain = chain_new_plain (line);

  for (int i = 0; i < chain->n_stages; i++) {
    if (stage_is_ours (&chain->stages[i]))
      make_up (&chain->stages[i], &draft);
  }
  return chain;
}

Chain *
chain_new_of_all (guint32 seed, const char *before)
{
  g_autoptr (GString) line = g_string_new (before);

  for (int i = 0; i < N_FILTERS; i++)
    g_string_append_printf (line, "%s ! ", all_models[i]->name);
  return chain_new (seed, g_string_append (line, MEASURED_TENSOR)->str);
}

Chain *
chain_new_of_one (guint32 seed, int subject)
{
  /* Any other subject is a filter that has work on its own. */
  static const char *const lines[N_SUBJECTS] = {
    [FILTER_overlay] = "cudaminmax ! cudaoverlay show=regions+zones",
    [SUBJECT_TENSOR] = (MEASURED_TENSOR),
    [SUBJECT_SOURCE] = (CUDASRC ("rotate-180")),
    [SUBJECT_MOTION_MASK] = "cudamotion output=mask",
    [SUBJECT_ALL_MARKS] = (ALL_MARKS),
  };
  Chain *chain = chain_new (
      seed, lines[subject] ? lines[subject] : all_models[subject]->name);

  chain->has_history = subject >= SUBJECT_MOTION_MASK;
  return chain;
}

/* At odd sizes, GStreamer's filters leave some samples unwritten. */
static gboolean
suits_gstreamers_filters (const GstVideoInfo *info)
{
  for (gsize i = 0; i < G_N_ELEMENTS (core_formats); i++) {
    if (core_formats[i] == GST_VIDEO_INFO_FORMAT (info))
      return has_even_size (info) &&
          MIN (info->width, info->height) > CROP_MARGINS;
  }
  return FALSE;
}

static void
append_gstreamers (Chain *chain, Draft *draft, gboolean *has_crop)
{
  static const char *const joints[] = { "queue", "tee",
    "capsfilter caps=video/x-raw" };
  GstVideoInfo *info = &draft->info;

  if (!suits_gstreamers_filters (info) ||
      random_int (draft->random, 1, 5) > 2) {
    append (chain, g_strdup (PICK (draft->random, joints)));
    return;
  }

  /* One videocrop would leave its work to a second, in a crop meta. */
  if (*has_crop || one_in (draft->random, 2) ||
      !check_have_elements ("videocrop")) {
    GstVideoFormat format = PICK (draft->random, core_formats);

    append (chain, g_strdup ("videoconvert"))->format = format;
    info->finfo = gst_video_format_get_info (format);
  } else {
    append (chain, g_strdup ("videocrop left=2 right=2 top=2 bottom=2"));
    info->width -= CROP_MARGINS;
    info->height -= CROP_MARGINS;
    *has_crop = TRUE;
  }
  draft->region_is_intact = draft->just_measured = FALSE;
}

Chain *
chain_new_random (guint32 seed, GstVideoInfo *info)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  Chain *chain = g_new0 (Chain, 1);
  int length = random_int (random, 1, 8);
  Size size = random_size (random);
  gboolean has_crop = FALSE;

  gst_video_info_set_format (
      info, PICK (random, all_formats), size.width, size.height);
  if (GST_VIDEO_INFO_IS_YUV (info) && one_in (random, 3))
    info->colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;

  Draft draft = { random, .info = *info,
    .region_is_intact = size.width >= model_region.x + model_region.width &&
        size.height >= model_region.y + model_region.height };
  for (Stage *ours = NULL; chain->n_stages < length;) {
    gboolean is_source = chain->n_stages == 0 && one_in (random, 4);

    if (!is_source && random_int (random, 1, 5) <= 2) {
      append_gstreamers (chain, &draft, &has_crop);
      ours = NULL;
      continue;
    }

    if (ours)
      ours->cuda_memory = fits_cuda_memory (&draft.info) && one_in (random, 3);
    draft.with_options = one_in (random, 3);
    const Model *model = is_source ? &model_src : PICK (random, all_models);
    ours = append (chain, g_strdup (model->name));
    make_up (ours, &draft);
    if (one_in (random, 4)) {
      draft.info.finfo = gst_video_format_get_info (PICK (random, all_formats));
      ours->format = GST_VIDEO_INFO_FORMAT (&draft.info);
      draft.just_measured = FALSE;
    }
    if (chain->n_stages == length)
      ours->cuda_memory = fits_cuda_memory (&draft.info) && one_in (random, 2);
  }

  if (one_in (random, 4)) {
    draft.with_options = one_in (random, 2);
    make_up (append (chain, g_strdup (model_tensor.name)), &draft);
    if (one_in (random, 2))
      append (chain, g_strdup (model_minmax.name));
  }
  return chain;
}

void
chain_free (Chain *chain)
{
  for (int i = 0; i < chain->n_stages; i++) {
    Stage *stage = &chain->stages[i];

    if (stage->file)
      g_remove (stage->file);
    g_free (stage->file);
    g_free (stage->element);
  }
  g_free (chain);
}

static void
describe_caps (GString *text, const Stage *stage, const char *backend)
{
  gboolean cuda_memory =
      stage->cuda_memory && gpu_context () && g_str_equal (backend, "cuda");

  if (!cuda_memory && !stage->format && !stage->width)
    return;

  g_string_append_printf (text, " ! capsfilter caps=\"video/x-raw%s",
      cuda_memory ? "(memory:CUDAMemory)" : "");
  if (stage->format) {
    g_string_append_printf (
        text, ",format=%s", gst_video_format_to_string (stage->format));
  }
  if (stage->width) {
    g_string_append_printf (
        text, ",width=%d,height=%d", stage->width, stage->height);
  }
  g_string_append_c (text, '"');
}

char *
chain_describe (const Chain *chain, const char *backend, int n_threads)
{
  GString *text =
      g_string_new (chain_has_cudasrc (chain) ? "" : "identity silent=true ! ");

  for (int i = 0; i < chain->n_stages; i++) {
    const Stage *stage = &chain->stages[i];

    g_string_append_printf (text, "%s name=stage%d", stage->element, i);
    if (stage_is_ours (stage))
      g_string_append_printf (
          text, " backend=%s n-threads=%d", backend, n_threads);
    else if (g_str_equal (stage->element, "queue"))
      g_string_append (text, " max-size-buffers=2");
    else if (g_str_equal (stage->element, "tee"))
      g_string_append_printf (text,
          " ! queue max-size-buffers=2 ! fakesink name=branch%d async=false "
          "enable-last-sample=false stage%d.",
          i, i);
    describe_caps (text, stage, backend);
    g_string_append (text, " ! ");
  }
  g_string_append (text, "identity silent=true");
  return g_string_free (text, FALSE);
}

GstElement *
chain_find (GstElement *bin, const char *prefix, int stage)
{
  g_autofree char *name = g_strdup_printf ("%s%d", prefix, stage);

  return gst_bin_get_by_name (GST_BIN (bin), name);
}
