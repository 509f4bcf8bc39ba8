/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is the motion detector's data. A frame goes through five steps, each
 * with a header of arithmetic that both back ends compile:
 *
 *   cells.h     reduces it to a colour for each cell
 *   exposure.h  measures how the camera's settings have changed
 *   compare.h   judges each cell against the background, then the whole scene
 *   group.h     makes a mask of the cells that move
 *   learn.h     updates the background
 *
 * For 16-bit gray, range.h comes first. The blobs operation then finds the
 * mask's pieces. On the host, objects.c joins them, and confirm.c withholds the
 * doubtful ones. */
#pragma once

#include "kernels/ops/motion/motion.h"
#include "kernels/ops/motion/tuning.h"
#include "kernels/pixel/reader.h"
#include "kernels/pixel/view.h"
#include "kernels/pixel/writer.h"

#define CF_MOTION_CHANNELS 3
/* A tile has this many cells a side. Evidence is counted tile by tile. */
#define CF_MOTION_TILE 16
/* A level is an 8-bit sample value. Fractional levels are counted in 256ths,
 * and shares in 4096ths. */
#define CF_MOTION_LEVEL 256
#define CF_MOTION_WHOLE 4096
/* The change of exposure is measured for each of this many tone ranges, which
 * are 32 levels apart. */
#define CF_MOTION_RANGES 9
/* Jitter is camera shake, measured in quarters of a cell. A difference that
 * needs more jitter than this counts as a real change. */
#define CF_MOTION_MAX_JITTER 8

/* The levels are brightness, blueness and redness, much like Y, Cb and Cr. */
typedef struct __attribute__ ((aligned (4))) {
  uint8_t level[CF_MOTION_CHANNELS];
  /* In an expected colour, this says whether the last mask held the cell. */
  bool moved;
} CfMotionColor;

/* This is the background model of a cell. Its levels are in 256ths. */
typedef struct __attribute__ ((aligned (16))) {
  uint16_t background[CF_MOTION_CHANNELS];
  /* The usual change of brightness, which is high on leaves and water. */
  uint16_t spread;
  /* How far the brightness has lately gone below and above the background. */
  uint16_t envelope[2];
  /* For how many milliseconds the cell has shown its candidate. */
  uint32_t still : 24;
  /* This is CF_MOTION_COOLDOWN while the cell is in the mask, and falls to 0
   * over half a second. Until then, the cell may show a part of an object that
   * merely looks like the background. */
  uint32_t cooldown : 8;
} CfMotionCell;

#define CF_MOTION_COOLDOWN 255

/* Only the last step needs this part of a cell's state. */
typedef struct __attribute__ ((aligned (4))) {
  /* The candidate is the colour that may become the background. This is half
   * its difference from the background. */
  int8_t candidate[CF_MOTION_CHANNELS];
  int8_t last_difference; /* This is in brightness, in the previous frame. */
  /* The background behind a parked object that has itself become background. */
  uint8_t hidden[CF_MOTION_CHANNELS];
  bool has_hidden;
  /* For how many milliseconds the cell has shown its background in all, and has
   * now been quiet. Both stop counting at their limits in tuning.h. */
  uint16_t support, quiet;
} CfMotionPast;

typedef struct __attribute__ ((aligned (2))) {
  /* These are the jitter that would bring the cell within its tolerance, and
   * within twice its tolerance. With less jitter, the cell differs weakly or
   * strongly. */
  uint8_t weak_below : 4, strong_below : 4;
  bool is_light : 1; /* A change of lighting would explain the difference. */
  bool is_darker : 1;
  /* The cell's neighbours have changed by the same factor as each other. */
  bool is_even : 1;
  /* The cell is darker with the same hue, and so are those beside it. */
  bool is_shade : 1;
  bool is_soft : 1; /* The difference fades gradually around the cell. */
  bool is_clutter : 1; /* The background nearby often takes this colour. */
  bool moved : 1;
} CfMotionVerdict;

