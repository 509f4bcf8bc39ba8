/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sequence of launches is fixed, so the host never has to read a result. */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/ops/canny/launch.h"
#include "kernels/ops/gray/gray.h"

#include <stdlib.h>

/* A multiprocessor holds this many threads of a peak kernel at once. */
#define RESIDENT_THREADS 512

extern const unsigned long long cf_canny_fatbin[];

static const CfCannyPlan *
plan_of (const CfTask *task)
{
  return &((const CfCannyTask *) task)->plan;
}

static int
sample_size (const CfTask *task)
{
  return task->call.in->format.sample_size;
}

/* Returns the __byte_perm() selector that makes word @index of a row, with its
 * border, from the words @first and @first + 1. */
static uint32_t
border_selector (int index, int first, int width, int size, CfBorder border)
{
  uint32_t selector = 0;

  for (int i = 0; i < 4; i++) {
    int x = cf_border_index (index * 4 / size + i / size, width, border);

    selector |= ((x * size + i % size - 4 * first) & 7) << 4 * i;
  }
  return selector;
}

static CfCannySource
describe_source (const CfTask *task, CfPlane plane, CfBorder border)
{
  const CfGrayReader *reader = &plan_of (task)->reader;
  int width = reader->width, size = sample_size (task);
  int last = (width * size - 1) / 4;

  return (CfCannySource){
    .plane = plane,
    .width = width,
    .height = reader->height,
    .last_word = last,
    .before_row = border_selector (-1, 0, width, size, border),
    .row_end = border_selector (last, last - 1, width, size, border),
    .after_row = border_selector (last + 1, last - 1, width, size, border),
  };
}

G_STATIC_ASSERT (CF_CANNY_NARROW_ROWS <= CF_CANNY_WIDE_ROWS);

/* Reserves a plane of gray that has room for the blurs' whole strips and
 * bands. */
static gboolean
reserve_plane (CfTask *task, CfScratch *scratch, CfPlane *plane, GError **error)
{
  const CfImage *in = task->call.in;
  int rows = in->height + CF_CANNY_WIDE_ROWS;

  plane->stride = CF_MEMORY_ALIGNMENT *
      cf_ceil_div (in->width * sample_size (task), CF_MEMORY_ALIGNMENT);
  plane->data = cf_task_reserve (
      task, scratch, CF_MEMORY_DEVICE, plane->stride * rows, error);
  return plane->data != NULL;
}

/* This is the gray that the next kernel reads. */
typedef struct {
  CfPlane plane;
  /* The plane is 8-bit limited range, and the kernel must expand it. Only the
   * narrow blur and the pair kernel can. */
  bool expands;
} Gray;

/* Sets @gray to the frame's own plane if the kernels can read it, or else to
 * the output of the gray operation. */
static gboolean
find_gray (CfTask *task, bool can_expand, Gray *gray, GError **error)
{
  const CfGrayReader *reader = &plan_of (task)->reader;
  const CfImage *in = task->call.in;
  CfImage image = { cf_format_gray (&in->format), in->width, in->height };
  CfCall call = cf_gray (in, &image, &(CfGrayParams){ CF_GRAY_BT601 });
  bool is_plane = reader->packing == CF_PACKING_PLANE8 ||
      reader->packing == CF_PACKING_PLANE16;

  if (is_plane && reader->aligned && (can_expand || !reader->expands)) {
    *gray = (Gray){ reader->plane[0], reader->expands };
    return TRUE;
  }

  if (!reserve_plane (
          task, &((CfCannyTask *) task)->gray, &image.plane[0], error))
    return FALSE;
  *gray = (Gray){ image.plane[0] };
  return cf_backend_run (task->backend, &call, error);
}

/* Packs the taps into the bytes of three words, with the centre tap at byte
 * @start + CF_CANNY_NARROW_RADIUS. */
static void
pack_taps (const CfCannyBlur *blur, int start, uint32_t words[3])
{
  for (int i = -blur->radius; i <= blur->radius; i++) {
    int byte = start + CF_CANNY_NARROW_RADIUS + i;

    words[byte / 4] |= blur->taps[abs (i)] << 8 * (byte % 4);
  }
}

