/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads any number of sources together. All of it is thread-safe, and none of
 * it uses Python. No call waits for long, so that Python can notice Ctrl-C. */
#pragma once

#include "python/native/source.h"

typedef struct {
  GMutex lock;
  GCond wakes;
  gint64 last_batch;
  gint64
      wakes_at; /* A thread that waits for a batch looks again at this time. */
  gpointer memory; /* It keeps the device's spare memory between batches. */
  GPtrArray *sources;
} Reader;

Reader *reader_open (const SourceTerms *terms, int count, GError **error);
void reader_stop (Reader *self);
void reader_free (Reader *self);

/* Adds an Item to @batch for each source that has a frame to give, or none if
 * no batch is due yet. Returns FALSE if all sources are over. */
gboolean reader_try_pull (Reader *self, GPtrArray *batch);

typedef struct {
  int width, height;
  double frame_rate, duration; /* They are 0 if unknown. */
  gboolean is_seekable;
} SourceFacts;

/* Describes the first source. Returns FALSE if it has had no frame yet, and
 * sets @is_over if it never will. */
gboolean reader_try_describe (
    Reader *self, SourceFacts *facts, gboolean *is_over);

/* Seeks in the first source. */
gboolean reader_seek (Reader *self, double seconds);

/* Returns whether no source does any work until a frame is taken. Sets
 * @never if one of them is live. */
gboolean reader_is_at_rest (Reader *self, gboolean *never);
