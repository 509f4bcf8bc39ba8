/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base class of all elements. It owns the back end, negotiation, memory and
 * conversion to what downstream takes; a subclass declares its settings and
 * calls operations. */
#pragma once

#include "gst/engine/gstcfdebug.h"
#include "gst/engine/gstcfengine.h"
#include "kernels/ops/convert/convert.h"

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

/* What an element makes of a frame, which decides its natural output format. */
typedef enum {
  GST_CF_PICTURE_LIKE_INPUT,
  GST_CF_PICTURE_GRAY, /* GRAY8 or GRAY16_LE, or else the input's format */
  GST_CF_PICTURE_RGB, /* of 8 bits */
  /* Codes that count something, and so keep their value at either depth:
   * GRAY16_LE, or else GRAY8, which is also what other formats show. */
  GST_CF_PICTURE_NUMBERS,
} GstCfPicture;

/* What an element's pads take besides the formats of all. */
typedef enum {
  GST_CF_PADS_PLAIN = 0,
  GST_CF_PADS_BAYER_IN = 1 << 0,
  GST_CF_PADS_RGB10 = 1 << 1,
  GST_CF_PADS_COMMON_BIG_ENDIAN = 1 << 2, /* GRAY16_BE counts as common */
  GST_CF_PADS_COMPOSITIONS_IN = 1 << 3,
  GST_CF_PADS_TENSORS = 1 << 4, /* which it passes on as they are */
  GST_CF_PADS_ONLY_TENSORS_OUT = 1 << 5, /* see describe_tensor() */
} GstCfPads;

typedef gboolean (*GstCfFormatRelation) (
    const GstVideoFormatInfo *in, const GstVideoFormatInfo *out);

struct _GstCfFilterClass {
  GstBaseTransformClass parent_class;

  /* Called with the object lock, before each frame and negotiation. Copies the
   * settings for the other functions, so that a change applies to whole frames.
   */
  GstCfPicture (*take_settings) (GstCfFilter *filter);

  /* Optional. Whether @out is as natural for @in as its own format is. */
  GstCfFormatRelation is_akin;

  /* Optional, for an element that resizes. Fixates the size in @out. Such an
   * element also applies crop metas, and converts for itself. */
  void (*fixate_size) (
      GstCfFilter *filter, const GstStructure *in, GstStructure *out);

  /* For an element that makes a tensor of each frame, and so converts for
   * itself. Called with the object lock. The tensor of the settings last taken.
   */
  GstCfTensorInfo (*describe_tensor) (GstCfFilter *filter);

  /* Optional, and called with the object lock. Whether the present settings
   * leave every frame as it is, unless the caps ask for another format or size.
   */
  gboolean (*is_neutral) (GstCfFilter *filter);

  /* Optional. Earlier frames no longer count: a flush, new caps, or a start. */
  void (*reset) (GstCfFilter *filter);

  /* Says what to do with this frame. */
  GstCfAction (*prepare) (
      GstCfFilter *filter, GstBuffer *inbuf, GError **error);

  /* Runs operations on frames that the back end can reach. Unless the element
   * converts for itself, @in has a packing and @out a natural format. */
  gboolean (*process) (GstCfFilter *filter, const CfImage *in,
      const CfImage *out, GError **error);

  /* Optional. Takes the output, and returns the buffer to push, or NULL once it
   * has posted an error. */
  GstBuffer *(*finish) (GstCfFilter *filter, GstBuffer *outbuf);

  /*< private >*/
  const GstVideoFormatInfo *formats[GST_CF_MAX_FORMATS];
  guint n_formats;
  GstCaps *common_caps;
  GstCfPads pads;
  gint n_named;
};

/* For the streaming thread. */
const GstCfLinks *gst_cf_filter_get_links (GstCfFilter *filter);

/* For process(): runs an operation. Any number may read the input, and one
 * writes the output. */
gboolean gst_cf_filter_run (GstCfFilter *filter, CfCall call, GError **error);

/* The same for one that measures. Waits, and returns its results, or NULL. */
gconstpointer gst_cf_filter_measure (
    GstCfFilter *filter, CfCall call, GError **error);

/* The same for a conversion, which takes interlaced fields apart. */
gboolean gst_cf_filter_convert (GstCfFilter *filter, const CfImage *in,
    const CfImage *out, const CfConvertParams *params, GError **error);

void gst_cf_filter_class_add_pads (GstCfFilterClass *klass, GstCfPads pads);
