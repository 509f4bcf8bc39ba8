/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base class of all elements. It owns the back end, negotiation, memory and
 * conversion to what downstream takes; a subclass declares its settings and
 * calls operations. */
#pragma once

#include "gst/base/gstcfcaps.h"
#include "gst/base/gstcfclock.h"
#include "gst/base/gstcfoutput.h"
#include "gst/engine/gstcfdebug.h"
#include "gst/engine/gstcfengine.h"
#include "kernels/ops/convert/convert.h"

#include <gst/base/gstbasetransform.h>

typedef struct _GstCfFilterPrivate GstCfFilterPrivate;
typedef struct _GstCfFilterClass GstCfFilterClass;

typedef struct {
  GstBaseTransform parent;
  GstCfFilterPrivate *priv;
} GstCfFilter;

#define GST_TYPE_CF_FILTER (gst_cf_filter_get_type ())
#define GST_CF_FILTER(object) \
  G_TYPE_CHECK_INSTANCE_CAST (object, GST_TYPE_CF_FILTER, GstCfFilter)
#define GST_CF_FILTER_CLASS(klass) ((GstCfFilterClass *) (klass))
#define GST_CF_FILTER_GET_CLASS(object) \
  GST_CF_FILTER_CLASS (G_OBJECT_GET_CLASS (object))
GType gst_cf_filter_get_type (void);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCfFilter, gst_object_unref)

typedef enum {
  GST_CF_ACTION_FAIL,
  GST_CF_ACTION_PASSTHROUGH, /* The frame is passed on unchanged. */
  /* process() reads the frame, which is then passed on. */
  GST_CF_ACTION_INSPECT,
  GST_CF_ACTION_TRANSFORM, /* process() writes a new frame. */
} GstCfAction;

struct _GstCfFilterClass {
  GstBaseTransformClass parent_class;

  /* Optional. Describes the output for the current settings; by default it is
   * like the input. This is called on any thread, with the object lock held. */
  GstCfOutput (*describe_output) (GstCfFilter *filter);

  /* Optional. The settings or the caps have changed, and the next frame will
   * have @links. See GstCfConfigureFunc. */
  gboolean (*configure) (
      GstCfFilter *filter, const GstCfLinks *links, GError **error);

  /* Optional. Finds those mistakes in the settings that are wrong for any
   * frame, and changes nothing. It is called while a camera is absent. */
  gboolean (*check) (GstCfFilter *filter, GError **error);

  /* Optional. Forgets earlier frames after a flush, new caps or a start. */
  void (*reset) (GstCfFilter *filter);

  /* Says what to do with this frame. Without it, every frame is transformed. */
  GstCfAction (*prepare) (
      GstCfFilter *filter, GstBuffer *inbuf, GError **error);

  /* Runs operations on frames that the back end can access. Unless
   * GstCfOutput.converts is set, the format of @in has a CfPacking, and @out is
   * in a natural format (see GstCfPicture). */
  gboolean (*process) (GstCfFilter *filter, const CfImage *in,
      const CfImage *out, GError **error);

  /* Optional. Takes ownership of @outbuf, and returns the buffer to push. It
   * returns NULL after it has posted an error. */
  GstBuffer *(*finish) (GstCfFilter *filter, GstBuffer *outbuf);

  /* The output depends only on the pixels, the caps and the settings, and not
   * on metas, times or earlier frames. process() may then be called early,
   * without prepare(), and its output may be thrown away. */
  gboolean needs_only_pixels;

  /*< private >*/
  gint n_named;
};

/* Marks a filter that a bin has added without the user asking for it. Such a
 * filter falls back to the CPU without a warning, and resizes only if
 * downstream refuses the input's size. */
void gst_cf_filter_make_implicit (GstCfFilter *filter);
gboolean gst_cf_filter_is_implicit (GstCfFilter *filter);

/* Makes a filter that resizes keep its first output format, size, rate and
 * colorimetry when its input changes. Call this before frames flow. */
void gst_cf_filter_keep_caps (GstCfFilter *filter, gboolean keeps);

/* Returns the ID of the GPU in use. It is -1 if the user has chosen the CPU,
 * and 0 after a fallback to it. Call this during a state change above READY. */
int gst_cf_filter_get_device (GstCfFilter *filter);

/* Only the streaming thread may call these two, but describe_output() may read
 * the links. */
const GstCfLinks *gst_cf_filter_get_links (GstCfFilter *filter);
const GstCfClock *gst_cf_filter_get_clock (GstCfFilter *filter);

/* Returns whether the frame in process() interleaves two fields. */
gboolean gst_cf_filter_has_fields (GstCfFilter *filter);

/* Runs an operation from process(). Any number of operations may read the
 * input, but only one may write the output. */
gboolean gst_cf_filter_run (GstCfFilter *filter, CfCall call, GError **error);

/* Runs an operation whose output is the first @n_rows rows of a new side image
 * (see gstcfengine.h), without waiting for it. Returns NULL on an error. */
GstBuffer *gst_cf_filter_run_into_side (
    GstCfFilter *filter, CfCall call, int n_rows, GError **error);
/* This is gst_cf_filter_run() for a call that reads the side image @side, which
 * may be NULL. */
gboolean gst_cf_filter_run_with_side (
    GstCfFilter *filter, CfCall call, GstBuffer *side, GError **error);

/* Runs an operation that measures, and waits for it. Returns its results, or
 * NULL on an error. */
gconstpointer gst_cf_filter_measure (
    GstCfFilter *filter, CfCall call, GError **error);

/* Calls cf_backend_reserve_image(). It is for the process() of an element that
 * converts for itself, because the base class otherwise uses those images. */
gboolean gst_cf_filter_reserve_image (
    GstCfFilter *filter, int index, CfImage *image, GError **error);

/* Runs the convert operation. Without @params, it only changes the format. If
 * that would mix the rows of an interlaced frame, the even and the odd rows are
 * converted separately. */
gboolean gst_cf_filter_convert (GstCfFilter *filter, const CfImage *in,
    const CfImage *out, const CfConvertParams *params, GError **error);

/* Takes ownership of @error and posts it, unless an error has already been
 * posted since the last good frame. */
void gst_cf_filter_fail (GstElement *element, GError *error);

/* Replaces the pad templates, which both have GST_CF_VIDEO_CAPS by default. The
 * sink pad's first structure lists all raw formats that the element takes. */
void gst_cf_filter_class_set_caps (
    GstCfFilterClass *klass, const char *sink_caps, const char *src_caps);
