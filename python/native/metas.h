/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Custom metas as Python's own types. */
#pragma once

#include <Python.h>

#include <gst/gst.h>

/* A dict of the fields of each custom meta of @buffer, by the meta's name. */
PyObject *metas_to_dict (GstBuffer *buffer);
