/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This converts custom metas to Python's built-in types. */
#pragma once

#include <Python.h>

#include <gst/gst.h>

/* Returns a dict that maps the name of each custom meta of @buffer to a dict of
 * its fields. */
PyObject *metas_to_dict (GstBuffer *buffer);
