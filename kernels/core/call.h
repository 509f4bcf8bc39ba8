/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A call describes one use of an operation. An operation's public header needs
 * only this file, so device code can include that header too. */
#pragma once

#include "kernels/core/image.h"

typedef struct CfOperation CfOperation;
typedef struct CfImplementation CfImplementation;

typedef struct {
  const CfOperation *operation;
  /* The input and the output never overlap, unless they are the same image; see
   * CfOperation.works_in_place. An operation that only measures has no @out. */
  const CfImage *in, *out;
  /* The parameters have the operation's own type. They also carry any further
   * operands, such as regions or a map. */
  const void *params;
  /* This optional second input has one plane. It is read whole, and must be in
   * the back end's memory already. */
  const CfImage *side;
} CfCall;

/* Declares cf_NAME_operation, its implementations cf_NAME_cpu and cf_NAME_cuda,
 * and cf_NAME(), which makes a call of it. */
#define CF_DECLARE_OPERATION(name, Params) \
  extern const CfOperation cf_##name##_operation; \
  extern const CfImplementation cf_##name##_cpu, cf_##name##_cuda; \
  static inline CfCall cf_##name ( \
      const CfImage *in, const CfImage *out, const Params *params) \
  { \
    CfCall call = { &cf_##name##_operation, in, out, params }; \
\
    return call; \
  }
