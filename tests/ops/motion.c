/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/motion.h"
#include "tests/support/case.h"
#include "tests/support/scenes.h"

#define MAX_THINGS 5

typedef struct {
  CfRect box;
  int step_x, step_y, n_steps;
  int color[3]; /* in 256ths of white */
  int shade; /* unless 0, it only scales what is there, by these 256ths */
} Thing;

/* A camera, and what it sees. */
typedef struct {
  RefPicture *scene;
  Thing things[MAX_THINGS];
  int n_things;
  int gain, offset, noise,
      sway; /* the first in 256ths, the next two at 8 bits */
  int pan;
} Film;

static void
pick_size (Case *test, int *width, int *height)
{
  /* The wider closings, and cells of 8 and of 16. */
  static const int rare[][2] = { { 520, 490 }, { 900, 730 }, { 1200, 1100 },
    { 1700, 1430 }, { 3200, 3070 } };
  int ticket = case_int (test, 0, 999);

  if (ticket < (int) G_N_ELEMENTS (rare)) {
    *width = rare[ticket][0] + case_int (test, 0, 40);
    *height = rare[ticket][1] + case_int (test, 0, 40);
  } else if (ticket < 300) {
    do
      case_size (test, width, height);
    while (*width * *height > 40000);
  } else {
    *width = case_int (test, 30, 170);
    *height = case_int (test, 30, 80);
  }
}

static void
draw_scene (Case *test, RefPicture *scene)
{
  case_fill (test, scene);
  if (!case_one_in (test, 3))
    scene_draw_shapes (scene);
}

static Thing
pick_thing (Case *test, int width, int height)
{
  Thing thing = { case_rect (test, width, height), case_int (test, -9, 9),
    case_int (test, -9, 9), case_int (test, 0, 6) };

  thing.box.x -= 8;
  thing.box.y -= 8;
  thing.box.width = case_int (test, 10, 16 + width / 6);
  thing.box.height = case_int (test, 10, 16 + height / 5);
  for (int c = 0; c < 3; c++)
    thing.color[c] = case_int (test, 0, 255);
  thing.shade = case_one_in (test, 3) ? case_int (test, 110, 400) : 0;
  return thing;
}

static void
advance (Case *test, Film *film)
{
  const GstVideoInfo *info = &film->scene->info;

  for (int i = 0; i < film->n_things; i++) {
    Thing *thing = &film->things[i];

    if (thing->box.width == 0 || case_one_in (test, 6)) {
      *thing = pick_thing (test, info->width, info->height);
    } else if (thing->n_steps-- > 0) {
      thing->box.x += thing->step_x;
      thing->box.y += thing->step_y;
    }
  }
  if (case_one_in (test, 4))
    film->gain = case_one_in (test, 8) ? 50 : case_int (test, 200, 310);
  if (case_one_in (test, 10))
    film->offset = case_int (test, -20, 20);
  if (case_one_in (test, 20))
    film->pan += case_int (test, 10, 60);
  if (case_one_in (test, 20))
    draw_scene (test, film->scene);
}

static void
draw_thing (RefPicture *picture, int c, const Thing *thing)
{
  const RefComponent *plane = &picture->component[c];
  int max_code = ref_picture_max_code (picture);
  CfRect box = thing->box;

  for (int y = MAX (box.y, 0) >> plane->y_shift;
       y < MIN ((box.y + box.height) >> plane->y_shift, plane->height); y++) {
    for (int x = MAX (box.x, 0) >> plane->x_shift;
         x < MIN ((box.x + box.width) >> plane->x_shift, plane->width); x++) {
      guint16 *code = &REF_CODE (picture, c, x, y);

      if (!thing->shade)
        *code = thing->color[c] * max_code / 255;
      else if (!ref_picture_is_chroma (picture, c))
        *code = MIN (*code * thing->shade / 256, max_code);
    }
  }
}

static RefPicture *
shoot (Case *test, const Film *film)
{
  RefPicture *frame = ref_picture_copy (film->scene);
  int max_code = ref_picture_max_code (frame);
  int shift = film->pan + case_int (test, 0, film->sway);
  guint32 noise = g_rand_int (test->random);

  for (int c = 0; c < MIN (frame->n_components, 3); c++) {
    const RefComponent *plane = &frame->component[c];
    int gain = ref_picture_is_chroma (frame, c) ? 256 : film->gain;

    for (int y = 0; y < plane->height; y++) {
      for (int x = 0; x < plane->width; x++) {
        int from = MIN (x + (shift >> plane->x_shift), plane->width - 1);

        noise = noise * 1664525 + 1013904223;
        int added = film->offset + (int) (noise >> 24) * film->noise / 256;
        int code =
            (REF_CODE (film->scene, c, from, y) * gain + added * max_code) /
            256;
        REF_CODE (frame, c, x, y) = CLAMP (code, 0, max_code);
      }
    }
    for (int i = 0; i < film->n_things; i++)
      draw_thing (frame, c, &film->things[i]);
  }
  return frame;
}

