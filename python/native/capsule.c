/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/capsule.h"

typedef struct {
  Loan *loan;
  DlpackLegacy legacy;
  DlpackVersioned versioned;
  int64_t shape[ARRAY_MAX_DIMENSIONS], strides[ARRAY_MAX_DIMENSIONS];
} Export;

static void
export_free (Export *self)
{
  self->loan->end (self->loan);
  g_free (self);
}

static void
delete_legacy (DlpackLegacy *legacy)
{
  export_free (legacy->owner);
}

static void
delete_versioned (DlpackVersioned *versioned)
{
  export_free (versioned->owner);
}

/* A consumer renames the capsule, and calls the deleter itself. */
static void
destroy_capsule (PyObject *capsule)
{
  if (PyCapsule_IsValid (capsule, DLPACK_LEGACY_CAPSULE))
    delete_legacy (PyCapsule_GetPointer (capsule, DLPACK_LEGACY_CAPSULE));
  else if (PyCapsule_IsValid (capsule, DLPACK_VERSIONED_CAPSULE))
    delete_versioned (PyCapsule_GetPointer (capsule, DLPACK_VERSIONED_CAPSULE));
}

PyObject *
capsule_new (Loan *loan, const Array *array, int device, gboolean versioned)
{
  Export *self = g_new0 (Export, 1);
  DlpackTensor tensor = {
    .data = loan->data,
    .device_type = device == LOAN_HOST ? DLPACK_CPU : DLPACK_CUDA,
    .device_id = device == LOAN_HOST ? 0 : device,
    .n_dimensions = array->n_dimensions,
    .type = array->type,
    .shape = self->shape,
    .strides = self->strides,
  };

  memcpy (self->shape, array->shape, sizeof self->shape);
  for (int64_t i = array->n_dimensions - 1, stride = 1; i >= 0; i--) {
    self->strides[i] = stride;
    stride *= array->shape[i];
  }
  self->loan = loan;
  self->legacy = (DlpackLegacy){ tensor, self, delete_legacy };
  self->versioned = (DlpackVersioned){ 1, 0, self, delete_versioned,
    loan->is_copy ? DLPACK_IS_COPIED : DLPACK_READ_ONLY, tensor };

  PyObject *capsule = versioned
      ? PyCapsule_New (
            &self->versioned, DLPACK_VERSIONED_CAPSULE, destroy_capsule)
      : PyCapsule_New (&self->legacy, DLPACK_LEGACY_CAPSULE, destroy_capsule);
  if (!capsule)
    export_free (self);
  return capsule;
}

static PyObject *
numbers_to_tuple (const int64_t *numbers, int count)
{
  PyObject *tuple = numbers ? PyTuple_New (count) : Py_NewRef (Py_None);

  for (int i = 0; numbers && tuple && i < count; i++) {
    PyObject *number = PyLong_FromLongLong (numbers[i]);

    if (!number || PyTuple_SetItem (tuple, i, number) < 0)
      Py_CLEAR (tuple);
  }
  return tuple;
}

PyObject *
capsule_describe (PyObject *capsule)
{
  DlpackLegacy *legacy = PyCapsule_GetPointer (capsule, DLPACK_LEGACY_CAPSULE);

  if (!legacy)
    return NULL;

  const DlpackTensor *tensor = &legacy->tensor;
  return Py_BuildValue ("N(ii)NN",
      PyLong_FromVoidPtr ((char *) tensor->data + tensor->byte_offset),
      tensor->type.code, tensor->type.bits * tensor->type.lanes,
      numbers_to_tuple (tensor->shape, tensor->n_dimensions),
      numbers_to_tuple (tensor->strides, tensor->n_dimensions));
}
