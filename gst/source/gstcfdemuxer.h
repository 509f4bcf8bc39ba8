/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The connection to a file or a network stream. It takes the container apart,
 * and decodes only the chosen video track. */
#pragma once

#include "gst/source/gstcfconnection.h"

#define GST_TYPE_CF_DEMUXER (gst_cf_demuxer_get_type ())
GType gst_cf_demuxer_get_type (void);
