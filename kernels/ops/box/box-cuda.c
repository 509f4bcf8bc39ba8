/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/box/launch.h"
#include "kernels/window/window-cuda.h"

/* Below this radius in rows, it is faster for each band to read the rows of its
 * first window than to launch a kernel that sums groups. */
#define MIN_RADIUS_FOR_GROUPS 32

/* Lists the names of a kernel's variants, by sample size and alignment. */
#define VARIANTS(name) \
  (const char *const[]) \
  { \
    name "_8_unaligned", name "_8", name "_16_unaligned", name "_16" \
  }

extern const unsigned long long cf_box_fatbin[];

typedef struct {
  CfBoxTask *task;
  CfStream *stream;
  CfBoxArguments args;
  int n_planes;
  int variant; /* an index into VARIANTS() */
} Blur;

static CfLaunch
begin_launch (Blur *blur, const char *kernel, unsigned width, unsigned height)
{
  blur->args.bands = (CfBands){ 0 };
  return (CfLaunch){ cf_box_fatbin, kernel, .block = { width, height } };
}

static int
blurred_rows (const CfWindowPlane *plane)
{
  return plane->bottom - plane->top;
}

static gboolean
sum_groups (Blur *blur, GError **error)
{
  CfBoxArguments *args = &blur->args;
  CfLaunch launch = begin_launch (
      blur, VARIANTS ("cf_box_groups")[blur->variant], WARP, CF_BOX_STACK);
  int stack_rows = CF_BOX_STACK * CF_BOX_GROUP;
  size_t offsets[CF_MAX_PLANES], size = 0;

  for (int i = 0; i < blur->n_planes; i++) {
    const CfWindowPlane *plane = &args->plane[i];

    cf_bands_append (&args->bands, launch.grid,
        cf_ceil_div (args->strips[i].vectors, launch.block[0]),
        cf_ceil_div (blurred_rows (plane) + 2 * plane->radius_y, stack_rows));
    /* There is room for any regions and radii, so that changing them never
     * reallocates the memory. */
    offsets[i] = size;
    size += (size_t) args->strips[i].vectors * CF_BOX_SUMS_SIZE * CF_BOX_STACK *
        cf_ceil_div (plane->rows + 2 * CF_WINDOW_MAX_RADIUS, stack_rows);
  }

  uint8_t *sums = cf_task_reserve (&blur->task->base.task,
      &blur->task->group_sums, CF_MEMORY_DEVICE, size, error);
  if (!sums)
    return FALSE;
  for (int i = 0; i < blur->n_planes; i++)
    args->strips[i].group_sums = sums + offsets[i];
  return cf_stream_launch (blur->stream, &launch, args, error);
}

/* Returns the fewest threads per block that cover a row in as few strips as the
 * widest block would. */
static int
strip_threads (const CfBoxStrips *strips)
{
  int margins = 2 * strips->margin;
  int count = cf_ceil_div (strips->vectors, CF_BOX_MAX_STRIP - margins);

  return WARP *
      cf_ceil_div (cf_ceil_div (strips->vectors, count) + margins, WARP);
}

/* Divides the planes into strips for blocks of @threads threads. Returns the
 * total of threads over all rows, or G_MAXINT64 if the margins fill a strip. */
static gint64
cut_strips (const Blur *blur, int threads, CfBandWork *work)
{
  work->n_planes = blur->n_planes;
  for (int i = 0; i < blur->n_planes; i++) {
    const CfBoxStrips *strips = &blur->args.strips[i];

    if (threads <= 2 * strips->margin)
      return G_MAXINT64;
    work->columns[i] =
        cf_ceil_div (strips->vectors, threads - 2 * strips->margin);
    work->rows[i] = blurred_rows (&blur->args.plane[i]);
  }
  return (gint64) threads * cf_band_work_blocks (work, 1);
}

/* Each plane has its own best block width. Returns the one among them that
 * wastes the fewest threads over all planes. */
static int
choose_threads (const Blur *blur)
{
  gint64 least = G_MAXINT64;
  int best = 0;

  for (int i = 0; i < blur->n_planes; i++) {
    CfBandWork work = { 0 };
    int threads = strip_threads (&blur->args.strips[i]);
    gint64 cost = cut_strips (blur, threads, &work);

    if (cost < least) {
      least = cost;
      best = threads;
    }
  }
  return best;
}

static gboolean
blur_sliding (Blur *blur, GError **error)
{
  CfBoxArguments *args = &blur->args;
  int threads = choose_threads (blur);
  CfBandWork work = { 0 };

  cut_strips (blur, threads, &work);

  /* A multiprocessor needs two blocks, so that one can run while the other
   * waits at a barrier. */
  int multiprocessors = blur->stream->device->multiprocessors;
  CfLaunch launch = begin_launch (
      blur, VARIANTS ("cf_box_sliding")[blur->variant], threads, 1);
  /* The kernel itself waits for the group sums when it needs them. */
  launch.starts_early = args->strips[0].group_sums != NULL;
  args->band_rows = cf_bands_balance (
      &args->bands, launch.grid, &work, multiprocessors, 2, 1);
  return cf_stream_launch (blur->stream, &launch, args, error);
}

/* Blurs all rows that hold a region, then restores the input outside the
 * regions. The path's data says whether to sum groups first. */
static gboolean
blur_frame (CfTask *task, GError **error)
{
  const CfImage *in = task->call.in;
  int sample_size = in->format.sample_size;
  Blur blur = {
    .task = (CfBoxTask *) task,
    .stream = CF_TASK_STREAM (task),
    .n_planes = in->format.n_planes,
    .variant = 2 * (sample_size - 1) + cf_window_is_aligned (task),
  };

  for (int i = 0; i < blur.n_planes; i++) {
    const CfWindowPlane *plane = &blur.task->base.plane[i];

    blur.args.plane[i] = *plane;
    blur.args.strips[i] = (CfBoxStrips){
      .vectors = cf_ceil_div (plane->length * sample_size, VECTOR_BYTES),
      .margin =
          cf_ceil_div (cf_window_reach (plane) * sample_size, VECTOR_BYTES),
    };
  }

  return cf_window_send_regions (task, &blur.args.list, error) &&
      (!task->path->data || sum_groups (&blur, error)) &&
      blur_sliding (&blur, error) &&
      cf_window_restore_around (task, &blur.args.list, error);
}

static gboolean
launch_3x3 (CfTask *task, GError **error)
{
  CfWindowFrame frame = cf_window_frame (task);

  return cf_window_launch_small (task, cf_box_fatbin,
             frame.sample_size == 1 ? "cf_box_3x3_8" : "cf_box_3x3_16", &frame,
             error) &&
      cf_window_restore (task, error);
}

static gboolean
has_no_regions (const CfTask *task)
{
  return ((const CfWindowTask *) task)->window.n_regions == 0;
}

static gboolean
suits_groups (const CfTask *task)
{
  return ((const CfWindowParams *) task->call.params)->radius_y >=
      MIN_RADIUS_FOR_GROUPS;
}

const CfImplementation cf_box_cuda = {
  .paths = {
      { "3x3", cf_window_is_aligned_3x3, launch_3x3, .passes_once = has_no_regions },
      { "groups", suits_groups, blur_frame, .data = GINT_TO_POINTER (TRUE) },
      { "general", .launch = blur_frame },
  },
};
