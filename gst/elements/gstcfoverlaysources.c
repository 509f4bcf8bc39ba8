/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfoverlaysources.h"

#include <math.h>

/* A box is rounded to whole pixels by each element that moves it. */
#define MAX_DRIFT 2

GStrv
gst_cf_sources_parse (const char *text)
{
  GStrv names = g_strsplit_set (text ? text : "", ",;", -1);
  int count = 0;

  for (char **name = names; *name; name++) {
    char *stripped = g_strstrip (g_steal_pointer (name));

    if (*stripped)
      names[count++] = stripped;
    else
      g_free (stripped);
  }
  if (count == 0)
    g_clear_pointer (&names, g_free);
  return names;
}

static gboolean
has_label (const GstCfReport *report, GQuark label)
{
  return report->regions->len > 0 &&
      g_array_index (report->regions, GstCfRegion, 0).label == label;
}

/* Two analysers of a kind give one label, so only its place shows whose a
 * region is. The frame's edge may have cut it since. */
static gboolean
has_found (const GstCfReportMeta *meta, const GstCfRegion *region)
{
  const GArray *found = meta->report->regions;
  const CfRect *box = &region->box;

  for (guint i = 0; has_label (meta->report, region->label) && i < found->len;
       i++) {
    const CfRect *own = &g_array_index (found, GstCfRegion, i).box;
    GstCfPoint middle = gst_cf_report_move_point (meta,
        (GstCfPoint){ own->x + own->width / 2.0, own->y + own->height / 2.0 });

    if (fabs (middle.x - box->x - box->width / 2.0) <=
            MAX (box->width / 4, MAX_DRIFT) &&
        fabs (middle.y - box->y - box->height / 2.0) <=
            MAX (box->height / 4, MAX_DRIFT))
      return TRUE;
  }
  return FALSE;
}

/* A region that no analyser has found, such as a detector's, is kept. So is one
 * that a picked analyser follows. */
static gboolean
is_wanted (const GstCfRegion *region, const GstCfReports *picked,
    const GstCfReports *others)
{
  gboolean is_of_another = FALSE;

  for (int i = 0; i < others->count; i++)
    is_of_another |= has_label (others->meta[i]->report, region->label);
  for (int i = 0; is_of_another && i < picked->count; i++) {
    if ((region->track && picked->meta[i]->report->kind->gives_ids) ||
        has_found (picked->meta[i], region))
      return TRUE;
  }
  return !is_of_another;
}

GstCfReports
gst_cf_sources_pick (GStrv names, const GstCfReports *reports, GArray *regions)
{
  GstCfReports picked = { 0 }, others = { 0 };
  guint n_kept = 0;

  if (!names)
    return *reports;

  for (int i = 0; i < reports->count; i++) {
    GstCfReports *list =
        g_strv_contains ((const char *const *) names,
            gst_cf_report_get_source (reports->meta[i]->report))
        ? &picked
        : &others;

    list->meta[list->count++] = reports->meta[i];
  }
  for (guint i = 0; i < regions->len; i++) {
    GstCfRegion region = g_array_index (regions, GstCfRegion, i);

    if (is_wanted (&region, &picked, &others))
      g_array_index (regions, GstCfRegion, n_kept++) = region;
  }
  g_array_set_size (regions, n_kept);
  return picked;
}

const char *
gst_cf_sources_find_missing (GStrv names, const GstCfReports *reports)
{
  for (char **name = names; name && *name; name++) {
    gboolean is_there = FALSE;

    for (int i = 0; i < reports->count; i++)
      is_there |= g_str_equal (
          *name, gst_cf_report_get_source (reports->meta[i]->report));
    if (!is_there)
      return *name;
  }
  return NULL;
}
