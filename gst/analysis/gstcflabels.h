/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The property "labels" is a list with commas between, which selects regions.
 */
#pragma once

#include <gst/gst.h>

GParamSpec *gst_cf_labels_param_spec (void);

/* A list that is NULL or empty selects every label. */
gboolean gst_cf_labels_select (const char *labels, GQuark label);

/* Returns whether one of @labels may be a misspelling of @label. */
gboolean gst_cf_labels_resemble (const char *labels, GQuark label);

/* Warns that regions with the label @missed are left out, once for each value
 * of @labels. It does nothing if @missed is 0. */
void gst_cf_labels_warn (gpointer element, const char *labels, GQuark missed);
