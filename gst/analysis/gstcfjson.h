/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This writes messages as JSON. json-glib 1.6 cannot be used, because it writes
 * invalid numbers such as 1e-08.0. */
#pragma once

#include <gst/gst.h>

/* Appends the fields of @structure as members of an object, each after a comma.
 * A time that is unknown, an infinity and NaN become null. */
void gst_cf_json_append_fields (GString *json, const GstStructure *structure);
