/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The spy replaces the entries in the plugin's table of driver functions. It
 * counts the calls, and makes one of them fail on request. */
#pragma once

#include <glib.h>

#define SPY_CAUSE "CUDA_ERROR_ECC_UNCORRECTABLE"

typedef struct {
  /* These count what exists now. */
  /* These are allocations, registrations, streams and events. */
  gint64 objects;
  gint64 device_bytes, pinned_bytes;
  gint64 pushed_contexts;
  /* These are totals since spy_reset_totals(). */
  gint64 creations;
  gint64 uploaded_bytes, downloaded_bytes, downloads; /* Only copies count. */
} SpyBooks;

void spy_install (void);
SpyBooks spy_read (void);
void spy_reset_totals (void);

/* Functions are numbered from 0; the name is NULL past the last. */
const char *spy_function_name (int function);
int spy_find_function (const char *name);
/* Returns whether the plugin can go on as if a failed call had worked. */
gboolean spy_function_is_optional (int function);

/* Counts the calls of each function from 1, and fails the one of @function that
 * is numbered @occurrence, if any, with SPY_CAUSE. */
void spy_arm (int function, int occurrence);
int spy_calls_since_armed (int function);
void spy_disarm (void);
