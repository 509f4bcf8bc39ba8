/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The top meson.build lists the elements' names, without the prefix "cuda". */
#pragma once

#include "config.h"

#include "gst/base/gstcffilter.h"
#include "gst/base/gstcfsettings.h"

#define GST_CF_AUTHOR "The gst-cudafilters developers"

#define GST_CF_DECLARE_ELEMENT(name) GST_ELEMENT_REGISTER_DECLARE (cuda##name);
CF_FOR_EACH_ELEMENT (GST_CF_DECLARE_ELEMENT)
GST_CF_DECLARE_ELEMENT (src)
