/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/loan.h"

typedef struct {
  Loan loan;
  ArrayMapping mapping;
} HostLoan;

static void
end_loan (Loan *loan)
{
  if (loan->is_copy)
    g_free (loan->data);
  array_unmap (&((HostLoan *) loan)->mapping);
  g_free (loan);
}

static void
replace_with_copy (HostLoan *self, const Array *array)
{
  guint8 *copy = g_malloc_n (array->rows, array->row_bytes);

  for (gsize y = 0; y < array->rows; y++)
    memcpy (copy + y * array->row_bytes,
        self->mapping.data + y * self->mapping.pitch, array->row_bytes);
  array_unmap (&self->mapping);
  self->loan = (Loan){ copy, array->row_bytes, TRUE, end_loan };
}

Loan *
loan_on_host (GstBuffer *buffer, const Array *array, const LoanTerms *terms,
    GError **error)
{
  HostLoan *self = g_new0 (HostLoan, 1);

  if (!array_map (array, buffer, GST_MAP_READ, &self->mapping, error)) {
    g_free (self);
    return NULL;
  }

  self->loan =
      (Loan){ self->mapping.data, self->mapping.pitch, FALSE, end_loan };
  if (terms->must_copy)
    replace_with_copy (self, array);
  return &self->loan;
}
