/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pipeline from a source, through the user's filters, to an appsink. */
#pragma once

#include <gst/app/app.h>

typedef struct {
  GstElement *pipeline;
  GstAppSink *sink; /* The pipeline owns it. */
  /* The name of a filter that moves the picture without transforming metas, or
   * NULL. */
  const char *untracked;
} Pipeline;

/* Builds the pipeline, and leaves it in the NULL state. @filters is parsed as a
 * pipeline description, but @location never is. */
gboolean pipeline_init (
    Pipeline *self, const char *location, const char *filters, GError **error);

gboolean pipeline_element_is_ours (GstElement *element);
