/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gst/engine/gstcfengine.h"

GstCfEngine *gst_cf_cpu_engine_new (
    GstElement *element, const GstCfLinks *links);
