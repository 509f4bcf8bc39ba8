/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"

#include "gst/engine/gstcfformat.h"
#include "tests/reference/gray.h"
#include "tests/support/gpu.h"

#include <math.h>

#define LIST_BENCHMARK(name) &benchmark_##name,
const Benchmark *const all_benchmarks[] = { CF_FOR_EACH_OPERATION (
    LIST_BENCHMARK) NULL };

static gsize
frame_bytes (const GstVideoInfo *info, gboolean without_chroma)
{
  CfImage image;
  gsize bytes = 0;

  gst_cf_image_init (&image, info, NULL);
  int n_planes = without_chroma && GST_VIDEO_INFO_IS_YUV (info)
      ? 1
      : image.format.n_planes;
  for (int p = 0; p < n_planes; p++)
    bytes += (gsize) cf_image_row_bytes (&image, p) * cf_image_rows (&image, p);
  return bytes;
}

void
workload_set_output (Workload *workload, GstVideoFormat format, double zoom)
{
  gst_video_info_set_format (&workload->out, format,
      lrint (workload->in.width * zoom), lrint (workload->in.height * zoom));
  /* This is the chroma site that an element would negotiate. */
  workload->out.chroma_site = workload->in.finfo->w_sub[1] > 0
      ? workload->in.chroma_site
      : GST_VIDEO_CHROMA_SITE_JPEG;
  workload->bytes_written = frame_bytes (&workload->out, FALSE);
}

void
workload_read_gray (Workload *workload)
{
  workload->bytes_read = frame_bytes (&workload->in, TRUE);
}

void
workload_make_gray (Workload *workload)
{
  workload_read_gray (workload);
  workload_set_output (
      workload, ref_gray_format (GST_VIDEO_INFO_FORMAT (&workload->in)), 1);
}

Workload *
workload_new (
    const char *name, const GstVideoFormatInfo *format, int width, int height)
{
  for (const Benchmark *const *each = all_benchmarks; *each; each++) {
    for (const Recipe *recipe = (*each)->recipes; recipe->name; recipe++) {
      if (!g_str_equal (name, recipe->name))
        continue;

      Workload workload = { recipe->name, *each,
        g_memdup2 (recipe->params, (*each)->params_size) };
      gst_cf_video_info_set_format (&workload.in, format, width, height);
      workload.bytes_read = frame_bytes (&workload.in, FALSE);
      workload_set_output (&workload, format->format, 1);
      if (recipe->fit)
        recipe->fit (&workload);
      return g_memdup2 (&workload, sizeof workload);
    }
  }
  return NULL;
}

void
workload_free (Workload *workload)
{
  g_free (workload->params);
  g_free (workload->operand);
  g_free (workload);
}

static void
draw_frame (const Workload *workload, SceneFunc *draw, guint8 *bytes)
{
  g_autoptr (RefPicture) picture = ref_picture_new (&workload->in);
  GstVideoFrame frame = { .info = workload->in };

  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (&workload->in); p++)
    frame.data[p] = bytes + workload->in.offset[p];
  draw (picture);
  ref_picture_pack (picture, &frame);
}

gsize
workload_next_frame (const Workload *workload)
{
  return workload->draw_next ? GST_ROUND_UP_N (workload->in.size, 512) : 0;
}

guint8 *
workload_draw_input (const Workload *workload)
{
  gsize next = workload_next_frame (workload);
  guint8 *bytes = g_malloc0 (next + workload->in.size);

  draw_frame (workload, workload->draw, bytes);
  if (workload->draw_next)
    draw_frame (workload, workload->draw_next, bytes + next);
  return bytes;
}

void
workload_run (
    const Workload *workload, CfBackend *backend, guint8 *input, guint8 *output)
{
  const Benchmark *benchmark = workload->benchmark;
  GError *error = NULL;
  CfImage in, out;
  CfCall call = { benchmark->operation, &in,
    benchmark->results_size ? NULL : &out, workload->params };

  gst_cf_image_init (&in, &workload->in, workload->in_place ? output : input);
  gst_cf_image_init (&out, &workload->out, output);
  cf_backend_run (backend, &call, &error);
  exit_on_error (error);
}

gconstpointer
workload_collect (const Workload *workload, CfBackend *backend)
{
  const Benchmark *benchmark = workload->benchmark;
  GError *error = NULL;
  gconstpointer results = benchmark->results_size
      ? cf_backend_collect (backend, benchmark->operation, &error)
      : NULL;

  exit_on_error (error);
  return results;
}
