/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This posts an element's results, and limits the memory of unread messages. */
#pragma once

#include "gst/analysis/gstcffields.h"

typedef struct GstCfBacklog GstCfBacklog;

GstCfBacklog *gst_cf_backlog_new (void);
void gst_cf_backlog_unref (GstCfBacklog *backlog);

/* Posts @results, unless too much is waiting on the bus. The first
 * time that it leaves one out, it warns. */
void gst_cf_backlog_post (
    GstCfBacklog *backlog, GstElement *element, GstCfShared *results);
