/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The motion detector's data. A frame goes through five steps, each with a
 * header of arithmetic that both back ends compile:
 *
 *   cells.h     reduces it to a colour for each cell
 *   exposure.h  measures how the camera's settings have changed
 *   compare.h   judges each cell against the background, then the whole scene
 *   group.h     makes a mask of the cells that move
 *   learn.h     updates the background
 *
 * The blobs operation then finds the mask's pieces, and things.c joins them. */
#pragma once

#include "kernels/ops/motion/motion.h"
#include "kernels/pixel/reader.h"
#include "kernels/pixel/view.h"
#include "kernels/pixel/writer.h"

#define CF_MOTION_CHANNELS 3
/* The side of a tile, in cells. Evidence is counted tile by tile. */
#define CF_MOTION_TILE 16
/* Levels with a fraction are in 256ths, and shares in 4096ths. */
#define CF_MOTION_LEVEL 256
#define CF_MOTION_WHOLE 4096
/* Bands of brightness, 32 levels apart, have a change of exposure each. */
#define CF_MOTION_BANDS 9
/* Sway is in quarters of a cell. More than the most is no sway, but change. */
#define CF_MOTION_MAX_SWAY 8

/* Brightness, blueness and redness. */
typedef struct __attribute__ ((aligned (4))) {
  uint8_t level[CF_MOTION_CHANNELS];
  bool moved; /* in an expected colour: whether the last mask held the cell */
} CfMotionColor;

/* What is remembered of a cell. */
typedef struct __attribute__ ((aligned (16))) {
  uint16_t background[CF_MOTION_CHANNELS]; /* with a fraction */
  uint16_t unrest; /* the tolerance that leaves or water here have earned */
  uint32_t still; /* milliseconds in the mask with one look */
  int8_t look[CF_MOTION_CHANNELS]; /* half its difference from the background */
  /* CF_MOTION_WARM in the mask, and 0 half a second later. Until then it may
   * show a part of a thing that merely looks like the background. */
  uint8_t warmth;
} CfMotionCell;

#define CF_MOTION_WARM 255

/* The background behind a parked thing, which has since taken its place. */
typedef struct __attribute__ ((aligned (4))) {
  uint8_t level[CF_MOTION_CHANNELS];
  bool is_known;
} CfMotionHidden;

typedef struct __attribute__ ((aligned (2))) {
  /* The sway that would bring the cell within its tolerance, and within twice
   * that. Under less, it differs weakly or strongly. */
  uint8_t weak_below : 4, strong_below : 4;
  bool is_light : 1; /* other lighting would explain it */
  bool is_darker : 1;
  bool is_even : 1; /* its neighbours have changed by just as much */
  bool moved : 1;
} CfMotionVerdict;

/* What the cells of a tile are counted for. */
typedef enum {
  CF_TALLY_STRONG, /* differs strongly, unless the camera sways */
  CF_TALLY_MOVED,
  CF_TALLY_FRESH, /* moved, and has not been still for long */
  CF_TALLY_RIM, /* moved, beside a cell that did not */
  CF_TALLY_OUTLINE, /* on the rim, with an edge in the frame */
  CF_TALLY_GHOST, /* on the rim, with an edge in the background */
  CF_N_LOCAL_TALLIES,

  /* These are summed over the frame. */
  CF_TALLY_WATCHED = CF_N_LOCAL_TALLIES,
  CF_TALLY_CHANGED, /* differs at any sway */
  CF_TALLY_UPSET, /* lies in a tile with many that do */
  CF_TALLY_EDGE, /* of the background */
  CF_TALLY_LANDMARK, /* lies in a tile with many edges */
  CF_TALLY_OLD_GRAIN, /* is not quite flat in the background */
  CF_TALLY_NEW_GRAIN, /* or in the frame */
  CF_TALLY_SWAY, /* an edge of the background that needs no sway, and so on */
  CF_N_TALLIES = CF_TALLY_SWAY + CF_MOTION_MAX_SWAY + 1,
} CfMotionTally;

typedef struct {
  uint16_t count[CF_N_LOCAL_TALLIES];
} CfMotionTile;

