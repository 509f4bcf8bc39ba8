/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This wraps a Loan in a DLPack capsule, and reads the capsules of others. */
#pragma once

#include <Python.h>

#include "python/native/loan.h"

/* Takes ownership of @loan. The loan ends when the consumer calls the deleter,
 * or when the capsule is destroyed without having been consumed. */
PyObject *capsule_new (
    Loan *loan, const Array *array, int device, gboolean versioned);

/* Returns the address, the type, the shape and the strides of another library's
 * array. The capsule is not consumed, and keeps the array alive. */
PyObject *capsule_describe (PyObject *capsule);
