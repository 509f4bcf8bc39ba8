/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This provides memory for frames, a timer and a plain copy on the GPU under
 * test. Any driver error ends the program. */
#pragma once

#include "benchmarks/workload.h"
#include "kernels/cuda/stream.h"

/* An arena hands out successive parts of a large allocation, so that a run
 * never finds its frame in the GPU's cache. */
typedef struct {
  guint8 *data;
  gsize size, used;
} Arena;

typedef struct {
  CfStream *stream;
  Arena noise, flat, drawn, output;
  guint8 *checksum;
} Bench;

Bench *bench_open (void);
void bench_close (Bench *bench);

guint8 *arena_next (Arena *arena, gsize size);

/* The first function returns the arena of a workload's input frames. If the
 * workload draws its own input, the second must first fill that arena with
 * copies of it. */
Arena *bench_input (Bench *bench, const Workload *workload);
void bench_draw_input (Bench *bench, const Workload *workload);

/* Queues one run. */
typedef void BenchRunFunc (Bench *bench, gconstpointer data);

/* Returns the median microseconds of one run, when runs are queued back to
 * back. */
double bench_time (Bench *bench, BenchRunFunc *run, gconstpointer data);
/* Returns that time for a copy that reads and writes @traffic bytes in all. */
double bench_time_copy (Bench *bench, gsize traffic);

void bench_clear (Bench *bench, guint8 *data, int value, gsize size);
/* @size is a multiple of 8. */
guint64 bench_checksum (Bench *bench, const guint8 *data, gsize size);
