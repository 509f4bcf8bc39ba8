/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These are the motion detector's constants. It combines these methods:
 *
 * - It subtracts a running average that is updated only outside the mask. Two
 *   thresholds with hysteresis make the mask.
 * - A sigma-delta estimate of each cell's spread (Manzanera and Richefeu) finds
 *   the backgrounds that move. Their range is a minimum and a maximum, as in W4
 *   (Haritaoglu, Harwood and Davis), which neighbouring cells share.
 * - A soft shadow keeps its hue and texture, and a hard one lies flat.
 * - A ghost has its edges in the background rather than in the frame, or loses
 *   a vote by time against the colour that has replaced it.
 * - Small patches need track confirmation, with a clutter map, as in radar.
 *
 * Times are in milliseconds, and levels are 8-bit sample values. A ratio is
 * written as a numerator and a denominator. */
#pragma once

/* 16-bit gray is stretched if its mean deviation is below the first number of
 * sample values. The deviation then becomes the second number of levels, but a
 * level has at least the third number of sample values. */
#define CF_MOTION_NARROW_DEVIATION 2048
#define CF_MOTION_STRETCHED_DEVIATION 40
#define CF_MOTION_MIN_STRETCH_STEP 8
/* The mean becomes this level. The stretch is chosen again if most of the
 * picture is further than CF_MOTION_STRETCH_REACH levels from it. */
#define CF_MOTION_STRETCH_CENTER 112
#define CF_MOTION_STRETCH_REACH 80
/* The centre drifts by this many 256ths of a sample value in a millisecond. */
#define CF_MOTION_STRETCH_DRIFT 1

/* Brightness ratios are measured from this many levels below black, because
 * ratios near black would be mostly noise. */
#define CF_MOTION_PEDESTAL 8
/* Values within this many levels of black or white are clipped, and do not
 * follow the gain. */
#define CF_MOTION_CLIPPED 8
/* A median needs this many votes. The first limit is for measures of the whole
 * frame, and the second for a tone range. */
#define CF_MOTION_MIN_VOTES 64
#define CF_MOTION_MIN_RANGE_VOTES 4
/* A tone curve bends by at most what the gain adds to this level. */
#define CF_MOTION_BEND_LEVEL 192
/* This many median differences are about three standard deviations of noise.
 * The tolerance for noise is at most CF_MOTION_MAX_NOISE levels. */
#define CF_MOTION_NOISE_MEDIANS 3
#define CF_MOTION_MAX_NOISE 24
/* A cell may lag the change of exposure once it is this many levels away. */
#define CF_MOTION_LAG_SLACK 4
/* This share of a recent change of exposure is added to the tolerance. */
#define CF_MOTION_SWING_MARGIN 3, 16
/* A swing of exposure, and the usual share of changed tiles, fade in this time.
 */
#define CF_MOTION_FADE_TIME 1000

/* A slope of more than this many levels over two cells counts as an edge, or as
 * texture. */
#define CF_MOTION_EDGE 24
#define CF_MOTION_TEXTURE 2
/* Above this share of its cells, a tile counts as changed, or as rich in edges.
 */
#define CF_MOTION_TILE_SHARE 1, 16
/* The jitter of the camera must explain this share of the edges, and is
 * measured only if there are at least this many edges. */
#define CF_MOTION_JITTER_SHARE 17, 20
#define CF_MOTION_MIN_JITTER_EDGES 16
/* The estimate of jitter falls by one 256th of a quarter cell in this time. */
#define CF_MOTION_JITTER_DECAY_TIME 2

/* A difference is soft if it changes over two cells by at most the tolerance
 * plus this share of itself. */
#define CF_MOTION_SOFT_SHARE 3, 8
/* If less than this share of the strong cells nearby are sharp, the soft ones
 * are taken for lighting. */
#define CF_MOTION_SHARP_SHARE 1, 16
/* A hard shadow keeps more than this share of the brightness. Along a row, it
 * is even to within this many quarters of the tolerance. */
#define CF_MOTION_DARKEST_SHADOW 7, 20
#define CF_MOTION_SHADE_QUARTERS 6
/* A thin shadow is lower than the first number of cells, and a thick one is
 * lower than twice that. They are at least as long as the other two numbers. */
#define CF_MOTION_THIN_SHADOW_HEIGHT 4
#define CF_MOTION_THIN_SHADOW_LENGTH 5
#define CF_MOTION_THICK_SHADOW_LENGTH 9

/* A cell's usual difference is this many spreads. Up to the maximum, such a
 * difference is ignored. */
#define CF_MOTION_SPREADS 4
#define CF_MOTION_MAX_USUAL_DIFFERENCE 30
/* The background moves where the usual difference exceeds this many levels. */
#define CF_MOTION_DYNAMIC_DIFFERENCE 12
/* The change since the last frame is multiplied by this, as leaves take several
 * frames for a swing. */
