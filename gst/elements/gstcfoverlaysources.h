/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions pick what cudaoverlay's property sources names. */
#pragma once

#include "gst/analysis/gstcfreport.h"

/* Returns the names in @text, or NULL if there are none. */
GStrv gst_cf_sources_parse (const char *text);

/* Returns the reports of the analysers in @names, and removes the regions of
 * all others from @regions. With NULL for @names, it keeps everything. */
GstCfReports gst_cf_sources_pick (
    GStrv names, const GstCfReports *reports, GArray *regions);

/* Returns the first of @names that has none of the @reports, or NULL. */
const char *gst_cf_sources_find_missing (
    GStrv names, const GstCfReports *reports);
