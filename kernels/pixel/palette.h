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
  /* This is gray, except in the exposure bands. */
  CF_PALETTE_FALSE_COLOR,
} CfPalette;

/* A band runs from @low to @high percent of white, and includes both. */
typedef struct {
  double low, high;
  uint32_t color; /* 0xRRGGBB */
  const char *name;
} CfExposureBand;

/* The brightest comes first. */
#define CF_N_EXPOSURE_BANDS 6
extern const CfExposureBand cf_exposure_bands[CF_N_EXPOSURE_BANDS];

/* Fills @colors with 0xRRGGBB values, indexed by gray from black to white. */
void cf_palette_fill (CfPalette palette, uint32_t colors[CF_PALETTE_SIZE]);
