/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfautorange.h"
#include "gst/base/gstcfrange.h"
#include "gst/engine/gstcfdebug.h"
#include "kernels/pixel/color.h"

void
gst_cf_auto_range_update (GstCfAutoRange *range, GstElement *element,
    GstBuffer *buffer, const CfImage *in, gdouble smoothing)
{
  GstCfRange measured;

  if (!gst_cf_range_read (buffer, in, &measured)) {
    if (!range->is_known && !range->warned) {
      range->warned = TRUE;
      GST_ELEMENT_WARNING (element, STREAM, FAILED,
          ("auto-range has no statistics to work from: put cudaminmax before "
           "this element"),
          (NULL));
    }
    return;
  }

  if (measured.changed_by && !range->warned) {
    range->warned = TRUE;
    GST_ELEMENT_WARNING (element, STREAM, FAILED,
        ("auto-range has statistics from before %s changed the values: put "
         "cudaminmax behind that element",
            measured.changed_by),
        (NULL));
  }

  gdouble kept = range->is_known ? smoothing : 0;
  range->low = measured.low + kept * (range->low - measured.low);
  range->high = measured.high + kept * (range->high - measured.high);
  range->is_known = TRUE;
}

void
gst_cf_auto_range_apply (const GstCfAutoRange *range, const CfImage *in,
    gint min_span, CfScaleParams *scale)
{
  if (!range->is_known)
    return;

  gint black = cf_image_black (in), codes = cf_image_white (in) - black;
  gdouble middle = black + codes * (range->low + range->high) / 2;
  gdouble span = MAX (codes * (range->high - range->low), min_span);

  scale->stretch = true;
  scale->low = middle - span / 2;
  scale->high = middle + span / 2;
}
