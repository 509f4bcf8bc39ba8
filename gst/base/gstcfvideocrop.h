/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* videocrop agrees to any kind of memory, and then fails on all but system
 * memory, unless the next element takes crop metas. */
#pragma once

#include <gst/gst.h>

/* Returns whether the memory on @pad must also suit a videocrop, because only
 * elements that pass on any memory lie between them. @pad may face either
 * way. */
gboolean gst_cf_pad_meets_videocrop (GstPad *pad);
