/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A Rig is a launch line in a GstHarness, with a bus and the shared context. */
#pragma once

#include "tests/support/bus.h"
#include "tests/support/model.h"
#include "tests/support/pictures.h"
#include "tests/support/runner.h"

#include <gst/check/gstharness.h>

#define FRAME_DURATION (100 * GST_MSECOND)

typedef struct {
  GstHarness *harness;
  Inbox *inbox;
  char *line;
  GstElement *bin;
  GstElement *first; /* It starts the line, unless a source does. */
  GstCaps *out_caps;
  GstVideoInfo in_info;
  gboolean takes_video_meta;
  guint n_frames; /* This many frames have been pushed. */
} Rig;

/* The rig is playing. Downstream takes @out_caps, or any caps for NULL. */
Rig *rig_new (const char *line, const char *out_caps);
/* The rig stays in the NULL state, for more set-up before rig_start(). */
Rig *rig_prepare (const char *line, const char *out_caps);
/* This is rig_prepare() without the shared CUDA context. */
Rig *rig_prepare_without_context (const char *line, const char *out_caps);
/* Returns FALSE if the state change fails. */
gboolean rig_start (Rig *rig);
/* The rig returns to the NULL state, from which it can start again. */
void rig_stop (Rig *rig);
/* Fails if an error or a warning was not taken from the inbox. */
void rig_free (Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rig, rig_free)

/* Until this is called, output must have the default layout. */
void rig_take_video_meta (Rig *rig);
/* Sets "name=value" pairs on the first element, and adds them to its line. */
void rig_set (Rig *rig, const char *properties);
/* Sends caps, with a feature unless that is NULL. */
void rig_set_input (Rig *rig, const GstVideoInfo *info, const char *feature);

void rig_flush (Rig *rig);

/* Gives the buffer the next frame's time, and sends caps first if @info is not
 * the last one. */
GstFlowReturn rig_try_push (
    Rig *rig, const GstVideoInfo *info, GstBuffer *buffer);
GstFlowReturn rig_push (Rig *rig, const RefPicture *picture);
/* Pushes a GRAY8 frame of 8x8 pixels, all of which have @value. */
GstFlowReturn rig_push_flat (Rig *rig, int value);
/* Pushes @picture with this time and duration, and returns what comes out. */
GstBuffer *rig_feed_at (Rig *rig, const RefPicture *picture, GstClockTime time,
    GstClockTime duration);

GstBuffer *rig_pull (Rig *rig);
/* Takes @buffer, and returns the one that comes out for it. */
GstBuffer *rig_convert (Rig *rig, const GstVideoInfo *info, GstBuffer *buffer);
/* This is rig_convert() for a picture in a new buffer. */
GstBuffer *rig_feed (Rig *rig, const RefPicture *picture);

GstVideoInfo rig_out_info (Rig *rig);
/* Returns the picture in an output buffer. */
RefPicture *rig_read (Rig *rig, GstBuffer *buffer);
RefPicture *rig_process (Rig *rig, const RefPicture *picture);
/* Returns a checksum of the output, which need not be a picture, to free. */
char *rig_checksum (Rig *rig, const RefPicture *picture);
/* Returns the fields that the line's analyser posts for @picture, to free. */
GstStructure *rig_measure (Rig *rig, const RefPicture *picture);
/* Compares those fields with the model, given the frame measured before. */
void rig_check_results (
    Rig *rig, const RefPicture *picture, const RefPicture *previous);
/* Pushing @picture must return @flow, put out nothing, and post one error that
 * matches @pattern. Returns the error's text. */
const char *rig_assert_error (Rig *rig, const RefPicture *picture,
    GstFlowReturn flow, const char *pattern);

/* Runs a picture, given in @buffer, and compares the result with the model. If
 * the line starts with cudaminmax, its statistics are compared too. */
void rig_check_buffer (Rig *rig, const RefPicture *picture, GstBuffer *buffer);
void rig_check (Rig *rig, const RefPicture *picture);
/* These two run one picture through a new rig. */
void check_line (const char *line, const RefPicture *in, const char *out_caps);
RefPicture *process (
    const char *line, const RefPicture *in, const char *out_caps);

/* Checks @line from format @in to format @out, on noise of each odd size. */
void check_odd_sizes (const char *line, GstVideoFormat in, GstVideoFormat out);
/* Checks @line on noise, plain and faint, in one format of each kind. */
void check_format_kinds (const char *line, const char *out_caps);
