/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/pixel/filter-set.h"

#include <string.h>

#define N_FILTERS 4

static bool
same_axis (const CfAxis *a, const CfAxis *b)
{
  return a->start == b->start && a->ratio == b->ratio &&
      a->source_size == b->source_size && a->size == b->size &&
      a->repeat_shift == b->repeat_shift;
}

static gboolean
build (CfFilterSet *set, CfTask *task, GError **error)
{
  const CfAxis *axes[N_FILTERS] = { &set->axes[0].x, &set->axes[0].y,
    &set->axes[1].x, &set->axes[1].y };
  CfFilter *filters[N_FILTERS] = { &set->filters[0].x, &set->filters[0].y,
    &set->filters[1].x, &set->filters[1].y };
  size_t offsets[N_FILTERS], size = 0;

  for (int i = 0; i < N_FILTERS; i++) {
    offsets[i] = size;
    size += cf_filter_measure (filters[i], axes[i], set->method);
  }

  uint8_t *tables =
      cf_task_reserve (task, &set->tables, CF_MEMORY_HOST, size, error);
  for (int i = 0; tables && i < N_FILTERS; i++) {
    bool vertical = i % 2;

    cf_filter_build (filters[i], axes[i], set->method,
        vertical && set->for_bytes, tables + offsets[i]);
  }
  return tables != NULL;
}

gboolean
cf_filter_set_update (CfFilterSet *set, CfTask *task, const CfAxisPair axes[2],
    CfScaleMethod method, bool for_bytes, GError **error)
{
  bool is_current =
      set->tables.data && set->method == method && set->for_bytes == for_bytes;

  for (int i = 0; i < 2; i++)
    is_current &= same_axis (&set->axes[i].x, &axes[i].x) &&
        same_axis (&set->axes[i].y, &axes[i].y);
  if (is_current)
    return TRUE;

  memcpy (set->axes, axes, sizeof set->axes);
  set->method = method;
  set->for_bytes = for_bytes;
  set->serial++;
  return build (set, task, error);
}

#ifdef HAVE_CUDA
static void
relocate (CfFilter *filter, const uint8_t *from, const uint8_t *to)
{
  filter->first = (const int *) (to + ((const uint8_t *) filter->first - from));
  filter->weights =
      (const float *) (to + ((const uint8_t *) filter->weights - from));
}

gboolean
cf_filter_set_upload (
    CfFilterSet *set, CfTask *task, CfFilterPair filters[2], GError **error)
{
  const uint8_t *copy = cf_table_upload (task, &set->on_device,
      set->tables.data, set->tables.size, set->serial, error);

  for (int i = 0; copy && i < 2; i++) {
    relocate (&filters[i].x, set->tables.data, copy);
    relocate (&filters[i].y, set->tables.data, copy);
  }
  return copy != NULL;
}
#endif
