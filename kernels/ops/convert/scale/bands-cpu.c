/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This path resizes one band of rows at a time. It divides the band into strips
 * of columns that fit the L1 cache. */
#include "kernels/ops/convert/scale/paths-cpu.h"
#include "kernels/pixel/band-cpu.h"

/* A strip is this many output samples wide. That is a whole number of blocks,
 * and of pixels in any layout. */
#define STRIP CF_SCALE_PATTERN

/* This many floats pad each row. They keep a band's rows in different cache
 * sets, and provide the spare column. */
#define STAGGER 16

/* These point into a slice's scratch memory. */
typedef struct {
  /* These hold each input plane after the vertical filter. */
  CfBand source[CF_MAX_PLANES];
  float *strip; /* This holds the output, stored by columns. */
  CfBand values; /* This holds the output, stored by rows. */
  float *factors;
} Bands;

static size_t
pitch_for (int length)
{
  return (size_t) (length / STRIP + 1) * STRIP + STAGGER;
}

void
cf_scale_configure_bands (CfTask *task)
{
  const CfImage *in = task->call.in;
  size_t columns =
      STRIP + 2 * pitch_for (cf_longest_row_samples (task->call.out));

  for (int i = 0; i < in->format.n_planes; i++)
    columns += pitch_for (cf_row_samples (in, i));
  task->slice_bytes =
      MAX (task->slice_bytes, columns * CF_BAND_ROWS * sizeof (float));
  task->row_multiple = CF_BAND_ROWS << in->format.component[1].y_shift;
}

static Bands
lay_out (const CfTask *task, float *memory)
{
  const CfImage *in = task->call.in;
  size_t pitch = pitch_for (cf_longest_row_samples (task->call.out));
  Bands bands = { .strip = memory };

  memory += STRIP * CF_BAND_ROWS;
  bands.values = (CfBand){ memory, pitch };
  bands.factors = memory + pitch * CF_BAND_ROWS;
  memory += 2 * pitch * CF_BAND_ROWS;
  for (int i = 0; i < in->format.n_planes; i++) {
    bands.source[i] = (CfBand){ memory, pitch_for (cf_row_samples (in, i)) };
    memory += bands.source[i].pitch * CF_BAND_ROWS;
  }
  return bands;
}

/* The channels of a group are filtered together. */
typedef struct {
  CfBandChannels channels;
  int source; /* This is the index of the input plane. */
  const CfFilter *filter;
} Group;

/* Fills @groups for output @plane, and returns their number. */
static int
find_groups (const CfScalePlan *plan, int plane, Group groups[4])
{
  bool as_pixels = cf_scale_keeps_layout (plan, plane);
  int count = 0;

  for (int i = 0; i < plan->n_channels && !(as_pixels && count); i++) {
    const CfScaleChannel *channel = &plan->channel[i];
    int step = channel->to.step;

    if (channel->to.plane == plane && !channel->blank)
      groups[count++] = (Group){
        { as_pixels ? step : 1, as_pixels ? 0 : channel->from.offset,
            channel->from.step,
            channel->left * step + (as_pixels ? 0 : channel->to.offset), step },
        channel->from.plane, &plan->filters[channel->filters].x
      };
  }
  return count;
}

/* Limits @group to the strip at @start. Widens the range @low to @high so that
 * it includes the source columns that the group then reads. */
static void
aim_at_strip (Group *group, int start, int *low, int *high)
{
  CfBandChannels *channels = &group->channels;
  const CfFilter *filter = group->filter;
  int first =
      start / channels->to_step - channels->to_offset / channels->to_step;

  channels->first = MAX (first, 0);
  channels->end = MIN (first + STRIP / channels->to_step, filter->size);
  if (channels->first >= channels->end)
    return;
  *low = MIN (*low, filter->first[channels->first] * channels->from_step);
  *high = MAX (*high,
      (filter->first[channels->end - 1] + filter->taps) * channels->from_step);
}

