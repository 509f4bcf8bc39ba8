/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A trial runs a chain on a rig, and feeds it from any kind of source. It
 * checks every frame and every message of statistics against the clip that it
 * came from. */
#pragma once

#include "tests/stress/clip.h"
#include "tests/support/rig.h"
#include "tests/support/source.h"

/* Frame N has N times this as its timestamp. */
#define TRIAL_FRAME_TIME (40 * GST_MSECOND)

typedef struct {
  const char *backend; /* NULL stands for the back end under test. */
  /* With 0, elements choose the number by timing. Each thread has scratch
   * memory, so a test that measures the heap of a running chain sets a fixed
   * number. */
  int n_threads;
  SourceKind source;
  GstVideoAlignment padding;
  gboolean sink_lacks_video_meta;
  gboolean own_context;
  guint32 seed; /* Reports name it. With 0, they name that of --seed. */
} TrialSetup;

/* This is the model's state for a stage whose results depend on all earlier
 * frames. */
typedef struct {
  gpointer memory;
  GstCaps *in_caps, *out_caps;
  gboolean is_spoilt; /* The element remembers what the model has forgotten. */
} History;

typedef struct {
  const Chain *chain;
  TrialSetup setup;
  Rig *rig;
  Source source;
  GstElement *feed; /* A first stage of cudasrc made it at the last start. */
  const Clip *clip; /* trial_play() was last given this one. */
  guint n_sizes; /* It counts the changes of the source's size. */

  /* The rest describes the run since the last start. */
  GMutex lock;
  GCond changed;
  GPtrArray *sent; /* This holds the ClipFrame of each buffer. */
  History histories[CHAIN_MAX_STAGES];
  guint received, measurements;
  gboolean ended, interrupted;
  GPtrArray *errors; /* The plugin's elements posted these texts. */
  char *other_error; /* This is the first error of any other element. */
  char *wrong; /* This describes the first wrong frame or statistic. */
} Trial;

Trial *trial_new (const Chain *chain, TrialSetup setup);
void trial_free (Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Trial, trial_free)

/* After a failure, these do nothing until the next start. */
void trial_start (Trial *trial);
/* Sets the clip's caps, and pushes its frames in a loop. */
void trial_play (Trial *trial, const Clip *clip, int n_frames);
/* Goes on with the same clip. */
void trial_play_more (Trial *trial, int n_frames);
/* Waits for all frames to arrive. */
void trial_drain (Trial *trial);
/* Pushes EOS and waits for it. */
void trial_end (Trial *trial);
void trial_stop (Trial *trial);

/* Returns NULL if the trial has ended and all was right, and otherwise a
 * message to free. */
char *trial_verdict (const Trial *trial);
/* Ends, stops, reports a bad verdict, and returns whether it was good. */
gboolean trial_finish (Trial *trial);
/* Starts, plays and finishes. */
gboolean trial_run (Trial *trial, const Clip *clip, int n_frames);

/* Reports a failure along with the pipeline. */
void trial_fail (const Trial *trial, const char *format, ...)
    G_GNUC_PRINTF (2, 3);
