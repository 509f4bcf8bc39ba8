/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/model.h"

#include "gst/engine/gstcfformat.h"
#include "kernels/pixel/packing.h"
#include "tests/reference/gray.h"
#include "tests/support/pictures.h"

#include <gst/check/gstcheck.h>
#include <math.h>

#define LIST_MODEL(name) &model_##name,
const Model *const all_models[N_FILTERS] = { CF_FOR_EACH_FILTER (LIST_MODEL) };
const char *all_filters[N_FILTERS];

#define ZONE_NAME "part"
const CfArea model_zone = { { 2, 1, 24, 13 }, 24 * 13, &model_zone.bounds, 1 };
const CfRect model_region = { 3, 2, 25, 13 };

const char *
model_text (const char *element, const char *name)
{
  g_autofree char *key = g_strdup_printf (" %s=", name);
  const char *found = g_strrstr (element, key);

  return found ? found + strlen (key) : NULL;
}

double
model_number (const char *element, const char *name, double fallback)
{
  const char *value = model_text (element, name);

  return value ? g_ascii_strtod (value, NULL) : fallback;
}

guint32
model_color (const char *element, guint32 fallback)
{
  guint32 color = model_number (element, "color", fallback);

  return color < 0x1000000 ? 0xff000000 + color : color;
}

int
model_choice (const char *element, const char *name, const char *nicks)
{
  const char *value = model_text (element, name);

  if (!value)
    return 0;

  g_autofree char *nick = g_strndup (value, strcspn (value, " "));
  g_auto (GStrv) all = g_strsplit (nicks, " ", -1);
  for (int i = 0; all[i]; i++) {
    if (g_str_equal (all[i], nick))
      return i;
  }
  g_error ("%s is no value of %s", nick, name);
}

GstVideoFormat
model_gray_format (const ModelFrame *frame)
{
  const GstVideoInfo *in = &frame->in->info, *out = frame->out;
  GstVideoFormat format = GST_VIDEO_INFO_FORMAT (in);
  gboolean keeps_more_than_gray =
      (GST_VIDEO_INFO_IS_YUV (in) && GST_VIDEO_INFO_IS_YUV (out)) ||
      (GST_VIDEO_INFO_HAS_ALPHA (in) && GST_VIDEO_INFO_HAS_ALPHA (out));

  return keeps_more_than_gray ||
          (in->finfo == out->finfo && GST_VIDEO_INFO_IS_RGB (in))
      ? format
      : ref_gray_format (format);
}

void
draft_set (Draft *draft, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_append_c (draft->text, ' ');
  g_string_append_vprintf (draft->text, format, arguments);
  va_end (arguments);
}

void
draft_choose (Draft *draft, const char *name, const char *nicks)
{
  g_auto (GStrv) all = g_strsplit (nicks, " ", -1);

  draft_set (draft, "%s=%s", name,
      all[random_int (draft->random, 0, g_strv_length (all) - 1)]);
}

void
draft_add_zone (Draft *draft)
{
  const GstVideoInfo *info = &draft->info;
  CfRect rect = model_zone.bounds;

  if (!info->finfo ||
      (info->width >= rect.x + rect.width &&
          info->height >= rect.y + rect.height))
    draft_set (draft, "zones=" ZONE_NAME ",x=%d,y=%d,width=%d,height=%d",
        rect.x, rect.y, rect.width, rect.height);
}

void
model_add_zone (
    const char *element, GstStructure *fields, GstStructure *zone_fields)
{
  g_auto (GValue) zone = G_VALUE_INIT;
  GValue zones = G_VALUE_INIT;
  const char *given = model_text (element, "zones");

  gst_structure_set_name (zone_fields, ZONE_NAME);
  g_value_take_boxed (g_value_init (&zone, GST_TYPE_STRUCTURE), zone_fields);
  if (!given || !g_str_has_prefix (given, ZONE_NAME ","))
    return;
  gst_value_array_append_value (g_value_init (&zones, GST_TYPE_ARRAY), &zone);
  gst_structure_take_value (fields, "zones", &zones);
}

void
draft_choose_gray_format (Draft *draft)
{
  GstVideoInfo *info = &draft->info;

  draft->fixes_format = info->finfo != NULL;
  if (info->finfo && one_in (draft->random, 2))
    info->finfo =
        gst_video_format_get_info (ref_gray_format (info->finfo->format));
}

static RefPicture *
pass_on (const char *element, ModelFrame *frame)
{
  return ref_picture_copy (frame->in);
}

static RefPicture *
convert (const char *element, ModelFrame *frame)
{
  return frame->in->info.finfo == frame->out->finfo ? pass_on (element, frame)
                                                    : NULL;
}

