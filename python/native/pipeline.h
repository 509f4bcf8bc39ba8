/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A pipeline around the user's filters, with its warnings, events and first
 * error. None of it uses Python. */
#pragma once

#include <gst/video/video.h>

/* The user chooses a GPU's number, LOAN_HOST for the CPU, or this. */
#define PIPELINE_ANY_DEVICE (-2)

typedef struct {
  /* The pipeline owns the elements. The filters lie between the two. */
  GstElement *pipeline, *first, *last;
  gboolean has_own_filters;
  gint device; /* The filters work on this GPU, or it is LOAN_HOST. */
  gboolean is_live; /* This is a guess, from the change of state. */
  int generation; /* It differs in a forked child. */

  /* These two are accessed atomically. */
  GError *failure;
  /* It names a filter that moves the picture without transforming metas. */
  const char *untracked;

  GAsyncQueue *events; /* It holds the GstMessages of alarms and events. */
  GAsyncQueue *endings; /* It gets an item when the sink has had its EOS. */
} Pipeline;

/* Parses @filters. The pipeline must be cleared even after a failure. */
gboolean pipeline_init (Pipeline *self, const char *filters, GError **error);

/* The pipeline owns the result. */
GstElement *pipeline_add (Pipeline *self, const char *factory, GError **error);

/* Ends the pipeline in a sink, and returns the sink's pad. If @as_array is set,
 * video arrives in a packed format, unless the filters ask for another. */
GstPad *pipeline_add_sink (Pipeline *self, gboolean as_array, GError **error);

gboolean pipeline_start (Pipeline *self, int device, GError **error);
void pipeline_stop (Pipeline *self);
void pipeline_clear (Pipeline *self);

/* Returns whether this process is a fork of the one that made the pipeline. The
 * pipeline then has no threads, and must not be touched. */
gboolean pipeline_is_inherited (const Pipeline *self);

gboolean pipeline_has_failed (Pipeline *self, GError **error);

/* Returns the text of the next warning, or NULL. The caller must free it. */
char *pipeline_pop_warning (Pipeline *self);

/* Returns a sample of @buffer, with the caps and the segment of @pad. */
GstSample *pad_make_sample (GstPad *pad, GstBuffer *buffer);

/* Returns a writable buffer that shares the memory of @buffer. */
GstBuffer *buffer_share (GstBuffer *buffer);
