/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This test runs many cameras at once: first in laps of restarts and caps
 * changes, and then in one long run. Every frame and result is checked, and the
 * process must not come to hold more than it did after warming up. */
#include "tests/stress/stress.h"
#include "tests/stress/trial.h"
#include "tests/stress/usage.h"

#define N_CAMERAS 32
#define N_LAPS 6
#define N_STRETCHES 10 /* The long run has this many parts. */
#define WARM_UP 2 /* This counts both laps and stretches. */
#define N_CLIPS 3
/* Only one camera makes its own context in the laps, because that is slow. */
#define LONE_CAMERA 1

typedef struct {
  Chain *chain;
  Clip *clips[N_CLIPS];
  int index, n_starts;
  Trial *trial; /* This one lasts through the long run. */
  int frames_per_stretch;
} Camera;

/* Most chains are short, so that the time is spent on frames. */
static Chain *
new_chain (int index)
{
  static const char *const lines[] = { "cudagray ! queue ! cudabox",
    "cudasrc ! cudaminmax overlay=false", "cudaminmax overlay=false",
    "cudaminmax overlay=false ! tee ! cudaminmax ! cudasobel" };
  guint32 seed = stress.seed + index;
  int kind = index % (N_SUBJECTS + G_N_ELEMENTS (lines));

  if (index == N_CAMERAS - 1)
    return chain_new_of_all (seed, "cudaminmax ! queue ! ");
  return kind < N_SUBJECTS ? chain_new_of_one (seed, kind)
                           : chain_new (seed, lines[kind - N_SUBJECTS]);
}

static void
camera_init (Camera *camera, int index)
{
  Chain *chain = new_chain (index);

  *camera = (Camera){
    .chain = chain,
    .clips = { clip_new_sized (chain, FORMAT (NV12), 64, 48),
        clip_new_sized (chain, FORMAT (RGBA), 34 + 2 * index, 18),
        clip_new_sized (chain, FORMAT (YUY2), 48, 32) },
    .index = index,
  };
}

/* An ordinary stage costs 1. One with a history costs more, because its slow
 * reference runs on every frame. */
static int
estimate_cost (const Chain *chain)
{
  int cost = 0;

  for (int i = 0; i < chain->n_stages; i++)
    cost += chain->stages[i].model->follow ? 8 : 1;
  return cost;
}

/* A costly chain gets fewer frames, so that all end at about the same time. */
static void
share_out_frames (Camera *cameras, int n_frames)
{
  double shares = 0;

  for (int i = 0; i < N_CAMERAS; i++)
    shares += 1.0 / estimate_cost (cameras[i].chain);
  for (int i = 0; i < N_CAMERAS; i++)
    cameras[i].frames_per_stretch =
        1 + n_frames / shares / estimate_cost (cameras[i].chain) / N_STRETCHES;
}

/* The element before the tee changes no pixel, and those after it draw. Their
 * drawing must not reach the other branch. */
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

static Trial *
new_trial (const Camera *camera, TrialSetup setup)
{
  Trial *trial = trial_new (camera->chain, setup);
  g_autoptr (GstElement) branch = chain_find (trial->rig->bin, "branch", 1);

  if (branch)
    gst_pad_add_probe (branch->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
        check_other_branch, trial, NULL);
  return trial;
}

/* Each start uses the next kind of source. */
static void
start (Camera *camera, Trial *trial)
{
  trial->source.kind = (camera->index + camera->n_starts++) %
      (SOURCE_CUDA_MEMORY + (gpu_context () != NULL));
  trial_start (trial);
}

