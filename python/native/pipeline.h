/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pipeline from a source, through the user's filters, to an appsink. */
#pragma once

#include <gst/app/app.h>

typedef struct {
  GstElement *pipeline;
  GstAppSink *sink; /* the pipeline's */
  /* An element of the filters that moves the picture without telling metas. */
  const char *untracked;
} Pipeline;

/* In the NULL state. Only @filters is parsed. */
gboolean pipeline_init (
    Pipeline *self, const char *uri, const char *filters, GError **error);

gboolean pipeline_element_is_ours (GstElement *element);
