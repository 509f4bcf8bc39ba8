/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/box.h"
#include "tests/reference/common.h"
#include "tests/reference/fill.h"
#include "tests/reference/gaussian.h"
#include "tests/reference/median.h"
#include "tests/reference/morphology.h"
#include "tests/reference/pixelate.h"
#include "tests/support/model.h"

#define METHODS "mean gaussian median erode dilate open close fill pixelate"

/* These are indices into METHODS. The four from ERODE on are in the order of
 * CfMorphologyMethod. */
enum {
  MEAN,
  GAUSSIAN,
  MEDIAN,
  ERODE,
  FILL = ERODE + 4,
  PIXELATE,
};

enum {
  REGIONS_FRAME,
  REGIONS_ROI_META,
  REGIONS_ZONES,
};

/* The model knows only one kind of zone: a triangle whose text starts like
 * this. */
#define TRIANGLE "mask,points=<"

static void
add_zone_pixels (GArray *pixels, const char *zones, const GstVideoInfo *info)
{
  int corners[6];

  g_assert_true (zones && g_str_has_prefix (zones, TRIANGLE));
  g_auto (GStrv) numbers = g_strsplit (zones + strlen (TRIANGLE), ",", -1);
  for (gsize i = 0; i < G_N_ELEMENTS (corners); i++)
    corners[i] = g_ascii_strtoll (numbers[i], NULL, 10);

  for (int y = 0; y < info->height; y++) {
    for (int x = 0; x < info->width; x++) {
      if (ref_polygon_holds (corners, 3, x, y))
        g_array_append_vals (pixels, &(CfRect){ x, y, 1, 1 }, 1);
    }
  }
}

static RefPicture *
apply_method (
    const char *element, const RefPicture *in, const CfWindowParams *window)
{
  int method = model_choice (element, "method", METHODS);

  switch (method) {
    case MEAN:
      return ref_box (in, window);
    case GAUSSIAN:
      return ref_gaussian_picture (in,
          &(CfGaussianParams){ *window, model_number (element, "sigma", 0) });
    case MEDIAN:
      return ref_median (in, window);
    case PIXELATE:
      return ref_pixelate (in, window);
    case FILL:
      return ref_fill (in,
          &(CfFillParams){ model_color (element, 0xff000000), window->regions,
              window->n_regions });
    default:
      return ref_morphology (
          in, &(CfMorphologyParams){ *window, method - ERODE });
  }
}

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  int regions = model_choice (element, "regions", "frame roi-meta zones");
  g_autoptr (GArray) rects = g_array_new (FALSE, FALSE, sizeof (CfRect));

  if (regions == REGIONS_ROI_META && frame->region)
    g_array_append_vals (rects, frame->region, 1);
  if (regions == REGIONS_ZONES)
    add_zone_pixels (rects, model_text (element, "zones"), &frame->in->info);

  CfWindowParams params = {
    .radius_x = model_number (element, "radius", 1),
    .radius_y = model_number (element, "radius-y", -1),
    .border = model_choice (element, "border", MODEL_BORDERS),
    .regions = (const CfRect *) rects->data,
    .n_regions = rects->len,
  };

  if (params.radius_y < 0)
    params.radius_y = params.radius_x;
  if (regions != REGIONS_FRAME && rects->len == 0)
    return ref_picture_copy (frame->in);
  return apply_method (element, frame->in, &params);
}

/* Returns the radii that suit the method. If the input is unknown, the settings
 * must change the frame, but must not blur so much that all frames look alike.
 */
static const char *
make_up_method (Draft *draft)
{
  gboolean is_free = draft->info.finfo != NULL;

  switch (random_int (draft->random, 0, 8)) {
    case 0:
    case 1:
      draft_set (draft, "method=gaussian");
      draft_choose (draft, "sigma", "0 0 0.75 1.5 4 30");
      break;
    case 2:
      draft_set (draft, "method=median");
      return is_free ? "0 1 1 2 3" : "1 2 3";
    case 3:
    case 4:
      draft_choose (draft, "method", "erode dilate open close");
      return is_free ? "0 1 1 1 2 3 4 7 16 40 127" : "1";
    case 5:
      draft_set (draft, "method=fill color=0x%02x%06x",
          random_int (draft->random, 32, is_free ? 255 : 128),
          g_rand_int (draft->random) >> 8);
      break;
    case 6:
      draft_set (draft, "method=pixelate");
      break;
    default:
      break;
  }
  return is_free ? "0 1 1 1 2 3 4 7 16 40 127" : "1 2 3 5 8 12";
}

static void
make_up (Draft *draft)
{
  const char *radii = make_up_method (draft);

  draft_choose (draft, "radius", radii);
  if (one_in (draft->random, 3))
    draft_choose (draft, "radius-y", radii);
  draft_choose (draft, "border", MODEL_BORDERS);
  if (draft->with_options && one_in (draft->random, 2))
    draft_set (draft, "regions=zones zones=" TRIANGLE "-3,-3,%d,9,7,%d>",
        random_int (draft->random, 20, 300),
        random_int (draft->random, 20, 300));
  else if (draft->with_options && draft->region_is_intact)
    draft_set (draft, "regions=roi-meta");
}

const Model model_box = { "cudabox", "cudabox", filter, .make_up = make_up };
