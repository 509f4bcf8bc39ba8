/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions choose an element's output caps. */
#pragma once

#include "gst/base/gstcfoffer.h"

/* Returns the fixed output caps for the input's @caps, or empty caps if
 * downstream accepts none. It sets @size_is_free if the element has chosen the
 * size, rather than downstream. */
GstCaps *gst_cf_choose_output (
    const GstCfTerms *terms, GstCaps *caps, gboolean *size_is_free);

/* Returns an error that says why no output is possible for the input's @caps,
 * or NULL if one is possible. */
GError *gst_cf_find_refusal (const GstCfTerms *terms, GstCaps *caps);

/* Returns whether @query, on the sink pad, asks for an element that resizes,
 * and this is one. */
gboolean gst_cf_answer_resizer_query (
    const GstCfOutput *output, GstQuery *query);
