/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/motion.h"

#include "gst/engine/gstcfformat.h"
#include "kernels/ops/convert/convert.h"
#include "kernels/pixel/packing.h"

static void
repack (CfBackend *cpu, CfImage *image)
{
  CfImage original = *image;

  image->format = cf_format_with_packing (&image->format);
  g_assert_true (cf_backend_reserve_image (cpu, 0, image, NULL));

  CfConvertParams params = cf_convert_params_new (&original, image);
  CfCall call = cf_convert (&original, image, &params);
  g_assert_true (cf_backend_run (cpu, &call, NULL));
}

const CfMotion *
motion_watch (CfBackend *cpu, const RefPicture *in,
    const CfMotionParams *params, RefPicture **mask)
{
  const GstVideoInfo *out_info = mask ? &(*mask)->info : &in->info;
  g_autoptr (GstBuffer) input = ref_picture_to_buffer (in);
  guint8 *output = g_malloc0 (out_info->size);
  g_autoptr (GstBuffer) drawn = gst_buffer_new_wrapped (output, out_info->size);
  g_autofree guint8 *bytes = g_malloc (in->info.size);
  CfImage from, to;

  gst_buffer_extract (input, 0, bytes, in->info.size);
  gst_cf_image_init (&from, &in->info, bytes);
  gst_cf_image_init (&to, out_info, output);
  cpu->n_threads = 1;
  if (!cf_format_has_packing (&from.format))
    repack (cpu, &from);

  CfCall call = cf_motion (&from, mask ? &to : NULL, params);
  g_assert_true (cf_backend_run (cpu, &call, NULL));
  if (mask) {
    g_autoptr (RefPicture) blank = *mask;

    *mask = ref_picture_from_buffer (&blank->info, drawn);
  }
  return cf_backend_collect (cpu, &cf_motion_operation, NULL);
}