static RefPicture *
crop (const char *element, ModelFrame *frame)
{
  const RefPicture *in = frame->in;
  int left = model_number (element, "left", 0);
  int top = model_number (element, "top", 0);
  RefPicture *out = ref_picture_new_like (in, GST_VIDEO_INFO_FORMAT (&in->info),
      in->info.width - left - model_number (element, "right", 0),
      in->info.height - top - model_number (element, "bottom", 0));

  for (int c = 0; c < out->n_components; c++) {
    const RefComponent *component = &out->component[c];

    for (int y = 0; y < component->height; y++) {
      for (int x = 0; x < component->width; x++)
        REF_SAMPLE (out, c, x, y) = REF_SAMPLE (in, c,
            (left >> component->x_shift) + x, (top >> component->y_shift) + y);
    }
  }
  return out;
}

const Model *
model_find (const char *element)
{
  static const Model *const ours[] = { CF_FOR_EACH_ELEMENT (LIST_MODEL) };
  static const Model gstreamers[] = {
    { "videoconvert", .filter = convert },
    { "videocrop", .filter = crop },
    { "capsfilter", .filter = pass_on },
    { "cudadownload", .filter = pass_on },
    { "cudaupload", .filter = pass_on },
    { "identity", .filter = pass_on },
    { "queue", .filter = pass_on },
    { "tee", .filter = pass_on },
    { "video/x-raw", .filter = pass_on },
  };
  g_autofree char *name = g_strndup (element, strcspn (element, " ,("));

  for (gsize i = 0; i < G_N_ELEMENTS (ours); i++) {
    if (g_str_equal (name, ours[i]->name))
      return ours[i];
  }
  for (gsize i = 0; i < G_N_ELEMENTS (gstreamers); i++) {
    if (g_str_equal (name, gstreamers[i].name))
      return &gstreamers[i];
  }
  g_error ("There is no model of %s", name);
}

RefPicture *
model_convert (const RefPicture *in, const GstVideoInfo *out,
    const CfConvertParams *params, int *tolerance)
{
  guint32 colors[CF_PALETTE_SIZE];

  if (params->palette)
    cf_palette_fill (params->palette, colors);

  RefPicture *result = ref_convert (in, out, params, colors);
  *tolerance += ref_convert_tolerance (in, result, params);
  return result;
}

RefPicture *
model_filter (const Model *model, const char *element, ModelFrame *frame)
{
  RefPicture *own = model->filter ? model->filter (element, frame) : NULL;

  if (!own || !frame->converts || !model->make_up ||
      (own->info.finfo == frame->out->finfo &&
          ref_same_color (&own->info, frame->out)))
    return own;

  CfConvertParams params = ref_convert_params (&own->info, frame->out);
  RefPicture *converted =
      model_convert (own, frame->out, &params, &frame->tolerance);
  ref_picture_free (own);
  return converted;
}

RefPicture *
model_picture (const char *line, const RefPicture *in, const GstVideoInfo *out,
    int *tolerance)
{
  g_auto (GStrv) elements = g_strsplit (line, " ! ", -1);
  RefPicture *picture = ref_picture_copy (in);
  ModelFrame frame = { .out = out };

  for (char **element = elements; *element; element++) {
    g_autoptr (RefPicture) input = picture;

    frame.in = input;
    frame.converts = !element[1];
    picture = model_filter (model_find (*element), *element, &frame);
    if (!picture)
      g_error ("%s is not modelled", *element);
  }
  *tolerance = frame.tolerance;
  return picture;
}

char *
model_compare (const char *line, const RefPicture *in, const RefPicture *actual)
{
  int tolerance;
  g_autoptr (RefPicture) expected =
      model_picture (line, in, &actual->info, &tolerance);

  return ref_picture_compare (expected, actual, tolerance);
}

void
assert_modelled (
    const char *line, const RefPicture *in, const RefPicture *actual)
{
  g_autofree char *difference = model_compare (line, in, actual);

  fail_if (difference, "%s on %s %dx%d: %s", line,
      GST_VIDEO_INFO_NAME (&in->info), in->info.width, in->info.height,
      difference);
}

void
assert_scaled (
    const RefPicture *in, const RefPicture *actual, const CfScaleParams *params)
{
  const GstVideoInfo *out = &actual->info;
  g_autoptr (RefPicture) expected = ref_scale (
      in, GST_VIDEO_INFO_FORMAT (out), out->width, out->height, params);

  assert_picture (expected, actual, ref_scale_tolerance (in, expected, params),
      "the scaled picture");
}

const GstStructure *
meta_fields (GstBuffer *buffer, const char *name)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta (buffer, name);

  return meta ? gst_custom_meta_get_structure (meta) : NULL;
}

const GstStructure *
statistics_meta (GstBuffer *buffer)
{
  return meta_fields (buffer, "GstCudaMinMaxMeta");
}

static const GValue *
typed_field (const GstStructure *fields, const char *name, GType type)
{
  fail_unless (fields, "there are no statistics");
  fail_unless (gst_structure_has_field_typed (fields, name, type),
      "the statistics have no %s named %s", g_type_name (type), name);
  return gst_structure_get_value (fields, name);
}

