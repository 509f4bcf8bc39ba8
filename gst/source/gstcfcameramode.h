/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This chooses a camera's format, size and frame rate. */
#pragma once

#include <gst/gst.h>

/* Returns the best of the modes that a camera has @offered, as caps that fix
 * its format, size and rate. Modes that suit the @wanted caps come first. */
GstCaps *gst_cf_camera_mode_choose (
    const GstCaps *offered, const GstCaps *wanted, GError **error);
