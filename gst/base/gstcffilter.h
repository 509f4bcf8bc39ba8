/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base class of all elements. It owns the back end, negotiation and memory;
 * a subclass declares its settings and calls an operation. */
#pragma once

#include "gst/engine/gstcfdebug.h"
#include "gst/engine/gstcfengine.h"

#include <gst/base/gstbasetransform.h>

#define GST_CF_MAX_FORMATS 48

#define GST_TYPE_CF_FILTER (gst_cf_filter_get_type ())
G_DECLARE_DERIVABLE_TYPE (
    GstCfFilter, gst_cf_filter, GST, CF_FILTER, GstBaseTransform)

typedef enum {
  GST_CF_ACTION_FAIL,
  GST_CF_ACTION_FORWARD, /* pass the frame on */
  GST_CF_ACTION_INSPECT, /* process it without an output, then pass it on */
  GST_CF_ACTION_TRANSFORM, /* process it into a new frame */
  GST_CF_ACTION_RENEGOTIATE, /* the settings need other caps; ask again */
} GstCfAction;

typedef gboolean (*GstCfConverts) (
    const GstVideoFormatInfo *in, const GstVideoFormatInfo *out);

struct _GstCfFilterClass {
  GstBaseTransformClass parent_class;

  /* Optional. Whether the element can turn @in into another format, @out. */
  GstCfConverts converts;

  /* Optional, and called with the object lock. Whether the present settings
   * make a gray picture, which goes out in a gray format if the peer takes one.
   */
  gboolean (*makes_gray) (GstCfFilter *filter);

  /* Optional. Makes the output size negotiable, and fixates it in @out. */
  void (*fixate_size) (const GstStructure *in, GstStructure *out);

  /* Optional, and called with the object lock. Whether the present settings
   * leave every frame as it is, unless the caps ask for another format or size.
   */
  gboolean (*is_neutral) (GstCfFilter *filter);

  /* Optional. Earlier frames no longer count: a flush, new caps, or a start. */
  void (*reset) (GstCfFilter *filter);

  /* Takes the settings for this frame, and says what to do with it. */
  GstCfAction (*prepare) (
      GstCfFilter *filter, GstBuffer *inbuf, GError **error);

  /* Runs operations on frames that the back end can reach. */
  gboolean (*process) (GstCfFilter *filter, const CfImage *in,
      const CfImage *out, GError **error);

  /* Optional. Takes the output and returns the buffer to push. */
  GstBuffer *(*finish) (GstCfFilter *filter, GstBuffer *outbuf);

  /*< private >*/
  const GstVideoFormatInfo *formats[GST_CF_MAX_FORMATS];
  guint n_formats;
  gint n_named;
};

/* For the streaming thread. */
const GstCfLinks *gst_cf_filter_get_links (GstCfFilter *filter);

/* For process(): runs an operation, any number of times and in any order. */
gboolean gst_cf_filter_run (GstCfFilter *filter, CfCall call, GError **error);

/* The same for one that measures. Waits, and returns its results, or NULL. */
gconstpointer gst_cf_filter_measure (
    GstCfFilter *filter, CfCall call, GError **error);

/* Both pads take every format; @extra_format, if not NULL, is one more. */
void gst_cf_filter_class_add_pads (
    GstCfFilterClass *klass, const char *extra_format);