static gboolean
launch_blur (CfTask *task, bool narrow, Gray *gray, GError **error)
{
  const CfImage *in = task->call.in;
  CfCannyBlurArguments arguments = {
    .source = describe_source (task, gray->plane, CF_BORDER_REFLECT101),
    .blur = plan_of (task)->blur,
    .strips = cf_ceil_div (in->width, CF_CANNY_HALF_RUN),
  };
  CfLaunch launch = { cf_canny_fatbin, .block = { CF_CANNY_BLOCK } };

  if (narrow) {
    for (int i = 0; i < 4; i++)
      pack_taps (&arguments.blur, i, arguments.row_taps[i]);
    for (int i = 0; i < 2; i++)
      pack_taps (&arguments.blur, i, arguments.column_taps[i]);
    launch.kernel = gray->expands ? "cf_canny_blur_narrow_expanding"
                                  : "cf_canny_blur_narrow";
    launch.grid[0] = cf_ceil_div (
        arguments.strips * cf_ceil_div (in->height, CF_CANNY_NARROW_ROWS),
        CF_CANNY_BLOCK);
  } else {
    launch.kernel =
        sample_size (task) == 1 ? "cf_canny_blur_8bit" : "cf_canny_blur_16bit";
    launch.grid[0] = cf_ceil_div (in->width, CF_CANNY_WIDE_COLUMNS);
    launch.grid[1] = cf_ceil_div (in->height, CF_CANNY_WIDE_ROWS);
  }

  if (!reserve_plane (
          task, &((CfCannyTask *) task)->smoothed, &arguments.smoothed, error))
    return FALSE;
  *gray = (Gray){ arguments.smoothed };
  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &arguments, error);
}

static gboolean
launch_peaks (CfTask *task, bool in_pairs, const Gray *gray,
    const CfCannyBits *bits, GError **error)
{
  static const char *const integer_kernels[][2] = {
    { "cf_canny_peaks_8bit_l1", "cf_canny_peaks_8bit_l2" },
    { "cf_canny_peaks_16bit_l1", "cf_canny_peaks_16bit_l2" },
  };
  const CfCannyPlan *plan = plan_of (task);
  CfStream *stream = CF_TASK_STREAM (task);
  int strips =
      bits->columns * CF_CANNY_TILE / (in_pairs ? CF_RUN : CF_CANNY_HALF_RUN);
  /* Every band reads four rows more than it writes, so bands are as tall as
   * they can be without leaving part of the GPU idle. */
  int band_rows = cf_ceil_div (strips * bits->height,
      stream->device->multiprocessors * RESIDENT_THREADS);
  CfCannyPeakArguments arguments = { describe_source (task, gray->plane,
                                         CF_BORDER_REPLICATE),
    *bits, plan->low, plan->high, strips, CLAMP (band_rows, 2, 16) };
  CfLaunch launch = {
    .fatbin = cf_canny_fatbin,
    .kernel = !in_pairs ? integer_kernels[sample_size (task) - 1][plan->norm]
        : gray->expands ? "cf_canny_peaks_pairs_expanding"
                        : "cf_canny_peaks_pairs",
    .grid = { cf_ceil_div (
        strips * cf_ceil_div (bits->height, arguments.band_rows),
        CF_CANNY_BLOCK) },
    .block = { CF_CANNY_BLOCK },
    .starts_early = plan->blur.radius > 0,
  };

  return cf_stream_launch (stream, &launch, &arguments, error);
}

static gboolean
reserve_links (CfTask *task, CfCannyLinkArguments *links, GError **error)
{
  CfCannyTask *self = (CfCannyTask *) task;
  const CfImage *in = task->call.in;
  int columns = cf_ceil_div (in->width, CF_CANNY_TILE);
  int rows = cf_ceil_div (in->height, CF_CANNY_TILE);
  gsize tiles = (gsize) columns * rows;
  gsize n_words = tiles * CF_CANNY_TILE * CF_CANNY_TILE / CF_RUN;
  gsize nodes = 1 + tiles * CF_CANNY_SIDES * CF_CANNY_TILE;
  uint32_t *words = cf_task_reserve (task, &self->bits, CF_MEMORY_DEVICE,
      n_words * sizeof *words + tiles * sizeof (CfCannyRim), error);

  if (!words)
    return FALSE;
  *links = (CfCannyLinkArguments){
    .bits = { words, columns, in->height },
    .rims = (CfCannyRim *) (words + n_words),
    .parents = cf_task_reserve (task, &self->parents, CF_MEMORY_DEVICE,
        nodes * sizeof (uint32_t), error),
  };
  return links->parents != NULL;
}

