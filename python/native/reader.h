/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs a pipeline, and hands over its samples, warnings and error. All of it is
 * thread-safe, and none of it uses Python. */
#pragma once

#include "python/native/pipeline.h"

typedef struct {
  Pipeline parts;
  gint device; /* The filters work on this GPU, or it is LOAN_HOST. */
  GError *failure; /* The first error. It is accessed atomically. */
} Reader;

Reader *reader_open (const char *location, const char *filters, GError **error);
void reader_stop (Reader *self);
void reader_free (Reader *self);

/* Waits briefly for a sample. If the stream has ended, this returns NULL and
 * sets @ended, and also @error if the pipeline has failed. */
GstSample *reader_try_pull (Reader *self, gboolean *ended, GError **error);

/* Returns the text of the next warning, or NULL. The caller must free it. */
char *reader_pop_warning (Reader *self);
