/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Once it is running, a chain allocates nothing, and a frame crosses PCIe at
 * most once each way. */
#include "tests/stress/spy.h"
#include "tests/stress/stress.h"
#include "tests/stress/trial.h"

/* A pool grows whenever a queue is fuller than ever before, which may happen
 * late. So one stretch without allocations is enough: an allocation for each
 * frame would show in all of them. */
#define MAX_STRETCHES 8
/* This allows for the settings, shapes and results of each frame. */
#define SMALL_COPY_BYTES 8192
#define N_FRAMES stress_count (30)

#define INSPECT "cudaminmax overlay=false"

static gint new_memories;

/* Counts the frame memory that the spy cannot see being allocated. */
static GstPadProbeReturn
count_new_memory (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstBuffer *buffer = GST_PAD_PROBE_INFO_BUFFER (info);
  GQuark seen = g_quark_from_static_string ("stress-seen");

  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++) {
    GstMemory *memory = gst_buffer_peek_memory (buffer, i);
    GstMiniObject *object = GST_MINI_OBJECT (memory);

    if ((gst_memory_is_type (memory, GST_ALLOCATOR_SYSMEM) ||
            gst_memory_is_type (memory, "gst.cuda.memory")) &&
        !gst_mini_object_get_qdata (object, seen)) {
      gst_mini_object_set_qdata (object, seen, object, NULL);
      g_atomic_int_inc (&new_memories);
    }
  }
  return GST_PAD_PROBE_OK;
}

/* Returns how many allocations and driver objects the chain made. */
static int
play_stretch (Trial *trial)
{
  int by_source = trial->source.kind == SOURCE_FRESH_MEMORY ? N_FRAMES : 0;

  spy_reset_totals ();
  g_atomic_int_set (&new_memories, 0);
  trial_play_more (trial, N_FRAMES);
  trial_drain (trial);
  return spy_read ().creations + g_atomic_int_get (&new_memories) - by_source;
}

static void
watch_memory (Trial *trial)
{
  gst_pad_add_probe (trial->source.pad, GST_PAD_PROBE_TYPE_BUFFER,
      count_new_memory, NULL, NULL);
  for (int i = 0; i < trial->chain->n_stages; i++) {
    g_autoptr (GstElement) element = chain_find (trial->rig->bin, "stage", i);

    gst_pad_add_probe (element->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
        count_new_memory, NULL, NULL);
  }
}

static void
check_cost (Trial *trial, const Clip *clip)
{
  const Stage *last = &trial->chain->stages[trial->chain->n_stages - 1];
  const RefPicture *out = clip->frames[0].out;
  int upload = trial->source.kind == SOURCE_CUDA_MEMORY ? 0 : clip->info.size;
  int download = last->cuda_memory || !out ? 0 : out->info.size;
  int stretches = 0, allocations;

  trial_start (trial);
  watch_memory (trial);
  trial_play (trial, clip, CLIP_FRAMES);
  trial_drain (trial);
  do
    allocations = play_stretch (trial);
  while (allocations > 0 && ++stretches < MAX_STRETCHES);

  int uploaded = spy_read ().uploaded_bytes / N_FRAMES;
  int downloaded = spy_read ().downloaded_bytes / N_FRAMES;
  if (allocations > 0)
    trial_fail (trial, "%d allocations or creations in %d frames", allocations,
        N_FRAMES);
  if (uploaded > upload + SMALL_COPY_BYTES ||
      downloaded > download + SMALL_COPY_BYTES)
    trial_fail (trial, "%d bytes up and %d down for a frame, not %d and %d",
        uploaded, downloaded, upload, download);
  trial_finish (trial);
}

/* Takes @chain, and feeds it from the sources from @first to @last. */
static void
check_sources (
    Chain *chain, GstVideoFormat format, SourceKind first, SourceKind last)
{
  g_autoptr (Clip) clip = clip_new_sized (chain, format, 128, 72);

  for (SourceKind source = first; source <= last; source++) {
    if (source == SOURCE_CUDA_MEMORY &&
        !(gpu_context () && fits_cuda_memory (&clip->info)))
      continue;

    g_autoptr (Trial) trial =
        trial_new (chain, (TrialSetup){ .source = source });
    check_cost (trial, clip);
  }
  chain_free (chain);
}

static void
check_chain (Chain *chain, GstVideoFormat format)
{
  check_sources (chain, format, 0, SOURCE_CUDA_MEMORY);
}

/* A long chain is slow to negotiate, so short ones have all the sources. */
TEST (test_steady_state)
{
  static const char *const joints[] = { " ! queue ! ", " ! tee ! ",
    " ! capsfilter caps=video/x-raw ! " };
  static const char *const joined[] = { INSPECT, "cudablobs", "cudabox",
    "cudasobel", NULL };
  guint32 seed = stress.seed;

  check_sources (chain_new_of_all (seed, INSPECT " ! cudarescale ! "),
      FORMAT (GRAY16_LE), SOURCE_OFFERED_POOL, SOURCE_OFFERED_POOL);
  check_sources (chain_new_of_all (seed + 1, "tee ! " INSPECT " ! "),
      FORMAT (I420), SOURCE_FRESH_MEMORY, SOURCE_FRESH_MEMORY);
  for (int i = 0; i < N_SUBJECTS; i++)
    check_chain (chain_new_of_one (seed, i), FORMAT (RGBA));

  for (gsize i = 0; i < G_N_ELEMENTS (joints); i++) {
    g_autofree char *line = g_strjoinv (joints[i], (char **) joined);

    check_chain (chain_new (seed + i, line), FORMAT (NV12));
  }

  /* cudasrc passes these frames on as they are. */
  check_chain (chain_new (seed, "cudasrc ! cudasobel"), FORMAT (NV12));

  /* The second element gets a head start. */
  check_chain (chain_new_plain ("cudaminmax ! cudacanny"), FORMAT (YUY2));

  /* The scopes' counts must not cross PCIe either. */
  check_chain (chain_new_plain ("cudaminmax scopes=waveform+parade+vectorscope"
                                " ! queue ! cudaoverlay zebra=200"),
      FORMAT (NV12));

  if (gpu_context ()) {
    Chain *chain = chain_new (
        seed, "cudabox ! cudagray ! cudaminmax ! cudarescale ! cudasobel");

    chain->stages[1].format = FORMAT (NV12);
    chain->stages[4].cuda_memory = TRUE;
    check_chain (chain, FORMAT (NV12));
  }
}
