/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fake driver notices the mistakes that it is there for. */
#include "kernels/cuda/stream.h"
#include "tests/support/gpu.h"

#define SIZE 4096

extern const unsigned long long cf_probe_fatbin[];

static CfStream *first, *second;
static guint8 *device, *pinned;

static void
download (CfStream *stream)
{
  CF_CUDA (NULL, cuMemcpyDtoHAsync, pinned, (CUdeviceptr) device, SIZE,
      stream->handle);
}

static void
read_unordered (void)
{
  download (second);
}

static void
write_unordered (void)
{
  cf_stream_finish (first, NULL);
  download (first);
  CF_CUDA (
      NULL, cuMemsetD8Async, (CUdeviceptr) device, 0, SIZE, second->handle);
}

static void
read_too_early (void)
{
  download (first);
  g_print ("%d", *pinned);
}

static void
misspell (void)
{
  cf_stream_launch (first,
      &(CfLaunch){ cf_probe_fatbin, "cf_prove", { 1 }, { 1 } }, NULL, NULL);
}

static void
launch_too_high (void)
{
  cf_stream_launch (first,
      &(CfLaunch){ cf_probe_fatbin, "cf_probe", { 1, 65536 }, { 1 } }, NULL,
      NULL);
}

typedef struct {
  const char *path;
  void (*make) (void);
  const char *complaint;
} Mistake;

static void
test_mistake (gconstpointer data)
{
  const Mistake *mistake = data;

  if (g_test_subprocess ()) {
    first = (CfStream *) backend_open ("cuda");
    second = cf_stream_new (first->device, NULL, NULL);
    pinned = cf_stream_allocate (first, CF_MEMORY_PINNED, SIZE, NULL);
    /* Allocation clears the memory, so the first stream has a pending write. */
    device = cf_stream_allocate (first, CF_MEMORY_DEVICE, SIZE, NULL);
    mistake->make ();
    return;
  }
  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr (mistake->complaint);
}

int
main (int argc, char **argv)
{
  static const Mistake mistakes[] = {
    { "/order/read", read_unordered,
        "*without waiting for the one that writes*" },
    { "/order/write", write_unordered, "*without waiting for one that reads*" },
    { "/order/host", read_too_early, "*the host touched memory*" },
    { "/launch/name", misspell, "*no kernel cf_prove*" },
    { "/launch/limit", launch_too_high, "*height is 65536*" },
  };

  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (mistakes); i++)
    g_test_add_data_func (mistakes[i].path, &mistakes[i], test_mistake);
  return g_test_run ();
}
