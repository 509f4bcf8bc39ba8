/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A chain is a list of elements with their settings. Both a pipeline and the
 * reference's result can be made from it. */
#pragma once

#include "tests/stress/feed.h"

#define CHAIN_MAX_STAGES 40

typedef struct {
  char *element; /* This is its name and settings. */
  const Model *model;
  char *file; /* The settings may name this temporary file. */

  /* A capsfilter after the element asks for these. Zeros leave the choice open.
   */
  GstVideoFormat format;
  int width, height;
  gboolean cuda_memory; /* This applies only on the CUDA back end. */
} Stage;

typedef struct {
  int n_stages;
  Stage stages[CHAIN_MAX_STAGES];
  /* The output depends on all earlier frames, so it repeats a clip's first run
   * only straight after a start. */
  gboolean has_history;
} Chain;

/* Makes a chain of the elements in @line, as they are. */
Chain *chain_new_plain (const char *line);
/* This also gives the plugin's elements random settings, with every option on.
 * Settings in @line override them. The chain accepts any frame that holds
 * model_region. */
Chain *chain_new (guint32 seed, const char *line);
/* Makes a chain of all the plugin's elements, with random settings. They follow
 * @before, which is empty or ends in "! ". The last two make a tensor and
 * measure it. */
Chain *chain_new_of_all (guint32 seed, const char *before);
/* Makes a chain of one of the plugin's elements, and of any that it needs in
 * order to have work. The subjects from SUBJECT_MOTION_MASK on have a history.
 */
Chain *chain_new_of_one (guint32 seed, int subject);

enum {
  SUBJECT_TENSOR = N_FILTERS,
  SUBJECT_SOURCE,
  SUBJECT_MOTION_MASK,
  SUBJECT_ALL_MARKS,
  N_SUBJECTS,
};

/* Makes a chain of random elements, and describes a random input for it in
 * @info. */
Chain *chain_new_random (guint32 seed, GstVideoInfo *info);

void chain_free (Chain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Chain, chain_free)

gboolean stage_is_ours (const Stage *stage);
gboolean chain_has_cudasrc (const Chain *chain);
/* Returns whether both the plugin and every version of GStreamer can hold such
 * frames in CUDAMemory. */
gboolean fits_cuda_memory (const GstVideoInfo *info);

/* Returns the chain in gst-launch syntax. Stage N is named "stageN", and the
 * other branch of a tee ends in a fakesink named "branchN". */
char *chain_describe (const Chain *chain, const char *backend, int n_threads);
GstElement *chain_find (GstElement *bin, const char *prefix, int stage);
