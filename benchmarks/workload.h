/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A workload is what the benchmarks time. ops/NAME.c describes the workloads of
 * each operation. */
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

/* A recipe is a set of parameters for an operation. Its name is unique across
 * all operations. */
typedef struct {
  const char *name;
  gconstpointer params;
  /* Optional. Adapts the workload to its frame: it may change the output's
   * format, which is at first the input's, and the workload's copy of the
   * parameters. */
  void (*fit) (Workload *workload);
} Recipe;

/* A group has a row for every combination of these names. Each string separates
 * its names with |. */
typedef struct {
  const char *recipes, *formats, *sizes;
} Group;

/* A row gets the first target whose regular expressions match it. A limit of 0
 * is not checked. */
typedef struct {
  const char *recipes, *formats;
  double max_times_floor, min_npp_speedup;
  double max_1080p_microseconds;
} Target;

/* Each array ends with an item that is all zeros. */
typedef struct {
  const CfOperation *operation;
  gsize params_size;
  const Recipe *recipes;
  const Group *groups;
  const Target *targets;
  gsize results_size; /* It is 0 for a filter. */
  /* Collecting the results does part of the work, so it is timed too. */
  gboolean ends_on_host;
} Benchmark;

#define DECLARE_BENCHMARK(name) extern const Benchmark benchmark_##name;
CF_FOR_EACH_OPERATION (DECLARE_BENCHMARK)

/* The array ends with NULL. */
extern const Benchmark *const all_benchmarks[];

struct Workload {
  const char *name;
  const Benchmark *benchmark;
  gpointer params;
  gpointer operand; /* Memory that @params point to, freed with the workload. */
  GstVideoInfo in, out;
  gboolean flat; /* The input has one sample value, instead of noise. */
  gboolean in_place; /* The output is the input too. */
  SceneFunc *draw; /* If this is set, it draws the input instead. */
  SceneFunc *draw_next; /* If this is set, it draws every other frame. */
  /* The least traffic that any implementation needs. */
  gsize bytes_read, bytes_written;
};

/* Returns NULL if there is no recipe called @name. */
Workload *workload_new (
    const char *name, const GstVideoFormatInfo *format, int width, int height);
void workload_free (Workload *workload);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Workload, workload_free)

/* A recipe's fit() may call these. */
void workload_set_output (
    Workload *workload, GstVideoFormat format, double zoom);
void workload_read_gray (Workload *workload);
void workload_make_gray (Workload *workload);

/* Returns the input of a workload that draws its own, which the caller must
 * free. If there is a second frame, it is at the offset
 * workload_next_frame(). */
guint8 *workload_draw_input (const Workload *workload);
gsize workload_next_frame (const Workload *workload);

/* These end the program on an error. The second waits, and gives NULL for a
 * filter. */
void workload_run (const Workload *workload, CfBackend *backend, guint8 *input,
    guint8 *output);
gconstpointer workload_collect (const Workload *workload, CfBackend *backend);
