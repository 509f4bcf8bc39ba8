/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Elements without a cuda-device-id take that of their neighbours. Only the
 * fake driver is sure to have two GPUs. */
#include "tests/support/rig.h"

static int
device_of (Pipeline *pipeline, const char *name)
{
  GstObject *context = gpu_context_of (pipeline_get (pipeline, name));
  guint device_id = G_MAXUINT;

  g_object_get (context, "cuda-device-id", &device_id, NULL);
  return device_id;
}

static const struct {
  const char *line;
  int a, b;
} lines[] = {
  { "fakesrc ! cudabox name=a cuda-device-id=1 ! cudagray name=b", 1, 1 },
  { "fakesrc ! cudabox name=a ! queue ! cudagray name=b cuda-device-id=1", 1,
      1 },
  { "cudasrc cuda-device-id=1 ! cudabox name=a ! queue ! cudagray name=b", 1,
      1 },
  { "fakesrc ! cudabox name=a cuda-device-id=1 ! cudabox cuda-device-id=0 ! "
    "cudagray name=b",
      1, 0 },
  { "fakesrc ! cudabox cuda-device-id=1 ! cudabox name=a ! fakesink "
    "fakesrc ! cudabox cuda-device-id=0 ! cudabox name=b",
      1, 0 },
};

TEST_EACH (test_device, row, lines)
{
  g_setenv ("CUDA_VISIBLE_DEVICES", "0,1", TRUE);

  g_autofree char *line = g_strconcat (row.line, " ! fakesink", NULL);
  g_autoptr (Pipeline) pipeline = pipeline_new_without_context (line);
  pipeline_set_state (pipeline, GST_STATE_READY);
  assert_equals_int (device_of (pipeline, "a"), row.a);
  assert_equals_int (device_of (pipeline, "b"), row.b);
}
