/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/case.h"

#include "gst/engine/gstcfformat.h"
#include "kernels/core/operation.h"
#include "kernels/pixel/packing.h"
#include "tests/reference/gray.h"

#define GUARD_BYTES 256

static int
side_up_to (Case *test, int limit)
{
  static const int units[] = { 4, 16, 16, 32, 64, 128, 512, 2048 };
  int unit = CASE_PICK (test, units);

  if (unit > limit || case_one_in (test, 4))
    return case_int (test, 1, limit);

  int multiple = unit * case_int (test, 1, limit / unit);
  int side =
      case_one_in (test, 2) ? multiple : multiple + case_int (test, -3, 3);
  return MIN (side, CF_MAX_SIDE);
}

void
case_size (Case *test, int *width, int *height)
{
  static const struct {
    int share, width, height;
  } classes[] = {
    { 20, 1, 1 },
    { 80, 5, 5 },
    { 200, 40, 40 },
    { 330, 200, 80 },
    { 120, 1100, 24 },
    { 60, 600, 300 },
    { 80, 4200, 6 },
    { 60, 20, 2200 },
    { 15, 2100, 1 },
    { 15, 1, 2100 },
    { 6, CF_MAX_SIDE, 3 },
    { 6, 3, CF_MAX_SIDE },
    { 7, 2048, 1100 },
  };
  int ticket = case_int (test, 0, 999);

  for (gsize i = 0; i < G_N_ELEMENTS (classes); i++) {
    ticket -= classes[i].share;
    if (ticket < 0) {
      *width = side_up_to (test, classes[i].width);
      *height = side_up_to (test, classes[i].height);
      return;
    }
  }
  *width = case_int (test, 2049, 2112);
  *height = case_int (test, 2049, 2112);
}

static void
pick_span (Case *test, int size, int *start, int *length)
{
  *start = case_one_in (test, 3) ? 0 : case_int (test, 0, size - 1);
  *length =
      case_one_in (test, 3) ? size - *start : case_int (test, 1, size - *start);
}

CfRect
case_rect (Case *test, int width, int height)
{
  CfRect rect;

  pick_span (test, width, &rect.x, &rect.width);
  pick_span (test, height, &rect.y, &rect.height);
  return rect;
}

const GstVideoFormatInfo *
case_format_from (Case *test, const char *names)
{
  g_auto (GStrv) all = g_strsplit (names, ", ", -1);

  return gst_cf_format_from_name (
      all[case_int (test, 0, g_strv_length (all) - 1)]);
}

GstVideoFormat
case_format (Case *test)
{
  const GstVideoFormatInfo *finfo;
  CfFormat format;

  /* The formats with paths of their own come up more often. */
  do {
    finfo = case_format_from (test,
        GST_CF_FORMATS
        ", GRAY8, GRAY8, GRAY8, "
        "GRAY8, GRAY8, GRAY16_LE, GRAY16_LE, GRAY16_LE, NV12, RGB, RGBA, YUY2");
    format = gst_cf_format_describe (finfo);
  } while (!cf_format_has_packing (&format));
  return finfo->format;
}

RefPicture *
case_blank_picture (Case *test, GstVideoFormat format, int width, int height)
{
  static const GstVideoColorMatrix matrices[] = { GST_VIDEO_COLOR_MATRIX_BT601,
    GST_VIDEO_COLOR_MATRIX_BT709, GST_VIDEO_COLOR_MATRIX_BT2020 };
  static const GstVideoChromaSite sites[] = { GST_VIDEO_CHROMA_SITE_JPEG,
    GST_VIDEO_CHROMA_SITE_JPEG, GST_VIDEO_CHROMA_SITE_MPEG2,
    GST_VIDEO_CHROMA_SITE_MPEG2, GST_VIDEO_CHROMA_SITE_COSITED };
  RefPicture *picture = ref_picture_new_format (format, width, height);
  GstVideoColorimetry *colorimetry = &picture->info.colorimetry;

  if (GST_VIDEO_INFO_IS_YUV (&picture->info)) {
    picture->info.chroma_site = CASE_PICK (test, sites);
    colorimetry->matrix = CASE_PICK (test, matrices);
    colorimetry->range = case_one_in (test, 3) ? GST_VIDEO_COLOR_RANGE_0_255
                                               : GST_VIDEO_COLOR_RANGE_16_235;
  } else if (case_one_in (test, 6)) {
    colorimetry->range = GST_VIDEO_COLOR_RANGE_16_235;
  }
  test->format = format;
  return picture;
}

RefPattern
case_fill (Case *test, RefPicture *picture)
{
  static const char *const names[] = { "random", "extreme", "flat", "narrow",
    "brightest" };
  static const RefPattern patterns[] = { REF_PATTERN_RANDOM, REF_PATTERN_RANDOM,
    REF_PATTERN_RANDOM, REF_PATTERN_RANDOM, REF_PATTERN_RANDOM,
    REF_PATTERN_NARROW, REF_PATTERN_NARROW, REF_PATTERN_EXTREMES,
    REF_PATTERN_EXTREMES, REF_PATTERN_FLAT, REF_PATTERN_BRIGHTEST };
  RefPattern pattern = CASE_PICK (test, patterns);

  ref_picture_fill (picture, pattern, g_rand_int (test->random));
  case_tell (test, "%s samples", names[pattern]);
  return pattern;
}

