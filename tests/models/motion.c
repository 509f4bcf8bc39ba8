/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/model.h"
#include "tests/support/motion.h"

/* A mask depends on all the frames before. */
static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  return model_choice (element, "output", "frame mask")
      ? NULL
      : ref_picture_copy (frame->in);
}

static GstStructure *
follow (const char *element, const RefPicture *in, GstClockTime elapsed,
    gpointer *memory)
{
  const GstVideoInfo *info = &in->info;
  CfRect frame = { 0, 0, info->width, info->height };
  CfArea areas[] = { { frame, frame.width * frame.height, &frame, 1 },
    model_zone };
  CfMotionParams params = {
    .threshold = model_number (element, "threshold", 20),
    .min_area = model_number (element, "min-area", 0),
    .history = model_number (element, "history", 10) * 1000,
    .elapsed = *memory ? elapsed / GST_MSECOND : 0,
    .restarts = !*memory,
    .areas = areas,
    .n_areas = model_text (element, "zones") ? 2 : 1,
    .serial = 1,
  };

  if (!*memory)
    *memory = cf_cpu_backend_new ();

  const CfMotion *motion = motion_watch (*memory, in, &params, NULL);
  GstStructure *fields = model_list_blobs (
      "cudamotion", info, &motion->objects, motion->cell_size);

  gst_structure_set (fields, "moving-fraction", G_TYPE_DOUBLE,
      (double) motion->moving[0] / areas[0].n_pixels, "scene-change",
      G_TYPE_BOOLEAN, motion->scene_changed, NULL);
  model_add_zone (element, fields,
      gst_structure_new ("zone", "count", G_TYPE_INT,
          motion->objects.zone_counts[0], "moving-fraction", G_TYPE_DOUBLE,
          (double) motion->moving[1] / areas[1].n_pixels, NULL));
  return fields;
}

static void
make_up (Draft *draft)
{
  draft_choose (draft, "threshold", "20 5 60");
  draft_choose (draft, "history", "10 0.125");
  draft_choose (draft, "min-area", "0 1 32");
  /* With metas, cudaoverlay would draw different boxes each time that the same
   * frame comes. */
  draft_set (draft, "attach-meta=false");
  if (draft->with_options)
    draft_add_zone (draft);
}

const Model model_motion = { "cudamotion", "cudamotion", filter,
  .make_up = make_up, .follow = follow,
  .forget = (GDestroyNotify) cf_cpu_backend_free };
