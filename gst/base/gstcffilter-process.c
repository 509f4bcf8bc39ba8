/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base class's calls of operations, and its conversions around them. */
#include "gst/base/gstcffilter-private.h"
#include "kernels/core/operation.h"
#include "kernels/pixel/packing.h"

enum {
  SCRATCH_INPUT,
  SCRATCH_OUTPUT,
};

gboolean
gst_cf_filter_run (GstCfFilter *filter, CfCall call, GError **error)
{
  GstCfEngine *engine = gst_cf_filter_get_private (filter)->engine;
  const CfTask *task = cf_backend_get_task (engine->backend, call.operation);
  const CfPath *last_path = task->path;

  if (!engine->funcs->call (engine, &call, error))
    return FALSE;
  if (task->path != last_path)
    GST_INFO_OBJECT (
        filter, "%s takes its %s path", call.operation->name, task->path->name);
  return TRUE;
}

gconstpointer
gst_cf_filter_measure (GstCfFilter *filter, CfCall call, GError **error)
{
  if (!gst_cf_filter_run (filter, call, error))
    return NULL;
  return cf_backend_collect (
      gst_cf_filter_get_private (filter)->engine->backend, call.operation,
      error);
}

/* Whether each field has rows of its own for all of @rect, chroma included. */
static gboolean
can_split (const CfImage *image, const CfRect *rect)
{
  return rect->height >= 2 &&
      (!image->format.component[1].y_shift || image->height % 4 == 0);
}

/* A turn makes columns of the fields, and a gain map is for the whole frame. */
static gboolean
should_split (
    const CfImage *in, const CfImage *out, const CfConvertParams *params)
{
  const CfRect *picture = &params->scale.picture;
  gboolean mixes_rows = params->crop.height != picture->height ||
      in->format.component[1].y_shift || out->format.component[1].y_shift;

  return mixes_rows && !params->orientation.transposes &&
      !params->scale.gain_map && can_split (in, &params->crop) &&
      can_split (out, picture);
}

static CfRect
rect_in_field (CfRect rect, int parity)
{
  int end = (rect.y + rect.height + 1 - parity) / 2;

  rect.y = (rect.y + 1 - parity) / 2;
  rect.height = end - rect.y;
  return rect;
}

gboolean
gst_cf_filter_convert (GstCfFilter *filter, const CfImage *in,
    const CfImage *out, const CfConvertParams *params, GError **error)
{
  const CfRect *crop = &params->crop;
  int first_row =
      params->orientation.mirrors_y ? crop->y + crop->height - 1 : crop->y;

  if (!gst_cf_filter_get_private (filter)->has_fields ||
      !should_split (in, out, params))
    return gst_cf_filter_run (
        filter, cf_convert_or_scale (in, out, params), error);

  for (int parity = 0; parity < 2; parity++) {
    int in_parity = (first_row + params->scale.picture.y + parity) % 2;
    CfImage from = cf_image_field (in, in_parity);
    CfImage to = cf_image_field (out, parity);
    CfConvertParams field = *params;

    field.crop = rect_in_field (*crop, in_parity);
    field.scale.picture = rect_in_field (params->scale.picture, parity);
    if (!gst_cf_filter_run (
            filter, cf_convert_or_scale (&from, &to, &field), error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
is_like (const CfImage *image, const CfImage *model)
{
  return cf_image_same_format (image, model) &&
      cf_image_same_color (image, model);
}

static gboolean
copy_or_convert (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfEngine *engine = gst_cf_filter_get_private (filter)->engine;
  CfConvertParams params = cf_convert_params_new (in, out);

  if (is_like (out, in))
    return engine->funcs->copy (engine, in, out, error);
  return gst_cf_filter_convert (filter, in, out, &params, error);
}

/* Replaces @image with a copy that has a packing, unless it has one. */
static gboolean
repack (GstCfFilter *filter, CfImage *image, GError **error)
{
  CfBackend *backend = gst_cf_filter_get_private (filter)->engine->backend;
  CfImage original = *image;

  if (cf_format_has_packing (&image->format))
    return TRUE;
  image->format = cf_format_with_packing (&image->format);
  return cf_backend_reserve_image (backend, SCRATCH_INPUT, image, error) &&
      copy_or_convert (filter, &original, image, error);
}

/* The element's own output for @in, the nearest to @out. It has no planes. */
static CfImage
natural_output (GstCfPicture picture, const CfImage *in, const CfImage *out)
{
  CfImage gray = { cf_format_gray (&in->format), in->width, in->height };
  gboolean keeps_alpha = in->format.has_alpha && out->format.has_alpha;
  gboolean keeps_luma =
      in->format.family == CF_FAMILY_YUV && out->format.family == CF_FAMILY_YUV;

  if (picture == GST_CF_PICTURE_NUMBERS) {
    gray.format = cf_format_gray (out->format.family == CF_FAMILY_GRAY
            ? &out->format
            : &(CfFormat){ .sample_size = 1 });
    return gray;
  }
  if (picture != GST_CF_PICTURE_GRAY || keeps_alpha || keeps_luma ||
      (in->format.family != CF_FAMILY_GRAY && is_like (out, in)))
    return *in;
  gray.limited_range = cf_image_same_format (out, &gray) && out->limited_range;
  return gray;
}

static gboolean
transform (
    GstCfFilter *filter, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (filter);
  GstCfFilterPrivate *priv = gst_cf_filter_get_private (filter);
  CfImage natural = natural_output (priv->picture, in, out);

  if (is_like (out, &natural))
    return klass->process (filter, in, out, error);
  return cf_backend_reserve_image (
             priv->engine->backend, SCRATCH_OUTPUT, &natural, error) &&
      klass->process (filter, in, &natural, error) &&
      copy_or_convert (filter, &natural, out, error);
}

gboolean
gst_cf_filter_process (
    GstElement *element, const CfImage *in, const CfImage *out, GError **error)
{
  GstCfFilter *filter = GST_CF_FILTER (element);
  GstCfFilterClass *klass = GST_CF_FILTER_GET_CLASS (filter);
  GstCfAction action = gst_cf_filter_get_private (filter)->action;
  CfImage packed = *in;

  if (action == GST_CF_ACTION_TRANSFORM &&
      (klass->fixate_size || klass->describe_tensor))
    return klass->process (filter, in, out, error);
  if (action == GST_CF_ACTION_TRANSFORM)
    return repack (filter, &packed, error) &&
        transform (filter, &packed, out, error);

  if (out && !copy_or_convert (filter, in, out, error))
    return FALSE;
  return action == GST_CF_ACTION_FORWARD ||
      (repack (filter, &packed, error) &&
          klass->process (filter, &packed, NULL, error));
}
