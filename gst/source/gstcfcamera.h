/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The connection to a V4L2 camera. */
#pragma once

#include "gst/source/gstcfconnection.h"

#define GST_TYPE_CF_CAMERA (gst_cf_camera_get_type ())
GType gst_cf_camera_get_type (void);
