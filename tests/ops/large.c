/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/ops/large.h"

#include "config.h"

#include "gst/engine/gstcfformat.h"
#ifdef HAVE_CUDA
#include "kernels/cuda/stream.h"
#endif

#include <stdlib.h>
#include <sys/mman.h>

CfBackend *backend;
guint8 *host, *memory;
CfImage input;
RefPicture *tiles;
static gboolean failed;

CfImage
image_at (guint8 *data, GstVideoFormat format, int width, int height)
{
  GstVideoInfo info;
  CfImage image;

  gst_video_info_set_format (&info, format, width, height);
  gst_cf_image_init (&image, &info, NULL);
  image.plane[0] = (CfPlane){ data, STRIDE };
  return image;
}

void
transfer (const CfImage *image, gboolean upload)
{
#ifdef HAVE_CUDA
  g_autoptr (GError) error = NULL;
  CfImage on_host = *image;

  if (!backend->funcs->on_device)
    return;
  on_host.plane[0].data = host + (image->plane[0].data - memory);
  if (upload)
    cf_stream_copy_image ((CfStream *) backend, &on_host, CF_MEMORY_HOST, image,
        CF_MEMORY_DEVICE, &error);
  else
    cf_stream_copy_image ((CfStream *) backend, image, CF_MEMORY_DEVICE,
        &on_host, CF_MEMORY_HOST, &error);
  exit_on_error (error);
  cf_stream_finish ((CfStream *) backend, &error);
  exit_on_error (error);
#endif
}

static void
make_input (void)
{
  gsize row_bytes = 4 * WIDTH, tile_size = (gsize) WIDTH * TILE_ROWS;

  tiles = ref_picture_new_format (RGBA, WIDTH, 3 * TILE_ROWS);
  ref_picture_fill (tiles, REF_PATTERN_RANDOM, 1);
  for (int c = 0; c < 4; c++) {
    guint16 *values = tiles->component[c].samples;

    for (gsize i = 0; i < 3 * tile_size; i++)
      values[i] = i < tile_size ? 100 + values[i] / 4 : values[i - tile_size];
    /* The extremes are the very last pixels. */
    values[3 * tile_size - 2] = 0;
    values[3 * tile_size - 1] = 255;
  }

  g_autofree guint8 *packed = g_malloc (tiles->info.size);
  ref_picture_pack (
      tiles, &(GstVideoFrame){ .info = tiles->info, .data = { packed } });
  for (int y = 0; y < HEIGHT; y++) {
    int row = y % TILE_ROWS + (y < HEIGHT - TILE_ROWS ? 0 : 2 * TILE_ROWS);

    memcpy (host + y * STRIDE, packed + row * row_bytes, row_bytes);
  }
}

void
run (CfCall call)
{
  g_autoptr (GError) error = NULL;

  cf_backend_run (backend, &call, &error);
  exit_on_error (error);
}

void
report (const char *name, char *problem)
{
  g_print ("%s on %s: %s\n", name, backend_name (backend),
      problem ? problem : "right");
  failed |= problem != NULL;
  g_free (problem);
}

int
main (int argc, char **argv)
{
  backend = backend_open (argc > 1 ? argv[1] : "cpu");

  /* Only the pages under rows are ever touched. */
  host = mmap (NULL, SIZE, PROT_READ | PROT_WRITE,
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  g_assert_true (host != MAP_FAILED);
  madvise (host, SIZE, MADV_NOHUGEPAGE);
  memory = backend->funcs->on_device ? backend_allocate (backend, SIZE) : host;

  input = image_at (memory, RGBA, WIDTH, HEIGHT);
  make_input ();
  transfer (&input, TRUE);

  check_filters ();
  check_measurements ();

  if (memory != host)
    cf_backend_release (backend, CF_MEMORY_DEVICE, memory);
  munmap (host, SIZE);
  ref_picture_free (tiles);
  backend_close (backend);
  return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
