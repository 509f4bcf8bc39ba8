/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These are the random choices that the checks of several operations share. */
#pragma once

#include "tests/reference/common.h"
#include "tests/support/case.h"

/* Returns zeroed memory that lasts until the end of the case. The areas and
 * regions below are in such memory. */
gpointer case_allocate (gsize size);
void case_free_all (void);

/* An operation keeps what it has made of some data until their serial number
 * changes. This returns a number that no earlier call has had. */
unsigned case_new_serial (void);

void case_size_up_to (Case *test, int max_pixels, int *width, int *height);
/* Returns a blank picture, whose format may be Bayer. */
RefPicture *case_input (
    Case *test, const GstVideoFormatInfo *finfo, int max_pixels);

/* Returns @count areas in a frame of this size. Some of them may be empty. */
CfArea *case_areas (Case *test, int count, int width, int height);

/* Returns a window of which only the regions are set. Mostly there are none. */
CfWindowParams case_regions (Case *test, const RefPicture *in);
/* This chooses the radii and the border too. */
CfWindowParams case_window (Case *test, const RefPicture *in, int max_radius);
