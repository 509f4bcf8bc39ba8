/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the benchmarks time. ops/NAME.c describes that for each operation. */
#pragma once

#include "config.h"

#include "benchmarks/picture.h"
#include "kernels/core/backend.h"

#include <gst/video/video.h>

#define ALL_SIZES "1080p|4K|8K|29192x5140"
#define ODD_SIZE "3833x2161"
#define MAIN_FORMATS "GRAY8|GRAY16_LE|NV12|YUY2|RGB|RGBA"
#define OTHER_FORMATS "I420|UYVY|P010_10LE|RGBP|RGBA64_LE"

typedef struct Workload Workload;

/* Settings of an operation, under a name that is unique among all. */
typedef struct {
  const char *name;
  gconstpointer params;
  /* Optional. Changes the output, which starts as the input, and what depends
   * on the frame in the workload's copy of the parameters. */
  void (*fit) (Workload *workload);
} Recipe;

/* The rows of every combination of these names, which have | between them. */
typedef struct {
  const char *recipes, *formats, *sizes;
} Group;

/* The first whose regular expressions match a row holds. 0 is no target. */
typedef struct {
  const char *recipes, *formats;
  double max_times_floor, min_npp_speedup;
  double max_1080p_microseconds;
} Target;

/* The arrays end in zeros. */
typedef struct {
  const CfOperation *operation;
  gsize params_size;
  const Recipe *recipes;
  const Group *groups;
  const Target *targets;
  gsize results_size; /* 0 for a filter */
  /* Collecting does part of the work, so each run is timed to its results. */
  gboolean ends_on_host;
} Benchmark;

#define DECLARE_BENCHMARK(name) extern const Benchmark benchmark_##name;
CF_FOR_EACH_OPERATION (DECLARE_BENCHMARK)

/* Ends in NULL. */
extern const Benchmark *const all_benchmarks[];

struct Workload {
  const char *name;
  const Benchmark *benchmark;
  gpointer params;
  gpointer operand; /* that the parameters point to */
  GstVideoInfo in, out;
  gboolean flat; /* its input is one code, not noise */
  SceneFunc *draw; /* or, if this is set, what it draws */
  SceneFunc *draw_next; /* if set, every other frame is this instead */
  gsize bytes_read, bytes_written; /* by any implementation */
};

/* NULL if there is no recipe called @name. */
Workload *workload_new (
    const char *name, const GstVideoFormatInfo *format, int width, int height);
void workload_free (Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Workload, workload_free)

/* For recipes. */
void workload_set_output (
    Workload *workload, GstVideoFormat format, double zoom);
void workload_read_gray (Workload *workload);
void workload_make_gray (Workload *workload);

/* The input of a workload that draws it, to free: a frame, and at the offset
 * of workload_next_frame() the next. */
guint8 *workload_draw_input (const Workload *workload);
gsize workload_next_frame (const Workload *workload);

/* These end the program on an error. The second waits, and gives NULL for a
 * filter. */
void workload_run (const Workload *workload, CfBackend *backend, guint8 *input,
    guint8 *output);
gconstpointer workload_collect (const Workload *workload, CfBackend *backend);
