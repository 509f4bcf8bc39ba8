/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/tone.h"

#include "gst/engine/gstcfformat.h"
#include "tests/ops/choices.h"

#define FORMATS \
  GST_CF_FORMATS ", NV12, NV12, P010_10LE, P010_10LE, I420, I420_10LE, YUY2, " \
                 "RGB, RGBA, GRAY8, GRAY16_LE"

static void
choose_domain (Case *test, CfLutPart *part)
{
  for (int c = 0; c < 3; c++) {
    part->low[c] = case_double (test, -0.2, 0.2);
    part->high[c] = case_double (test, 0.8, 1.5);
  }
}

/* A cube of 33 points does not fit into every GPU's shared memory, and one of
 * 40 fits into none. The strongest LUTs cannot be packed. */
static CfLut *
choose_lut (Case *test)
{
  static const int curves_sizes[] = { 2, 3, 17, 256, 1024, 4096 };
  static const int cube_sizes[] = { 2, 2, 3, 3, 5, 5, 9, 16, 17, 33, 40 };
  static const double strengths[] = { 0, 0.1, 0.1, 0.2, 0.2, 0.7 };
  int kind = case_int (test, 0, 5);
  double strength = CASE_PICK (test, strengths);
  CfLut *lut = ref_lut_new (kind < 2 ? CASE_PICK (test, curves_sizes) : 0,
      kind > 0 ? CASE_PICK (test, cube_sizes) : 0, strength);

  if (case_one_in (test, 3)) {
    choose_domain (test, &lut->curves);
    choose_domain (test, &lut->cube);
  }
  case_tell (test, "curves of %d, a cube of %d, strength %g, red from %g",
      lut->curves.size, lut->cube.size, strength, lut->cube.low[0]);
  return lut;
}

static CfToneParams
choose_params (Case *test)
{
  static const double peaks[] = { 1000, 1000, 203, 400, 4000, 10000 };
  static const double gammas[] = { 0.1, 0.45, 0.8, 1.2, 2.2, 10 };
  static const double display_p3[3][2] = { { 0.68, 0.32 }, { 0.265, 0.69 },
    { 0.15, 0.06 } };
  CfToneParams params = { .primaries = REF_BT2020_PRIMARIES, .gamma = 1 };

  params.peak = CASE_PICK (test, peaks);
  if (case_one_in (test, 2))
    params.transfer = case_int (test, CF_TRANSFER_PQ, CF_TRANSFER_HLG);
  if (case_one_in (test, 4))
    memcpy (params.primaries, display_p3, sizeof display_p3);
  if (case_one_in (test, 3))
    params.gamma = CASE_PICK (test, gammas);
  case_tell (test, "transfer %d, peak %g, red at x = %g, gamma %g",
      params.transfer, params.peak, params.primaries[0][0], params.gamma);
  return params;
}

void
check_tone (Case *test)
{
  g_autoptr (RefPicture) in =
      case_input (test, case_format_from (test, FORMATS),
          case_one_in (test, 200) ? 3 << 20 : 8000);
  const GstVideoFormatInfo *format =
      case_one_in (test, 3) ? in->info.finfo : case_format_from (test, FORMATS);
  g_autoptr (RefPicture) blank = case_blank_picture (
      test, format->format, in->info.width, in->info.height);
  CfToneParams params = choose_params (test);
  g_autofree CfLut *lut = case_one_in (test, 2) ? choose_lut (test) : NULL;

  params.lut = lut;
  case_fill (test, in);

  g_autoptr (RefPicture) expected = ref_tone (in, &blank->info, &params);
  G_GNUC_UNUSED g_autoptr (RefPicture) result =
      case_filter (test, cf_tone (NULL, NULL, &params), in, expected,
          ref_tone_tolerance (in, expected, &params));
}