#define CF_MOTION_FRAME_CHANGE_WEIGHT 2
/* The spread, plus this many levels, rises and falls with these time constants.
 * Outside the mask, it thus settles where one change in five exceeds it. */
#define CF_MOTION_SPREAD_OFFSET 2
#define CF_MOTION_SPREAD_RISE_TIME 2000
#define CF_MOTION_MASKED_SPREAD_RISE_TIME 20000
#define CF_MOTION_SPREAD_FALL_TIME 8000
#define CF_MOTION_QUIET_SPREAD_FALL_TIME 500
/* A cell is quiet once it has changed by at most this much for this long. */
#define CF_MOTION_QUIET_CHANGE 3
#define CF_MOTION_QUIET_TIME 1000
/* A cell that differs to one side by more than this also counts as quiet. After
 * this time, it no longer raises its spread. */
#define CF_MOTION_ONE_SIDED_DIFFERENCE 10
#define CF_MOTION_MAX_SWING_TIME 400
/* This does not apply to a cell that has at least this usual difference. */
#define CF_MOTION_KNOWN_CLUTTER_DIFFERENCE 20
/* The envelope rises and falls with these time constants. */
#define CF_MOTION_ENVELOPE_RISE_TIME 140
#define CF_MOTION_MASKED_ENVELOPE_RISE_TIME 4000
#define CF_MOTION_ENVELOPE_FALL_TIME 20000
/* The envelope counts up to this many usual differences. */
#define CF_MOTION_ENVELOPE_LIMIT 3
/* Clutter may leave the envelope by the tolerance plus this share of its width,
 * up to the maximum. Its colour may differ by the last share of that width. */
#define CF_MOTION_ENVELOPE_SLACK_SHARE 1, 8
#define CF_MOTION_MAX_ENVELOPE_SLACK 15
#define CF_MOTION_ENVELOPE_COLOR_SHARE 1, 4

/* A cell is gray up to the first distance of Cb and Cr from neutral, and has
 * colour from the second. */
#define CF_MOTION_GRAY_SATURATION 1
#define CF_MOTION_COLOR_SATURATION 3
/* The camera has switched to or from infrared if this share of the cells has,
 * and if those that are never gray are below the second share of these. */
#define CF_MOTION_SWITCHED_SHARE 1, 4
#define CF_MOTION_STILL_COLORED_SHARE 1, 128
/* So soon after a change of scene, such a change of gain is part of it. */
#define CF_MOTION_SETTLING_TIME 200
#define CF_MOTION_SETTLING_GAIN 1, 10
/* The lens is covered if more than the first share of the cells had texture,
 * and their number falls below the second share of what it was. */
#define CF_MOTION_TEXTURED_SHARE 1, 16
#define CF_MOTION_COVERED_SHARE 1, 8
/* The camera has rotated if all four of these limits are passed. The first two
 * are minimums: the share of tiles that have newly changed, and of tiles that
 * are rich in edges. The last two are maximums: the share of edges that are
 * still in place, and of cells that differ in the changed tiles. */
#define CF_MOTION_ROTATION_CHANGED_SHARE 1, 5
#define CF_MOTION_ROTATION_EDGE_TILES_SHARE 1, 3
#define CF_MOTION_ROTATION_EDGES_SHARE 1, 2
#define CF_MOTION_ROTATION_FILL_SHARE 2, 5
/* The scene is also new if these shares of all tiles and of all cells change.
 */
#define CF_MOTION_CUT_TILES_SHARE 2, 3
#define CF_MOTION_CUT_CELLS_SHARE 1, 5

/* The background adapts with a time constant of this share of the history, but
 * of at most CF_MOTION_MAX_LAG. */
#define CF_MOTION_LAG_SHARE 1, 5
#define CF_MOTION_MAX_LAG 4000
/* The background adapts 1 + this many times faster when the exposure has
 * doubled. */
#define CF_MOTION_SWING_SPEEDUP 10
/* A cell that differs, as under a shadow, is learnt this many times more
 * slowly. */
#define CF_MOTION_SHADOW_SLOWDOWN 4
/* A longer gap between frames counts as only this long, for learning the
 * background and for the spread, the envelope and the stretch. */
#define CF_MOTION_MAX_LEARNING_STEP 60000
#define CF_MOTION_MAX_STATISTICS_STEP 500

/* A ghost must be still for CF_MOTION_GHOST_TIME, as an object may look like
 * one. In a new background, the minimum time plus this share of the
 * background's age is enough. */
