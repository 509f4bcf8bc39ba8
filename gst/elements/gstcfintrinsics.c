/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/elements/gstcfintrinsics.h"

#include "gst/analysis/gstcfentries.h"
#include "gst/elements/gstcffile.h"

#include <math.h>
#include <yaml.h>

/* OpenCV's files are large only if they list all corners of all views. */
#define MAX_MEBIBYTES 4
#define MAX_DEPTH 16
#define NOT_TEXT \
  "it is not YAML text; archives such as .npz and .gz are not read"
/* OpenCV's longest model has terms for a thin prism and a tilted sensor. */
#define MAX_COEFFICIENTS 14

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_event_t, yaml_event_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (yaml_parser_t, yaml_parser_delete)

typedef enum {
  MATRIX,
  COEFFICIENTS,
  MODEL,
  IS_FISHEYE,
  WIDTH,
  HEIGHT,
  RESOLUTION,
  N_KEYS,
} Key;

/* OpenCV's samples, its interactive tool, ROS's files and ROS's messages each
 * have their own names. Case does not matter. */
static const char *const names[N_KEYS][7] = {
  [MATRIX] = { "camera_matrix", "cameramatrix", "k", "mtx" },
  [COEFFICIENTS] = { "distortion_coefficients", "dist_coeffs", "dist_coeff",
      "distcoeffs", "d", "dist" },
  [MODEL] = { "distortion_model" },
  [IS_FISHEYE] = { "fisheye_model" },
  [WIDTH] = { "image_width", "width" },
  [HEIGHT] = { "image_height", "height" },
  [RESOLUTION] = { "cameraresolution", "image_size", "imagesize" },
};

/* For each key that the file has, this holds the scalars of its value. */
typedef struct {
  GPtrArray *scalars[N_KEYS];
} Document;

