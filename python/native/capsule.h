/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A loan as a DLPack capsule. */
#pragma once

#include <Python.h>

#include "python/native/loan.h"

/* Takes @loan, which ends when the consumer is done, or if there is none. */
PyObject *capsule_new (
    Loan *loan, const Array *array, int device, gboolean versioned);
