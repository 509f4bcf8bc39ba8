/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This implements the functions of the public header, gstcudafilters.h. */
#pragma once

#include <gst/gst.h>

/* Lets applications reach the device side of @allocator's memory. */
void gst_cf_access_offer (GstAllocator *allocator);
