/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/ops/choices.h"

#include "gst/engine/gstcfformat.h"

/* An area has up to this many bands, and a band as many rectangles. */
#define MAX_CUTS 4
#define MAX_SPECKS 150
#define MAX_REGIONS_TOLD 5

static GSList *allocations;

gpointer
case_allocate (gsize size)
{
  allocations = g_slist_prepend (allocations, g_malloc0 (size));
  return allocations->data;
}

void
case_free_all (void)
{
  g_clear_slist (&allocations, g_free);
}

unsigned
case_new_serial (void)
{
  static unsigned serial;

  return ++serial;
}

void
case_size_up_to (Case *test, int max_pixels, int *width, int *height)
{
  do
    case_size (test, width, height);
  while (*width * *height > max_pixels);
}

RefPicture *
case_input (Case *test, const GstVideoFormatInfo *finfo, int max_pixels)
{
  int width, height;

  case_size_up_to (test, max_pixels, &width, &height);
  if (case_one_in (test, 3)) {
    width = GST_ROUND_UP_8 (width);
    height = GST_ROUND_UP_2 (height);
  }

  RefPicture *in = case_blank_picture (test, finfo->format, width, height);
  if (gst_cf_format_is_bayer (finfo))
    gst_cf_video_info_set_format (&in->info, finfo, width, height);
  return in;
}

/* Adds the rectangle between these edges, unless it is empty. */
static void
add_rect (CfArea *area, int left, int top, int right, int bottom)
{
  CfRect rect = { left, top, right - left, bottom - top };

  if (left == right || top == bottom)
    return;
  area->bounds = cf_rect_around (area->bounds, rect);
  area->n_pixels += rect.width * rect.height;
  ((CfRect *) area->rects)[area->n_rects++] = rect;
}

/* Picks where the next of @n_cuts falls, from @start to @end. */
static int
cut (Case *test, int start, int end, int n_cuts)
{
  return start + case_int (test, 0, (end - start + n_cuts - 1) / n_cuts);
}

/* The bands, and the rectangles in a band, may touch each other. */
static void
add_bands (Case *test, CfArea *area, int width, int height)
{
  for (int bands = case_int (test, 0, MAX_CUTS), bottom = 0; bands; bands--) {
    int top = case_one_in (test, 2) ? bottom : cut (test, bottom, height, 3);

    bottom = cut (test, top, height, bands);
    for (int n = case_int (test, 1, MAX_CUTS), right = 0; n > 0; n--) {
      int left = case_one_in (test, 2) ? right : cut (test, right, width, 3);

      right = cut (test, left, width, n);
      add_rect (area, left, top, right, bottom);
    }
  }
}

/* An area is the frame, a rectangle, the frame less a rectangle, or bands. */
static CfArea
pick_area (Case *test, int width, int height)
{
  CfArea area = { .rects =
                      case_allocate (sizeof (CfRect) * MAX_CUTS * MAX_CUTS) };
  CfRect rect = case_rect (test, width, height);
  int right = rect.x + rect.width, bottom = rect.y + rect.height;

  switch (case_int (test, 0, 4)) {
    case 0:
      add_rect (&area, 0, 0, width, height);
      break;
    case 1:
      add_rect (&area, rect.x, rect.y, right, bottom);
      break;
    case 2:
      add_rect (&area, 0, 0, width, rect.y);
      add_rect (&area, 0, rect.y, rect.x, bottom);
      add_rect (&area, right, rect.y, width, bottom);
      add_rect (&area, 0, bottom, width, height);
      break;
    default:
      add_bands (test, &area, width, height);
  }
  return area;
}

CfArea *
case_areas (Case *test, int count, int width, int height)
{
  CfArea *areas = case_allocate (count * sizeof (CfArea));

  for (int i = 0; i < count; i++)
    areas[i] = pick_area (test, width, height);
  return areas;
}

static void
add_specks (Case *test, GArray *regions, int width, int height)
{
  for (int i = case_int (test, 30, MAX_SPECKS); i > 0; i--) {
    CfRect rect = case_rect (test, width, height);

    rect.width = MIN (rect.width, 9);
    rect.height = MIN (rect.height, 9);
    g_array_append_val (regions, rect);
  }
}

/* Adds a ragged shape as rectangles of one row, which is how an element passes
 * a polygon. */
static void
add_rows (Case *test, GArray *regions, int width, int height)
{
  CfRect bounds = case_rect (test, width, height);

  for (int y = bounds.y; y < bounds.y + bounds.height; y++) {
    CfRect rect = case_rect (test, bounds.width, 1);

    rect.x += bounds.x;
    rect.y = y;
    g_array_append_val (regions, rect);
  }
}

CfWindowParams
case_regions (Case *test, const RefPicture *in)
{
  g_autoptr (GArray) regions = g_array_new (FALSE, FALSE, sizeof (CfRect));
  int width = in->info.width, height = in->info.height;

  if (!case_one_in (test, 4))
    return (CfWindowParams){ 0 };

  if (case_one_in (test, 8))
    add_specks (test, regions, width, height);
  for (int i = case_int (test, 1, 3); i > 0; i--) {
    CfRect rect = case_rect (test, width, height);

    if (case_one_in (test, 4))
      add_rows (test, regions, width, height);
    else
      g_array_append_val (regions, rect);
  }

  for (guint i = 0; i < MIN (regions->len, MAX_REGIONS_TOLD); i++) {
    CfRect rect = g_array_index (regions, CfRect, i);

    case_tell (test, "region %u of %u: %dx%d at (%d, %d)", i + 1, regions->len,
        rect.width, rect.height, rect.x, rect.y);
  }

  gsize size = regions->len * sizeof (CfRect);
  return (CfWindowParams){ .regions = memcpy (
                               case_allocate (size), regions->data, size),
    .n_regions = regions->len };
}

static int
pick_radius (Case *test, int max_radius)
{
  static const int radii[] = { 0, 1, 1, 1, 1, 2, 2, 3, 4, 7, 8, 15, 16, 31, 32,
    63, 64, 91, CF_WINDOW_MAX_RADIUS };
  int radius = CASE_PICK (test, radii);

  return radius > max_radius || case_one_in (test, 4)
      ? case_int (test, 0, max_radius)
      : radius;
}

CfWindowParams
case_window (Case *test, const RefPicture *in, int max_radius)
{
  CfWindowParams window = case_regions (test, in);

  window.radius_x = pick_radius (test, max_radius);
  window.radius_y =
      case_one_in (test, 3) ? pick_radius (test, max_radius) : window.radius_x;
  window.border = case_int (test, CF_BORDER_REFLECT101, CF_BORDER_REPLICATE);
  case_tell (test, "radius %d by %d, border %d", window.radius_x,
      window.radius_y, window.border);
  return window;
}
