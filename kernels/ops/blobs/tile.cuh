/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds the connected parts of a tile by union-find in shared memory. The nodes
 * are stretches: runs of adjacent set bits within one word. */
#pragma once

#include "kernels/device/union-find.cuh"
#include "kernels/ops/blobs/launch.h"

constexpr int TILE_WIDTH = CF_BLOBS_TILE_WIDTH;
constexpr int TILE_HEIGHT = CF_BLOBS_TILE_HEIGHT;
constexpr int WORD = CF_BLOBS_WORD, ROW_WORDS = TILE_WIDTH / WORD;
constexpr int THREADS = CF_BLOBS_THREADS;

CF_DEVICE uint2
tile_origin ()
{
  return make_uint2 (blockIdx.x * TILE_WIDTH, blockIdx.y * TILE_HEIGHT);
}

CF_DEVICE uint32_t
tile_index ()
{
  return blockIdx.y * gridDim.x + blockIdx.x;
}

/* Returns the x and y in the tile of the first pixel of the thread's word. */
CF_DEVICE uint2
own_place ()
{
  return make_uint2 (threadIdx.x % ROW_WORDS * WORD, threadIdx.x / ROW_WORDS);
}

/* Returns the node of the stretch that starts at bit @start of @thread's word.
 * No two stretches start on adjacent bits, so @start can be halved. */
CF_DEVICE uint32_t
node_of (uint32_t thread, uint32_t start)
{
  return start / 2 * THREADS + thread;
}

template <class Function>
CF_DEVICE void
for_each_bit (uint32_t bits, Function function)
{
  for (; bits; bits &= bits - 1)
    function (__ffs (bits) - 1);
}

/* Calls @function with the node and the first bit of each stretch in the
 * thread's @word. */
template <class Function>
CF_DEVICE void
for_each_stretch (uint32_t word, Function function)
{
  for_each_bit (word & ~(word << 1),
      [&] (int start) { function (node_of (threadIdx.x, start), start); });
}

CF_DEVICE uint32_t
stretch_length (uint32_t word, int start)
{
  return __clz (__brev (~(word >> start)));
}

/* Each pair of stretches that touch across two rows is marked once, on a pixel
 * of the lower one. The members say where the upper one's pixel lies. */
struct Contacts {
  uint32_t straight, leftward, rightward;
};

/* This is a word, and words with the left and right neighbours of its
 * pixels. */
struct Neighbours {
  uint32_t left, own, right;
};

CF_DEVICE Contacts
find_contacts (Neighbours row, Neighbours above, bool diagonals)
{
  uint32_t corners = diagonals ? row.own & ~above.own : 0;

  return { row.own & above.own & ~(row.left & above.left),
    corners & above.left & ~row.left, corners & above.right & ~row.right };
}

struct Tile {
  uint32_t words[THREADS];
  uint16_t part_of[CF_BLOBS_TILE_PARTS]; /* This is indexed by node. */
  uint32_t n_parts;

  /* Returns the node of a set pixel that lies @x pixels from the start of
   * @thread's word. */
  __device__ __forceinline__ uint32_t node_at (int thread, int x) const
  {
    thread += x >> 5;

    uint32_t gaps_before = ~words[thread] & (1U << (x & WORD - 1)) - 1;
    return node_of (thread, WORD - __clz (gaps_before));
  }

  /* Returns a word with the left neighbour of each pixel in @thread's word. */
  __device__ __forceinline__ uint32_t to_left (int thread) const
  {
    return __funnelshift_l (
        thread % ROW_WORDS ? words[thread - 1] : 0, words[thread], 1);
  }

  __device__ __forceinline__ uint32_t to_right (int thread) const
  {
    return __funnelshift_r (
        words[thread], (thread + 1) % ROW_WORDS ? words[thread + 1] : 0, 1);
  }

  /* Joins the thread's stretches to those on their left and above. It skips the
   * joins that other joins imply. */
  __device__ __forceinline__ void join_neighbours (
      uint32_t *parents, bool diagonals) const
  {
    int own = threadIdx.x, upper = own - ROW_WORDS;
    uint32_t word = words[own], left = to_left (own);

    if (word & left & 1)
      join_sets (parents, node_of (own, 0), node_at (own, -1));
    if (upper < 0)
      return;

    Contacts contacts = find_contacts ({ left, word, to_right (own) },
        { to_left (upper), words[upper], to_right (upper) }, diagonals);

    for_each_bit (contacts.straight | contacts.leftward, [&] (int x) {
      join_sets (parents, node_at (own, x),
          node_at (upper, x - (contacts.leftward >> x & 1)));
    });
    for_each_bit (contacts.rightward, [&] (int x) {
      join_sets (parents, node_at (own, x), node_at (upper, x + 1));
    });
  }

  /* Numbers the parts, in no particular order, and returns how many there are.
   * @parents may be reused afterwards. All threads of the block must call
   * this. */
  __device__ __forceinline__ uint32_t find_parts (
      uint32_t word, uint32_t *parents, bool diagonals)
  {
    words[threadIdx.x] = word;
    if (threadIdx.x == 0)
      n_parts = 0;
    for_each_stretch (word, [&] (uint32_t node, int) { parents[node] = node; });
    if (!__syncthreads_or (word))
      return 0;

    if (word)
      join_neighbours (parents, diagonals);
    __syncthreads ();
    for_each_stretch (word, [&] (uint32_t node, int) {
      if (parents[node] == node)
        part_of[node] = atomicAdd (&n_parts, 1);
    });
    __syncthreads ();
    for_each_stretch (word, [&] (uint32_t node, int) {
      uint32_t root = find_root (parents, node);

      if (root != node)
        part_of[node] = part_of[root];
    });
    __syncthreads ();
    return n_parts;
  }

  /* Returns the part that a pixel belongs to, or -1 if it is not set. */
  __device__ __forceinline__ int part_at (int x, int y) const
  {
    bool is_set = words[y * ROW_WORDS + x / WORD] >> x % WORD & 1;

    return is_set ? part_of[node_at (y * ROW_WORDS, x)] : -1;
  }
};
