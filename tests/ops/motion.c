/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Random films show that all back ends and paths agree, and that the results
 * fit the mask. tests/elements/motion*.c judge the detector by ground truth. */
#include "tests/ops/choices.h"
#include "tests/support/motion.h"
#include "tests/support/scenes.h"

#define MAX_OBJECTS 5

typedef struct {
  CfRect box;
  int step_x, step_y, n_steps;
  int color[3]; /* White is 255. */
  int shade; /* A shadow, if not 0, scales the scene by shade / 256. */
} Object;

/* A film is a scene, its moving objects and the state of the camera. */
typedef struct {
  RefPicture *scene;
  Object objects[MAX_OBJECTS];
  int n_objects;
  int gain; /* 256 is neutral. */
  int offset, noise; /* These are 8-bit sample values. */
  int jitter, pan; /* These are in pixels. */
  CfRect foliage; /* This part changes at random in every frame. */
  int beam; /* A soft beam is centred on this column, unless that is 0. */
  bool is_infrared; /* The frame has no colour. */
  /* A thermal camera divides the sample values by 2 to the power of @squeeze,
   * and adds @pedestal. */
  int squeeze, pedestal;
} Film;

static void
pick_size (Case *test, int *width, int *height)
{
  /* These sizes reach the wider closings, and cells of 8 and 16 pixels. */
  static const int rare[][2] = { { 520, 490 }, { 900, 730 }, { 1200, 1100 },
    { 1700, 1430 }, { 3200, 3070 } };
  int ticket = case_int (test, 0, 999);

  if (ticket < (int) G_N_ELEMENTS (rare)) {
    *width = rare[ticket][0] + case_int (test, 0, 40);
    *height = rare[ticket][1] + case_int (test, 0, 40);
  } else if (ticket < 300) {
    case_size_up_to (test, 40000, width, height);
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

static Object
pick_object (Case *test, int width, int height)
{
  Object object = { case_rect (test, width, height), case_int (test, -9, 9),
    case_int (test, -9, 9), case_int (test, 0, 6) };

  object.box.x -= 8;
  object.box.y -= 8;
  object.box.width = case_int (test, 10, 16 + width / 6);
  object.box.height = case_int (test, 10, 16 + height / 5);
  for (int c = 0; c < 3; c++)
    object.color[c] = case_int (test, 0, 255);
  object.shade = case_one_in (test, 3) ? case_int (test, 110, 400) : 0;
  if (case_one_in (test, 5)) {
    /* This is a hard shadow. */
    object.box.width *= 3;
    object.shade = 110;
  }
  return object;
}

/* Each event is @calm times rarer than usual. */
static void
advance (Case *test, Film *film, int calm)
{
  const GstVideoInfo *info = &film->scene->info;

  for (int i = 0; i < film->n_objects; i++) {
    Object *object = &film->objects[i];

    if (object->box.width == 0 || case_one_in (test, 6)) {
      *object = pick_object (test, info->width, info->height);
    } else if (object->n_steps-- > 0) {
      object->box.x += object->step_x;
      object->box.y += object->step_y;
    }
  }
  if (case_one_in (test, 4 * calm))
    film->gain = case_one_in (test, 8) ? 50 : case_int (test, 200, 310);
  if (case_one_in (test, 10 * calm))
    film->offset = case_int (test, -20, 20);
  if (case_one_in (test, 20 * calm))
    film->pan += case_int (test, 10, 60);
  if (case_one_in (test, 20 * calm))
    draw_scene (test, film->scene);
  if (case_one_in (test, 20 * calm))
    film->is_infrared = !film->is_infrared;
  if (film->squeeze && case_one_in (test, 5 * calm))
    film->pedestal = case_int (test, 0, 30000);
  film->beam = case_one_in (test, 8) ? case_int (test, 1, info->width) : 0;
}

static void
draw_object (RefPicture *picture, int c, const Object *object)
{
  const RefComponent *plane = &picture->component[c];
  int max_value = ref_picture_max_value (picture);
  CfRect box = object->box;

  for (int y = MAX (box.y, 0) >> plane->y_shift;
       y < MIN ((box.y + box.height) >> plane->y_shift, plane->height); y++) {
    for (int x = MAX (box.x, 0) >> plane->x_shift;
         x < MIN ((box.x + box.width) >> plane->x_shift, plane->width); x++) {
      guint16 *value = &REF_SAMPLE (picture, c, x, y);

      if (!object->shade)
        *value = object->color[c] * max_value / 255;
      else if (!ref_picture_is_chroma (picture, c))
        *value = MIN (*value * object->shade / 256, max_value);
    }
  }
}

/* Returns what the beam and the foliage add to a pixel's brightness. */
static int
disturb (const Film *film, int x, int y, guint32 seed)
{
  CfRect tree = film->foliage;
  guint32 leaf = (seed + x / 8 * 7919 + y / 8 * 104729) * 2654435761U;
  int added = film->beam ? MAX (120 - 2 * ABS (x - film->beam), 0) : 0;

  if (x >= tree.x && x < tree.x + tree.width && y >= tree.y &&
      y < tree.y + tree.height)
    added += (int) (leaf >> 26) - 32;
  return added;
}

static RefPicture *
shoot (Case *test, const Film *film)
{
  RefPicture *frame = ref_picture_copy (film->scene);
  int max_value = ref_picture_max_value (frame);
  int shift = film->pan + case_int (test, 0, film->jitter);
  guint32 seed = g_rand_int (test->random), noise = seed;

  for (int c = 0; c < MIN (frame->n_components, 3); c++) {
    const RefComponent *plane = &frame->component[c];
    gboolean is_chroma = ref_picture_is_chroma (frame, c);
    int gain = is_chroma ? 256 : film->gain;

    for (int y = 0; y < plane->height; y++) {
      for (int x = 0; x < plane->width; x++) {
        int from = MIN (x + (shift >> plane->x_shift), plane->width - 1);

        noise = noise * 1664525 + 1013904223;
        int added = film->offset + (int) (noise >> 24) * film->noise / 256 +
            (is_chroma ? 0 : disturb (film, x, y, seed));
        int value =
            (REF_SAMPLE (film->scene, c, from, y) * gain + added * max_value) /
            256;
        REF_SAMPLE (frame, c, x, y) = CLAMP (value, 0, max_value);
      }
    }
    for (int i = 0; i < film->n_objects; i++)
      draw_object (frame, c, &film->objects[i]);
    for (int i = 0; i < plane->width * plane->height; i++) {
      guint16 *value =
          &REF_SAMPLE (frame, c, i % plane->width, i / plane->width);

      if (film->squeeze)
        *value = (*value >> film->squeeze) + film->pedestal;
      else if (film->is_infrared && is_chroma)
        *value = (max_value + 1) / 2;
    }
  }
  return frame;
}

/* The first area is the part that is watched, which is mostly the frame. */
static void
pick_areas (Case *test, const CfRect *frame, CfMotionParams *params)
{
  int n_areas =
      case_one_in (test, 20) ? CF_MOTION_MAX_AREAS : case_int (test, 1, 3);
  CfArea *areas = case_areas (test, n_areas, frame->width, frame->height);

  if (!case_one_in (test, 3))
    areas[0] = ref_rect_area (frame);
  params->areas = areas;
  params->n_areas = n_areas;
  params->serial = case_new_serial ();
}

static void
check_frame (Case *test, CfBackend *cpu, const RefPicture *in,
    const CfMotionParams *params, gboolean checks_mask)
{
  RefPicture *mask = case_limit_gray (test,
      ref_picture_new_like (in, case_gray_output (test, test->format),
          in->info.width, in->info.height));
  const CfMotion *expected = motion_watch (cpu, in, params, &mask);
  CfCall call = cf_motion (NULL, NULL, params);

  case_tell (test, "after %u ms, restart %d, %d areas: %u objects, change %d",
      params->elapsed, params->restarts, params->n_areas,
      expected->objects.count, expected->scene_changed);
  case_fail (test, "the results", ref_motion_check (expected, mask, params));
  if (checks_mask) {
    case_filter_exactly (test, call, in, mask);
  } else {
    case_measure (test, call, in, expected, ref_motion_compare);
    ref_picture_free (mask);
  }
}

void
check_motion (Case *test)
{
  static const int thresholds[] = { 1, 8, 20, 20, 20, 45, 255 };
  static const int histories[] = { 100, 500, 1000, 10000,
    CF_MOTION_MAX_HISTORY };
  static const uint32_t steps[] = { 0, 33, 33, 80, 200, 200, 450, 450, 1000,
    6000, UINT32_MAX };
  int width, height;

  pick_size (test, &width, &height);
  gboolean is_large = width * height > 200000;
  /* The spread, the envelope and the clutter map need a long, calm film. */
  gboolean is_long = width * height < 14000 && case_one_in (test, 12);
  gboolean is_thermal = !is_large && case_one_in (test, 15);
  GstVideoFormat format =
      is_large ? GST_VIDEO_FORMAT_GRAY8 : case_format (test);
  if (is_thermal)
    format = test->format = GST_VIDEO_FORMAT_GRAY16_LE;
  g_autoptr (RefPicture) scene =
      case_blank_picture (test, format, width, height);
  const CfRect frame = { 0, 0, width, height };
  CfBackend *cpu = cf_cpu_backend_new ();
  Film film = { scene, .gain = 256 };
  CfMotionParams params = { CASE_PICK (test, thresholds), .restarts = true };

  if (is_large || is_long)
    params.threshold = 20;
  params.min_area = case_one_in (test, 3) ? 0 : case_int (test, 1, 100);
  params.history = CASE_PICK (test, histories);
  film.n_objects = is_large || case_one_in (test, 2) ? 0 : MAX_OBJECTS / 2;
  film.noise = case_one_in (test, 2) ? 0 : case_int (test, 0, 60);
  film.jitter = case_one_in (test, 4) ? case_int (test, 1, 9) : 0;
  film.squeeze = is_thermal ? case_int (test, 1, 6) : 0;
  if (is_long)
    film.foliage = case_rect (test, width, height);
  case_tell (test, "threshold %d, least area %u, history %u", params.threshold,
      params.min_area, params.history);
  draw_scene (test, scene);

  int n_frames = is_large ? 2 : is_long ? 40 : case_int (test, 2, 7);
  /* Checking a mask collects no results, so objects are no longer followed.
   * Only the last frames are therefore checked in that way. */
  int n_masks = case_one_in (test, 3) ? case_int (test, 1, n_frames) : 0;
  int calm = is_long ? 10 : 1;
  for (int n = n_frames; n > 0 && !test->failure; n--) {
    if (params.restarts || case_one_in (test, 10 * calm))
      pick_areas (test, &frame, &params);
    advance (test, &film, calm);

    g_autoptr (RefPicture) in = shoot (test, &film);
    check_frame (test, cpu, in, &params, n <= n_masks);
    if (film.n_objects == 0)
      film.n_objects = case_int (test, 2, MAX_OBJECTS);
    params.elapsed =
        is_long ? (uint32_t) case_int (test, 30, 400) : CASE_PICK (test, steps);
    params.restarts = case_one_in (test, 40 * calm);
  }
  cf_cpu_backend_free (cpu);
}
