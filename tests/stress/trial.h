/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A chain on a rig, fed from any kind of source. A trial checks every frame and
 * every message of statistics against the clip that it came from. */
#pragma once

#include "tests/stress/clip.h"
#include "tests/stress/history.h"
#include "tests/support/rig.h"
#include "tests/support/source.h"

/* Frame N has N times this as its timestamp. */
#define TRIAL_FRAME_TIME (40 * GST_MSECOND)

typedef struct {
  const char *backend; /* NULL for the one under test */
  /* With 0, elements choose by the clock. Each thread has scratch memory, so a
   * test that weighs the heap of a running chain gives a count. */
  int n_threads;
  SourceKind source;
  GstVideoAlignment padding;
  gboolean sink_lacks_video_meta;
  gboolean own_context;
  guint32 seed; /* named in reports; 0 for that of the options */
} TrialSetup;

typedef struct {
  const Chain *chain;
  TrialSetup setup;
  Rig *rig;
  Source source;

  /* Since the last start. */
  GMutex lock;
  GCond changed;
  GPtrArray *sent; /* the ClipFrame of each buffer */
  History histories[CHAIN_MAX_STAGES];
  guint received, measurements;
  gboolean ended, interrupted;
  GPtrArray *errors; /* text of those that our elements posted */
  char *other_error; /* the first that any other element posted */
  char *wrong; /* the first wrong frame or statistic */
} Trial;

Trial *trial_new (const Chain *chain, TrialSetup setup);
void trial_free (Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Trial, trial_free)

/* After a failure, these do nothing until the next start. */
void trial_start (Trial *trial);
/* Sets the clip's caps, and pushes its frames round and round. */
void trial_play (Trial *trial, const Clip *clip, int n_frames);
/* Goes on with the same clip. */
void trial_play_more (Trial *trial, const Clip *clip, int n_frames);
/* Waits for all frames to arrive. */
void trial_drain (Trial *trial);
/* Pushes EOS and waits for it. */
void trial_end (Trial *trial);
void trial_stop (Trial *trial);

/* NULL if the trial has ended and all was right, else a message to free. */
char *trial_verdict (const Trial *trial);
/* Ends, stops, reports a bad verdict, and returns whether it was good. */
gboolean trial_finish (Trial *trial);
/* Starts, plays and finishes. */
gboolean trial_run (Trial *trial, const Clip *clip, int n_frames);

/* Reports a failure along with the pipeline. */
void trial_fail (const Trial *trial, const char *format, ...)
    G_GNUC_PRINTF (2, 3);
