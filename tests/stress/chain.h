/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A chain of elements with their settings, from which both a pipeline and the
 * reference's result can be made. */
#pragma once

#include "tests/support/model.h"

#define CHAIN_MAX_STAGES 40

typedef struct {
  char *element; /* its name and settings */
  const Model *model;
  char *file; /* that the settings name */

  /* What a capsfilter behind it asks for; zeros leave the choice open. */
  GstVideoFormat format;
  int width, height;
  gboolean cuda_memory; /* on the CUDA back end only */
} Stage;

typedef struct {
  int n_stages;
  Stage stages[CHAIN_MAX_STAGES];
  /* Its frames depend on all earlier ones, so a clip's come out as they did in
   * its first run only straight after a start. */
  gboolean has_history;
} Chain;

/* Every input frame carries this as a region-of-interest meta. */
extern const CfRect chain_region;

/* The elements of @line, as they are. */
Chain *chain_new_plain (const char *line);
/* The same, but ours get random settings, with every option on, which
 * those in @line override. It takes any frame that holds chain_region. */
Chain *chain_new (guint32 seed, const char *line);
/* The same for all of ours after @before, which is empty or ends in "! ". The
 * last ones make a tensor, and measure it. */
Chain *chain_new_of_all (guint32 seed, const char *before);
/* The same for one of ours, with what gives it work. The last of the N_SUBJECTS
 * are those whose frames have a history. */
Chain *chain_new_of_one (guint32 seed, int subject);

enum {
  SUBJECT_TENSOR = N_FILTERS,
  SUBJECT_MOTION_MASK,
  SUBJECT_ALL_MARKS,
  N_SUBJECTS,
};

/* Random elements too, for the random input that it describes in @info. */
Chain *chain_new_random (guint32 seed, GstVideoInfo *info);

void chain_free (Chain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Chain, chain_free)

gboolean stage_is_ours (const Stage *stage);
/* Whether both the plugin and every version of GStreamer can hold such frames
 * in CUDAMemory. */
gboolean fits_cuda_memory (const GstVideoInfo *info);

/* In gst-launch syntax. Stage N is named "stage" N, and the other branch of a
 * tee ends in a fakesink named "branch" N. */
char *chain_describe (const Chain *chain, const char *backend, int n_threads);
GstElement *chain_find (GstElement *bin, const char *prefix, int stage);
