/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The thread that watches a cudasrc's connection. When that fails or falls
 * silent, it posts the error, or makes a new connection after a pause. */
#pragma once

#include "gst/source/gstcfconnection.h"

typedef struct GstCfSupervisor GstCfSupervisor;

/* Returns whether a source with these settings is reconnected when it is
 * lost. */
gboolean gst_cf_supervisor_would_retry (const GstCfSourceSettings *settings);

/* Makes the first connection, in the PAUSED state. Returns NULL if that has
 * failed for good, and then has posted the error. */
GstCfSupervisor *gst_cf_supervisor_start (const GstCfSourceSettings *settings);

/* Returns whether frames flow only in the PLAYING state. */
gboolean gst_cf_supervisor_is_live (GstCfSupervisor *supervisor);

/* Takes this and later connections to PAUSED or PLAYING. */
void gst_cf_supervisor_set_state (GstCfSupervisor *supervisor, GstState state);

/* Closes the connection, and frees @supervisor. */
void gst_cf_supervisor_stop (GstCfSupervisor *supervisor);
