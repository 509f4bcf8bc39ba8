/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernels/ops/scopes/plan.h"

#include <math.h>

/* Converts @row to fixed point, so that a sum is rounded to nearest. The
 * constant is chosen to give exactly @at_gray for gray, whose components are 0,
 * @neutral and @neutral. */
static void
fix_row (const double row[4], int neutral, int at_gray, int bits, int32_t *to)
{
  for (int i = 0; i < 3; i++)
    to[i] = lrint (ldexp (row[i], bits));
  to[3] = (at_gray << bits) + (1 << (bits - 1)) - (to[1] + to[2]) * neutral;
}

static void
find_matrices (CfScopesPlan *plan)
{
  const CfImage *in = &plan->in;
  bool is_yuv = in->format.family == CF_FAMILY_YUV;
  int neutral = is_yuv ? cf_format_neutral_chroma (&in->format) : 0;
  CfImage rgb = *in;
  const CfImage yuv = { { CF_FAMILY_YUV, .depth = 8 },
    .kr = is_yuv ? in->kr : 0.299F, .kb = is_yuv ? in->kb : 0.114F };

  rgb.format.family = CF_FAMILY_RGB;
  CfColorMatrix to_rgb = cf_color_matrix (in, &rgb);
  CfColorMatrix to_yuv = cf_color_matrix (in, &yuv);

  for (int c = 0; c < 3; c++)
    fix_row (to_rgb.row[c], neutral, 0, CF_SCOPES_RGB_BITS, plan->to_rgb[c]);
  for (int i = 0; i < 2; i++) {
    double *row = to_yuv.row[1 + i];

    for (int k = 0; k < 3; k++)
      row[k] *= (double) CF_SCOPES_BINS_PER_UNIT / UINT8_MAX;
    fix_row (
        row, neutral, CF_SCOPES_BINS / 2, CF_SCOPES_BIN_BITS, plan->to_bin[i]);
  }
}

static gboolean
configure (CfTask *task, GError **error)
{
  CfScopesPlan *plan = &((CfScopesTask *) task)->plan;
  const CfImage *in = task->call.in;
  const CfRect whole = { 0, 0, in->width, in->height };

  *plan = (CfScopesPlan){
    .params = *(const CfScopesParams *) task->call.params,
    .in = *in,
    .out = task->call.out->plane[0],
    .column_shift = cf_scopes_column_shift (in->width),
    .n_columns = cf_scopes_columns (in->width),
  };
  for (int c = 0; c < cf_format_colors (&in->format); c++)
    plan->view[c] = cf_view_new (in, c, &whole, (CfOrientation){ 0 });
  find_matrices (plan);
  return TRUE;
}

static CfFootprint
find_footprint (const CfCall *call)
{
  const CfScopesParams *params = call->params;

  return params->scopes == CF_SCOPE_WAVEFORM ? cf_footprint_gray (call)
                                             : cf_footprint_whole (call->in);
}

const CfOperation cf_scopes_operation = { "scopes", sizeof (CfScopesTask),
  configure, &cf_scopes_cpu, CF_IF_CUDA (&cf_scopes_cuda), find_footprint };