/* Resizes @n_rows rows of the picture, from row @y of @plane on, into the
 * values of @bands. */
static void
resize_band (
    const CfTask *task, const Bands *bands, int plane, int y, int n_rows)
{
  const CfScalePlan *plan = &((const CfConvertTask *) task)->scale;
  const CfScaleChannel *lead = cf_scale_lead_channel (plan, plane);
  const CfFilter *down = &plan->filters[lead->filters].y;
  int length = cf_row_samples (task->call.out, plane);
  const CfPlane *out = &task->call.out->plane[plane];
  int size = task->call.out->format.sample_size;
  Group groups[4];
  int n_groups = find_groups (plan, plane, groups);
  bool by_rows = n_groups == 1 && groups->channels.count > 2;

  for (int start = 0; start < length; start += STRIP) {
    CfBand strip = { bands->strip, 0, start };

    for (int r = 0; r < n_rows; r++)
      cf_prefetch (
          out->data + (y + r) * out->stride + start * size, STRIP * size);
    for (int i = 0; i < task->call.in->format.n_planes; i++) {
      int low = G_MAXINT, high = 0;

      for (Group *group = groups; group < groups + n_groups; group++) {
        if (group->source == i)
          aim_at_strip (group, start, &low, &high);
      }
      if (high == 0)
        continue;

      CfRows rows = cf_scale_input_rows (task->call.in, i);
      CfBand source = { bands->source[i].data,
        by_rows ? bands->source[i].pitch : 0,
        MIN (low, rows.length - CF_BAND_BLOCK) };
      cf_band_filter_down (source, high, rows, down, y - lead->top, n_rows);
      for (Group *group = groups; group < groups + n_groups; group++) {
        if (group->source == i)
          cf_band_filter_across (by_rows ? bands->values : strip, source,
              group->channels, group->filter);
      }
    }
    if (!by_rows)
      cf_band_to_rows (bands->values, strip,
          MIN (STRIP, (length - start + CF_BAND_BLOCK - 1) & -CF_BAND_BLOCK));
  }
}

gboolean
cf_scale_suits_bands (const CfTask *task)
{
  const CfScalePlan *plan = &((const CfConvertTask *) task)->scale;
  bool suits = cf_scale_suits (task) && cf_scale_changes_width (plan);

  for (int i = 0; suits && i < plan->n_channels; i++) {
    const CfFilterPair *filters = &plan->filters[plan->channel[i].filters];

    suits &= MAX (filters->x.taps, filters->y.taps) <= CF_FILTER_RUN &&
        cf_row_samples (task->call.in, plan->channel[i].from.plane) >=
            CF_BAND_BLOCK;
  }
  return suits;
}

void
cf_scale_in_bands (const CfTask *task, const CfSlice *slice)
{
  const CfScalePlan *plan = &((const CfConvertTask *) task)->scale;
  const Bands bands = lay_out (task, slice->scratch);
  CfPlaneWriter writer;

  for (int plane = 0; plane < task->call.out->format.n_planes; plane++) {
    const CfScaleChannel *lead = cf_scale_lead_channel (plan, plane);
    int y = slice->top, bottom = slice->bottom;
    int picture_end = lead->top + plan->filters[lead->filters].y.size;

    cf_plane_writer_init (&writer, task, plane, bands.factors);
    cf_image_plane_rows (task->call.out, plane, &y, &bottom);
    while (y < bottom) {
      bool in_picture = y >= lead->top && y < picture_end;
      int n_rows =
          in_picture ? MIN (MIN (bottom, picture_end) - y, CF_BAND_ROWS) : 1;

      if (in_picture)
        resize_band (task, &bands, plane, y, n_rows);
      for (int r = 0; r < n_rows; r++, y++)
        cf_plane_write_row (
            &writer, y, in_picture, bands.values.data + r * bands.values.pitch);
    }
  }
}
