/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the files of the base class share. */
#pragma once

#include "gst/base/gstcfbackend.h"
#include "gst/base/gstcffilter.h"

typedef struct {
  GstCfBackendChoice choice;
  GstCfEngine *engine; /* from READY up */
  GstCfLinks links;
  GstPadChainFunction parent_chain;
  GstCfAction action; /* for the frame in hand */

  /* How many buffers downstream holds, and upstream has been told to expect.
   * A source that never asks is taken to have any number. */
  guint held_downstream, asked_of_upstream;

  gint error_posted; /* atomic; since the last good frame */
  gint device_failed; /* atomic; until the next start */
} GstCfFilterPrivate;

GstCfFilterPrivate *gst_cf_filter_get_private (gpointer filter);

/* Takes @error and posts it, unless it only follows from an earlier one. */
void gst_cf_filter_fail (GstElement *element, GError *error);

/* Why a buffer pool failed, which pools do not say themselves. */
GError *gst_cf_filter_pool_error (GstBaseTransform *trans);

GstFlowReturn gst_cf_filter_chain (
    GstPad *pad, GstObject *parent, GstBuffer *buffer);

void gst_cf_filter_class_init_frames (GstBaseTransformClass *klass);
void gst_cf_filter_class_init_caps (GstBaseTransformClass *klass);
void gst_cf_filter_class_init_allocation (GstBaseTransformClass *klass);

gboolean gst_cf_filter_is_neutral (GstBaseTransform *trans);

/* Answers a caps query that asks whether we take our own memory. */
gboolean gst_cf_filter_answer_memory_query (
    GstBaseTransform *trans, GstQuery *query);
