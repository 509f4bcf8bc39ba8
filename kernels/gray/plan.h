/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the gray operation reads and writes, for both back ends. */
#pragma once

#include "kernels/gray/reader.h"
#include "kernels/gray/writer.h"

typedef struct {
  CfGrayReader reader;
  CfGrayWriter writer;
} CfGrayPlan;

#ifndef __CUDACC__
static inline void
cf_gray_plan_init (CfGrayPlan *plan, const CfImage *in, const CfImage *out,
    const CfGrayParams *params)
{
  /* Luma that stays luma keeps its codes, those beyond black and white too. */
  bool keeps_codes = out->format.family == CF_FAMILY_YUV;

  cf_gray_reader_init (&plan->reader, in, params->method, !keeps_codes);
  cf_gray_writer_init (&plan->writer, in, out);
  plan->writer.compresses &= !keeps_codes;
}
#endif
