/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This converts custom metas and events to Python's built-in types. */
#pragma once

#include <Python.h>

#include <gst/gst.h>

/* Returns a dict that maps the name of each custom meta of @buffer to a dict of
 * its fields. */
PyObject *metas_to_dict (GstBuffer *buffer);

/* Empties a queue of GstMessages into a list of dicts. */
PyObject *events_to_list (GQueue *events);

/* Takes ownership of @item. If @item is NULL or cannot be added, this releases
 * @list and sets it to NULL. */
void list_add (PyObject **list, PyObject *item);
