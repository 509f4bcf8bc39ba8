/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A loan keeps an array's memory valid while another library uses it. Nothing
 * overwrites the memory until the loan has ended, and the GPU has finished the
 * work that was queued by then. */
#pragma once

#include "python/native/array.h"

#define LOAN_HOST (-1)

/* In DLPack, this stream number says that the consumer names no stream. */
#define LOAN_NO_STREAM (-1)

typedef struct {
  int device; /* A CUDA device's number, or LOAN_HOST. */
  gintptr stream; /* The CUDA stream on which the consumer reads. */
  gboolean must_copy, may_copy;
} LoanTerms;

typedef struct Loan {
  gpointer data;
  gsize pitch;
  gboolean is_copy;
  /* Frees the loan. It runs on any thread, with or without the GIL. */
  void (*end) (struct Loan *loan);
} Loan;

Loan *loan_on_host (GstBuffer *buffer, const Array *array,
    const LoanTerms *terms, GError **error);

/* The following functions exist only in a build with CUDA. */

/* The loan's memory belongs to the device's primary context, which array
 * libraries use. */
Loan *loan_on_gpu (GstBuffer *buffer, const Array *array,
    const LoanTerms *terms, GError **error);

/* Returns the device that holds @buffer's memory, or LOAN_HOST. */
int loan_find_device (GstBuffer *buffer);
