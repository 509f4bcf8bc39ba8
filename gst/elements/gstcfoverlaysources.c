/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfoverlaysources.h"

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
has_found (const GstCfReportMeta *meta, const GstCfRegion *region)
{
  for (guint i = 0; i < meta->report->regions->len; i++) {
    if (gst_cf_report_is_region (meta, i, region))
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
    is_of_another |=
        gst_cf_report_has_label (others->meta[i]->report, region->label);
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
