/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the tests of cudamatch share. */
#pragma once

#include "tests/support/rig.h"

#define SCENE_WIDTH 480
#define SCENE_HEIGHT 360

/* A grain that gives every part of the picture corners. Seed 0 has shapes too.
 */
RefPicture *matching_new_scene (guint32 seed);
/* The fields of the message that the picture causes, to free. */
GstStructure *matching_measure (Rig *rig, const RefPicture *picture);
/* Number @index of all in the field "points". */
int matching_point_number (const GstStructure *fields, int index);

void assert_field_near (
    const GstStructure *fields, const char *name, double value, double within);
/* Takes @fields. */
void assert_no_estimate (GstStructure *fields);
