/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each slice scans its rows from the top, and keeps open only the blobs that
 * reach the current row. Blobs that touch a slice's top or bottom are joined
 * when all slices are done. */
#include "kernels/ops/blobs/steps-cpu.h"

#include <string.h>

/* A part holds what is known of a blob so far. Joined parts form a tree, whose
 * root holds the totals for all of them. */
typedef struct Part Part;
struct Part {
  CfBlob blob;
  Part *parent; /* NULL for a root */
  Part *next_unused;
  bool is_closed;
};

/* A stretch is a horizontal run of set pixels. @end is exclusive. */
typedef struct {
  int start, end;
  Part *part;
} Stretch;

typedef struct {
  Stretch *stretches;
  int count;
} Row;

/* The list of a tally has room for twice max_listed, so that it seldom has to
 * be sorted. */
typedef struct {
  CfBlobs *blobs;
  uint64_t least_key; /* A blob with a lower key can no longer be listed. */
} Tally;

/* This lies at the start of a slice's scratch memory. */
typedef struct {
  bool has_rows;
  Row first, last, spare;
  /* The parts of the slice's first row come first in @parts, and are never
   * reused. */
  Part *parts, *untouched, *unused;
  Tally tally;
  CfBlobsForeground foreground;
} Scan;

static gsize
tally_size (const CfBlobsPlan *plan, gsize rows)
{
  gsize most_blobs = rows * (plan->reader.width / 2 + 1);

  return sizeof (CfBlobs) +
      (MIN (2 * (gsize) plan->max_listed, most_blobs) + 1) * sizeof (CfBlob);
}

static void
offer (const CfBlobsPlan *plan, Tally *tally, const CfBlob *blob)
{
  CfBlobs *blobs = tally->blobs;

  if (plan->max_listed == 0 || cf_blobs_key (plan, blob) < tally->least_key)
    return;
  blobs->listed[blobs->n_listed++] = *blob;
  if (blobs->n_listed == 2 * plan->max_listed) {
    cf_blobs_sort (plan, blobs);
    tally->least_key = cf_blobs_key (plan, &blobs->listed[blobs->n_listed - 1]);
  }
}

/* Counts and lists a part to which nothing more can be joined. */
static void
close_part (const CfBlobsTask *self, Tally *tally, Part *part)
{
  const CfBlobsPlan *plan = &self->plan;
  const CfBlob *blob = &part->blob;
  bool is_new = !part->parent && !part->is_closed;

  part->is_closed = true;
  if (!is_new || !cf_blobs_counts (plan, blob))
    return;

  cf_blobs_change_counts (self, tally->blobs, blob, 1);
  offer (plan, tally, blob);
}

static Part *
find_root (Part *part)
{
  for (; part->parent; part = part->parent) {
    if (part->parent->parent)
      part->parent = part->parent->parent;
  }
  return part;
}

/* Returns the root of the joined parts. The root is the one that comes first in
 * memory, so that no part of a first row gets a parent that may be reused. */
static Part *
join_parts (Part *first, Part *second)
{
  first = find_root (first);
  second = find_root (second);

  Part *root = MIN (first, second), *child = MAX (first, second);
  if (root != child) {
    cf_blob_add (&root->blob, &child->blob);
    child->parent = root;
  }
  return root;
}

/* Joins each stretch of @row to those that it touches in the row @above. */
static void
join_rows (const CfBlobsPlan *plan, const Row *above, Row *row)
{
  const Stretch *upper = above->stretches, *end = upper + above->count;
  int reach = plan->diagonals;

  for (int i = 0; i < row->count; i++) {
    Stretch *lower = &row->stretches[i];

    while (upper < end && upper->end + reach <= lower->start)
      upper++;
    for (const Stretch *each = upper;
         each < end && each->start < lower->end + reach; each++)
      lower->part =
          lower->part ? join_parts (lower->part, each->part) : each->part;
  }
}

static void
find_stretches (const CfBlobsTask *self, const Scan *scan, int y, Row *row)
{
  const uint32_t *words = cf_blobs_foreground_find (self, &scan->foreground, y);
  int width = self->plan.reader.width;
  Stretch *next = row->stretches;
  uint32_t is_inside = 0;

  for (int x = 0; x < width; x += CF_BLOBS_WORD) {
    uint32_t word = *words++;

    if (word == -is_inside)
      continue;
    for (uint32_t changes = word ^ (word << 1 | is_inside); changes;
         changes &= changes - 1, is_inside ^= 1) {
      if (is_inside)
        next++->end = x + __builtin_ctz (changes);
      else
        *next = (Stretch){ x + __builtin_ctz (changes), width };
    }
  }
  row->count = next - row->stretches + is_inside;
}

static void
add_stretch (Scan *scan, Stretch *stretch, uint32_t y)
{
  uint32_t left = stretch->start, right = stretch->end - 1;
  uint64_t length = stretch->end - left;
  CfBlob blob = { left, y, right, y, length, left, length * (left + right) / 2,
    length * y };

  if (stretch->part) {
    stretch->part = find_root (stretch->part);
    cf_blob_add (&stretch->part->blob, &blob);
    return;
  }
  if (scan->unused) {
    stretch->part = scan->unused;
    scan->unused = scan->unused->next_unused;
  } else {
    stretch->part = scan->untouched++;
  }
  *stretch->part = (Part){ blob };
}

