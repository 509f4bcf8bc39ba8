/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* False colours for gray. */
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

/* As 0xRRGGBB, from black's colour to white's. */
void cf_palette_fill (CfPalette palette, uint32_t colors[CF_PALETTE_SIZE]);
