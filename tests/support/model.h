/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a launch line should do to a frame. A model reads the line's text, knows
 * the documented defaults and calls the reference, so it owes nothing to the
 * plugin. tests/models/NAME.c holds the one of each element. */
#pragma once

#include "config.h"

#include "kernels/ops/blobs/blobs.h"
#include "tests/reference/convert.h"
#include "tests/support/random.h"

typedef struct {
  const RefPicture *in;
  const GstVideoInfo *out; /* as negotiated behind the element, or further on */
  const CfRect *region; /* of the frame's one ROI meta, or NULL */
  const GstStructure *measured; /* by a cudaminmax before, or NULL */
  gboolean converts; /* @out is right behind the element */
  int tolerance; /* which a model adds to */
} ModelFrame;

/* An element of a chain that is being made up. */
typedef struct {
  GRand *random;
  GString *text; /* its name, for settings to be added to */
  gboolean with_options;

  /* Its input, to be changed into its output. Without a format, the settings
   * must suit any input that holds the region, and must not be neutral. */
  GstVideoInfo info;
  gboolean fixes_format, fixes_size; /* a capsfilter must ask for them */

  gboolean region_is_intact; /* still where the chain's source put it */
  gboolean just_measured; /* no element has changed the frame since */
  gboolean measures_change; /* an element before compares frames */
  gboolean is_tensor; /* so only a cudaminmax without settings can follow */
  char *file; /* that the settings name, and the chain removes */
} Draft;

typedef struct {
  const char *name;
  const char *busy; /* a line whose settings give it work on any frame */

  /* The output, or NULL for settings that are not modelled. */
  RefPicture *(*filter) (const char *element, ModelFrame *frame);
  /* Optional. The message's fields, but for its times. @previous is the last
   * measured frame, or NULL. Returns NULL for settings that are not modelled.
   */
  GstStructure *(*measure) (
      const char *element, const RefPicture *in, const RefPicture *previous);

  void (*make_up) (Draft *draft);

  /* In the place of @measure, for results that depend on all earlier frames.
   * @memory starts as NULL, and is for @forget to free. */
  GstStructure *(*follow) (const char *element, const RefPicture *in,
      GstClockTime elapsed, gpointer *memory);
  GDestroyNotify forget;

  /* In the place of @filter, for an output that is no picture. NULL if @out is
   * right, else a message to free. */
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
/* Their busy lines, once check_main() runs. */
extern const char *all_filters[N_FILTERS];

/* For "name setting=value ...". Fails if the element is neither ours nor one of
 * the few of GStreamer's that are known. */
const Model *model_find (const char *element);

static inline gboolean
model_is_analyser (const Model *model)
{
  return model->measure || model->follow;
}

/* What @element, one of @model, puts out: its own picture, converted if
 * @frame says so. NULL for settings that are not modelled. */
RefPicture *model_filter (
    const Model *model, const char *element, ModelFrame *frame);

/* For the models. The last of several settings counts, as in a launch line. A
 * choice is a place among space-separated nicks, whose first is the default. */
const char *model_text (const char *element, const char *name);
double model_number (const char *element, const char *name, double fallback);
int model_choice (const char *element, const char *name, const char *nicks);
#define MODEL_BOOLEAN "false true"
#define MODEL_SCALE_METHODS "linear nearest area cubic lanczos"
#define MODEL_BORDERS "reflect101 replicate"
/* Adds to @tolerance. */
RefPicture *model_convert (const RefPicture *in, const GstVideoInfo *out,
    const CfConvertParams *params, int *tolerance);
/* The output format of an element that makes gray. */
GstVideoFormat model_gray_format (const ModelFrame *frame);

void draft_set (Draft *draft, const char *format, ...) G_GNUC_PRINTF (2, 3);
void draft_choose (Draft *draft, const char *name, const char *nicks);
/* Gives an analyser the one zone that is modelled, if the frame holds it. */
void draft_add_zone (Draft *draft);
extern const CfArea model_zone;
/* Adds that zone's fields, if @element has it. Takes @zone_fields. */
void model_add_zone (
    const char *element, GstStructure *fields, GstStructure *zone_fields);
/* Picks the input's format or its gray. */
void draft_choose_gray_format (Draft *draft);

/* The picture that @line makes of @in when its output is negotiated as @out.
 * Borders are not modelled. @tolerance holds if no edge filter or gain follows
 * a resize. */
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

/* Compares a message's or a meta's fields with what @element, an analyser and
 * its properties, should find in @in. */
void assert_statistics (const char *element, const RefPicture *in,
    const RefPicture *previous, const GstStructure *fields);

/* What cudaminmax should find where the bytes of @inside are not zero. */
GstStructure *model_minmax_area (const char *element, const RefPicture *in,
    const RefPicture *previous, const guint8 *inside);

/* The fields of a message called @name that lists @blobs, which are measured in
 * squares of @cell pixels. */
GstStructure *model_list_blobs (
    const char *name, const GstVideoInfo *info, const CfBlobs *blobs, int cell);

/* What cudaminmax should find in @tensor, which @maker has put out. */
GstStructure *model_minmax_tensor (const char *maker, const RefPicture *tensor);

/* The fields of a buffer's statistics meta, or NULL. */
const GstStructure *statistics_meta (GstBuffer *buffer);
/* These fail if the field is missing or of another type. */
int int_field (const GstStructure *fields, const char *name);
double double_field (const GstStructure *fields, const char *name);
guint64 time_field (const GstStructure *fields, const char *name);
/* A structure in the field @array. */
const GstStructure *item_of (
    const GstStructure *fields, const char *array, int index);