static void
scan_row (const CfBlobsTask *self, Scan *scan, uint32_t y)
{
  Row above = scan->last, row = scan->spare;

  find_stretches (self, scan, y, &row);
  join_rows (&self->plan, &above, &row);
  for (int i = 0; i < row.count; i++)
    add_stretch (scan, &row.stretches[i], y);

  for (int i = 0; i < above.count; i++) {
    Part *part = above.stretches[i].part;

    if (part < scan->parts + scan->first.count || part->is_closed ||
        part->blob.bottom == y)
      continue;
    close_part (self, &scan->tally, part);
    part->next_unused = scan->unused;
    scan->unused = part;
  }
  scan->last = row;
  scan->spare = above;
}

/* Points the members of @scan into the @memory of a slice with @rows rows, and
 * returns the number of bytes needed. */
static gsize
lay_out (const CfBlobsTask *self, int rows, gpointer memory, Scan *scan)
{
  const CfBlobsPlan *plan = &self->plan;
  gsize width = (gsize) plan->words_per_row * CF_BLOBS_WORD, used = 0;
  gsize row_size = width / 2 * sizeof (Stretch);

  cf_blobs_take (memory, &used, sizeof (Scan));
  scan->first.stretches = cf_blobs_take (memory, &used, row_size);
  scan->last.stretches = cf_blobs_take (memory, &used, row_size);
  scan->spare.stretches = cf_blobs_take (memory, &used, row_size);
  scan->parts = cf_blobs_take (memory, &used, 3 * width / 2 * sizeof (Part));
  scan->foreground = cf_blobs_foreground_new (self, memory, &used);
  scan->tally.blobs = cf_blobs_take (memory, &used, tally_size (plan, rows));
  return used;
}

static void
scan_slice (const CfTask *task, const CfSlice *slice)
{
  const CfBlobsTask *self = (const CfBlobsTask *) task;
  Scan *scan = slice->scratch;

  *scan = (Scan){ slice->top < slice->bottom };
  if (!scan->has_rows)
    return;

  lay_out (self, slice->bottom - slice->top, scan, scan);
  scan->untouched = scan->parts;
  cf_blobs_foreground_start (self, &scan->foreground, slice->top);
  memset (scan->tally.blobs, 0, sizeof (CfBlobs));

  scan_row (self, scan, slice->top);
  scan->first.count = scan->last.count;
  memcpy (scan->first.stretches, scan->last.stretches,
      scan->last.count * sizeof (Stretch));
  for (int y = slice->top + 1; y < slice->bottom; y++)
    scan_row (self, scan, y);
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfBlobsTask *self = (CfBlobsTask *) task;
  const CfImage *in = task->call.in;
  CfRect frame = { 0, 0, in->width, in->height };

  for (int c = 0; c < cf_format_colors (&in->format); c++)
    self->views[c] = cf_view_new (in, c, &frame, (CfOrientation){ 0 });
  task->slice_bytes =
      lay_out (self, in->height / task->n_slices + 3, NULL, &(Scan){ 0 });
  if (self->method == CF_BLOBS_OTSU)
    task->slice_bytes = MAX (task->slice_bytes, cf_blobs_histogram_size (self));

  self->bits = NULL;
  if (self->measures_shapes &&
      !(self->bits = cf_task_reserve (task, &self->bits_memory, CF_MEMORY_HOST,
            cf_blobs_bits_size (&self->plan), error)))
    return FALSE;
  return cf_task_reserve (task, &self->results, CF_MEMORY_HOST,
             tally_size (&self->plan, in->height) + cf_blobs_shapes_size (self),
             error) != NULL;
}

static void
add_slice (const CfBlobsTask *self, Tally *tally, const Scan *scan)
{
  const CfBlobs *inner = scan->tally.blobs;

  tally->blobs->count += inner->count;
  for (int i = 0; i < self->plan.n_zones; i++)
    tally->blobs->zone_counts[i] += inner->zone_counts[i];
  for (uint32_t i = 0; i < inner->n_listed; i++)
    offer (&self->plan, tally, &inner->listed[i]);

  for (int i = 0; i < scan->first.count; i++)
    close_part (self, tally, &scan->parts[i]);
  for (int i = 0; i < scan->last.count; i++)
    close_part (self, tally, scan->last.stretches[i].part);
}

static void
join_slices (const CfBlobsTask *self)
{
  const CfTask *task = &self->task;
  Tally tally = { memset (self->results.data, 0, sizeof (CfBlobs)) };
  const Scan *above = NULL;

  for (int i = 0; i < task->n_slices; i++) {
    Scan *scan = cf_task_slice_scratch (task, i);

    if (above && scan->has_rows)
      join_rows (&self->plan, &above->last, &scan->first);
    above = scan->has_rows ? scan : above;
  }
  for (int i = 0; i < task->n_slices; i++) {
    const Scan *scan = cf_task_slice_scratch (task, i);

    if (scan->has_rows)
      add_slice (self, &tally, scan);
  }
  cf_blobs_sort (&self->plan, tally.blobs);
}

static gboolean
measure (CfTask *task, GError **error)
{
  CfBlobsTask *self = (CfBlobsTask *) task;

  if (!cf_blobs_make_gray (self, error) ||
      (self->method == CF_BLOBS_OTSU &&
          !cf_blobs_choose_threshold (self, error)) ||
      !cf_task_run_slices (task, scan_slice, error))
    return FALSE;
  join_slices (self);
  return !self->measures_shapes ||
      cf_blobs_trace_shapes (self, self->results.data, error);
}

static gconstpointer
collect (CfTask *task, GError **error)
{
  return ((CfBlobsTask *) task)->results.data;
}

const CfImplementation cf_blobs_cpu = {
  .configure = configure,
  .paths = { { "general", .launch = measure } },
  .collect = collect,
};