RefPicture *
case_picture (Case *test, GstVideoFormat format)
{
  int width, height;

  case_size (test, &width, &height);
  RefPicture *picture = case_blank_picture (test, format, width, height);
  case_fill (test, picture);
  return picture;
}

void
case_tell (Case *test, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_append (test->story, "  ");
  g_string_append_vprintf (test->story, format, arguments);
  g_string_append_c (test->story, '\n');
  va_end (arguments);
}

void
case_fail (Case *test, const char *context, char *problem)
{
  if (problem && !test->failure)
    test->failure = g_strdup_printf ("%s: %s", context, problem);
  g_free (problem);
}

GstVideoFormat
case_gray_output (Case *test, GstVideoFormat in)
{
  return case_one_in (test, 3) ? in : ref_gray_format (in);
}

RefPicture *
case_limit_gray (Case *test, RefPicture *gray)
{
  if (GST_VIDEO_INFO_IS_GRAY (&gray->info) && case_one_in (test, 6))
    ref_limit_gray (gray);
  return gray;
}

/* Two equal channels put full-range chroma exactly between two sample values,
 * and either would be right. */
guint32
case_paint_color (Case *test)
{
  static const guint32 plain[] = { 0xff00ff00, 0xffffffff, 0xff000000,
    0x80ff0000, 0x000000ff };
  guint32 color = g_rand_int (test->random);
  guint8 red = color >> 16, green = color >> 8, blue = color;

  return red == green || green == blue || case_one_in (test, 3)
      ? CASE_PICK (test, plain)
      : color;
}

typedef enum {
  ROWS_ALIGNED, /* Addresses and strides are multiples of 16. */
  ROWS_DEFAULT, /* The strides are GStreamer's. */
  ROWS_ODD,
  ROWS_MIXED, /* Each plane has one of the above. */
} Rows;

static Layout
pick_layout (Case *test, const GstVideoInfo *info, int plane, Rows rows)
{
  int row_bytes, n_rows, extra = case_int (test, 0, 2);

  frame_measure_plane (info, plane, &row_bytes, &n_rows);
  int aligned = extra == 2 ? GST_ROUND_UP_128 (row_bytes)
                           : GST_ROUND_UP_16 (row_bytes) + 16 * extra;

  switch (rows == ROWS_MIXED ? (Rows) case_int (test, 0, ROWS_ODD) : rows) {
    case ROWS_ALIGNED:
      return (Layout){ 16 * case_int (test, 0, 1), aligned - row_bytes };
    case ROWS_DEFAULT:
      return (
          Layout){ info->offset[plane] % 16, info->stride[plane] - row_bytes };
    default:
      extra = extra * case_int (test, 0, 15) + extra / 2;
      return (Layout){ case_int (test, 0, 15), extra };
  }
}

static Frame *
new_frame (Case *test, const char *role, const GstVideoInfo *info,
    gboolean aligned, gsize guard)
{
  Rows rows =
      aligned ? ROWS_ALIGNED : case_int (test, ROWS_ALIGNED, ROWS_MIXED);
  Layout layouts[GST_VIDEO_MAX_PLANES];
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES (info); p++)
    layouts[p] = pick_layout (test, info, p, rows);

  Frame *frame = frame_new (info, layouts, guard, test->random);
  frame_describe (frame, text);
  case_tell (test, "%s %s", role, text->str);
  return frame;
}

/* A Run holds what a call must give, and what its first path gave. */
typedef struct {
  CfCall call;
  Frame *input, *side;

  Frame *poisoned, *first; /* The output is kept before and after the call. */
  const RefPicture *expected;
  int tolerance;

  gconstpointer results;
  CompareFunc compare;
} Run;

static void
check_output (Case *test, Run *run, CfTask *task, const char *name)
{
  g_autoptr (Frame) output = frame_copy (run->poisoned);
  g_autoptr (Frame) repacked = frame_copy (run->poisoned);

  frame_fetch (output, task->backend, task->call.out);
  if (run->first) {
    case_fail (test, name, frame_compare (run->first, output));
    return;
  }

  g_autoptr (RefPicture) result = frame_unpack (output);
  if (run->expected)
    case_fail (test, name,
        ref_picture_compare (run->expected, result, run->tolerance));

  /* A byte that differs now belongs to a guard, padding or a spare sample. */
  frame_pack (repacked, result);
  case_fail (test, "outside the samples", frame_compare (repacked, output));
  run->first = g_steal_pointer (&output);
}

