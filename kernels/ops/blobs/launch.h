/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the blob kernels and their launcher agree on.
 *
 * No pixel gets a label in device memory. A block finds the parts of blobs that
 * lie in its tile, and writes a record of each that touches the tile's edge, a
 * piece, and of the whole blobs that may be listed. Pieces are then joined
 * along the seams between tiles, and added up. Last, the list is chosen. */
#pragma once

#include "kernels/ops/blobs/plan.h"

/* A thread has one word of a tile. */
#define CF_BLOBS_TILE_WIDTH 128
#define CF_BLOBS_TILE_HEIGHT 64
#define CF_BLOBS_THREADS \
  (CF_BLOBS_TILE_WIDTH / CF_BLOBS_WORD * CF_BLOBS_TILE_HEIGHT)
#define CF_BLOBS_TILE_PARTS (CF_BLOBS_TILE_WIDTH * CF_BLOBS_TILE_HEIGHT / 2)
#define CF_BLOBS_TILE_PIECES (CF_BLOBS_TILE_WIDTH + CF_BLOBS_TILE_HEIGHT)

#define CF_BLOBS_LIST_THREADS 512
#define CF_BLOBS_LIST_BLOCKS 64

/* The parent of a record that is no piece. */
#define CF_BLOBS_WHOLE UINT32_MAX

/* A CfBlob whose first pixel is one number, which atomicMin() can keep. */
typedef struct {
  uint32_t left, right, bottom, area;
  uint32_t first; /* its row above its column, in 16 bits each */
  unsigned long long sum_x, sum_y;
} CfBlobsRecord;

/* The last block of the last kernel puts it back to zeros. */
typedef struct {
  uint32_t counts[1 + CF_BLOBS_MAX_ZONES]; /* the frame's, then the zones' */
  uint32_t n_records, n_finalists, blocks_done;
} CfBlobsState;

/* The seams of one direction. Each row, or column, of tiles has two lines of
 * @length: the piece, or 0, of each pixel of its first and of its last edge. */
typedef struct {
  uint32_t *lines;
  uint32_t length, n_tiles;
} CfBlobsSeams;

typedef struct {
  CfBlobsPlan plan;
  const uint32_t *mask;
  const CfBlobsZones *zones;
  CfBlobsState *state;
  CfBlobsSeams rows, columns;
  /* Of each record. They are numbered from 1. */
  CfBlobsRecord *records;
  uint32_t *parents;
  uint64_t *keys;
  /* The records that are among the best of a block's share, and their keys. */
  uint32_t *finalists;
  uint64_t *finalist_keys;
  CfBlobs *results; /* pinned, and not yet sorted */
} CfBlobsArguments;

/* How many pairs of pixels face each other across them. */
CF_INLINE uint32_t
cf_blobs_seam_pixels (const CfBlobsSeams *seams)
{
  return (seams->n_tiles - 1) * seams->length;
}
