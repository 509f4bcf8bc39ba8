/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A source pad that pushes from the caller's thread, in any kind of memory. */
#pragma once

#include "tests/reference/picture.h"

typedef enum {
  SOURCE_OFFERED_POOL, /* that of the allocation query, if there is one */
  SOURCE_FOREIGN_POOL, /* system memory that comes back again and again */
  SOURCE_FRESH_MEMORY, /* system memory that is seen once */
  SOURCE_CUDA_MEMORY,
} SourceKind;

typedef struct {
  SourceKind kind;
  GstVideoAlignment padding; /* of a pool, but for CUDAMemory */
  GstPad *pad;
  GstVideoInfo info;
  GstBufferPool *pool;
} Source;

void source_start (Source *source);
void source_stop (Source *source);

/* Pushes caps and finds a pool. Returns whether source_fill() can be called. */
gboolean source_negotiate (Source *source, const GstVideoInfo *info);
/* NULL if the pool or its memory fails. */
GstBuffer *source_fill (Source *source, const RefPicture *picture);
