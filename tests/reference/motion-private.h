/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the parts of the motion reference share. They work on whole grids. */
#pragma once

#include "tests/reference/motion.h"

/* The sets that a cell can be in. */
typedef enum {
  WATCHED,
  MOVED, /* in the last mask */
  FRESH,
  RIM,
  OUTLINE,
  GHOST,
  CHANGED,
  EDGE,
  OLD_GRAIN,
  NEW_GRAIN,
  LIGHT,
  EVEN,
  SURE,
  SEED,
  GROWN,
  SOLID,
  MOVES,
  N_SETS,
} Set;

typedef struct {
  /* Kept from frame to frame. The first two are in 256ths of a level. */
  int background[3], unrest, look[3], still, warmth;
  int hidden[3];
  bool hides;

  int seen[3], expected[3];
  int weak, strong; /* quarter cells of sway that would explain it, up to 9 */
  bool in[N_SETS];
} Cell;

struct RefWatcher {
  int size, columns, rows;
  Cell *cells;
  CfMotionParams params;

  int gain, shift[9], tint[3], noise[3]; /* from the background to the frame */
  int swing, sway, usually_upset, age, rate;
  bool has_history, leaps, covered;
};

/* With the variables x and y. */
#define FOR_EACH_CELL(motion) \
  for (int y = 0; y < (motion)->rows; y++) \
    for (int x = 0; x < (motion)->columns; x++)

/* The nearest to (@x, @y). */
static inline Cell *
cell_at (const RefWatcher *motion, int x, int y)
{
  return &motion->cells[CLAMP (y, 0, motion->rows - 1) * motion->columns +
      CLAMP (x, 0, motion->columns - 1)];
}

static inline int
whole_level (int level)
{
  return (level + 128) / 256;
}

/* The cells of @set in the tile of (@x, @y), and in @depth tiles around it. */
int ref_motion_count (
    const RefWatcher *motion, Set set, int x, int y, int depth);

int ref_motion_expose (const RefWatcher *motion, const Cell *cell, int c);
int ref_motion_tolerance (
    const RefWatcher *motion, const Cell *cell, int expected, int c);

/* Judges the cells by what they have seen. Returns whether the scene is new. */
bool ref_motion_judge (RefWatcher *motion);

/* The pixels of @area in a square. */
int ref_motion_count_pixels (const CfArea *area, int x, int y, int size);
void ref_motion_list_things (
    const RefWatcher *motion, const RefPicture *in, CfBlobs *things);
