/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A random case makes its choices, and runs on each path of each back end. */
#pragma once

#include "tests/support/frame.h"
#include "tests/support/random.h"

typedef struct {
  GRand *random;
  CfBackend **backends; /* The CPU comes first, then any GPU, then NULL. */
  GString *story; /* This describes every choice made so far. */
  GstVideoFormat format; /* The input has this format. */
  char *failure; /* Only the first failure is kept. */
  GHashTable *paths_run; /* This set of CfPath is shared by all cases. */
  /* If this is set, calls get it as their side image. */
  const RefPicture *side;
} Case;

/* tests/ops/NAME.c makes up and runs one case of each operation. */
#define DECLARE_CHECK(name) void check_##name (Case *test);
CF_FOR_EACH_OPERATION (DECLARE_CHECK)

#define case_int(test, low, high) random_int ((test)->random, low, high)
#define case_double(test, low, high) \
  g_rand_double_range ((test)->random, low, high)
#define case_one_in(test, n) one_in ((test)->random, n)
#define CASE_PICK(test, array) PICK ((test)->random, array)

/* Favours the sizes at which vectors, warps and blocks begin and end. */
void case_size (Case *test, int *width, int *height);
CfRect case_rect (Case *test, int width, int height);
/* The first picks from the comma-separated @names. The second picks any format
 * that has a packing. */
const GstVideoFormatInfo *case_format_from (Case *test, const char *names);
GstVideoFormat case_format (Case *test);

/* Both pick a range, a matrix and a chroma site. The second also picks the size
 * and the pattern. */
RefPicture *case_blank_picture (
    Case *test, GstVideoFormat format, int width, int height);
RefPicture *case_picture (Case *test, GstVideoFormat format);
RefPattern case_fill (Case *test, RefPicture *picture);

void case_tell (Case *test, const char *format, ...) G_GNUC_PRINTF (2, 3);
/* Does nothing if @problem, which it frees, is NULL. */
void case_fail (Case *test, const char *context, char *problem);

/* Returns the input's format or, more often, the gray format of its depth. */
GstVideoFormat case_gray_output (Case *test, GstVideoFormat in);
/* Sometimes makes @gray limited in range, if it is gray. Returns it. */
RefPicture *case_limit_gray (Case *test, RefPicture *gray);
/* Returns an ARGB colour that rounds unambiguously in every format. */
guint32 case_paint_color (Case *test);

/* The calls below come without images.
 *
 * Runs a filter, and checks that all paths write the same bytes and only those
 * of the frame. With @expected, also checks each result against it. Returns the
 * result, or NULL once the case has failed. */
RefPicture *case_filter (Case *test, CfCall call, const RefPicture *in,
    const RefPicture *expected, int tolerance);
/* This is case_filter() with a tolerance of 0. It frees @expected. */
void case_filter_exactly (
    Case *test, CfCall call, const RefPicture *in, RefPicture *expected);

/* @compare returns NULL, or a message to free. */
typedef char *(*CompareFunc) (gconstpointer expected, gconstpointer actual);
void case_measure (Case *test, CfCall call, const RefPicture *in,
    gconstpointer expected, CompareFunc compare);
