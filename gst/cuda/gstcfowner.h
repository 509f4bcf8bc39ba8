/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This is a weak reference to the element that is told when mapping or
 * releasing its memory fails. Pools and memory share it, and may outlive the
 * element. */
#pragma once

#include "gst/engine/gstcfengine.h"

typedef struct GstCfOwner GstCfOwner;

GstCfOwner *gst_cf_owner_new (GstElement *element, GstCfFailFunc fail);
GstCfOwner *gst_cf_owner_ref (GstCfOwner *owner);
void gst_cf_owner_unref (GstCfOwner *owner);

/* Takes ownership of @error. If the element is gone, the error is only
 * logged. */
void gst_cf_owner_report (GstCfOwner *owner, GError *error);
