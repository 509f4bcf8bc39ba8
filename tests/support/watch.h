/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A Watch is a playing pipeline whose frames can be compared before and after a
 * launch line. Pulling fails if a frame is lost, repeated or out of order. */
#pragma once

#include "tests/support/rig.h"

typedef struct {
  /* SOURCE ! capsfilter name=in ! LINE ! capsfilter name=out ! appsink */
  Pipeline *pipeline;
  GAsyncQueue *inputs;

  /* These belong to the frame that was pulled last. */
  RefPicture *in, *out;
  GstBuffer *buffer;
} Watch;

/* The pipeline stays in the NULL state. */
Watch *watch_prepare (const char *source, const char *line);
/* Plays endless noise in @in_caps, at one frame each FRAME_DURATION. */
Watch *watch_new (const char *in_caps, const char *line);
void watch_free (Watch *watch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Watch, watch_free)

/* @filter is "in" or "out". */
void watch_set_caps (Watch *watch, const char *filter, const char *caps);
/* Returns FALSE at the stream's end. */
gboolean watch_pull (Watch *watch);
/* Pulls @n_frames, and compares each with the model of @line. */
void watch_check (Watch *watch, const char *line, int n_frames);
