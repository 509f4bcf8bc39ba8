/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The tests of the stress program, and the options that they share. */
#pragma once

#include <gst/gst.h>

typedef struct {
  int seed;
  int count; /* of cases, rounds or frames */
  int seconds; /* after which a long test stops early; 0 is never */
  gboolean alone; /* no other process uses the card */
} StressOptions;

extern StressOptions stress;

/* Prints a failure and lets the test go on. Any thread may call it. */
void stress_fail (const char *format, ...) G_GNUC_PRINTF (1, 2);
gboolean stress_out_of_time (void);

void stress_branches (void);
void stress_busy_card (void);
void stress_caps_changes (void);
void stress_faults_cuda_memory (void);
void stress_faults_foreign_memory (void);
void stress_faults_own_pool (void);
void stress_full_card (void);
void stress_gain_map_fuzz (void);
void stress_hostile_gain_maps (void);
void stress_huge_frame (void);
void stress_oversized_caps (void);
void stress_random_chains (void);
void stress_soak (void);
void stress_steady_state (void);
void stress_unloadable_kernels (void);
