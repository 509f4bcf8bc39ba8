/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A suite runs on the back end that its first argument names: cpu or cuda. */
#pragma once

#include "tests/support/gpu.h"

#include <gst/check/gstcheck.h>

/* Runs every test that the program declares. It makes backend=auto mean the
 * chosen back end, and opens the GPU for cuda. A suite that passes with tests
 * left out, or has none, reports a skip. */
int check_main (int argc, char **argv);

/* Heads a function that adds to the suite's TCase, such as a fixture. */
#define SUITE_HOOK(name) \
  static void name (TCase *tests); \
  __attribute__ ((constructor)) static void declare_##name (void) \
  { \
    check_add_hook (name); \
  } \
  static void name (TCase *tests)
void check_add_hook (void (*hook) (TCase *tests));

/* Heads a test that runs with @row as each element of the array @table, if
 * @condition holds. GST_END_TEST would wait for all streaming threads, and so
 * hang once a failed test has left a pipeline playing. */
#define TEST_EACH_IF(name, row, table, condition) \
  static void run_##name (__typeof__ ((table)[0]) (row)); \
  GST_START_TEST (name) \
  { \
    run_##name ((table)[__i__]); \
  } \
  END_TEST \
  SUITE_HOOK (add_##name) \
  { \
    if (condition) \
      tcase_add_loop_test (tests, name, 0, G_N_ELEMENTS (table)); \
  } \
  static void run_##name (__typeof__ ((table)[0]) (row))

#define TEST_EACH(name, row, table) TEST_EACH_IF (name, row, table, TRUE)
#define TEST_IF(name, condition) \
  TEST_EACH_IF (name, unused, (int[1]){ 0 }, condition)
#define TEST(name) TEST_IF (name, TRUE)

const char *check_backend (void);
gboolean check_on_cuda (void);

/* These say what is missing, and turn the suite's pass into a skip. */

/* Returns whether all the space-separated elements exist. */
gboolean check_have_elements (const char *names);
#define CAN_PLAY check_have_elements ("videotestsrc appsink")
/* Returns whether a file is in $GST_CUDAFILTERS_MEDIA. */
gboolean check_have_media (const char *name);
void check_report_missing (const char *what);

/* Returns the path of a file in $GST_CUDAFILTERS_MEDIA, to free. */
char *check_media_path (const char *name);

#define CARS "car-detection.mp4"
#define N_CAR_FRAMES 377
#define THERMAL "thermal-320x240.gray16le"
