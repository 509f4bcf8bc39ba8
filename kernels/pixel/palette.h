/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A palette maps gray values to false colours. */
#pragma once

#include <stdint.h>

#define CF_PALETTE_SIZE 256

typedef enum {
  CF_PALETTE_NONE,
  CF_PALETTE_INFERNO,
  CF_PALETTE_TURBO,
  CF_PALETTE_VIRIDIS,
  CF_PALETTE_BLACK_HOT,
} CfPalette;

/* Fills @colors with 0xRRGGBB values, indexed by gray from black to white. */
void cf_palette_fill (CfPalette palette, uint32_t colors[CF_PALETTE_SIZE]);
