/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Given the caps of one pad, these functions list what the other can have. */
#pragma once

#include "gst/base/gstcfoutput.h"

/* This holds everything about an element that negotiation depends on. */
typedef struct {
  GstCfOutput output;
  GstPad *sinkpad, *srcpad;
  /* The CPU back end can read CUDAMemory, but cannot produce it. */
  gboolean makes_cuda_memory;
  gboolean is_implicit; /* See gst_cf_filter_make_implicit(). */
} GstCfTerms;

typedef enum {
  GST_CF_NATURAL_FORMATS,
  GST_CF_ANY_FORMAT,
} GstCfFormats;

/* This implements GstBaseTransform's transform_caps(). */
GstCaps *gst_cf_offer_caps (const GstCfTerms *terms, GstPadDirection direction,
    GstCaps *caps, GstCaps *filter);

/* Returns the outputs for the input's @caps, the best first. */
GstCaps *gst_cf_offer_outputs (
    const GstCfTerms *terms, GstCaps *caps, GstCfFormats formats);

gboolean gst_cf_downstream_takes (const GstCfTerms *terms, GstCaps *caps);

/* Answers @query if it asks whether the element takes the plugin's memory. */
gboolean gst_cf_offer_own_memory (const GstCfTerms *terms, GstQuery *query);
