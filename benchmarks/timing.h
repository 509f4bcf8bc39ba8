/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The card under test: memory for frames, a clock, and a plain copy. Any fault
 * of the driver ends the program. */
#pragma once

#include "benchmarks/workload.h"
#include "kernels/cuda/stream.h"

/* Memory that is handed out in turn, so that the cache holds none of it. */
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

/* Where a workload's frames come from. One that draws its own has to fill that
 * arena first, with copies that arena_next() then hands out. */
Arena *bench_input (Bench *bench, const Workload *workload);
void bench_draw_input (Bench *bench, const Workload *workload);

/* Queues one run. */
typedef void BenchRunFunc (Bench *bench, gconstpointer data);

/* The median microseconds of a run among others, back to back. */
double bench_time (Bench *bench, BenchRunFunc *run, gconstpointer data);
/* The same for a copy that reads and writes @traffic bytes in all. */
double bench_time_copy (Bench *bench, gsize traffic);

void bench_clear (Bench *bench, guint8 *data, int value, gsize size);
/* @size is a multiple of 8. */
guint64 bench_checksum (Bench *bench, const guint8 *data, gsize size);
