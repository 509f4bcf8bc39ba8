/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Usage is what the process holds. Tests compare it between like points in
 * time. */
#pragma once

#include "tests/stress/spy.h"

typedef struct {
  SpyBooks plugin;
  gint64 gpu_bytes; /* This includes other processes. */
  gint64 heap_bytes, resident_bytes;
  int descriptors, threads;
} Usage;

Usage usage_read (void);

/* Prints the present usage, and fails if it does not settle near @level. */
void usage_check_level (const Usage *level, const char *when);

/* Reads an entry of /proc/self/status that is in kB, such as "VmRSS:", and
 * returns it in bytes. */
gint64 usage_status_bytes (const char *key);
