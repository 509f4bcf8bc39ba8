/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is a lock-free union-find in shared or global memory: any number of
 * threads can join sets at once. A root is its own parent. Node 0 is always a
 * root, so its parent is never read. */
#pragma once

#include "kernels/device/vector.cuh"

/* When two roots are joined, the one that comes first in this shuffled order
 * stays a root. In index order, a line whose nodes are all joined at once would
 * become one long chain. In shuffled order, the depth grows with the logarithm
 * of a set's size. */
CF_DEVICE uint32_t
shuffle_node (uint32_t node)
{
  const uint32_t golden_ratio = 0x9e3779b1;
  uint32_t mixed = node * golden_ratio;

  return (mixed ^ mixed >> 15) * golden_ratio;
}

CF_DEVICE void
join_sets (uint32_t *parents, uint32_t first, uint32_t second)
{
  const volatile uint32_t *changing = parents;

  /* Both nodes climb to their roots together, so that their loads overlap. */
  for (;;) {
    uint32_t above_first = first ? changing[first] : 0;
    uint32_t above_second = second ? changing[second] : 0;

    if (above_first == above_second)
      return;
    if (above_first == first && above_second == second) {
      bool first_stays = shuffle_node (first) < shuffle_node (second);
      uint32_t root = first_stays ? first : second;
      uint32_t child = first_stays ? second : first;

      /* This fails only if another thread has just given @child a parent. */
      above_first = root;
      above_second = atomicCAS (&parents[child], child, root);
      if (above_second == child)
        return;
    }
    first = above_first;
    second = above_second;
  }
}

/* Returns the root of @node. All calls of join_sets() must have finished. */
CF_DEVICE uint32_t
find_root (const uint32_t *parents, uint32_t node)
{
  for (uint32_t parent; node && (parent = parents[node]) != node;)
    node = parent;
  return node;
}