/* Each tally counts the cells of a tile that meet one condition. */
enum {
  /* The cell differs strongly, unless the camera shakes, and is not clutter. */
  CF_TALLY_STRONG,
  CF_TALLY_SHARP, /* The cell is strong, and its difference is not soft. */
  CF_TALLY_MOVED,
  CF_TALLY_FRESH, /* The cell moved, and has not been still for long. */
  CF_TALLY_RIM, /* The cell moved, and is next to one that did not. */
  CF_TALLY_OUTLINE, /* The cell is on the rim, with an edge in the frame. */
  CF_TALLY_GHOST, /* The cell is on the rim, with an edge in the background. */
  CF_N_LOCAL_TALLIES,

  /* The remaining tallies are summed over the frame. */
  CF_TALLY_WATCHED = CF_N_LOCAL_TALLIES,
  CF_TALLY_CHANGED, /* The cell differs at any jitter. */
  CF_TALLY_IN_CHANGED_TILE, /* The cell is in a tile with many changed cells. */
  CF_TALLY_EDGE, /* The cell is on an edge of the background. */
  CF_TALLY_IN_EDGE_TILE, /* The cell is in a tile with many edges. */
  CF_TALLY_OLD_TEXTURE, /* The cell has some texture in the background. */
  CF_TALLY_NEW_TEXTURE, /* The cell has some texture in the frame. */
  CF_TALLY_SWITCHED, /* The cell has turned from colour to gray, or back. */
  CF_TALLY_COLORED, /* The cell is gray in neither background nor frame. */
  /* CF_TALLY_JITTER + n counts the edges of the background that need a jitter
   * of n. */
  CF_TALLY_JITTER,
  CF_N_TALLIES = CF_TALLY_JITTER + CF_MOTION_MAX_JITTER + 1,
};

typedef struct {
  uint16_t count[CF_N_LOCAL_TALLIES];
} CfMotionTile;

/* This is the change of exposure from the background to this frame. */
typedef struct {
  bool is_steady; /* There is no gain and no tint. */
  int gain; /* The gain minus 1, in 4096ths. */
  int shift[CF_MOTION_RANGES], tint[2]; /* In 256ths of a level. */
  /* The tolerance that the noise calls for, in levels. */
  int noise[CF_MOTION_CHANNELS];
  int swing; /* The sum of the gains over about the last second. */
} CfMotionExposure;

/* This maps a narrow range of 16-bit gray to levels. */
typedef struct {
  /* The sample value that becomes CF_MOTION_STRETCH_CENTER, in 256ths. */
  int center;
  int step; /* A level has this many sample values. 0 means no stretch. */
  bool has_changed; /* The levels cannot be compared with the background. */
} CfMotionStretch;

/* This holds what is known about the whole picture. */
typedef struct {
  CfMotionStretch stretch;
  CfMotionExposure exposure;
  /* The gain has changed more than a camera's own control would change it. */
  bool gain_leaps;

  /* The jitter in 256ths of a quarter cell, because it decays slowly. */
  int jitter;
  /* The share of the cells that were in changed tiles, averaged over about a
   * second. */
  int usual_change;
  uint32_t age; /* The age of the background, in milliseconds. */
  int learning_rate; /* In 4096ths. */
  bool restarts;
  bool follows_change; /* The last restart was for a change of scene. */
  bool is_covered; /* The lens has been covered since the last restart. */

  uint32_t totals[CF_N_TALLIES];
  uint32_t moving[CF_MOTION_MAX_AREAS];
  uint32_t blocks_done;
} CfMotionScene;

/* A span is adjacent cells of a row that each have @n_pixels pixels in one
 * area. */
typedef struct {
  uint32_t first, n_cells;
  uint16_t area, n_pixels;
} CfMotionSpan;