static void
clear_document (Document *document)
{
  for (int i = 0; i < N_KEYS; i++)
    g_clear_pointer (&document->scalars[i], g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Document, clear_document)

static gboolean
next_event (yaml_parser_t *parser, yaml_event_t *event, GError **error)
{
  yaml_event_delete (event);
  if (yaml_parser_parse (parser, event))
    return TRUE;
  if (parser->error == YAML_READER_ERROR)
    return GST_CF_REFUSE_FILE (error, NOT_TEXT);
  return GST_CF_REFUSE_FILE (error, "line %zu is not valid YAML: %s",
      parser->problem_mark.line + 1,
      parser->problem ? parser->problem : "out of memory");
}

static const char *
text_of (const yaml_event_t *event)
{
  return event->type == YAML_SCALAR_EVENT
      ? (const char *) event->data.scalar.value
      : "";
}

/* Reads the node that @event begins, and adds its scalars to @scalars unless
 * that is NULL. Of a mapping, which is a matrix, only "data" counts. */
static gboolean /* NOLINTNEXTLINE(misc-no-recursion): the depth is limited */
read_node (yaml_parser_t *parser, yaml_event_t *event, int depth,
    GPtrArray *scalars, GError **error)
{
  gboolean is_mapping = event->type == YAML_MAPPING_START_EVENT;
  gboolean is_wanted = !is_mapping;

  if (!is_mapping && event->type != YAML_SEQUENCE_START_EVENT) {
    if (scalars)
      g_ptr_array_add (scalars, g_strdup (text_of (event)));
    return TRUE;
  }
  if (depth > MAX_DEPTH)
    return GST_CF_REFUSE_FILE (error, "it has more than %d levels", MAX_DEPTH);

  while (next_event (parser, event, error)) {
    gboolean precedes_data = g_str_equal (text_of (event), "data");

    if (event->type == YAML_MAPPING_END_EVENT ||
        event->type == YAML_SEQUENCE_END_EVENT)
      return TRUE;
    if (!read_node (
            parser, event, depth + 1, is_wanted ? scalars : NULL, error))
      break;
    is_wanted = !is_mapping || precedes_data;
  }
  return FALSE;
}

/* Reads the key that @event begins, and its value. */
static gboolean
read_entry (yaml_parser_t *parser, yaml_event_t *event, Document *document,
    GError **error)
{
  g_autofree char *name = g_ascii_strdown (text_of (event), -1);
  GPtrArray *scalars = NULL;

  for (int i = 0; i < N_KEYS; i++) {
    if (!g_strv_contains (names[i], name))
      continue;
    if (document->scalars[i])
      return GST_CF_REFUSE_FILE (error, "it states %s twice", names[i][0]);
    scalars = document->scalars[i] = g_ptr_array_new_with_free_func (g_free);
  }
  return read_node (parser, event, 1, NULL, error) &&
      next_event (parser, event, error) &&
      read_node (parser, event, 1, scalars, error);
}

/* Returns @bytes as UTF-8, or NULL. Windows may save UTF-16, and an editor may
 * indent with tabs, or write a comment in Latin-1. */
static char *
decode (const char *bytes, gsize length, GError **error)
{
  char *text = g_str_has_prefix (bytes, "\xff\xfe") ||
          g_str_has_prefix (bytes, "\xfe\xff")
      ? g_convert (bytes, length, "UTF-8", "UTF-16", NULL, NULL, NULL)
      : strlen (bytes) == length ? g_utf8_make_valid (bytes, length)
                                 : NULL;

  return text || GST_CF_REFUSE_FILE (error, NOT_TEXT)
      ? g_strdelimit (text, "\t", ' ')
      : NULL;
}

static gboolean
read_document (char *text, Document *document, GError **error)
{
  char *start = text + strspn (text, "\xef\xbb\xbf \r\n");
  g_auto (yaml_event_t) event = { 0 };
  g_auto (yaml_parser_t) parser;

  yaml_parser_initialize (&parser);
  if (*start == '<')
    return GST_CF_REFUSE_FILE (
        error, "it is XML; have OpenCV save it as a .yml file");
  /* OpenCV writes %YAML:1.0, which is not valid, so this makes it a comment. */
  if (g_str_has_prefix (start, "%YAML"))
    *start = '#';
  yaml_parser_set_input_string (&parser, (const guchar *) text, strlen (text));

  /* The stream and the document start before the mapping does. */
  for (int i = 0; i < 3; i++) {
    if (!next_event (&parser, &event, error))
      return FALSE;
  }
  if (event.type != YAML_MAPPING_START_EVENT)
    return GST_CF_REFUSE_FILE (
        error, "it is not a YAML file with keys and values");

  while (next_event (&parser, &event, error)) {
    if (event.type == YAML_MAPPING_END_EVENT)
      return TRUE;
    if (!read_entry (&parser, &event, document, error))
      break;
  }
  return FALSE;
}

/* Reads from @least to @most numbers. A missing key has none. */
static gboolean
get_numbers (const Document *document, Key key, guint least, guint most,
    gdouble *numbers, GError **error)
{
  const GPtrArray *scalars = document->scalars[key];
  guint count = scalars ? scalars->len : 0;

  if (!scalars && least > 0)
    return GST_CF_REFUSE_FILE (error, "it has no %s", names[key][0]);
  if (count < least && count <= 1)
    return GST_CF_REFUSE_FILE (error,
        "%s is not a list of numbers; save it without base64, or with NumPy's "
        "tolist()",
        names[key][0]);
  if (count < least || count > most)
    return GST_CF_REFUSE_FILE (error, "%s has %u values, and needs %s %u",
        names[key][0], count, count < least ? "at least" : "at most",
        count < least ? least : most);

  for (guint i = 0; i < count; i++) {
    if (!gst_cf_parse_number (scalars->pdata[i], &numbers[i]) ||
        fabs (numbers[i]) > 1e9)
      return GST_CF_REFUSE_FILE (error,
          "value %u of %s is not a number within 10^9", i + 1, names[key][0]);
  }
  return TRUE;
}

static gboolean
get_matrix (const Document *document, CfHomography *matrix, GError **error)
{
  gdouble m[9];

  if (!get_numbers (document, MATRIX, 9, 9, m, error))
    return FALSE;
  if (m[0] < 1 || m[4] < 1 || m[3] != 0 || m[6] != 0 || m[7] != 0 || m[8] != 1)
    return GST_CF_REFUSE_FILE (error,
        "camera_matrix is not [fx, 0, cx, 0, fy, cy, 0, 0, 1], with focal "
        "lengths in pixels");
  *matrix = cf_homography_scale (m[0], m[4], m[2] + 0.5, m[5] + 0.5);
  matrix->row[0][1] = m[1];
  return TRUE;
}

static gboolean
get_model (const Document *document, CfLensModel *model, GError **error)
{
  const GPtrArray *stated = document->scalars[MODEL];
  gdouble is_fisheye = 0;

  if (!get_numbers (document, IS_FISHEYE, 0, 1, &is_fisheye, error))
    return FALSE;

  const char *name = stated && stated->len == 1 ? stated->pdata[0]
      : is_fisheye                              ? "equidistant"
                                                : "plumb_bob";
  if (g_str_equal (name, "equidistant") || g_str_equal (name, "fisheye"))
    *model = CF_LENS_EQUIDISTANT;
  else if (g_str_equal (name, "plumb_bob") ||
      g_str_equal (name, "rational_polynomial"))
    *model = CF_LENS_RATIONAL;
  else
    return GST_CF_REFUSE_FILE (error,
        "its distortion_model is not plumb_bob, rational_polynomial or "
        "equidistant");
  return TRUE;
}

static gboolean
get_lens (const Document *document, CfLens *lens, GError **error)
{
  gdouble k[MAX_COEFFICIENTS] = { 0 };
  gboolean distorts = FALSE;
  CfLensModel model;

  if (!get_model (document, &model, error) ||
      !get_numbers (document, COEFFICIENTS, 4, MAX_COEFFICIENTS, k, error))
    return FALSE;

  guint count = document->scalars[COEFFICIENTS]->len;
  if (count > 5 && count != 8 && count != 12 && count != MAX_COEFFICIENTS)
    return GST_CF_REFUSE_FILE (error,
        "it has %u distortion coefficients, and not 4, 5, 8, 12 or 14", count);

  int n_used = model == CF_LENS_EQUIDISTANT ? 4 : CF_LENS_COEFFICIENTS;
  for (int i = 0; i < MAX_COEFFICIENTS; i++) {
    if (i >= n_used && k[i] != 0)
      return GST_CF_REFUSE_FILE (error,
          "distortion coefficient %d is not 0, and only %d are supported in "
          "this model",
          i + 1, n_used);
    distorts |= k[i] != 0;
  }
  *lens = cf_lens_new (
      distorts || model == CF_LENS_EQUIDISTANT ? model : CF_LENS_PINHOLE, k);
  return TRUE;
}

static gboolean
get_size (const Document *document, GstCfIntrinsics *intrinsics, GError **error)
{
  gdouble size[2] = { 0 };

  if (!get_numbers (document, RESOLUTION, 0, 2, size, error) ||
      !get_numbers (document, WIDTH, 0, 1, &size[0], error) ||
      !get_numbers (document, HEIGHT, 0, 1, &size[1], error))
    return FALSE;
  if ((size[0] != 0 || size[1] != 0) && (size[0] < 1 || size[1] < 1))
    return GST_CF_REFUSE_FILE (
        error, "its image size is %gx%g", size[0], size[1]);
  intrinsics->width = size[0];
  intrinsics->height = size[1];
  return TRUE;
}

static gboolean
read_file (GstCfIntrinsics *intrinsics, const char *location, GError **error)
{
  g_auto (Document) document = { 0 };
  g_autofree char *bytes = NULL, *text = NULL;
  gsize length;

  return (bytes = gst_cf_file_read (location, MAX_MEBIBYTES, &length, error)) &&
      (text = decode (bytes, length, error)) &&
      read_document (text, &document, error) &&
      get_matrix (&document, &intrinsics->matrix, error) &&
      get_lens (&document, &intrinsics->lens, error) &&
      get_size (&document, intrinsics, error);
}

gboolean
gst_cf_intrinsics_load (
    GstCfIntrinsics *intrinsics, const char *location, GError **error)
{
  g_autofree char *name = g_filename_display_name (location);

  if (read_file (intrinsics, location, error))
    return TRUE;
  g_prefix_error (error, "Cannot use the calibration \"%s\": ", name);
  return FALSE;
}
