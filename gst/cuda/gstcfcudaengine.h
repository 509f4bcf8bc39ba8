/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gst/cuda/gstcfcontext.h"
#include "gst/engine/gstcfengine.h"

GstCfEngine *gst_cf_cuda_engine_new (GstElement *element,
    const GstCfLinks *links, GstCfContext *context, GstCfFailFunc fail);