/* The frame is sometimes cut down, and a zone is two rectangles or none. */
static void
pick_areas (Case *test, const GstVideoInfo *info, CfArea *areas,
    CfRect (*rects)[2], CfMotionParams *params)
{
  static unsigned serial;

  params->areas = areas;
  params->n_areas =
      case_one_in (test, 20) ? CF_MOTION_MAX_AREAS : case_int (test, 1, 3);
  params->serial = ++serial;
  for (int i = 0; i < params->n_areas; i++) {
    CfRect all = i == 0 && !case_one_in (test, 4)
        ? (CfRect){ 0, 0, info->width, info->height }
        : case_rect (test, info->width, info->height);
    int upper = case_int (test, 1, all.height);
    int lower = i == 0 ? all.width : case_int (test, 1, all.width);

    rects[i][0] = (CfRect){ all.x, all.y, all.width, upper };
    rects[i][1] = (CfRect){ all.x, all.y + upper, lower, all.height - upper };
    areas[i] = (CfArea){ all, all.width * upper + lower * (all.height - upper),
      rects[i], 1 + (upper < all.height) };
    if (case_one_in (test, 30))
      areas[i] = (CfArea){ 0 };
  }
}

static void
check_frame (Case *test, RefWatcher *reference, const RefPicture *in,
    const CfMotionParams *params)
{
  CfMotion *expected = ref_motion (reference, in, params);
  CfCall call = cf_motion (NULL, NULL, params);

  case_tell (test, "after %u ms, restart %d, %d areas: %u things, change %d",
      params->elapsed, params->restarts, params->n_areas,
      expected->things.count, expected->scene_changed);
  if (case_one_in (test, 5))
    case_filter_exactly (test, call, in,
        case_limit_gray (test,
            ref_motion_mask (
                reference, in, case_gray_output (test, test->format))));
  else
    case_measure (test, call, in, expected, ref_motion_compare);
  g_free (expected);
}

void
check_motion (Case *test)
{
  static const int thresholds[] = { 1, 8, 20, 20, 20, 45, 255 };
  static const int histories[] = { 100, 500, 1000, 10000,
    CF_MOTION_MAX_HISTORY };
  static const uint32_t steps[] = { 0, 33, 33, 80, 200, 200, 450, 450, 1000,
    6000, UINT32_MAX };
  CfRect rects[CF_MOTION_MAX_AREAS][2];
  CfArea areas[CF_MOTION_MAX_AREAS];
  int width, height;

  pick_size (test, &width, &height);
  gboolean is_large = width * height > 200000;
  g_autoptr (RefPicture) scene = case_blank_picture (test,
      is_large ? GST_VIDEO_FORMAT_GRAY8 : case_format (test), width, height);
  g_autoptr (RefWatcher) reference = ref_motion_new (width, height);
  Film film = { scene, .gain = 256 };
  CfMotionParams params = { CASE_PICK (test, thresholds), .restarts = true };

  if (is_large)
    params.threshold = 20;
  params.min_area = case_one_in (test, 3) ? 0 : case_int (test, 1, 100);
  params.history = CASE_PICK (test, histories);
  film.n_things = is_large || case_one_in (test, 2) ? 0 : MAX_THINGS / 2;
  film.noise = case_one_in (test, 2) ? 0 : case_int (test, 0, 60);
  film.sway = case_one_in (test, 4) ? case_int (test, 1, 9) : 0;
  case_tell (test, "threshold %d, least area %u, history %u", params.threshold,
      params.min_area, params.history);
  draw_scene (test, scene);

  for (int n = is_large ? 2 : case_int (test, 2, 7); n > 0 && !test->failure;
       n--) {
    if (params.restarts || case_one_in (test, 10))
      pick_areas (test, &scene->info, areas, rects, &params);
    advance (test, &film);

    g_autoptr (RefPicture) in = shoot (test, &film);
    check_frame (test, reference, in, &params);
    if (film.n_things == 0)
      film.n_things = case_int (test, 2, MAX_THINGS);
    params.elapsed = CASE_PICK (test, steps);
    params.restarts = case_one_in (test, 40);
  }
}
