/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs a suite on the back end that its first argument names: cpu or cuda. */
#pragma once

#include "tests/support/card.h"

#include <gst/check/gstcheck.h>

/* GStreamer's version waits for all streaming threads, so it hangs once a
 * failed test has left a pipeline playing. */
#undef GST_END_TEST
#define GST_END_TEST END_TEST

/* All of a suite's main(). It makes backend=auto mean the chosen back end, and
 * for cuda opens the card. A suite that passes with tests left out, or has
 * none, reports a skip. */
int check_main (int argc, char **argv, void (*add_tests) (TCase *tests));

#define CHECK_MAIN(add_tests) \
  int main (int argc, char **argv) \
  { \
    return check_main (argc, argv, add_tests); \
  }

/* Runs @test once for each row of the array @table, which is __i__ in it. */
#define add_table_test(tests, test, table) \
  tcase_add_loop_test (tests, test, 0, G_N_ELEMENTS (table))

const char *check_backend (void);
gboolean check_on_cuda (void);

/* These say what is missing, and turn the suite's pass into a skip. */

/* Whether all the space-separated elements exist. */
gboolean check_have_elements (const char *names);
/* The path of a file in $GST_CUDAFILTERS_MEDIA, or NULL if it is not there. */
char *check_media_path (const char *name);
void check_report_missing (const char *what);

#define CARS "car-detection.mp4"
#define N_CAR_FRAMES 377
