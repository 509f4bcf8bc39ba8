/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Random frames, with what a chain must make of them.
 *
 * Scaling may be off by one from the reference, and later stages magnify that.
 * So a first run copies the frames out behind every stage, and each stage is
 * checked against the reference on its real input. Later runs look at no frame
 * on the way, and must end with the very same bytes. */
#pragma once

#include "tests/stress/chain.h"

/* A prime above the size of most pools, so a stale frame is a wrong one. */
#define CLIP_FRAMES 5

typedef struct {
  RefPicture *in;
  RefPicture *out; /* NULL until the first run is checked */
  /* Of each analyser: in mid-stream, and as the first frame after new caps. */
  GstStructure *results[CHAIN_MAX_STAGES][2];
  /* Of each whose results depend on more frames, to be followed in the run. */
  RefPicture *inputs[CHAIN_MAX_STAGES];
} ClipFrame;

typedef struct {
  GstVideoInfo info;
  ClipFrame frames[CLIP_FRAMES];
} Clip;

/* Makes the first run on @backend, and reports what is wrong with it. */
Clip *clip_new (const Chain *chain, const GstVideoInfo *info, guint32 seed,
    const char *backend);
/* The same on the CPU, which spares the card and compares the back ends. */
Clip *clip_new_sized (
    const Chain *chain, GstVideoFormat format, int width, int height);

void clip_free (Clip *clip);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Clip, clip_free)
