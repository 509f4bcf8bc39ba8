/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The parts of the module gstcudafilters._native, which _native.pyi documents,
 * share this. Readers, feeders and samples are passed to Python in capsules.
 * Every call that can block releases the GIL. */
#pragma once

#include "python/native/metas.h"

#define SAMPLE "gstcudafilters.sample"

#define WITHOUT_GIL(statement) \
  G_STMT_START \
  { \
    PyThreadState *thread = PyEval_SaveThread (); \
    statement; \
    PyEval_RestoreThread (thread); \
  } \
  G_STMT_END

extern PyObject *error_type;
extern PyMethodDef reader_functions[], feeder_functions[];

/* This takes ownership of @error, and returns NULL. */
PyObject *raise_error (PyObject *type, GError *error);

PyObject *wrap_sample (GstSample *sample);
