/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These functions keep GLib's thread pools, on which GStreamer runs, usable in
 * a forked child. */
#pragma once

#include <glib.h>

/* Ends the pools' idle threads. A child would wait for them for ever. */
void threads_dismiss (void);

/* Makes @count idle threads for the pools, and returns whether GStreamer then
 * gets its work done. From GLib 2.76, a pool asks a thread of the parent to
 * start its threads, unless it finds idle ones. So call this only while no
 * pipeline is changing its state. */
gboolean threads_provide (int count);