typedef struct {
  /* The reader does not expand limited-range sample values. */
  CfGrayReader reader;
  int black, white;
  CfFamily family;
  int depth;
  bool may_stretch; /* The frame is 16-bit gray. */
  CfView views[CF_MOTION_CHANNELS];
  int chroma_shift_x, chroma_shift_y;

  int cell_shift; /* The log2 of a cell's side in pixels. */
  int columns, rows, tile_columns, tile_rows;
  /* The closing radius in cells. Holes of twice this size are filled. */
  int closing;
  int threshold;
  uint32_t history, elapsed;
  bool restarts;

  /* These point to the back end's memory. The arrays of cells and of tiles have
   * no padding. */
  CfMotionScene *scene;
  CfMotionColor *seen;
  CfMotionCell *cells;
  CfMotionPast *past;
  CfMotionVerdict *verdicts;
  CfMotionTile *tiles;
  CfPlane mask; /* The mask has a byte for each cell, 0 or 255. */
  const bool *watched;
  /* A span's first cell is given as a byte offset into the mask. */
  const CfMotionSpan *spans;
  int n_spans;
  CfMotion *results; /* The results are in host memory. */

  CfGrayWriter writer; /* This is set only if there is an output. */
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

/* These take a ratio from tuning.h as their last two arguments. */
CF_INLINE int
cf_motion_part (int whole, int numerator, int denominator)
{
  return whole * numerator / denominator;
}

CF_INLINE bool
cf_motion_above (int part, int whole, int numerator, int denominator)
{
  return part * denominator > whole * numerator;
}

CF_INLINE bool
cf_motion_below (int part, int whole, int numerator, int denominator)
{
  return part * denominator < whole * numerator;
}

CF_INLINE int
cf_motion_fade (int value, uint32_t elapsed)
{
  return value * CF_MOTION_FADE_TIME / (int) (CF_MOTION_FADE_TIME + elapsed);
}

CF_INLINE bool
cf_motion_in_grid (const CfMotionPlan *plan, int x, int y)
{
  return x >= 0 && x < plan->columns && y >= 0 && y < plan->rows;
}

/* Returns the mask's value at pixel (@x, @y) of the frame. */
CF_INLINE uint8_t
cf_motion_mask_at (const CfMotionPlan *plan, int x, int y)
{
  x >>= plan->cell_shift;
  y >>= plan->cell_shift;
  return cf_motion_in_grid (plan, x, y)
      ? plan->mask.data[y * plan->mask.stride + x]
      : 0;
}

/* These give the dimensions of the kernels' blocks. */
#define CF_MOTION_BLOCK_RUNS 32
#define CF_MOTION_BLOCK_ROWS 4
#define CF_MOTION_SPANS_PER_BLOCK 8

#ifndef __CUDACC__
#include "kernels/core/operation.h"

#include "kernels/cuda/table.h"

/* The clutter map divides the frame into this many places each way. */
#define CF_MOTION_MAP_SIDE 16
#define CF_MOTION_MAP_UNIT 65536

/* These are a box's outermost cells, across and down. */
typedef struct {
  int low[2], high[2];
} CfMotionBox;

/* A track follows one patch of the mask from frame to frame. */
typedef struct {
  CfMotionBox first, last;
  /* For how many milliseconds the patch has been seen, and has been missing. */
  int age, missed;
  bool is_confirmed, went_far;
} CfMotionTrack;

typedef struct {
  CfMotionTrack track[CF_MOTION_MAX_LISTED];
  int count;
  /* The number of young patches beyond CF_MOTION_BURST_PATCHES, as in rain. */
  int burst;
  /* Each recent track that got nowhere adds CF_MOTION_MAP_UNIT to its place. */
  int map[CF_MOTION_MAP_SIDE * CF_MOTION_MAP_SIDE];
} CfMotionTracks;

typedef struct {
  CfTask task;
  CfMotionPlan plan;
  gboolean has_history;
  /* An object at the frame's edge is dropped if its longer side is at most this
   * many cells. 0 keeps all objects. */
  int sliver_side;
  /* The minimum area in cells, but no more than the automatic one. */
  int least_cells;
  CfMotionTracks tracks;
  CfScratch scene, seen, cells, past, verdicts, tiles, mask, results;

  /* The serial of the areas that @watched and @spans describe. */
  unsigned serial;
  CfScratch watched, spans;
  int n_spans;

  CfTable device_watched, device_spans;
} CfMotionTask;

/* Fills the task's tables of watched cells and of spans, on the host. */
gboolean cf_motion_map_areas (CfMotionTask *self, GError **error);

/* Removes the boxes that are not yet confirmed from @objects. */
void cf_motion_confirm (
    CfMotionTask *self, CfBlobs *objects, gboolean restarts);

/* cf_motion_find_pieces() is the last step of a run, and cf_motion_collect()
 * returns the run's results. */
gboolean cf_motion_find_pieces (CfMotionTask *self, GError **error);
gconstpointer cf_motion_collect (CfTask *task, GError **error);
#endif
