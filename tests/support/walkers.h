/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A Walk feeds a tracker with boxes whose identities are known, and keeps what
 * it reports. */
#pragma once

#include "tests/support/rig.h"

typedef struct {
  CfRect box; /* A box without a width is left out. */
  double score; /* With 0, the region has none. */
  const char *label; /* NULL stands for "person". */
} Walker;

typedef struct {
  Rig *rig;
  /* The test may change these. The frames are black, and 640x360 at first. */
  Size size;
  GstClockTime time, period;
  gboolean lacks_timestamps;

  /* These are from the last frame. @results is NULL if it was not reported. */
  GstBuffer *out;
  GstStructure *results;
  char *events; /* walk_take_events() returned this last. */
} Walk;

/* The frames come 25 times a second. */
Walk *walk_new (const char *line);
void walk_free (Walk *walk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Walk, walk_free)

/* Feeds a frame with a region of interest for each of @walkers. */
void walk_step (Walk *walk, const Walker *walkers, int count);
/* Feeds a frame in which each of @walkers is a white box. */
void walk_paint (Walk *walk, const Walker *walkers, int count);
/* Feeds @n_frames with one region of 40x80 pixels, whose bottom goes from @x,
 * @y in steps of @dx, @dy. */
void walk_along (Walk *walk, int n_frames, int x, int y, int dx, int dy);
/* Feeds @n_frames without regions. */
void walk_wait (Walk *walk, int n_frames);

/* Returns the id of the last frame's region number @index. */
int walk_id (Walk *walk, int index);
/* Returns the kind, name and id of each event since the last call, as in "in
 * door 1;". */
const char *walk_take_events (Walk *walk);
