/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Many cameras at once, with restarts and caps changes. Every frame is checked,
 * and no lap may leave the process holding more than the first ones did. */
#include "tests/stress/stress.h"
#include "tests/stress/trial.h"
#include "tests/stress/usage.h"

#define N_CAMERAS 32
#define N_LAPS 10
#define WARM_UP_LAPS 2
#define STARTS_PER_LAP 2
#define N_CLIPS 3
/* Only one makes its own context, as that is slow. It has the chain of all. */
#define LONE_CAMERA 6

typedef struct {
  Chain *chain;
  Clip *clips[N_CLIPS];
  int index, frames_per_clip;
  gint64 frames;
} Camera;

static void
camera_init (Camera *camera, int index)
{
  /* Mostly short, so that the time goes into frames. */
  static const char *const lines[] = { "cudasobel",
    "cudagray ! queue ! cudabox", "cudaminmax overlay=false", "cudarescale",
    "cudaminmax overlay=false ! tee ! cudaminmax ! cudasobel", "cudabox" };
  gsize line = index % (G_N_ELEMENTS (lines) + 1);
  const int plays = N_CAMERAS * N_LAPS * STARTS_PER_LAP * N_CLIPS;
  Chain *chain = line < G_N_ELEMENTS (lines)
      ? chain_new (stress.seed + index, lines[line])
      : chain_new_of_all (stress.seed + index, "cudaminmax ! queue ! ", "");

  *camera = (Camera){
    .chain = chain,
    .clips = { clip_new_sized (chain, FORMAT (NV12), 64, 48),
        clip_new_sized (chain, FORMAT (RGBA), 34 + 2 * index, 18),
        clip_new_sized (chain, FORMAT (YUY2), 48, 32) },
    .index = index,
    .frames_per_clip = (stress_count (10000) - 1) / plays + 1,
  };
}

/* What stands before the tee changes no pixel, and what follows it draws. */
static GstPadProbeReturn
check_other_branch (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Trial *trial = data;
  g_autoptr (RefPicture) picture = picture_on_pad (pad, info->data);

  g_mutex_lock (&trial->lock);
  const ClipFrame *frame =
      trial->sent->pdata[GST_BUFFER_PTS (info->data) / TRIAL_FRAME_TIME];
  g_mutex_unlock (&trial->lock);

  g_autofree char *wrong =
      picture ? ref_picture_compare (frame->in, picture, 0) : NULL;
  if (wrong)
    trial_fail (trial, "the tee's other branch is changed: %s", wrong);
  return GST_PAD_PROBE_OK;
}

/* Without EOS, so frames are still on their way. */
static void
stop_in_mid_stream (Trial *trial, const Clip *clip)
{
  trial_start (trial);
  trial_play (trial, clip, 3);
  trial_stop (trial);
  if (trial->wrong || trial->errors->len > 0) {
    g_autofree char *verdict = trial_verdict (trial);

    trial_fail (trial, "stopped in mid-stream: %s", verdict);
  }
}

static gpointer
run_lap (gpointer data)
{
  Camera *camera = data;
  g_autoptr (Trial) trial = trial_new (camera->chain,
      (TrialSetup){ .own_context = camera->index == LONE_CAMERA });
  g_autoptr (GstElement) branch = chain_find (trial->rig->bin, "branch", 1);

  if (branch)
    gst_pad_add_probe (branch->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
        check_other_branch, trial, NULL);
  for (int start = 0; start < STARTS_PER_LAP; start++) {
    trial->source.kind =
        (camera->index + start) % (SOURCE_CUDA_MEMORY + check_on_cuda ());
    stop_in_mid_stream (trial, camera->clips[0]);
    trial_start (trial);
    for (int i = 0; i < N_CLIPS; i++)
      trial_play (trial, camera->clips[i], camera->frames_per_clip);
    trial_finish (trial);
    camera->frames += trial->received;
  }
  return NULL;
}

/* Returns the number of frames so far. */
static gint64
run_all (Camera *cameras)
{
  GThread *threads[N_CAMERAS];
  gint64 frames = 0;

  for (int i = 0; i < N_CAMERAS; i++)
    threads[i] = g_thread_new ("camera", run_lap, &cameras[i]);
  for (int i = 0; i < N_CAMERAS; i++) {
    g_thread_join (threads[i]);
    frames += cameras[i].frames;
  }
  return frames;
}

TEST (test_soak)
{
  Camera cameras[N_CAMERAS];
  Usage level;

  for (int i = 0; i < N_CAMERAS; i++)
    camera_init (&cameras[i], i);

  for (int lap = 0; lap < N_LAPS && !stress_out_of_time (); lap++) {
    gint64 frames = run_all (cameras);
    g_autofree char *when =
        g_strdup_printf ("after %" G_GINT64_FORMAT " frames", frames);

    if (lap < WARM_UP_LAPS)
      level = usage_read ();
    usage_check_level (&level, when);
  }

  for (int i = 0; i < N_CAMERAS; i++) {
    for (int j = 0; j < N_CLIPS; j++)
      clip_free (cameras[i].clips[j]);
    chain_free (cameras[i].chain);
  }
}
