/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each stream and event has a vector clock, and so has the host. For every
 * stream, a clock holds the last piece of work that is known to come before. */
#include "tests/fake-driver/fake.h"

#define MAX_STREAMS 1024

typedef struct {
  guint32 tick[MAX_STREAMS];
  /* The first query always answers "not ready", so that both answers are
   * tested. */
  gboolean was_asked;
} Clock;

struct FakeStream {
  Clock clock;
  int slot;
  FakeStream *legacy; /* Only a blocking stream points to the NULL stream. */
  CUcontext context; /* A NULL stream leaves this unset. */
  Clock orphans; /* A NULL stream keeps the work of destroyed streams here. */
};

static FakeStream *streams[MAX_STREAMS];
static int n_slots;
static guint32 now;
static Clock host;

static void
follow (Clock *clock, const Clock *earlier)
{
  for (int i = 0; i < n_slots; i++)
    clock->tick[i] = MAX (clock->tick[i], earlier->tick[i]);
}

FakeStream *
fake_stream_new (FakeStream *legacy)
{
  FakeStream *stream = g_new0 (FakeStream, 1);

  while (streams[stream->slot]) {
    if (++stream->slot == MAX_STREAMS)
      fake_refuse ("there are too many streams");
  }
  stream->legacy = legacy;
  n_slots = MAX (n_slots, stream->slot + 1);
  return streams[stream->slot] = stream;
}

void
fake_stream_retire (FakeStream *stream)
{
  streams[stream->slot] = NULL;
}

/* The NULL stream and the blocking streams of a context wait for each other. */
static FakeStream *
find_stream (CUstream handle)
{
  if (handle == CU_STREAM_LEGACY)
    handle = NULL;

  FakeStream *stream = handle
      ? fake_find_owned (FAKE_STREAM, handle)
      : fake_find_alive (FAKE_CONTEXT, fake_current_context ());

  if (stream->legacy)
    follow (&stream->clock, &stream->legacy->clock);
  for (int i = 0; !handle && i < n_slots; i++) {
    if (streams[i] && streams[i]->legacy == stream)
      follow (&stream->clock, &streams[i]->clock);
  }
  return stream;
}

FakeStream *
fake_begin_work (CUstream handle)
{
  FakeStream *stream = find_stream (handle);

  stream->clock.tick[stream->slot] = ++now;
  stream->clock.was_asked = FALSE;
  return stream;
}

FakeStamp
fake_stream_stamp (const FakeStream *stream)
{
  return (FakeStamp){ stream->slot, stream->clock.tick[stream->slot] };
}

gboolean
fake_follows (const FakeStream *stream, FakeStamp stamp)
{
  return host.tick[stamp.slot] >= stamp.tick ||
      (stream && stream->clock.tick[stamp.slot] >= stamp.tick);
}

static CUresult
wait_for (const Clock *clock)
{
  follow (&host, clock);
  fake_lift_guards ();
  return CUDA_SUCCESS;
}

void
fake_host_waits_for (const FakeStream *stream)
{
  wait_for (&stream->clock);
}

static CUresult
query (Clock *clock)
{
  for (int i = 0; !clock->was_asked && i < n_slots; i++) {
    if (clock->tick[i] > host.tick[i]) {
      clock->was_asked = TRUE;
      return CUDA_ERROR_NOT_READY;
    }
  }
  return wait_for (clock);
}

CUresult
cuStreamCreate (CUstream *phStream, unsigned Flags)
{
  FAKE_LOCK ();
  FakeStream *legacy = fake_find_alive (FAKE_CONTEXT, fake_current_context ());
  FakeStream *stream =
      fake_stream_new (Flags & CU_STREAM_NON_BLOCKING ? NULL : legacy);

  stream->context = fake_current_context ();
  *phStream = fake_create (FAKE_STREAM, stream);
  return CUDA_SUCCESS;
}

CUresult
cuStreamDestroy (CUstream hStream)
{
  FAKE_LOCK ();
  FakeStream *stream = fake_find_owned (FAKE_STREAM, hStream);

  follow (&find_stream (NULL)->orphans, &stream->clock);
  fake_stream_retire (stream);
  fake_release (FAKE_STREAM, hStream);
  return CUDA_SUCCESS;
}

/* GStreamer 1.22 asks for the name without a version. */
#undef cuStreamDestroy
CUresult
cuStreamDestroy (CUstream stream)
{
  return cuStreamDestroy_v2 (stream);
}

CUresult
cuStreamSynchronize (CUstream hStream)
{
  FAKE_LOCK ();
  return wait_for (&find_stream (hStream)->clock);
}

CUresult
cuStreamQuery (CUstream hStream)
{
  FAKE_LOCK ();
  return query (&find_stream (hStream)->clock);
}

/* As on a real GPU, a stream may wait for an event of another context. */
CUresult
cuStreamWaitEvent (CUstream hStream, CUevent hEvent, unsigned Flags)
{
  FAKE_LOCK ();
  follow (&find_stream (hStream)->clock, fake_find_alive (FAKE_EVENT, hEvent));
  return CUDA_SUCCESS;
}

CUresult
cuEventCreate (CUevent *phEvent, unsigned Flags)
{
  FAKE_LOCK ();
  *phEvent = fake_create (FAKE_EVENT, g_new0 (Clock, 1));
  return CUDA_SUCCESS;
}

CUresult
cuEventDestroy (CUevent hEvent)
{
  FAKE_LOCK ();
  fake_release (FAKE_EVENT, hEvent);
  return CUDA_SUCCESS;
}

CUresult
cuEventRecord (CUevent hEvent, CUstream hStream)
{
  FAKE_LOCK ();
  Clock *clock = fake_find_owned (FAKE_EVENT, hEvent);

  *clock = find_stream (hStream)->clock;
  clock->was_asked = FALSE;
  return CUDA_SUCCESS;
}

CUresult
cuEventQuery (CUevent hEvent)
{
  FAKE_LOCK ();
  return query (fake_find_alive (FAKE_EVENT, hEvent));
}

CUresult
cuEventSynchronize (CUevent hEvent)
{
  FAKE_LOCK ();
  return wait_for (fake_find_alive (FAKE_EVENT, hEvent));
}

static Clock
all_work_of_context (void)
{
  const FakeStream *legacy = find_stream (NULL);
  Clock clock = legacy->orphans;

  follow (&clock, &legacy->clock);
  for (int i = 0; i < n_slots; i++) {
    if (streams[i] && streams[i]->context == fake_current_context ())
      follow (&clock, &streams[i]->clock);
  }
  return clock;
}

CUresult
cuCtxRecordEvent (CUcontext hCtx, CUevent hEvent)
{
  FAKE_LOCK ();
  if (hCtx != fake_current_context ())
    fake_refuse ("only the current context is faked");
  *(Clock *) fake_find_owned (FAKE_EVENT, hEvent) = all_work_of_context ();
  return CUDA_SUCCESS;
}

CUresult
cuCtxSynchronize (void)
{
  FAKE_LOCK ();
  Clock clock = all_work_of_context ();

  return wait_for (&clock);
}
