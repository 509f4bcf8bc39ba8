/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions share work between the calling thread and one thread pool for
 * the whole process. */
#pragma once

#include "kernels/core/image.h"

#include <glib.h>

#define CF_MAX_THREADS 1024

typedef void (*CfJobFunc) (gconstpointer data, int index);

/* Returns how many threads should share work that takes one thread
 * @microseconds. Each must get enough work to be worth waking, and must find an
 * idle core. The result is at least 1. */
int cf_threads_for (double microseconds);

/* Calls @func for each index below @n_jobs, in any order, on up to @n_threads
 * threads. Waits for all the calls, and returns their total time in
 * microseconds. Jobs must not wait for each other or call this function. */
gint64 cf_threads_run (
    int n_threads, int n_jobs, CfJobFunc func, gconstpointer data);

/* Does cf_image_copy() on @n_threads threads. If that is 0, the number follows
 * the size of the frame. */
void cf_threads_copy_image (
    int n_threads, const CfImage *from, const CfImage *to);
