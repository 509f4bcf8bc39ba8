/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An array's bytes while another library has them. Nothing overwrites them
 * until the loan has ended, and the card has done the work queued by then. */
#pragma once

#include "python/native/array.h"

#define LOAN_HOST (-1)

/* DLPack's name for a consumer that gives no stream to order. */
#define LOAN_NO_STREAM (-1)

typedef struct {
  int device; /* a CUDA device's number, or LOAN_HOST */
  gintptr stream; /* on which the consumer reads */
  gboolean must_copy, may_copy;
} LoanTerms;

typedef struct Loan {
  gpointer data;
  gsize pitch;
  gboolean is_copy;
  /* Frees the loan. It runs on any thread, with or without Python's lock. */
  void (*end) (struct Loan *loan);
} Loan;

Loan *loan_on_host (GstBuffer *buffer, const Array *array,
    const LoanTerms *terms, GError **error);

/* The rest is in a build with CUDA. */

/* The memory is of the device's primary context, which array libraries use. */
Loan *loan_on_card (GstBuffer *buffer, const Array *array,
    const LoanTerms *terms, GError **error);

/* The device whose memory @buffer has, or LOAN_HOST. */
int loan_find_device (GstBuffer *buffer);
