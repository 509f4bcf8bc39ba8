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
  gboolean is_copy;
  /* Frees the loan. It runs on any thread, with or without the GIL. */
  void (*end) (struct Loan *loan);
} Loan;

/* A loan is one dense array, which holds the @count buffers one after another.
 * Each of them is as @array describes. */
Loan *loan_on_host (GstBuffer *const *buffers, int count, const Array *array,
    const LoanTerms *terms, GError **error);

/* Copies rows that are @pitch bytes apart into @buffer. */
gboolean loan_fill_from_host (GstBuffer *buffer, const Array *array,
    gconstpointer data, gsize pitch, GError **error);

/* Returns whether @terms allow a copy, and otherwise sets @error. */
gboolean loan_may_copy (const LoanTerms *terms, GError **error);

/* The following functions exist only in a build with CUDA. */

/* The loan's memory belongs to the device's primary context, which array
 * libraries use. */
Loan *loan_on_gpu (GstBuffer *const *buffers, int count, const Array *array,
    const LoanTerms *terms, GError **error);

/* This reads the rows on the legacy default stream of @device's primary
 * context, and waits, because their owner may change them afterwards. */
gboolean loan_fill_from_gpu (GstBuffer *buffer, const Array *array,
    gconstpointer data, gsize pitch, int device, GError **error);

/* Until its result is released, the memory of ended loans on @device is kept
 * for later ones. The result is NULL if there is nothing to keep. */
gpointer loan_keep_memory (int device);
void loan_release_memory (gpointer kept);

/* Returns the device that holds @buffer's memory, or LOAN_HOST. */
int loan_find_device (GstBuffer *buffer);
