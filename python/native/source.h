/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One source's pipeline, and the queue of its frames. The reader's lock guards
 * all but the pipeline. */
#pragma once

#include "python/native/gate.h"
#include "python/native/pipeline.h"

typedef struct {
  const char *location; /* It is never parsed as a pipeline. */
  const char *filters;
  gboolean maps_tones;
  int track, device;
  double timeout;
  gboolean reconnects;
  Selection selection;
} SourceTerms;

typedef struct {
  int index; /* The source's place in the reader. */
  GstSample *sample;
  GstSample *picture; /* The input of cudatensor, or NULL. */
  GQueue events; /* It holds GstMessages. */
  gint64 arrival;
} Item;

void item_free (Item *item);

typedef struct {
  Pipeline parts;
  Gate gate;
  GMutex *lock;
  guint queued_of_live; /* A live source drops the frames beyond these. */
  GCond *reader_wakes;
  /* This is called with the lock when a frame or the end has come. */
  void (*notify) (gpointer reader);
  gpointer reader;

  GQueue items;
  GQueue pictures; /* Their tensors have not arrived yet. */
  GQueue events; /* No frame has taken them yet. */
  gboolean has_ended, has_dropped;
  gint64 last_arrival, last_change;
} Source;

/* The caller sets the members from lock to reader, and zeroes the others. It
 * must clear the source even after a failure. */
gboolean source_open (Source *self, const SourceTerms *terms, GError **error);
void source_stop (Source *self);
void source_clear (Source *self);

/* The caller of the following functions holds the lock. */

gboolean source_is_live (const Source *self);

/* Returns whether the source has no frame, and will have none. */
gboolean source_is_over (Source *self, gint64 now);

/* Returns whether the source does no work until a frame is taken. */
gboolean source_is_at_rest (Source *self);

Item *source_pop (Source *self);

/* Seeks to @seconds, and drops the lock meanwhile. */
gboolean source_seek (Source *self, double seconds);

/* Moves the events that no frame has taken to @events. */
void source_take_events (Source *self, GQueue *events);
