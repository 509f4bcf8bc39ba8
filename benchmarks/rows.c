/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/rows.h"

#include "gst/engine/gstcfformat.h"
#include "tests/support/gpu.h"

static const struct {
  const char *name;
  int width, height;
} frame_sizes[] = {
  { "1080p", 1920, 1080 },
  { "4K", 3840, 2160 },
  { "8K", 7680, 4320 },
  /* These 150 megapixels show whether the time grows linearly with the size. */
  { "29192x5140", 29192, 5140 },
  { "3833x2161", 3833, 2161 },
};

/* A row without a target of its own may take this many times as long as a
 * copy. */
#define CLIFF 3

/* Returns whether @pattern matches all of @name. NULL matches any name. */
static gboolean
matches (const char *pattern, const char *name)
{
  g_autofree char *whole =
      g_strdup_printf ("^(?:%s)$", pattern ? pattern : ".*");
  GError *error = NULL;
  g_autoptr (GRegex) regex = g_regex_new (whole, 0, 0, &error);

  exit_on_error (error);
  return g_regex_match (regex, name, 0, NULL);
}

static Target
find_target (const Row *row)
{
  const Workload *workload = row->workload;

  for (const Target *target = workload->benchmark->targets;
       matches (ALL_SIZES, row->size) && target->recipes; target++) {
    if (matches (target->recipes, workload->name) &&
        matches (target->formats, GST_VIDEO_INFO_NAME (&workload->in)))
      return *target;
  }
  return (Target){ .max_times_floor = CLIFF };
}

static void
set_target (Row *row)
{
  Target target = find_target (row);

  /* At this size, the kernel launch takes most of the time. */
  if (g_str_equal (row->size, "1080p")) {
    row->min_npp_speedup = 1;
    row->max_microseconds = target.max_1080p_microseconds;
  } else {
    row->max_times_floor = target.max_times_floor;
    row->min_npp_speedup = target.min_npp_speedup;
  }
}

static void
use_device_layout (GstVideoInfo *info)
{
  int all_strides = 0;
  CfImage image;

  gst_cf_image_init (&image, info, NULL);
  for (int p = 0; p < image.format.n_planes; p++)
    all_strides |= info->stride[p];
  if (all_strides % 16 == 0)
    return;

  info->size = 0;
  for (int p = 0; p < image.format.n_planes; p++) {
    info->offset[p] = info->size;
    info->stride[p] = GST_ROUND_UP_128 (cf_image_row_bytes (&image, p));
    info->size += (gsize) info->stride[p] * cf_image_rows (&image, p);
  }
}

static void
add_rows (GPtrArray *rows, const char *operation, const char *format,
    const char *sizes, const char *wanted_sizes)
{
  for (gsize i = 0; i < G_N_ELEMENTS (frame_sizes); i++) {
    if (!matches (sizes, frame_sizes[i].name) ||
        !matches (wanted_sizes, frame_sizes[i].name))
      continue;

    Row *row = g_new0 (Row, 1);
    row->size = frame_sizes[i].name;
    row->workload = workload_new (operation, gst_cf_format_from_name (format),
        frame_sizes[i].width, frame_sizes[i].height);
    use_device_layout (&row->workload->in);
    use_device_layout (&row->workload->out);
    set_target (row);
    g_ptr_array_add (rows, row);
  }
}

static void
add_group (GPtrArray *rows, const Group *group, const char *operations,
    const char *formats, const char *sizes)
{
  g_auto (GStrv) all_recipes = g_strsplit (group->recipes, "|", -1);
  g_auto (GStrv) all_formats = g_strsplit (group->formats, "|", -1);

  for (char **recipe = all_recipes; *recipe; recipe++) {
    for (char **format = all_formats; *format; format++) {
      if (matches (operations, *recipe) && matches (formats, *format))
        add_rows (rows, *recipe, *format, group->sizes, sizes);
    }
  }
}

static void
row_free (gpointer row)
{
  workload_free (((Row *) row)->workload);
  g_free (row);
}

GPtrArray *
rows_select (const char *operations, const char *formats, const char *sizes)
{
  GPtrArray *rows = g_ptr_array_new_with_free_func (row_free);

  for (const Benchmark *const *each = all_benchmarks; *each; each++) {
    for (const Group *group = (*each)->groups; group->recipes; group++)
      add_group (rows, group, operations, formats, sizes);
  }
  return rows;
}
