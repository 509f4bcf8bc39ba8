/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A table is the GPU's copy of data that the host computes and seldom
 * changes. */
#pragma once

#include "kernels/core/operation.h"

/* A CfTable must be a member of a task, which frees its memory. */
typedef struct {
  CfScratch copy;
  unsigned serial; /* This is the serial of the data in the copy, or 0. */
} CfTable;

/* Returns the GPU's copy of @data. The data is uploaded only if @serial, which
 * must be above 0, differs from that of the last call. The caller may change
 * @data as soon as this returns. */
gpointer cf_table_upload (CfTask *task, CfTable *table, gconstpointer data,
    gsize size, unsigned serial, GError **error);
