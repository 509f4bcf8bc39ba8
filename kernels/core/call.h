/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One use of an operation, as a value. An operation's public header needs only
 * this, and so can be read by device code too. */
#pragma once

#include "kernels/core/image.h"

typedef struct CfOperation CfOperation;

typedef struct {
  const CfOperation *operation;
  /* These never overlap. An operation that only measures has no @out. */
  const CfImage *in, *out;
  /* Of the operation's own type. Further operands, such as regions or a map,
   * are given through it. */
  const void *params;
} CfCall;

/* Declares cf_NAME_operation, and cf_NAME(), which makes a call of it. */
#define CF_DECLARE_OPERATION(name, Params) \
  extern const CfOperation cf_##name##_operation; \
  static inline CfCall cf_##name ( \
      const CfImage *in, const CfImage *out, const Params *params) \
  { \
    CfCall call = { &cf_##name##_operation, in, out, params }; \
\
    return call; \
  }
