/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The blob kernels and their launcher share these definitions.
 *
 * Only shapes need labels in device memory. A block finds the parts of blobs
 * that lie in its tile. A part that touches the tile's edge is called a piece.
 * The block writes a record for each piece, and for each whole blob that may be
 * listed. Later kernels join the pieces along the seams between tiles and add
 * them up. The listing kernel then chooses the blobs to list. */
#pragma once

#include "kernels/ops/blobs/plan.h"

/* A tile has this size in pixels. Each thread handles one word of it. */
#define CF_BLOBS_TILE_WIDTH 128
#define CF_BLOBS_TILE_HEIGHT 64
#define CF_BLOBS_THREADS \
  (CF_BLOBS_TILE_WIDTH / CF_BLOBS_WORD * CF_BLOBS_TILE_HEIGHT)
#define CF_BLOBS_TILE_PARTS (CF_BLOBS_TILE_WIDTH * CF_BLOBS_TILE_HEIGHT / 2)
#define CF_BLOBS_TILE_PIECES (CF_BLOBS_TILE_WIDTH + CF_BLOBS_TILE_HEIGHT)

#define CF_BLOBS_LIST_THREADS 512
#define CF_BLOBS_LIST_BLOCKS 64

/* A record has this parent if it is a whole blob and not a piece. */
#define CF_BLOBS_WHOLE UINT32_MAX

/* This is a CfBlob with its first pixel packed into one number, so that
 * atomicMin() can update it. */
typedef struct {
  uint32_t left, right, bottom, area;
  /* The row is in the high halfword, and the column in the low one. */
  uint32_t first;
  unsigned long long sum_x, sum_y;
} CfBlobsRecord;

/* When shapes are measured, the key of a listed blob's record is replaced by
 * this bit and the blob's place in the list. */
#define CF_BLOBS_LISTED (1ULL << 63)

/* The last block of the listing kernel resets this state to zeros, except for
 * @n_listed. */
typedef struct {
  /* The frame's count comes first, and the zones' counts follow. */
  uint32_t counts[1 + CF_BLOBS_MAX_ZONES];
  uint32_t n_records, n_finalists, blocks_done, n_listed;
} CfBlobsState;

/* This describes the horizontal or the vertical seams. Each row (or column) of
 * tiles has two lines of @length entries, for its first and its last edge. An
 * entry is the record of the piece that the pixel belongs to, or 0. */
typedef struct {
  uint32_t *lines;
  uint32_t length, n_tiles;
} CfBlobsSeams;

/* With these, the shape kernels find the blob that a stretch belongs to. */
typedef struct {
  uint32_t *n_parts; /* Each tile has this many parts. */
  /* Each tile has CF_BLOBS_TILE_PARTS entries in both arrays: the part of each
   * node, and the record of each part or 0. */
  uint16_t *parts;
  uint32_t *records;
} CfBlobsLabels;

typedef struct {
  CfBlobsPlan plan;
  const uint32_t *mask;
  const CfBlobsZones *zones;
  CfBlobsState *state;
  CfBlobsSeams rows, columns;
  /* These arrays are indexed by record. Records are numbered from 1. */
  CfBlobsRecord *records;
  uint32_t *parents;
  uint64_t *keys;
  /* The finalists are the records with the highest keys in each block's share
   * of the records. */
  uint32_t *finalists;
  uint64_t *finalist_keys;
  /* The results are in pinned memory. The host sorts the list. */
  CfBlobs *results;

  /* If this is set, it overrides the plan's. Otsu's method writes it. */
  const uint32_t *least_value;
  /* If this is set, the scan leaves the words of all rows here. The local and
   * the colour method pass theirs to the scan in the same place. */
  uint32_t *bits;
  /* These are NULL unless shapes are measured. */
  CfBlobsLabels labels;
  CfBlobTotals *totals;
} CfBlobsArguments;

typedef struct {
  CfBlobsArguments blobs;
  CfBlobsColorReader reader;
  CfBlobTotals *host_totals;
} CfBlobsShapeArguments;

/* Returns how many pairs of pixels face each other across @seams. */
CF_INLINE uint32_t
cf_blobs_seam_pixels (const CfBlobsSeams *seams)
{
  return (seams->n_tiles - 1) * seams->length;
}
