/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A clip is a few random frames, with what a chain must make of them.
 *
 * Scaling may be off by one from the reference, and later stages magnify that.
 * So a first run copies the frames out behind every stage, and each stage is
 * checked against the reference on its real input. Later runs look at no frame
 * on the way, and must end with the very same bytes. */
#pragma once

#include "tests/stress/chain.h"

/* This is a prime above the size of most pools, so a stale buffer holds a wrong
 * frame. */
#define CLIP_FRAMES 5

typedef struct {
  RefPicture *in;
  RefPicture *out; /* It is NULL until the first run is checked. */
  /* Each analyser has two results: one for mid-stream, and one for the first
   * frame after new caps. */
  GstStructure *results[CHAIN_MAX_STAGES][2];
  /* An analyser whose results depend on all earlier frames keeps its input
   * here, so that its model can follow each run. */
  RefPicture *inputs[CHAIN_MAX_STAGES];
} ClipFrame;

typedef struct {
  GstVideoInfo info;
  ClipFrame frames[CLIP_FRAMES];
} Clip;

/* Makes the first run on @backend, and reports what is wrong with it. */
Clip *clip_new (const Chain *chain, const GstVideoInfo *info, guint32 seed,
    const char *backend);
/* This makes the first run on the CPU, which spares the GPU and compares the
 * back ends. */
Clip *clip_new_sized (
    const Chain *chain, GstVideoFormat format, int width, int height);

void clip_free (Clip *clip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Clip, clip_free)
