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
copy_rows (const Array *array, guint8 *to, gsize to_pitch, const guint8 *from,
    gsize from_pitch)
{
  for (gsize y = 0; y < array->rows; y++)
    memcpy (to + y * to_pitch, from + y * from_pitch, array->row_bytes);
}

gboolean
loan_may_copy (const LoanTerms *terms, GError **error)
{
  if (!terms->may_copy)
    g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
        "The array needs a copy, as it joins several frames, has padded rows, "
        "or is not the plugin's own memory in the device's primary context");
  return terms->may_copy;
}

static gboolean
lend_copy (HostLoan *self, GstBuffer *const *buffers, int count,
    const Array *array, GError **error)
{
  gsize bytes = array->rows * array->row_bytes;
  guint8 *copy = g_try_malloc_n (count, bytes);

  self->loan = (Loan){ copy, TRUE, end_loan };
  if (!copy)
    g_set_error_literal (error, GST_RESOURCE_ERROR,
        GST_RESOURCE_ERROR_NO_SPACE_LEFT, "There is no memory for the array");
  for (int i = 0; copy && i < count; i++) {
    g_auto (ArrayMapping) from = { 0 };

    if (!array_map (array, buffers[i], GST_MAP_READ, &from, error))
      return FALSE;
    copy_rows (
        array, copy + i * bytes, array->row_bytes, from.data, from.pitch);
  }
  return copy != NULL;
}

static gboolean
lend (HostLoan *self, GstBuffer *const *buffers, int count, const Array *array,
    const LoanTerms *terms, GError **error)
{
  if (count == 1 && !terms->must_copy) {
    if (!array_map (array, buffers[0], GST_MAP_READ, &self->mapping, error))
      return FALSE;
    self->loan = (Loan){ self->mapping.data, FALSE, end_loan };
    if (array_is_dense (array, self->mapping.pitch))
      return TRUE;
    array_unmap (&self->mapping);
  }
  return loan_may_copy (terms, error) &&
      lend_copy (self, buffers, count, array, error);
}

Loan *
loan_on_host (GstBuffer *const *buffers, int count, const Array *array,
    const LoanTerms *terms, GError **error)
{
  HostLoan *self = g_new0 (HostLoan, 1);

  if (lend (self, buffers, count, array, terms, error))
    return &self->loan;
  end_loan (&self->loan);
  return NULL;
}

gboolean
loan_fill_from_host (GstBuffer *buffer, const Array *array, gconstpointer data,
    gsize pitch, GError **error)
{
  g_auto (ArrayMapping) to = { 0 };

  if (!array_map (array, buffer, GST_MAP_WRITE, &to, error))
    return FALSE;
  copy_rows (array, to.data, to.pitch, data, pitch);
  return TRUE;
}
