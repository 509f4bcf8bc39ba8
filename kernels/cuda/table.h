/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The device's copy of data that the host computes, and seldom changes. */
#pragma once

#include "kernels/core/operation.h"

/* A member of a task. */
typedef struct {
  CfScratch copy;
  unsigned serial; /* of what it holds, or 0 */
} CfTable;

/* Returns the copy of @data, which is uploaded if @serial, above 0, is not the
 * last one. That waits for the stream, so the caller may change @data. */
gpointer cf_table_upload (CfTask *task, CfTable *table, gconstpointer data,
    gsize size, unsigned serial, GError **error);
