/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sits in the plugin's table of driver functions, keeps books on the calls, and
 * makes one of them fail on request. */
#pragma once

#include <glib.h>

#define SPY_CAUSE "CUDA_ERROR_ECC_UNCORRECTABLE"

typedef struct {
  /* What exists now. */
  gint64 objects; /* allocations, registrations, streams, events and modules */
  gint64 device_bytes, pinned_bytes;
  gint64 pushed_contexts;
  /* Running totals. */
  gint64 creations;
  gint64 uploaded_bytes, downloaded_bytes, downloads; /* by copies */
} SpyBooks;

void spy_install (void);
SpyBooks spy_read (void);

/* Functions are numbered from 0; the name is NULL past the last. */
const char *spy_function_name (int function);
int spy_find_function (const char *name);
/* Whether the plugin can go on as if a failed call had worked. */
gboolean spy_function_is_optional (int function);

/* Counts the calls of each function from 1, and fails the one of @function that
 * is numbered @occurrence, if any, with SPY_CAUSE. */
void spy_arm (int function, int occurrence);
int spy_calls_since_armed (int function);
void spy_disarm (void);
