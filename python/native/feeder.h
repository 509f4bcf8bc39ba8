/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A feeder takes frames through filters on the calling thread, and hands back
 * what comes out. One thread at a time may use it. None of it uses Python. */
#pragma once

#include "python/native/array.h"
#include "python/native/pipeline.h"

typedef struct {
  const char *filters;
  /* If this is set, the frames end in a sink of this kind, and none comes back.
   */
  const char *sink;
  const char *location; /* It is the sink's, or NULL. */
  gboolean gives_arrays;
  int device;
} FeederTerms;

typedef struct {
  Pipeline parts;
  GstCaps *given_caps; /* The last frame had these. */
  GstCaps *caps; /* The filters were told these. */
  GstBufferPool *pool; /* It suits @caps, if it exists. */
  GAsyncQueue *outputs; /* It holds GstSamples. */
  gboolean has_sink;
  gpointer memory; /* It keeps the device's context between imports. */
} Feeder;

/* Rows of x1, y1, x2, y2, and perhaps a score. Each has a label. */
typedef struct {
  const double *rows;
  gsize n_rows, n_columns;
  const GQuark *labels;
} Boxes;

Feeder *feeder_open (const FeederTerms *terms, GError **error);
void feeder_free (Feeder *self);

/* Returns a frame with a copy of the pixels at @data, in memory that the first
 * filter has offered. @device holds them, or is LOAN_HOST. */
GstSample *feeder_import (Feeder *self, GstCaps *caps, gconstpointer data,
    gsize pitch, int device, GError **error);

/* Afterwards, the frame's outputs are in the queue. Unless @boxes is NULL, they
 * replace the frame's regions. */
gboolean feeder_push (Feeder *self, GstSample *sample, GstClockTime time,
    const Boxes *boxes, GError **error);

/* Ends the stream, waits for the sink, and stops the pipeline. */
gboolean feeder_finish (Feeder *self, GError **error);
