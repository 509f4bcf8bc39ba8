/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions make choices with a seeded generator. */
#pragma once

#include <glib.h>

/* Both ends are included. */
static inline int
random_int (GRand *random, int low, int high)
{
  return g_rand_int_range (random, low, high + 1);
}

static inline gboolean
one_in (GRand *random, int n)
{
  return random_int (random, 1, n) == 1;
}

#define PICK(random, array) \
  ((array)[random_int (random, 0, G_N_ELEMENTS (array) - 1)])