int
int_field (const GstStructure *fields, const char *name)
{
  return g_value_get_int (typed_field (fields, name, G_TYPE_INT));
}

double
double_field (const GstStructure *fields, const char *name)
{
  return g_value_get_double (typed_field (fields, name, G_TYPE_DOUBLE));
}

gboolean
boolean_field (const GstStructure *fields, const char *name)
{
  return g_value_get_boolean (typed_field (fields, name, G_TYPE_BOOLEAN));
}

int
length_of (const GstStructure *fields, const char *array)
{
  return gst_value_array_get_size (typed_field (fields, array, GST_TYPE_ARRAY));
}

guint64
time_field (const GstStructure *fields, const char *name)
{
  return g_value_get_uint64 (typed_field (fields, name, G_TYPE_UINT64));
}

const GstStructure *
item_of (const GstStructure *fields, const char *array, int index)
{
  return gst_value_get_structure (gst_value_array_get_value (
      typed_field (fields, array, GST_TYPE_ARRAY), index));
}

void
assert_has (const GstStructure *fields, const char *text)
{
  g_autoptr (GstStructure) expected = gst_structure_from_string (text, NULL);

  fail_unless (fields, "there is no %s", text);
  g_autofree char *actual = gst_structure_to_string (fields);
  fail_unless (gst_structure_is_subset (fields, expected), "%s", actual);
}

void
assert_maps_point (const GstStructure *fields, const char *array, int index,
    double x, double y, double to_x, double to_y)
{
  const GValue *numbers = typed_field (fields, array, GST_TYPE_ARRAY);
  double t[6];

  for (int i = 0; i < 6; i++)
    t[i] =
        g_value_get_double (gst_value_array_get_value (numbers, 6 * index + i));
  fail_unless (fabs (t[0] * x + t[1] * y + t[2] - to_x) < 1e-9);
  fail_unless (fabs (t[3] * x + t[4] * y + t[5] - to_y) < 1e-9);
}

/* Structures and arrays hold each other. NOLINTBEGIN(misc-no-recursion) */
static gboolean
same_value (const GValue *expected, const GValue *actual)
{
  /* A model gives a range for a number that has a tolerance. */
  if (actual && GST_VALUE_HOLDS_DOUBLE_RANGE (expected))
    return G_VALUE_HOLDS_DOUBLE (actual) &&
        gst_value_intersect (NULL, expected, actual);
  if (!actual || G_VALUE_TYPE (actual) != G_VALUE_TYPE (expected))
    return FALSE;
  if (G_VALUE_HOLDS_DOUBLE (expected))
    return fabs (g_value_get_double (expected) - g_value_get_double (actual)) <
        1e-9 + 1e-12 * fabs (g_value_get_double (expected));
  if (GST_VALUE_HOLDS_STRUCTURE (expected))
    return model_same_results (
        gst_value_get_structure (expected), gst_value_get_structure (actual));
  if (!GST_VALUE_HOLDS_ARRAY (expected))
    return gst_value_compare (expected, actual) == GST_VALUE_EQUAL;

  guint length = gst_value_array_get_size (expected);
  gboolean same = gst_value_array_get_size (actual) == length;
  for (guint i = 0; same && i < length; i++)
    same = same_value (gst_value_array_get_value (expected, i),
        gst_value_array_get_value (actual, i));
  return same;
}

gboolean
model_same_results (const GstStructure *expected, const GstStructure *actual)
{
  static const char *const optional[] = { "source", "timestamp", "stream-time",
    "running-time", "duration", "transform", "zones", "label" };
  int n_fields = gst_structure_n_fields (expected), n_others = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (optional); i++)
    n_others += gst_structure_has_field (actual, optional[i]) &&
        !gst_structure_has_field (expected, optional[i]);

  gboolean same = gst_structure_n_fields (actual) == n_fields + n_others;

  for (int i = 0; same && i < n_fields; i++) {
    const char *name = gst_structure_nth_field_name (expected, i);

    same = same_value (gst_structure_get_value (expected, name),
        gst_structure_get_value (actual, name));
  }
  return same;
}
/* NOLINTEND(misc-no-recursion) */

char *
model_compare_results (const GstStructure *expected, const GstStructure *actual)
{
  return model_same_results (expected, actual)
      ? NULL
      : gst_info_strdup_printf (
            "%" GST_PTR_FORMAT ", not %" GST_PTR_FORMAT, actual, expected);
}

void
assert_statistics (const char *element, const RefPicture *in,
    const RefPicture *previous, const GstStructure *fields)
{
  g_autoptr (GstStructure) expected =
      model_find (element)->measure (element, in, previous);

  fail_unless (fields, "%s has no results", element);

  g_autofree char *wrong = model_compare_results (expected, fields);
  fail_if (
      wrong, "%s on %s: %s", element, GST_VIDEO_INFO_NAME (&in->info), wrong);
}