/* From the background to this frame. */
typedef struct {
  bool is_steady; /* there is no gain, and no tint */
  int gain; /* less 1, as a share */
  int shift[CF_MOTION_BANDS], tint[2]; /* with a fraction */
  int noise[CF_MOTION_CHANNELS]; /* the tolerance that it calls for */
  int swing; /* the gains of about the last second together */
} CfMotionExposure;

/* What is known of the whole picture. */
typedef struct {
  CfMotionExposure exposure;
  bool gain_leaps; /* by more than a camera's own would */

  int sway; /* with a fraction, since it dies away slowly */
  int usually_upset; /* a share of the cells, over about a second */
  uint32_t age; /* of the background, in milliseconds */
  int learning_rate; /* a share */
  bool restarts;
  bool is_covered; /* since it last restarted */

  uint32_t totals[CF_N_TALLIES];
  uint32_t moving[CF_MOTION_MAX_AREAS];
  uint32_t blocks_done;
} CfMotionScene;

/* Cells in a row, each with as many of its pixels in one area. */
typedef struct {
  uint32_t first, n_cells;
  uint16_t area, n_pixels;
} CfMotionSpan;

typedef struct {
  CfGrayReader reader; /* of codes as they are */
  int black, white;
  CfFamily family;
  int depth;
  CfView views[CF_MOTION_CHANNELS];
  int chroma_shift_x, chroma_shift_y;

  int cell_shift; /* log2 of a cell's side */
  int columns, rows, tile_columns, tile_rows;
  int closing; /* gaps of twice as many cells are filled */
  int threshold;
  uint32_t history, elapsed;
  bool restarts;

  /* The back end's memory. Arrays of cells and tiles have no padding. */
  CfMotionScene *scene;
  CfMotionColor *seen;
  CfMotionCell *cells;
  CfMotionHidden *hidden;
  CfMotionVerdict *verdicts;
  CfMotionTile *tiles;
  CfPlane mask; /* a byte for each cell, 0 or 255 */
  const bool *watched;
  const CfMotionSpan *spans; /* whose cells are counted by the mask's stride */
  int n_spans;
  CfMotion *results; /* the host's */

  CfGrayWriter writer; /* if there is an output */
} CfMotionPlan;

CF_INLINE int
cf_motion_min (int a, int b)
{
  return a < b ? a : b;
}

CF_INLINE int
cf_motion_max (int a, int b)
{
  return a > b ? a : b;
}

CF_INLINE int
cf_motion_abs (int value)
{
  return value < 0 ? -value : value;
}

CF_INLINE int
cf_motion_clamp (int value, int low, int high)
{
  return cf_motion_min (cf_motion_max (value, low), high);
}

CF_INLINE bool
cf_motion_in_grid (const CfMotionPlan *plan, int x, int y)
{
  return x >= 0 && x < plan->columns && y >= 0 && y < plan->rows;
}

/* The mask under pixel (@x, @y) of the frame. */
CF_INLINE uint8_t
cf_motion_mask_at (const CfMotionPlan *plan, int x, int y)
{
  x >>= plan->cell_shift;
  y >>= plan->cell_shift;
  return cf_motion_in_grid (plan, x, y)
      ? plan->mask.data[y * plan->mask.stride + x]
      : 0;
}

/* The shapes of the kernels' blocks. */
#define CF_MOTION_BLOCK_RUNS 32
#define CF_MOTION_BLOCK_ROWS 4
#define CF_MOTION_SPANS_PER_BLOCK 8

#ifndef __CUDACC__
#include "kernels/core/operation.h"

#include "kernels/cuda/table.h"

typedef struct {
  CfTask task;
  CfMotionPlan plan;
  gboolean has_history;
  int sliver_side; /* in cells; 0 keeps all things at the frame's edge */
  CfScratch scene, seen, cells, hidden, verdicts, tiles, mask, results;

  unsigned serial; /* of the areas that these describe */
  CfScratch watched, spans;
  int n_spans;

  CfTable device_watched, device_spans;
} CfMotionTask;

extern const CfImplementation cf_motion_cpu, cf_motion_cuda;

/* Fills the task's tables of watched cells and of spans, on the host. */
gboolean cf_motion_map_areas (CfMotionTask *self, GError **error);

/* The last step of a run, and the collecting of its results. */
gboolean cf_motion_find_pieces (CfMotionTask *self, GError **error);
gconstpointer cf_motion_collect (CfTask *task, GError **error);
#endif
