/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The suites of cudamatch share these functions. */
#pragma once

#include "tests/support/rig.h"

#define SCENE_WIDTH 480
#define SCENE_HEIGHT 360

/* The scene's grain puts corners everywhere. Seed 0 adds shapes. */
RefPicture *matching_new_scene (guint32 seed);

/* Multiplies a GRAY8 picture by @gain, and adds a camera's black level and
 * normally distributed noise. */
void matching_dim (
    RefPicture *picture, double gain, double deviation, guint32 seed);

/* Returns the number at @index in the array "points". */
int matching_point_number (const GstStructure *fields, int index);

void assert_field_near (
    const GstStructure *fields, const char *name, double value, double within);
/* Frees @fields. */
void assert_no_estimate (GstStructure *fields);
