/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The element that is told when a map or a release of its memory fails. Pools
 * and memory share this, and may outlive the element. */
#pragma once

#include "gst/engine/gstcfengine.h"

typedef struct GstCfOwner GstCfOwner;

GstCfOwner *gst_cf_owner_new (GstElement *element, GstCfFailFunc fail);
GstCfOwner *gst_cf_owner_ref (GstCfOwner *owner);
void gst_cf_owner_unref (GstCfOwner *owner);

/* Takes @error, which is only logged once the element is gone. */
void gst_cf_owner_report (GstCfOwner *owner, GError *error);