/* No EOS is sent, so frames are still on their way. */
static void
stop_in_mid_stream (Trial *trial)
{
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
  g_autoptr (Trial) trial = new_trial (
      camera, (TrialSetup){ .own_context = camera->index == LONE_CAMERA });

  start (camera, trial);
  trial_play (trial, camera->clips[0], 3);
  stop_in_mid_stream (trial);

  start (camera, trial);
  for (int i = 0; i < N_CLIPS; i++)
    trial_play (trial, camera->clips[i], CLIP_FRAMES);
  trial_finish (trial);

  /* The extra step makes the next lap swap the roles of its sources. */
  camera->n_starts++;
  return NULL;
}

static gpointer
run_stretch (gpointer data)
{
  Camera *camera = data;

  if (!camera->trial) {
    camera->trial = new_trial (camera, (TrialSetup){ .n_threads = 2 });
    /* The array keeps this capacity, so the trial's own memory does not grow
     * during the run. */
    g_ptr_array_set_size (
        camera->trial->sent, N_STRETCHES * camera->frames_per_stretch);
    start (camera, camera->trial);
    trial_play (camera->trial, camera->clips[camera->index % N_CLIPS], 0);
  }
  trial_play_more (camera->trial, camera->frames_per_stretch);
  trial_drain (camera->trial);
  return NULL;
}

static void
run_all (Camera *cameras, GThreadFunc run)
{
  GThread *threads[N_CAMERAS];

  for (int i = 0; i < N_CAMERAS; i++)
    threads[i] = g_thread_new ("camera", run, &cameras[i]);
  for (int i = 0; i < N_CAMERAS; i++)
    g_thread_join (threads[i]);
}

/* Returns what the process holds without pipelines. */
static Usage
run_laps (Camera *cameras)
{
  Usage level;

  for (int lap = 0; lap < N_LAPS && (lap < WARM_UP || !stress_out_of_time ());
       lap++) {
    g_autofree char *when = g_strdup_printf ("after lap %d", lap + 1);

    run_all (cameras, run_lap);
    if (lap < WARM_UP)
      level = usage_read ();
    usage_check_level (&level, when);
  }
  return level;
}

/* A pool grows whenever a queue is fuller than ever before, and a source's own
 * memory is pinned once it has come back, either of which may happen late. A
 * queued frame may also carry its scopes, which are far larger than it is. */
static Usage
read_with_late_frames (void)
{
  const gint64 n_frames = N_CAMERAS, frame_bytes = 16384, frame_objects = 4;
  const gint64 scopes_bytes = 3 << 20;
  Usage usage = usage_read ();

  usage.plugin.objects += n_frames * frame_objects;
  usage.plugin.device_bytes += n_frames * frame_bytes + scopes_bytes;
  usage.plugin.pinned_bytes += n_frames * frame_bytes;
  usage.gpu_bytes += n_frames * frame_bytes + scopes_bytes;
  return usage;
}

static void
run_long (Camera *cameras)
{
  Usage level;

  for (int stretch = 0;
       stretch < N_STRETCHES && (stretch == 0 || !stress_out_of_time ());
       stretch++) {
    guint n_frames = 0;

    run_all (cameras, run_stretch);
    for (int i = 0; i < N_CAMERAS; i++)
      n_frames += cameras[i].trial->received;

    g_autofree char *when = g_strdup_printf ("after %u frames", n_frames);
    if (stretch < WARM_UP)
      level = read_with_late_frames ();
    usage_check_level (&level, when);
  }

  for (int i = 0; i < N_CAMERAS; i++) {
    trial_finish (cameras[i].trial);
    trial_free (cameras[i].trial);
  }
}

TEST (test_soak)
{
  Camera cameras[N_CAMERAS];

  for (int i = 0; i < N_CAMERAS; i++)
    camera_init (&cameras[i], i);
  share_out_frames (cameras, stress_count (10000));

  Usage level = run_laps (cameras);
  run_long (cameras);
  usage_check_level (&level, "at the end");

  for (int i = 0; i < N_CAMERAS; i++) {
    for (int j = 0; j < N_CLIPS; j++)
      clip_free (cameras[i].clips[j]);
    chain_free (cameras[i].chain);
  }
}
