/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each case is a short film. The average is compared with its formula, and the
 * adaptive method with the film as it was without noise. */
#include "tests/reference/denoise.h"
#include "kernels/ops/denoise/denoise.h"
#include "tests/ops/choices.h"

static RefPicture *
pick_scene (Case *test)
{
  GstVideoFormat format = case_format (test);
  int width = case_int (test, 64, 150), height = case_int (test, 48, 70);

  if (case_one_in (test, 2))
    case_size_up_to (
        test, case_one_in (test, 60) ? 400000 : 12000, &width, &height);

  RefPicture *scene = case_blank_picture (test, format, width, height);
  case_fill (test, scene);
  return scene;
}

static void
check_average (Case *test)
{
  static const int lengths[] = { 1, 2, 3, 8, CF_DENOISE_MAX_FRAMES };
  g_autoptr (RefPicture) in = pick_scene (test);
  g_auto (RefAverage) top = { 0 };
  g_auto (RefAverage) bottom = { 0 };
  gboolean has_fields = case_one_in (test, 4);
  CfDenoiseParams params = { CF_DENOISE_AVERAGE, .restarts = true };

  for (int n = case_int (test, 2, 5); n > 0 && !test->failure; n--) {
    if (params.restarts || case_one_in (test, 4))
      params.frames = CASE_PICK (test, lengths);
    params.field = has_fields && n % 2;
    case_tell (test, "the average of %d frames, field %d", params.frames,
        params.field);

    g_autoptr (RefPicture) expected = ref_average_add (
        params.field ? &bottom : &top, in, params.frames, test->format);
    G_GNUC_UNUSED g_autoptr (RefPicture) out =
        case_filter (test, cf_denoise (NULL, NULL, &params), in, expected, 1);
    params.restarts = false;
    case_fill (test, in);
  }
}

/* Squeezes the scene into the middle of the range, so that no noise clips. */
static void
squeeze (RefPicture *scene)
{
  int quarter = ref_picture_max_value (scene) / 4;

  for (int c = 0; c < scene->n_components; c++) {
    const RefComponent *plane = &scene->component[c];

    for (int i = 0; i < plane->width * plane->height; i++)
      plane->samples[i] = plane->samples[i] / 2 + quarter;
  }
}

static void
invert (RefPicture *scene, CfRect rect)
{
  for (int y = rect.y; y < rect.y + rect.height; y++) {
    for (int x = rect.x; x < rect.x + rect.width; x++)
      REF_SAMPLE (scene, 0, x, y) ^= ref_picture_max_value (scene);
  }
}

static void
expect (Case *test, gboolean holds, const char *what, int c, double value)
{
  if (!holds)
    case_fail (test, what, g_strdup_printf ("component %d has %g", c, value));
}

static void
check_forgotten (Case *test, const CfDenoiseParams *params,
    const RefPicture *in, const RefPicture *out)
{
  CfRect frame = { 0, 0, in->info.width, in->info.height };

  for (int i = 0; i < (params->restarts ? 1 : params->n_rects); i++) {
    for (int c = 0; c < in->n_components; c++) {
      RefError change = ref_measure_error (
          in, out, c, params->restarts ? frame : params->rects[i]);

      expect (test, change.largest == 0, "a change without a history", c,
          change.largest);
    }
  }
}

/* Anything may happen in this film. No sample may then stray further from the
 * input than the noise explains, unless most of the picture has changed. */
static void
check_events (Case *test)
{
  g_autoptr (RefPicture) scene = pick_scene (test);
  int width = scene->info.width, height = scene->info.height;
  CfRect frame = { 0, 0, width, height };
  double deviation = case_one_in (test, 4)
      ? 0
      : case_double (test, 0.002, 0.06) * ref_picture_max_value (scene);
  CfDenoiseParams params = { CF_DENOISE_ADAPTIVE, case_double (test, 0.01, 1),
    .restarts = true };
  gboolean was_still = TRUE;

  case_tell (test, "strength %.17g, noise %.17g", params.strength, deviation);
  for (int n = case_int (test, 2, 6); n > 0; n--) {
    g_autoptr (RefPicture) in =
        ref_add_noise (scene, deviation, g_rand_int (test->random));
    g_autoptr (RefPicture) out =
        case_filter (test, cf_denoise (NULL, NULL, &params), in, NULL, 0);

    if (!out)
      return;
    check_forgotten (test, &params, in, out);
    for (int c = 0; was_still && c < in->n_components; c++) {
      int largest = ref_measure_error (in, out, c, frame).largest;

      expect (test, largest <= (c < 3 ? 15 * deviation : 0),
          "the largest change", c, largest);
    }

    params.restarts = case_one_in (test, 12);
    params.n_rects =
        case_one_in (test, 4) ? case_int (test, 1, CF_DENOISE_MAX_RECTS) : 0;
    for (int i = 0; i < params.n_rects; i++)
      params.rects[i] = case_rect (test, width, height);
    if (case_one_in (test, 2)) {
      CfRect object = case_rect (test, width, height);

      invert (scene, object);
      was_still &= object.width * object.height * 40 < width * height &&
          MIN (width, height) >= 48 && width >= 128;
    } else if (case_one_in (test, 8)) {
      case_fill (test, scene);
      was_still = FALSE;
    }
  }
}

/* Four frames of a still scene halve the noise. */
static void
check_still_scene (Case *test)
{
  int width = case_int (test, 96, 140), height = case_int (test, 64, 80);
  g_autoptr (RefPicture) scene =
      case_blank_picture (test, case_format (test), width, height);
  double deviation =
      case_double (test, 0.01, 0.06) * ref_picture_max_value (scene);
  CfDenoiseParams params = { CF_DENOISE_ADAPTIVE, case_double (test, 0.5, 1) };
  g_autoptr (RefPicture) out = NULL;

  case_fill (test, scene);
  squeeze (scene);
  case_tell (test, "strength %.17g, noise %.17g", params.strength, deviation);
  for (int n = 0; n < 4 && !test->failure; n++) {
    g_autoptr (RefPicture) in =
        ref_add_noise (scene, deviation, g_rand_int (test->random));

    params.restarts = n == 0;
    g_clear_pointer (&out, ref_picture_free);
    out = case_filter (test, cf_denoise (NULL, NULL, &params), in, NULL, 0);
  }
  for (int c = 0; out && c < MIN (scene->n_components, 3); c++) {
    double left =
        ref_measure_error (scene, out, c, (CfRect){ 0, 0, width, height }).rms;

    expect (test, left < 0.57 * deviation,
        "the share of the noise that is left", c, left / deviation);
  }
}

void
check_denoise (Case *test)
{
  int ticket = case_int (test, 0, 9);

  if (ticket < 3)
    check_average (test);
  else if (ticket < 9)
    check_events (test);
  else
    check_still_scene (test);
}
