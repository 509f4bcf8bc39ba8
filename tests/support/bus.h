/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions run pipelines, and read what their elements post. */
#pragma once

#include <gst/gst.h>

#define CHECK_TIMEOUT (20 * GST_SECOND)

/* An inbox keeps every error, warning and element message until a test takes
 * it. */
typedef struct _Inbox Inbox;

Inbox *inbox_new (GstBus *bus);
/* Fails if an error or a warning was not taken. */
void inbox_free (Inbox *inbox);

/* Returns the first waiting error, or "no error", for a failure message. */
const char *inbox_error_text (Inbox *inbox);
/* Takes the errors or the warnings. There must be exactly one, and its text,
 * without the debug part, must match @pattern, a regular expression that
 * ignores case. Returns that text, not to be freed. */
const char *inbox_take_one (
    Inbox *inbox, GstMessageType type, const char *pattern);
/* Takes the warnings that match @pattern, and returns their number. */
int inbox_take_warnings (Inbox *inbox, const char *pattern);
/* Returns the fields of the oldest cudaminmax message, to free, or NULL. */
GstStructure *inbox_take_statistics (Inbox *inbox);
/* Returns the fields of the oldest element message called @name, or NULL. */
GstStructure *inbox_take_named (Inbox *inbox, const char *name);

/* A Pipeline starts in the NULL state, with the shared CUDA context. */
typedef struct {
  GstElement *element;
  Inbox *inbox;
} Pipeline;

Pipeline *pipeline_new (const char *line);
/* The elements of this pipeline have to find their own CUDA context. */
Pipeline *pipeline_new_without_context (const char *line);
void pipeline_free (Pipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Pipeline, pipeline_free)

/* Returns the element called @name, which the pipeline owns. */
GstElement *pipeline_get (Pipeline *pipeline, const char *name);
/* Returns once the state is reached. */
void pipeline_set_state (Pipeline *pipeline, GstState state);
/* Returns the next sample of the appsink named "sink", or NULL at EOS. */
GstSample *pipeline_pull (Pipeline *pipeline);
void pipeline_run_to_end (Pipeline *pipeline);

/* Returns the nick of an enum property's value. */
const char *enum_property (gpointer object, const char *name);
