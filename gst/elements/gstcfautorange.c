/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfautorange.h"

#include "gst/analysis/gstcfreport.h"
#include "gst/analysis/gstcfvalues.h"
#include "gst/elements/gstcfstatsfields.h"
#include "gst/engine/gstcfdebug.h"
#include "kernels/pixel/color.h"

/* Returns the black and white of the measured frame. Statistics that an
 * application has attached are taken to be in the range of @frame. */
static GstCfMeasuredValues
find_values (GstBuffer *buffer, const CfImage *frame, int depth)
{
  GstCfMeasuredValues values;
  CfImage image = *frame;

  if (gst_cf_measured_values_read (buffer, &values))
    return values;
  image.format.depth = CLAMP (depth, 1, 16);
  /* No format of fewer than 8 bits has a limited range. */
  image.limited_range = frame->limited_range && image.format.depth >= 8;
  return (
      GstCfMeasuredValues){ cf_image_black (&image), cf_image_white (&image) };
}

void
gst_cf_auto_range_update (GstCfAutoRange *range, GstElement *element,
    GstBuffer *buffer, const CfImage *in, gdouble smoothing)
{
  const GstStructure *results =
      gst_cf_buffer_find_fields (buffer, GST_CF_MINMAX_META);
  gint low, high, depth;

  if (!results ||
      !gst_structure_get (results, "low", G_TYPE_INT, &low, "high", G_TYPE_INT,
          &high, "depth", G_TYPE_INT, &depth, NULL)) {
    if (!range->is_known && !range->warned) {
      range->warned = TRUE;
      GST_ELEMENT_WARNING (element, STREAM, FAILED,
          ("auto-range has no statistics to work from: put cudaminmax before "
           "this element"),
          (NULL));
    }
    return;
  }

  GstCfMeasuredValues measured = find_values (buffer, in, depth);
  if (measured.changed_by && !range->warned) {
    range->warned = TRUE;
    GST_ELEMENT_WARNING (element, STREAM, FAILED,
        ("auto-range has statistics from before %s changed the values: put "
         "cudaminmax behind that element",
            measured.changed_by),
        (NULL));
  }

  gdouble kept = range->is_known ? smoothing : 0;
  gdouble span = measured.white - measured.black;
  gdouble new_low = (low - measured.black) / span;
  gdouble new_high = (high - measured.black) / span;
  range->low = new_low + kept * (range->low - new_low);
  range->high = new_high + kept * (range->high - new_high);
  range->is_known = TRUE;
}

void
gst_cf_auto_range_apply (const GstCfAutoRange *range, const CfImage *in,
    gint min_span, CfScaleParams *scale)
{
  if (!range->is_known)
    return;

  gint black = cf_image_black (in), samples = cf_image_white (in) - black;
  gdouble middle = black + samples * (range->low + range->high) / 2;
  gdouble span = MAX (samples * (range->high - range->low), min_span);

  scale->stretch = true;
  scale->low = middle - span / 2;
  scale->high = middle + span / 2;
}
