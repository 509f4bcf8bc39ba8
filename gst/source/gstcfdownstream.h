/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* With these functions, cudasrc keeps a camera's faults from spoiling a
 * recording downstream. */
#pragma once

#include <gst/gst.h>

/* Returns whether there is a muxer downstream. Most muxers refuse a change of
 * caps while they record. */
gboolean gst_cf_downstream_has_muxer (GstPad *srcpad);

/* Returns whether one branch of a tee downstream fixes the size, while another
 * takes any. */
gboolean gst_cf_downstream_has_sized_branch (GstPad *srcpad);

/* A sink that waits for its first frame holds up every other sink of the
 * pipeline. This turns off the "async" of those downstream, and returns an
 * array that turns it on again when it is freed. */
GPtrArray *gst_cf_downstream_skip_preroll (GstPad *srcpad);

/* Holds an error back until an EOS has come through the muxers, since most
 * programs stop the pipeline as soon as they see it. */
typedef struct GstCfLateError GstCfLateError;

/* Takes ownership of @message, and posts it just before the last sink gets its
 * EOS. */
GstCfLateError *gst_cf_late_error_new (GstPad *srcpad, GstMessage *message);
/* Posts the message now, unless that has happened. */
void gst_cf_late_error_free (GstCfLateError *error);
