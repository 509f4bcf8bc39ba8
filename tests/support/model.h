/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A model says what a launch line should do to a frame. It reads the line's
 * text, knows the documented defaults and calls the reference, so it shares no
 * code with the plugin. Each element's model is in tests/models/NAME.c. */
#pragma once

#include "config.h"

#include "kernels/ops/blobs/blobs.h"
#include "tests/reference/convert.h"
#include "tests/support/random.h"

typedef struct {
  const RefPicture *in;
  const GstVideoInfo *out; /* It is negotiated at or after the element. */
  const CfRect *region; /* This is the frame's one ROI meta, or NULL. */
  const GstStructure *measured; /* An earlier cudaminmax may set this. */
  gboolean converts; /* @out is the element's own output. */
  int tolerance; /* Each model adds its own error to this. */
} ModelFrame;

/* A Draft is one element of a random chain, while its settings are chosen. */
typedef struct {
  GRand *random;
  GString *text; /* Settings are appended to the element's name. */
  gboolean with_options;

  /* This describes the input, and the model changes it to the output. Without a
   * format, the settings must suit any input that holds the region, and must
   * not be neutral. */
  GstVideoInfo info;
  gboolean fixes_format, fixes_size; /* A capsfilter must ask for them. */

  gboolean region_is_intact; /* The ROI meta is where the source put it. */
  gboolean just_measured; /* No element has changed the frame since. */
  gboolean measures_change; /* An earlier element compares frames. */
  gboolean is_tensor; /* Only a cudaminmax without settings can follow. */
  char *file; /* The settings name this file, and the chain removes it. */
} Draft;

typedef struct {
  const char *name;
  const char *busy; /* This launch line gives the element work on any frame. */

  /* Returns the output, or NULL for settings that are not modelled. */
  RefPicture *(*filter) (const char *element, ModelFrame *frame);
  /* This is optional. It returns the message's fields without its times, or
   * NULL for settings that are not modelled. @previous is the last measured
   * frame, or NULL. */
  GstStructure *(*measure) (
      const char *element, const RefPicture *in, const RefPicture *previous);

  void (*make_up) (Draft *draft);

  /* This replaces @measure if the results depend on all earlier frames. @memory
   * starts as NULL, and @forget frees it. */
  GstStructure *(*follow) (const char *element, const RefPicture *in,
      GstClockTime elapsed, gpointer *memory);
  GDestroyNotify forget;
  /* The element remembers something through new caps and restarts, so @follow
   * holds only until the first of those. */
  gboolean outlives_caps;

  /* This replaces @filter if the output is not a picture. It returns NULL if
   * @out is right, or else a message to free. */
  char *(*judge) (
      const char *element, const ModelFrame *frame, const RefPicture *out);
} Model;

#define DECLARE_MODEL(name) extern const Model model_##name;
CF_FOR_EACH_ELEMENT (DECLARE_MODEL)

#define NUMBER_FILTER(name) FILTER_##name,
enum {
  CF_FOR_EACH_FILTER (NUMBER_FILTER) N_FILTERS
};

extern const Model *const all_models[N_FILTERS];
/* check_main() fills this with each model's @busy line. */
extern const char *all_filters[N_FILTERS];

/* @element is "name setting=value ...". This fails if the element is neither
 * ours nor one of the few modelled elements of GStreamer. */
const Model *model_find (const char *element);

static inline gboolean
model_is_analyser (const Model *model)
{
  return model->measure || model->follow;
}

/* Returns what @element puts out, converted if @frame says so, or NULL for
 * settings that @model does not cover. */
RefPicture *model_filter (
    const Model *model, const char *element, ModelFrame *frame);

/* Models read settings with these. The last of several settings counts, as in a
 * launch line. A choice is an index into space-separated nicks, of which the
 * first is the default. */