static void
run_path (Case *test, Run *run, CfTask *task, const CfPath *path)
{
  g_autofree char *name =
      g_strdup_printf ("%s, %s path", backend_name (task->backend), path->name);
  gconstpointer results = NULL;
  GError *error = NULL;

  g_hash_table_add (test->paths_run, (gpointer) path);
  if (run->poisoned)
    frame_send (run->poisoned, task->backend, task->call.out);
  if (cf_task_run (task, path, &error) && run->compare)
    results = task->implementation->collect (task, &error);
  exit_on_error (error);

  if (task->backend->funcs->on_device && gpu_is_fake ())
    return;
  if (results)
    case_fail (test, name, run->compare (run->results, results));
  if (run->poisoned)
    check_output (test, run, task, name);
}

static void
run_paths (Case *test, Run *run, CfTask *task, const CfCall *call)
{
  GError *error = NULL;

  cf_task_configure (task, call, &error);
  exit_on_error (error);
  for (const CfPath *path = NULL; (path = cf_task_next_path (task, path));)
    run_path (test, run, task, path);
}

/* The output starts with the input's pixels, and must end as it did before. */
static void
run_in_place (Case *test, Run run, CfTask *task, CfCall call)
{
  g_autoptr (RefPicture) picture = frame_unpack (run.input);
  g_autoptr (Frame) start = run.poisoned = frame_copy (run.poisoned);

  case_tell (test, "again in place");
  frame_pack (start, picture);
  call.in = call.out;
  run_paths (test, &run, task, &call);
}

static void
run_on_backend (Case *test, Run *run, CfBackend *backend)
{
  CfTask *task = cf_backend_get_task (backend, run->call.operation);
  g_autoptr (Frame) input_after = frame_copy (run->input);
  CfImage in = frame_allocate_on (run->input, backend), out, side;
  CfCall call = run->call;

  call.in = &in;
  if (run->poisoned) {
    out = frame_allocate_on (run->poisoned, backend);
    call.out = &out;
  }
  if (run->side) {
    side = frame_allocate_on (run->side, backend);
    frame_send (run->side, backend, &side);
    call.side = &side;
  }
  frame_send (run->input, backend, &in);
  run_paths (test, run, task, &call);
  if (!test->failure && call.operation->works_in_place &&
      call.operation->works_in_place (&call))
    run_in_place (test, *run, task, call);

  frame_fetch (input_after, backend, &in);
  case_fail (test, "the input was written to",
      frame_compare (run->input, input_after));
  frame_release_on (run->input, backend, &in);
  if (run->side)
    frame_release_on (run->side, backend, &side);
  if (run->poisoned)
    frame_release_on (run->poisoned, backend, &out);
}

/* An engine uploads only the call's footprint, so the rest must not matter. */
static void
spoil_outside_footprint (Run *run)
{
  CfImage in, out;
  CfCall call = run->call;

  gst_cf_image_init (&in, &run->input->info, NULL);
  call.in = &in;
  if (run->poisoned) {
    gst_cf_image_init (&out, &run->poisoned->info, NULL);
    call.out = &out;
  }

  CfFootprint footprint = cf_call_footprint (&call);
  for (int p = 0; p < in.format.n_planes; p++)
    frame_invert_outside (
        run->input, p, cf_footprint_in_plane (&footprint, &in, p));
}

static void
run_everywhere (Case *test, Run *run, const RefPicture *in, gboolean aligned)
{
  g_autoptr (Frame) input = run->input =
      new_frame (test, "in ", &in->info, aligned, 0);
  g_autoptr (Frame) side = run->side = !test->side
      ? NULL
      : new_frame (test, "side", &test->side->info, aligned, 0);

  if (side)
    frame_pack (side, test->side);
  frame_pack (input, in);
  frame_soil (input, test->random);
  spoil_outside_footprint (run);
  test->backends[0]->n_threads = case_int (test, 1, 5);
  case_tell (test, "%d threads", test->backends[0]->n_threads);
  for (CfBackend **backend = test->backends; *backend && !test->failure;
       backend++)
    run_on_backend (test, run, *backend);
}

RefPicture *
case_filter (Case *test, CfCall call, const RefPicture *in,
    const RefPicture *expected, int tolerance)
{
  gboolean aligned = case_one_in (test, 2);
  g_autoptr (Frame) poisoned = new_frame (test, "out",
      expected ? &expected->info : &in->info, aligned, GUARD_BYTES);
  Run run = { call, .poisoned = poisoned, .expected = expected,
    .tolerance = tolerance };

  run_everywhere (test, &run, in, aligned);

  g_autoptr (Frame) first = run.first;
  return test->failure ? NULL : frame_unpack (first);
}

void
case_filter_exactly (
    Case *test, CfCall call, const RefPicture *in, RefPicture *expected)
{
  G_GNUC_UNUSED g_autoptr (RefPicture) result =
      case_filter (test, call, in, expected, 0);

  ref_picture_free (expected);
}

void
case_measure (Case *test, CfCall call, const RefPicture *in,
    gconstpointer expected, CompareFunc compare)
{
  Run run = { call, .results = expected, .compare = compare };

  run_everywhere (test, &run, in, case_one_in (test, 2));
}
