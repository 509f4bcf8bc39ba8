/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/engine/gstcfformat.h"
#include "tests/reference/tensor.h"
#include "tests/ops/choices.h"

#define MAX_PIXELS 40000

static RefPicture *
pick_input (Case *test)
{
  const GstVideoFormatInfo *finfo = case_format_from (test,
      case_one_in (test, 10) ? GST_CF_BAYER_FORMATS
                             : GST_CF_FORMATS ", " GST_CF_RGB10_FORMATS
                                              ", NV12, NV12");
  RefPicture *in = case_input (test, finfo, MAX_PIXELS);

  case_fill (test, in);
  return in;
}

static CfTensorParams
pick_params (Case *test, const GstVideoInfo *in)
{
  static const CfTensorType types[] = { CF_TENSOR_FLOAT32, CF_TENSOR_FLOAT16,
    CF_TENSOR_UINT8 };
  gboolean is_large_batch = case_one_in (test, 30);
  CfTensorParams params = { 0 };

  params.width = case_int (test, 1, is_large_batch ? 9 : 90);
  params.height = case_int (test, 1, is_large_batch ? 9 : 40);
  params.batch_size =
      is_large_batch ? CF_TENSOR_MAX_ITEMS : case_int (test, 1, 3);
  params.n_items = params.batch_size - case_one_in (test, 4);
  params.channels = case_int (test, CF_TENSOR_RGB, CF_TENSOR_GRAY);
  params.is_planar = case_one_in (test, 2);
  params.type = CASE_PICK (test, types);
  params.method = case_one_in (test, 3) ? CF_SCALE_LINEAR
                                        : case_int (test, 0, CF_SCALE_LANCZOS);
  params.pad_color = case_int (test, 0, 0xffffff);
  for (int c = 0; c < 3; c++) {
    params.mean[c] = case_double (test, -0.2, 1);
    params.std[c] =
        case_double (test, 0.003, 2) * (case_one_in (test, 9) ? -1 : 1);
  }
  for (int i = 0; i < params.n_items; i++) {
    params.items[i].crop = case_rect (test, in->width, in->height);
    params.items[i].picture = case_rect (test, params.width, params.height);
  }
  case_tell (test,
      "%d of %d items of %dx%d, channels %d, planar %d, type %d, method %d",
      params.n_items, params.batch_size, params.width, params.height,
      params.channels, params.is_planar, params.type, params.method);
  return params;
}

void
check_tensor (Case *test)
{
  g_autoptr (RefPicture) in = pick_input (test);
  CfTensorParams params = pick_params (test, &in->info);
  g_autoptr (RefPicture) shape = ref_picture_new_format (GST_VIDEO_FORMAT_GRAY8,
      cf_tensor_row_bytes (&params), cf_tensor_rows (&params));

  /* This only checks that all paths write the same bytes. The values are
   * checked below. */
  g_autoptr (RefPicture) out =
      case_filter (test, cf_tensor (NULL, NULL, &params), in, shape, UINT8_MAX);
  if (!out)
    return;

  g_autofree guint8 *bytes = ref_tensor_bytes (out);
  case_fail (test, "the tensor", ref_tensor_compare (in, &params, bytes));
}