static gboolean
launch_tiles (CfTask *task, const char *kernel,
    const CfCannyLinkArguments *links, GError **error)
{
  CfLaunch launch = {
    .fatbin = cf_canny_fatbin,
    .kernel = kernel,
    .grid = { cf_ceil_div (links->bits.columns, CF_CANNY_LINK_BLOCK / WARP),
        cf_ceil_div (links->bits.height, CF_CANNY_TILE) },
    .block = { WARP, CF_CANNY_LINK_BLOCK / WARP },
    .starts_early = TRUE,
  };

  return cf_stream_launch (CF_TASK_STREAM (task), &launch, links, error);
}

static const char *
drawing_kernel (const CfTask *task)
{
  const CfCannyPlan *plan = plan_of (task);
  bool is_deep = sample_size (task) == 2;

  if (plan->output == CF_EDGES_OVERLAY)
    return is_deep ? "cf_canny_overlay_16bit" : "cf_canny_overlay_8bit";
  if (task->call.out->format.family == CF_FAMILY_GRAY &&
      !plan->writer.compresses)
    return is_deep ? "cf_canny_plain_16bit" : "cf_canny_plain_8bit";
  return is_deep ? "cf_canny_mask_16bit" : "cf_canny_mask_8bit";
}

static gboolean
launch_drawing (CfTask *task, const CfCannyBits *bits, GError **error)
{
  const CfCannyPlan *plan = plan_of (task);
  CfCannyDrawArguments arguments = { *bits, plan->reach_before,
    plan->reach_after, plan->writer, plan->paint };
  CfLaunch launch = {
    .fatbin = cf_canny_fatbin,
    .kernel = drawing_kernel (task),
    .grid = { cf_ceil_div (plan->reader.width, WARP * CF_RUN),
        cf_ceil_div (
            bits->height, CF_CANNY_BLOCK / WARP * CF_CANNY_DRAWN_ROWS) },
    .block = { WARP, CF_CANNY_BLOCK / WARP },
    .starts_early = TRUE,
  };

  return cf_stream_launch (CF_TASK_STREAM (task), &launch, &arguments, error);
}

/* The flags of a path say which of the faster kernels it uses. */
enum {
  NARROW = 1 << 0,
  IN_PAIRS = 1 << 1
};

static gboolean
launch_all (CfTask *task, GError **error)
{
  int flags = GPOINTER_TO_INT (task->path->data);
  bool narrow = flags & NARROW, in_pairs = flags & IN_PAIRS;
  bool blurs = plan_of (task)->blur.radius > 0;
  CfCannyLinkArguments links;
  Gray gray;

  return reserve_links (task, &links, error) &&
      find_gray (task, blurs ? narrow : in_pairs, &gray, error) &&
      (!blurs || launch_blur (task, narrow, &gray, error)) &&
      launch_peaks (task, in_pairs, &gray, &links.bits, error) &&
      launch_tiles (task, "cf_canny_label", &links, error) &&
      launch_tiles (task, "cf_canny_join", &links, error) &&
      launch_tiles (task, "cf_canny_finish", &links, error) &&
      launch_drawing (task, &links.bits, error);
}

/* The narrow blur reflects a row index only once, so the frame must be taller
 * than the radius. */
static gboolean
suits_narrow (const CfTask *task)
{
  int radius = plan_of (task)->blur.radius;

  return sample_size (task) == 1 && radius > 0 &&
      radius <= CF_CANNY_NARROW_RADIUS && radius < task->call.in->height;
}

static gboolean
suits_pairs (const CfTask *task)
{
  return sample_size (task) == 1 && plan_of (task)->norm == CF_EDGES_L1;
}

static gboolean
suits_narrow_pairs (const CfTask *task)
{
  return suits_narrow (task) && suits_pairs (task);
}

const CfImplementation cf_canny_cuda = {
  .paths = {
      { "narrow-pairs", suits_narrow_pairs, launch_all,
          .data = GINT_TO_POINTER (NARROW | IN_PAIRS) },
      { "narrow", suits_narrow, launch_all, .data = GINT_TO_POINTER (NARROW) },
      { "pairs", suits_pairs, launch_all, .data = GINT_TO_POINTER (IN_PAIRS) },
      { "general", .launch = launch_all },
  },
};