const char *model_text (const char *element, const char *name);
double model_number (const char *element, const char *name, double fallback);
int model_choice (const char *element, const char *name, const char *nicks);
/* Reads the property "color", in which an alpha of 0 stands for opaque. */
guint32 model_color (const char *element, guint32 fallback);
#define MODEL_BOOLEAN "false true"
#define MODEL_SCALE_METHODS "linear nearest area cubic lanczos"
#define MODEL_BORDERS "reflect101 replicate"
/* Adds the conversion's rounding error to @tolerance. */
RefPicture *model_convert (const RefPicture *in, const GstVideoInfo *out,
    const CfConvertParams *params, int *tolerance);
/* Returns the output format of an element that makes gray. */
GstVideoFormat model_gray_format (const ModelFrame *frame);

void draft_set (Draft *draft, const char *format, ...) G_GNUC_PRINTF (2, 3);
void draft_choose (Draft *draft, const char *name, const char *nicks);
/* Gives an analyser the one zone that is modelled, if the frame holds it. */
void draft_add_zone (Draft *draft);
extern const CfArea model_zone;
/* Each frame of a chain has a region of interest here, labelled "face". */
extern const CfRect model_region;
/* Adds that zone's fields, if @element has it. Takes @zone_fields. */
void model_add_zone (
    const char *element, GstStructure *fields, GstStructure *zone_fields);
/* Picks the input's format, or the gray format of its depth. */
void draft_choose_gray_format (Draft *draft);

/* Returns the picture that @line makes of @in when its output is negotiated as
 * @out. Borders are not modelled. @tolerance holds if no edge filter or gain
 * follows a resize. */
RefPicture *model_picture (const char *line, const RefPicture *in,
    const GstVideoInfo *out, int *tolerance);

gboolean model_same_results (
    const GstStructure *expected, const GstStructure *actual);
/* These return NULL if all is right, else a message to free. */
char *model_compare (
    const char *line, const RefPicture *in, const RefPicture *actual);
char *model_compare_results (
    const GstStructure *expected, const GstStructure *actual);

void assert_modelled (
    const char *line, const RefPicture *in, const RefPicture *actual);
/* Compares @actual with the reference scaler, for settings without a model. */
void assert_scaled (const RefPicture *in, const RefPicture *actual,
    const CfScaleParams *params);

/* Compares a message's or a meta's fields with what @element, an analyser and
 * its properties, should find in @in. */
void assert_statistics (const char *element, const RefPicture *in,
    const RefPicture *previous, const GstStructure *fields);

/* Returns what cudaminmax should find where the bytes of @inside are not 0. */
GstStructure *model_minmax_area (const char *element, const RefPicture *in,
    const RefPicture *previous, const guint8 *inside);

/* Returns the fields of a message called @name that lists @blobs, which are
 * measured in squares of @cell pixels. */
GstStructure *model_list_blobs (
    const char *name, const GstVideoInfo *info, const CfBlobs *blobs, int cell);

/* Returns what cudaminmax should find in @tensor, the output of @maker. */
GstStructure *model_minmax_tensor (const char *maker, const RefPicture *tensor);

/* Returns the fields of the custom meta called @name, or NULL. */
const GstStructure *meta_fields (GstBuffer *buffer, const char *name);
/* Returns the fields of cudaminmax's meta, or NULL. */
const GstStructure *statistics_meta (GstBuffer *buffer);
/* These fail if the field is missing or of another type. */
int int_field (const GstStructure *fields, const char *name);
double double_field (const GstStructure *fields, const char *name);
gboolean boolean_field (const GstStructure *fields, const char *name);
int length_of (const GstStructure *fields, const char *array);
guint64 time_field (const GstStructure *fields, const char *name);
/* Returns a structure from the field @array. */
const GstStructure *item_of (
    const GstStructure *fields, const char *array, int index);

/* @fields must have the name and the values of the structure in @text. */
void assert_has (const GstStructure *fields, const char *text);
/* Transform number @index in @array must take (@x, @y) to (@to_x, @to_y). */
void assert_maps_point (const GstStructure *fields, const char *array,
    int index, double x, double y, double to_x, double to_y);
