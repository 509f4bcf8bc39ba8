/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/stress/history.h"

void
history_clear (History *history, const Stage *stage)
{
  if (history->memory)
    stage->model->forget (g_steal_pointer (&history->memory));
  gst_clear_caps (&history->in_caps);
  gst_clear_caps (&history->out_caps);
}

GstStructure *
history_follow (History *history, const Stage *stage, GstElement *element,
    const RefPicture *in, GstClockTime elapsed)
{
  g_autoptr (GstCaps) in_caps =
      gst_pad_get_current_caps (element->sinkpads->data);
  g_autoptr (GstCaps) out_caps =
      gst_pad_get_current_caps (element->srcpads->data);

  if (!in_caps || !out_caps)
    return NULL;
  if (!history->memory || !gst_caps_is_equal (in_caps, history->in_caps) ||
      !gst_caps_is_equal (out_caps, history->out_caps)) {
    history_clear (history, stage);
    history->in_caps = g_steal_pointer (&in_caps);
    history->out_caps = g_steal_pointer (&out_caps);
  }
  return stage->model->follow (stage->element, in, elapsed, &history->memory);
}
