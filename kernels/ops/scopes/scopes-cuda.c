/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/cuda/stream.h"
#include "kernels/device/bands.h"
#include "kernels/device/units.h"
#include "kernels/ops/scopes/launch.h"

extern const unsigned long long cf_scopes_fatbin[];

typedef struct {
  const char *kernel;
  CfFamily family;
  int size, step, chroma_step, x_shift, y_shift;
} Layout;

#define DESCRIBE(name, ...) { "cf_scopes_" #name, __VA_ARGS__ },
static const Layout layouts[] = { CF_SCOPES_FOR_EACH_LAYOUT (DESCRIBE) };

/* Returns NULL if no fast kernel reads @format. */
static const char *
find_kernel (const CfFormat *format)
{
  const CfComponent *chroma = &format->component[1];

  for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++) {
    const Layout *layout = &layouts[i];

    if (layout->family == format->family && !format->is_bit_packed &&
        layout->size == format->sample_size &&
        layout->step == format->component[0].step &&
        layout->chroma_step == chroma->step &&
        layout->x_shift == chroma->x_shift &&
        layout->y_shift == chroma->y_shift)
      return layout->kernel;
  }
  return NULL;
}

static gboolean
count (CfTask *task, const char *kernel, GError **error)
{
  CfScopesTask *self = (CfScopesTask *) task;
  CfScopesLaunch args = { self->plan,
    cf_task_reserve (task, &self->bins, CF_MEMORY_DEVICE,
        CF_SCOPES_ALL_BINS * sizeof *args.bins, error) };
  CfLaunch columns = {
    .fatbin = cf_scopes_fatbin,
    .kernel = kernel,
    .grid = { cf_ceil_div (self->plan.n_columns, CF_SCOPES_BLOCK_COLUMNS) },
    .block = { CF_SCOPES_THREADS },
    .shared_bytes = CF_SCOPES_SHARED_COUNTS * sizeof *args.bins,
  };
  CfLaunch bins = {
    .fatbin = cf_scopes_fatbin,
    .kernel = "cf_scopes_store_bins",
    .grid = { CF_SCOPES_BINS },
    .block = { CF_SCOPES_LEVELS },
    .starts_early = TRUE,
  };

  if (args.bins &&
      cf_stream_launch (CF_TASK_STREAM (task), &columns, &args, error) &&
      cf_stream_launch (CF_TASK_STREAM (task), &bins, &args, error))
    return TRUE;

  /* The next run must not find this one's counts. */
  cf_task_release (task, &self->bins);
  return FALSE;
}

static gboolean
suits_patches (const CfTask *task)
{
  const CfImage *in = task->call.in;

  return find_kernel (&in->format) && cf_image_is_aligned (in, VECTOR_BYTES) &&
      1 << cf_scopes_column_shift (in->width) >= CF_SCOPES_PATCH_WIDTH &&
      in->height >= CF_SCOPES_PATCH_HEIGHT;
}

static gboolean
launch_patches (CfTask *task, GError **error)
{
  return count (task, find_kernel (&task->call.in->format), error);
}

static gboolean
launch_general (CfTask *task, GError **error)
{
  return count (task, "cf_scopes", error);
}

const CfImplementation cf_scopes_cuda = {
  .paths = {
      { "patches", suits_patches, launch_patches },
      { "general", .launch = launch_general },
  },
};
