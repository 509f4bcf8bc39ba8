/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs a pipeline, and hands over its samples, warnings and error. All of it is
 * thread-safe, and none of it uses Python. */
#pragma once

#include "python/native/pipeline.h"

typedef struct {
  Pipeline parts;
  gint device; /* atomic; on which the filters work, or LOAN_HOST */
  GError *failure; /* atomic; the first */
} Reader;

Reader *reader_open (const char *uri, const char *filters, GError **error);
void reader_stop (Reader *self);
void reader_free (Reader *self);

/* Waits a moment for a sample. Without one, it sets @ended at the end, and
 * @error too if that was a failure. */
GstSample *reader_try_pull (Reader *self, gboolean *ended, GError **error);

/* The text of the next warning, to free, or NULL. */
char *reader_pop_warning (Reader *self);