#define CF_MOTION_GHOST_TIME 400
#define CF_MOTION_MIN_GHOST_TIME 100
#define CF_MOTION_GHOST_AGE_SHARE 1, 8
/* A background this young may well hold objects that were passing. */
#define CF_MOTION_BOOTSTRAP_TIME 5000
/* A candidate outvotes such a background once seen for this much longer. */
#define CF_MOTION_VOTE_MARGIN 200
/* A ghost has more than this many times as much outline in the background as in
 * the frame, plus a margin. The margin is a share of its rim or, in a young
 * background, this many cells of a tile. */
#define CF_MOTION_GHOST_OUTLINES 3
#define CF_MOTION_GHOST_RIM_SHARE 1, 8
#define CF_MOTION_GHOST_CELLS 4
/* A mask with an outline along less than this share of its rim may be a change
 * of light. */
#define CF_MOTION_OUTLINE_SHARE 1, 10
/* A cell that has been still for this share of the history has parked. */
#define CF_MOTION_PARKED_SHARE 1, 8
/* If more than this share of an object still moves, the rest of it waits for
 * this many histories before it becomes background. */
#define CF_MOTION_ACTIVE_SHARE 1, 4
#define CF_MOTION_ACTIVE_HISTORIES 3

/* A piece of the mask joins an object if their joint box is at most this ratio
 * of the sum of their boxes' areas. The boxes must touch, unless the piece has
 * at most the second share of the object's area. The gap may then be the third
 * share of the object's longer side. */
#define CF_MOTION_JOINED_BOX_RATIO 5, 4
#define CF_MOTION_SMALL_PIECE_SHARE 1, 3
#define CF_MOTION_PIECE_REACH_SHARE 1, 8
/* The two boxes must also share at least this much of the narrower one's
 * columns, or of the lower one's rows. */
#define CF_MOTION_ALIGNED_SHARE 3, 4
/* By default, the smallest object has this share of the frame's pixels, clamped
 * to these limits in pixels. */
#define CF_MOTION_MIN_AREA_SHARE 1, 8000
#define CF_MOTION_MIN_AREA_LIMITS 128, 512
/* A box on the frame's edge is dropped if its longer side is at most this share
 * of the frame's longer side. */
#define CF_MOTION_SLIVER_SHARE 1, 48
/* The closing radius grows by one cell for each this many cells along the
 * grid's side. */
#define CF_MOTION_CELLS_PER_CLOSING 80

/* A patch gets its box at once if it has this many minimum areas, and is this
 * many cells wide on average. Each unit of clutter adds the last two numbers of
 * minimum areas and of cells. */
#define CF_MOTION_EVIDENT_AREAS 2
#define CF_MOTION_EVIDENT_WIDTH 3
#define CF_MOTION_AREAS_PER_CLUTTER 4
#define CF_MOTION_WIDTH_PER_CLUTTER 1, 2
/* A patch that lies along the frame's edge is only partly in view, so its area
 * is multiplied by this ratio. */
#define CF_MOTION_ENTERING_RATIO 3, 2
/* Streaks that cross make a ragged patch. One that fills less than this share
 * of its box needs this many minimum areas instead. */
#define CF_MOTION_SOLID_SHARE 3, 4
#define CF_MOTION_RAGGED_AREAS 4
/* Any other patch must reach this age and travel this many cells. Each unit of
 * clutter adds that age again, up to the maximum, and one length of the patch,
 * up to CF_MOTION_FAR_LENGTHS. */
#define CF_MOTION_MIN_AGE 80
#define CF_MOTION_MAX_MIN_AGE 400
#define CF_MOTION_MIN_TRAVEL 2
#define CF_MOTION_FAR_LENGTHS 2
/* Where there is no clutter, a patch of this age need not have travelled. */
#define CF_MOTION_PERSISTENT_AGE 2000
/* Below this age, a track may be a chance match. Its sides may then change by
 * only this ratio plus this many cells from frame to frame. */
#define CF_MOTION_MATURE_AGE 200
#define CF_MOTION_SIZE_RATIO 3, 2
#define CF_MOTION_SIZE_SLACK 2
/* In clutter, a box below this share of a track's box does not continue it. */
#define CF_MOTION_SCRAP_SHARE 1, 6
/* A frame adds at most this much to an age, so that age also counts frames. */
#define CF_MOTION_MAX_AGE_STEP 100
/* Patches cannot be followed over a longer step, so all of them get a box. */
#define CF_MOTION_MAX_TRACKING_STEP 400
/* A track ends once it has been missing for its age, or for this long. */
#define CF_MOTION_MAX_MISSED_TIME 300
/* Clutter is counted in tracks that got nowhere. It has this limit, and fades
 * with this time constant. */
#define CF_MOTION_MAX_CLUTTER 8
#define CF_MOTION_CLUTTER_TIME 30000
/* From this much clutter, an object that has not gone far can lose its box. */
#define CF_MOTION_HEAVY_CLUTTER 1
/* Each young patch beyond this many counts as clutter in the whole frame. */
#define CF_MOTION_BURST_PATCHES 4
