/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A Child runs tests/elements/child/probe.c with a registry of its own: our
 * plugin, videotestsrc, the core elements and what the test adds. */
#pragma once

#include <gst/gst.h>

typedef struct {
  char *folder;
  char **environment; /* It starts without GST_CUDAFILTERS_BACKEND. */
} Child;

Child *child_new (void);
void child_free (Child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Child, child_free)

/* A NULL @value removes the variable. */
void child_set (Child *child, const char *variable, const char *value);
/* Adds an installed plugin, or "standin". */
void child_add_plugin (Child *child, const char *name);
/* Makes the NVIDIA driver impossible to load, or possible again. */
void child_hide_driver (Child *child, gboolean hidden);

/* The probe must succeed, and all of its output match the regular expression.
 * In that, N_FILTERS stands for the number of our elements that put out video.
 * Arguments that @command does not take are NULL. */
void child_expect (Child *child, const char *pattern, const char *command,
    const char *first, const char *second);
