/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This file computes the curves and the matrix of tone mapping and gamma. PQ
 * and HLG are as in ITU-R BT.2100, the EETF is that of BT.2390, and the SDR
 * display is that of BT.1886. */
#include "kernels/ops/tone/plan.h"

/* The SDR display has a contrast of 1000 to 1. */
#define SDR_BLACK (CF_SDR_WHITE / 1000.0)
#define SDR_GAMMA 2.4

static const double pq_m1 = 2610.0 / 16384, pq_m2 = 2523.0 / 32,
                    pq_c1 = 3424.0 / 4096, pq_c2 = 2413.0 / 128,
                    pq_c3 = 2392.0 / 128;

static double
pq_from_nits (double nits)
{
  double power = pow (nits / CF_PQ_PEAK, pq_m1);

  return nits > 0 ? pow ((pq_c1 + pq_c2 * power) / (1 + pq_c3 * power), pq_m2)
                  : 0;
}

static double
nits_from_pq (double signal)
{
  double power = pow (signal, 1 / pq_m2);

  return CF_PQ_PEAK *
      pow (fmax (power - pq_c1, 0) / (pq_c2 - pq_c3 * power), 1 / pq_m1);
}

typedef double Curve (const CfToneParams *params, double x);

/* Returns SDR light, from 0 at the display's black to 1 at its white. */
static double
light_from_pq (const CfToneParams *params, double signal)
{
  double peak = pq_from_nits (params->peak);
  double white = pq_from_nits (CF_SDR_WHITE) / peak;
  double black = pq_from_nits (SDR_BLACK) / peak;
  double knee = 1.5 * white - 0.5, e = fmin (signal / peak, 1);

  if (e > knee) {
    double t = (e - knee) / (1 - knee);

    e = (2 * t * t * t - 3 * t * t + 1) * knee +
        (t * t * t - 2 * t * t + t) * (1 - knee) +
        (3 * t * t - 2 * t * t * t) * white;
  }

  /* Lifting black also lifts the peak a little, which the gain takes back. */
  double lifted = e + black * (pow (1 - e, 4) - 1);
  double gain = (white - black) / (white + black * (pow (1 - white, 4) - 1));
  return (nits_from_pq ((black + lifted * gain) * peak) -
             nits_from_pq (black * peak)) /
      (CF_SDR_WHITE - SDR_BLACK);
}

static double
light_from_display (const CfToneParams *params, double share_of_peak)
{
  return light_from_pq (params, pq_from_nits (share_of_peak * params->peak));
}

static double
scene_from_hlg (const CfToneParams *params, double signal)
{
  const double a = 0.17883277, b = 0.28466892, c = 0.55991073;

  return signal <= 0.5 ? signal * signal / 3
                       : (exp ((signal - c) / a) + b) / 12;
}

static double
ootf_gain (const CfToneParams *params, double luminance)
{
  double system_gamma = 1.2 + 0.42 * log10 (params->peak / 1000);

  return pow (luminance, fmax (system_gamma - 1, 0));
}

static double
encode (const CfToneParams *params, double x)
{
  if (params->transfer != CF_TRANSFER_SDR) {
    double black = SDR_BLACK / CF_SDR_WHITE, lift = pow (black, 1 / SDR_GAMMA);

    x = (pow (black + x * (1 - black), 1 / SDR_GAMMA) - lift) / (1 - lift);
  }
  return pow (fmax (x, 0), 1 / params->gamma);
}

static CfSegment
chord (Curve *curve, const CfToneParams *params, double start, double end)
{
  double y = curve (params, start);
  double slope = (curve (params, end) - y) / (end - start);

  return (CfSegment){ y - slope * start, slope };
}

static void
tabulate_signal (
    CfSegment *segments, double count, Curve *curve, const CfToneParams *params)
{
  for (int i = 0; i <= count; i++)
    segments[i] = chord (curve, params, i / count, (i + 1) / count);
}

static void
tabulate_light (CfSegment *segments, int octaves, int bits, Curve *curve,
    const CfToneParams *params)
{
  double start = 0;

  for (int i = 0; i < CF_OCTAVE_SEGMENTS (octaves, bits); i++) {
    double end =
        ldexp (1 + ldexp (i % (1 << bits), -bits), (i >> bits) - octaves);

    *segments++ = chord (curve, params, start, end);
    start = end;
  }
  *segments = (CfSegment){ curve (params, 1), 0 };
}

/* With a low peak, PQ's curve has a corner there, which no segment may cut. */
static double
count_decode_segments (const CfToneParams *params)
{
  double peak =
      params->transfer == CF_TRANSFER_PQ ? pq_from_nits (params->peak) : 1;

  return floor (CF_SIGNAL_SEGMENTS * peak) / peak;
}

/* Returns twice the signed area of a triangle in the xy diagram. */
static double
area (const double a[2], const double b[2], const double c[2])
{
  return (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
}

/* Returns the barycentric coordinate of @point for primary @c. */
static double
share (const double primaries[3][2], int c, const double point[2])
{
  return area (point, primaries[(c + 1) % 3], primaries[(c + 2) % 3]) /
      area (primaries[0], primaries[1], primaries[2]);
}

/* Colours add like masses in the xy diagram, where a colour's mass is X + Y +
 * Z. Each channel is scaled so that equal channels give white. */
static void
plan_primaries (CfToneSteps *steps, const double primaries[3][2])
{
  static const double d65[] = { 0.3127, 0.3290 };
  static const double bt709[3][2] = { { 0.64, 0.33 }, { 0.30, 0.60 },
    { 0.15, 0.06 } };

  for (int from = 0; from < 3; from++) {
    double mass = share (primaries, from, d65);

    steps->luminance[from] = mass * primaries[from][1] / d65[1];
    for (int to = 0; to < 3; to++)
      steps->to_bt709[to][from] =
          mass * share (bt709, to, primaries[from]) / share (bt709, to, d65);
  }
}

void
cf_tone_plan_curves (CfToneTask *self, const CfToneParams *params)
{
  const CfToneParams *old = &self->curves_params;
  CfToneCurves *curves = &self->curves;
  CfToneSteps *steps = &self->plan.steps;
  bool is_hdr = params->transfer != CF_TRANSFER_SDR;
  bool is_hlg = params->transfer == CF_TRANSFER_HLG;
  bool same_transfer = params->transfer == old->transfer;
  bool same_mapping = !is_hdr || (same_transfer && params->peak == old->peak);
  bool same_encoding = same_transfer && params->gamma == old->gamma;

  steps->steps |= 1 << CF_TONE_ENCODE;
  if (is_hdr) {
    steps->steps |= 1 << (is_hlg ? CF_TONE_FROM_HLG : CF_TONE_FROM_PQ);
    steps->decode_segments = count_decode_segments (params);
    plan_primaries (steps, params->primaries);
  }

  if (!same_encoding)
    tabulate_light (curves->encode, CF_ENCODE_GRID, encode, params);
  if (!same_mapping)
    tabulate_signal (curves->decode, steps->decode_segments,
        is_hlg ? scene_from_hlg : light_from_pq, params);
  if (!same_mapping && is_hlg) {
    tabulate_light (curves->ootf, CF_OOTF_GRID, ootf_gain, params);
    tabulate_light (curves->eetf, CF_EETF_GRID, light_from_display, params);
  }
  self->curves_serial += !same_encoding || !same_mapping;
  self->curves_params = *params;
}
