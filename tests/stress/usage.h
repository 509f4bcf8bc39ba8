/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the process holds, to compare between like points in time. */
#pragma once

#include "tests/stress/spy.h"

typedef struct {
  SpyBooks plugin;
  gint64 card_bytes; /* of all processes */
  gint64 heap_bytes, resident_bytes;
  int descriptors, threads;
} Usage;

Usage usage_read (void);

/* Prints the present usage, and fails if it does not settle near @level. */
void usage_check_level (const Usage *level, const char *when);

/* A number of kB in /proc/self/status, such as "VmRSS:", in bytes. */
gint64 usage_status_bytes (const char *field);
