/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Shares work between the calling thread and one pool for the whole process. */
#pragma once

#include "kernels/core/image.h"

#include <glib.h>

#define CF_MAX_THREADS 1024

typedef void (*CfJobFunc) (gconstpointer data, int index);

/* How many threads should share work that takes one of them @microseconds: no
 * more than repay being woken, or than find an idle core. At least 1. */
int cf_threads_for (double microseconds);

/* Calls @func for each index below @n_jobs, in any order, on up to @n_threads
 * threads. Returns once all calls have, with the sum of their microseconds.
 * Jobs must not wait for each other, nor call this. */
gint64 cf_threads_run (
    int n_threads, int n_jobs, CfJobFunc func, gconstpointer data);

/* As cf_image_copy(). With 0 for @n_threads, on as many as repay it. */
void cf_threads_copy_image (
    int n_threads, const CfImage *from, const CfImage *to);
