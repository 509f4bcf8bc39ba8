/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the files of the base class share. */
#pragma once

#include "gst/base/gstcfbackend.h"
#include "gst/base/gstcffilter.h"

typedef struct {
  GstCfBackendChoice choice;
  guint n_threads; /* guarded by the object lock */
  GstCfEngine *engine; /* from READY up */
  GstCfLinks links;
  GstPadChainFunction parent_chain;

  /* Of the settings last taken. While streaming, only that thread takes them.
   * Guarded by the object lock. */
  GstCfPicture picture;
  gboolean streaming;
  GstCfPicture negotiated_picture;
  int caps_width, caps_height; /* of the input */

  /* For the frame in hand. */
  GstCfAction action;
  gboolean has_fields;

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
void gst_cf_filter_class_init_negotiation (GstBaseTransformClass *klass);
void gst_cf_filter_class_init_allocation (GstBaseTransformClass *klass);

gboolean gst_cf_filter_is_neutral (GstBaseTransform *trans);
GstCfBackend gst_cf_filter_active_backend (GstBaseTransform *trans);

/* For the streaming thread. */
void gst_cf_filter_take_settings (GstBaseTransform *trans);
/* For any thread. */
GstCfPicture gst_cf_filter_get_picture (GstBaseTransform *trans);

/* Does the frame's action, with a conversion before and after it as needed. */
gboolean gst_cf_filter_process (
    GstElement *element, const CfImage *in, const CfImage *out, GError **error);

/* The same frames, from an upstream that leaves its overlays to us. */
GstCaps *gst_cf_caps_with_compositions (const GstCaps *caps);

/* How far the formats on one pad may be from those on the other. */
typedef enum {
  GST_CF_REACH_NATURAL,
  GST_CF_REACH_ANY,
} GstCfReach;

/* What the other pad can have if the pad of @direction has @caps, the best
 * first. */
GstCaps *gst_cf_filter_other_caps (GstBaseTransform *trans,
    GstPadDirection direction, GstCaps *caps, GstCfReach reach,
    gboolean cuda_memory_first);

gboolean gst_cf_filter_peer_takes (GstBaseTransform *trans, GstCaps *caps);
gboolean gst_cf_filter_peer_wants_cuda_memory (GstBaseTransform *trans);

/* Posts an error if the input's @caps are why negotiation has failed. */
void gst_cf_filter_explain_refusal (GstBaseTransform *trans, GstCaps *caps);

/* Follows the size of the surface that a crop meta of @buffer lies in. */
gboolean gst_cf_filter_follow_surface (
    GstBaseTransform *trans, GstBuffer *buffer, GError **error);

/* Answers a caps query that asks whether we take our own memory. */
gboolean gst_cf_filter_answer_memory_query (
    GstBaseTransform *trans, GstQuery *query);
