/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/npp-calls.h"

#include "kernels/ops/blobs/blobs.h"
#include "kernels/ops/box/box.h"
#include "kernels/ops/canny/canny.h"
#include "kernels/ops/edges/edges.h"
#include "kernels/ops/convert/convert.h"
#include "kernels/ops/warp/warp.h"

#include <math.h>

static const NppiPoint origin = { 0, 0 };

static NppStatus
gray (const Call *call, const void *in, void *out)
{
  return (call->format == GST_VIDEO_FORMAT_RGB ? nppiRGBToGray_8u_C3C1R_Ctx
                                               : nppiRGBToGray_8u_AC4C1R_Ctx) (
      in, call->in_step, out, call->out_step, call->size, call->context);
}

NppStatus
npp_gradient (const Call *call, const void *in, void *out)
{
  const CfEdgesParams *params = call->workload->params;

  return (params->op == CF_EDGES_SOBEL
          ? nppiGradientVectorSobelBorder_8u16s_C1R_Ctx
          : nppiGradientVectorPrewittBorder_8u16s_C1R_Ctx) (in, call->in_step,
      call->size, origin, NULL, 0, NULL, 0, out, call->out_step, NULL, 0,
      call->size, NPP_MASK_SIZE_3_X_3,
      params->norm == CF_EDGES_L1 ? nppiNormL1 : nppiNormL2,
      NPP_BORDER_REPLICATE, call->context);
}

NppStatus
npp_canny (const Call *call, const void *in, void *out)
{
  const CfCannyParams *params = call->workload->params;

  return nppiFilterCannyBorder_8u_C1R_Ctx (in, call->in_step, call->size,
      origin, out, call->out_step, call->size, NPP_FILTER_SOBEL,
      NPP_MASK_SIZE_3_X_3, params->low_threshold, params->high_threshold,
      params->norm == CF_EDGES_L1 ? nppiNormL1 : nppiNormL2,
      NPP_BORDER_REPLICATE, call->scratch, call->context);
}

NppStatus
npp_distance (const Call *call, const void *in, void *out)
{
  return nppiDistanceTransformPBA_8u16u_C1R_Ctx ((Npp8u *) in, call->in_step,
      128, 255, NULL, 0, NULL, 0, NULL, 0, out, call->out_step, call->size,
      call->scratch, call->context);
}

/* NPP only labels the pixels, and computes no statistics. It joins pixels with
 * equal sample values, so the work is comparable only on a two-level
 * picture. */
NppStatus
npp_labels (const Call *call, const void *in, void *out)
{
  const CfBlobsParams *params = call->workload->params;

  return nppiLabelMarkersUF_8u32u_C1R_Ctx ((Npp8u *) in, call->in_step, out,
      call->out_step, call->size,
      params->connectivity == 4 ? nppiNormL1 : nppiNormInf, call->scratch,
      call->context);
}

/* NPP only thresholds the pixels here, and labels none. */
static NppStatus
local_threshold (const Call *call, const void *in, void *out)
{
  const CfBlobsParams *params = call->workload->params;
  NppiSize window = { 2 * params->radius + 1, 2 * params->radius + 1 };

  return nppiFilterThresholdAdaptiveBoxBorder_8u_C1R_Ctx (in, call->in_step,
      call->size, origin, out, call->out_step, call->size, window,
      -params->contrast, UINT8_MAX, 0, NPP_BORDER_REPLICATE, call->context);
}

/* Calls the variant of a function for the format's samples and channels. */
#define BY_FORMAT(call, name, ...) \
  ((call)->format == GST_VIDEO_FORMAT_GRAY8 ? name##_8u_C1R_Ctx (__VA_ARGS__) \
          : (call)->format == GST_VIDEO_FORMAT_GRAY16_LE \
          ? name##_16u_C1R_Ctx (__VA_ARGS__) \
          : (call)->format == GST_VIDEO_FORMAT_RGB \
          ? name##_8u_C3R_Ctx (__VA_ARGS__) \
          : name##_8u_C4R_Ctx (__VA_ARGS__))

NppStatus
npp_box (const Call *call, const void *in, void *out)
{
  int radius = ((const CfWindowParams *) call->workload->params)->radius_x;
  NppiSize window = { 2 * radius + 1, 2 * radius + 1 };
  NppiPoint anchor = { radius, radius };

  if (call->scratch)
    return nppiFilterBoxBorderAdvanced_8u_C1R_Ctx (in, call->in_step,
        call->size, origin, out, call->out_step, call->size, window, anchor,
        NPP_BORDER_REPLICATE, call->scratch, call->context);
  return BY_FORMAT (call, nppiFilterBoxBorder, in, call->in_step, call->size,
      origin, out, call->out_step, call->size, window, anchor,
      NPP_BORDER_REPLICATE, call->context);
}

/* The parameters of every filter over a window begin with a CfWindowParams. */
int
npp_window_radius (const Call *call)
{
  return ((const CfWindowParams *) call->workload->params)->radius_x;
}

/* The weights, in the scratch memory, do not affect the time. */
NppStatus
npp_gaussian (const Call *call, const void *in, void *out)
{
  int radius = npp_window_radius (call);

  if (radius <= 2)
    return nppiFilterGaussBorder_8u_C1R_Ctx (in, call->in_step, call->size,
        origin, out, call->out_step, call->size,
        radius == 1 ? NPP_MASK_SIZE_3_X_3 : NPP_MASK_SIZE_5_X_5,
        NPP_BORDER_REPLICATE, call->context);
  return nppiFilterGaussAdvancedBorder_8u_C1R_Ctx (in, call->in_step,
      call->size, origin, out, call->out_step, call->size, 2 * radius + 1,
      (const Npp32f *) call->scratch, NPP_BORDER_REPLICATE, call->context);
}

/* NPP's median has no border mode, so the outer rows are left out. At the ends
 * of the other rows, windows wrap into the next row, which keeps the rows
 * aligned. */
NppStatus
npp_median (const Call *call, const void *in, void *out)
{
  int radius = npp_window_radius (call), rim = radius + 1;

  return nppiFilterMedian_8u_C1R_Ctx ((const Npp8u *) in + rim * call->in_step,
      call->in_step, out, call->out_step,
      (NppiSize){ call->size.width, call->size.height - 2 * rim },
      (NppiSize){ 2 * radius + 1, 2 * radius + 1 },
      (NppiPoint){ radius, radius }, call->scratch, call->context);
}

static NppStatus
dilate (const Call *call, const void *in, void *out)
{
  int radius = npp_window_radius (call);

  if (radius == 1)
    return nppiDilate3x3Border_8u_C1R_Ctx (in, call->in_step, call->size,
        origin, out, call->out_step, call->size, NPP_BORDER_REPLICATE,
        call->context);
  return nppiFilterMaxBorder_8u_C1R_Ctx (in, call->in_step, call->size, origin,
      out, call->out_step, call->size,
      (NppiSize){ 2 * radius + 1, 2 * radius + 1 },
      (NppiPoint){ radius, radius }, NPP_BORDER_REPLICATE, call->context);
}

/* A gain of 1.5 is a multiplication by 3, and a right shift by 1 bit. */
static NppStatus
gain (const Call *call, const void *in, void *out)
{
  static const Npp8u factors[] = { 3, 3, 3, 2 };

  if (call->format == GST_VIDEO_FORMAT_GRAY8)
    return nppiMulC_8u_C1RSfs_Ctx (in, call->in_step, 3, out, call->out_step,
        call->size, 1, call->context);
  if (call->format == GST_VIDEO_FORMAT_GRAY16_LE)
    return nppiMulC_16u_C1RSfs_Ctx (in, call->in_step, 3, out, call->out_step,
        call->size, 1, call->context);
  return (call->format == GST_VIDEO_FORMAT_RGB ? nppiMulC_8u_C3RSfs_Ctx
                                               : nppiMulC_8u_C4RSfs_Ctx) (in,
      call->in_step, factors, out, call->out_step, call->size, 1,
      call->context);
}

static NppStatus
resize (const Call *call, const void *in, void *out)
{
  static const int modes[] = {
    [CF_SCALE_LINEAR] = NPPI_INTER_LINEAR,
    [CF_SCALE_NEAREST] = NPPI_INTER_NN,
    [CF_SCALE_AREA] = NPPI_INTER_SUPER,
    [CF_SCALE_CUBIC] = NPPI_INTER_CUBIC,
    [CF_SCALE_LANCZOS] = NPPI_INTER_LANCZOS,
  };
  NppiSize size = { call->workload->out.width, call->workload->out.height };
  NppiRect from = { 0, 0, call->size.width, call->size.height };
  NppiRect to = { 0, 0, size.width, size.height };

  return BY_FORMAT (call, nppiResize, in, call->in_step, call->size, from, out,
      call->out_step, size, to,
      modes[((const CfConvertParams *) call->workload->params)->scale.method],
      call->context);
}

NppStatus
npp_extremes (const Call *call, const void *in, void *out)
{
  void *min = call->scratch, *max = call->scratch + 16;
  void *min_at = call->scratch + 32, *max_at = call->scratch + 48;
  guint8 *scratch = call->scratch + RESULT_BYTES;

  if (call->format == GST_VIDEO_FORMAT_GRAY16_LE)
    return nppiMinMaxIndx_16u_C1R_Ctx (in, call->in_step, call->size, min, max,
        min_at, max_at, scratch, call->context);
  return nppiMinMaxIndx_8u_C1R_Ctx (in, call->in_step, call->size, min, max,
      min_at, max_at, scratch, call->context);
}

NppStatus
npp_histogram (const Call *call, const void *in, void *out)
{
  return nppiHistogramEven_8u_C1R_Ctx (in, call->in_step, call->size,
      (Npp32s *) call->scratch, 257, 0, 256, call->scratch + RESULT_BYTES,
      call->context);
}

static NppStatus
nv12_to_rgb (const Call *call, const void *in, void *out)
{
  const Npp8u *planes[] = { in,
    (const Npp8u *) in + call->workload->in.offset[1] };

  return nppiNV12ToRGB_8u_P2C3R_Ctx (
      planes, call->in_step, out, call->out_step, call->size, call->context);
}

static NppStatus
rgb_to_i420 (const Call *call, const void *in, void *out)
{
  GstVideoInfo info = call->workload->out;
  Npp8u *planes[] = { out, (Npp8u *) out + info.offset[1],
    (Npp8u *) out + info.offset[2] };

  return nppiRGBToYCbCr420_8u_C3P3R_Ctx (
      in, call->in_step, planes, info.stride, call->size, call->context);
}

static NppStatus
demosaic (const Call *call, const void *in, void *out)
{
  return nppiCFAToRGB_8u_C1C3R_Ctx (in, call->in_step, call->size,
      (NppiRect){ 0, 0, call->size.width, call->size.height }, out,
      call->out_step, NPPI_BAYER_RGGB, NPPI_INTER_UNDEFINED, call->context);
}

/* A transpose has the same memory traffic as a rotation by 90 degrees. */
static NppStatus
transpose (const Call *call, const void *in, void *out)
{
  return BY_FORMAT (call, nppiTranspose, in, call->in_step, out, call->out_step,
      call->size, call->context);
}

/* The input also serves as the palette, because the colours do not matter. */
static NppStatus
palette (const Call *call, const void *in, void *out)
{
  return nppiLUTPalette_8u32u_C1R_Ctx (
      in, call->in_step, out, call->out_step, call->size, in, 8, call->context);
}

static NppStatus
perspective (const Call *call, const void *in, void *out)
{
  const CfWarpMap *map = &((const CfWarpParams *) call->workload->params)->map;
  CfHomography back = cf_homography_then (map->to_ray, map->to_input);
  NppiRect all = { 0, 0, call->size.width, call->size.height };

  return BY_FORMAT (call, nppiWarpPerspectiveBack, in, call->size,
      call->in_step, all, out, call->out_step, all, back.row, NPPI_INTER_LINEAR,
      call->context);
}

/* The scratch memory holds all x, and then all y. */
NppStatus
npp_remap (const Call *call, const void *in, void *out)
{
  const Npp32f *x = (const Npp32f *) call->scratch;
  const Npp32f *y = x + (gsize) call->size.width * call->size.height;
  int step = call->size.width * sizeof *x;

  return BY_FORMAT (call, nppiRemap, in, call->size, call->in_step,
      (NppiRect){ 0, 0, call->size.width, call->size.height }, x, step, y, step,
      out, call->out_step, call->size, NPPI_INTER_LINEAR, call->context);
}

/* NPP interpolates trilinearly. Its table is in the scratch memory, and the
 * colours do not affect the time. */
NppStatus
npp_color_cube (const Call *call, const void *in, void *out)
{
  int sizes[] = { CUBE_SIZE, CUBE_SIZE, CUBE_SIZE };
  Npp8u levels[CUBE_SIZE], *axes[] = { levels, levels, levels };

  for (int i = 0; i < CUBE_SIZE; i++)
    levels[i] = i * UINT8_MAX / (CUBE_SIZE - 1);
  return nppiLUT_Trilinear_8u_C4R_Ctx (in, call->in_step, out, call->out_step,
      call->size, (Npp32u *) call->scratch, axes, sizes, call->context);
}

CallFunc *
npp_find_function (const Workload *workload)
{
  static const struct {
    const char *pattern; /* It matches the recipe's name and the format. */
    CallFunc *function;
  } functions[] = {
    { "^gray RGBA?$", gray },
    { "^(sobel|prewitt|sobel-l2) GRAY8$", npp_gradient },
    { "^canny-0.* GRAY8$", npp_canny },
    /* NPP faults on a frame without sites. */
    { "^distance(-noise)? GRAY8$", npp_distance },
    { "^blobs(-flat|-spiral|-squares-.)? GRAY8$", npp_labels },
    { "^blobs-local-15 GRAY8$", local_threshold },
    { "^(box-1 (GRAY16_LE|RGBA?)|box-[0-9]+ GRAY8)$", npp_box },
    { "^gaussian-(1|2|15) GRAY8$", npp_gaussian },
    { "^median-[123] GRAY8$", npp_median },
    { "^dilate-[17] GRAY8$", dilate },
    { "^gain (GRAY.*|RGBA?)$", gain },
    { "^(linear|nearest|area|cubic|lanczos|upscale) (GRAY.*|RGBA?)$", resize },
    { "^minmax (GRAY.*|NV12)$", npp_extremes },
    { "^minmax-histogram GRAY8$", npp_histogram },
    { "^to-rgb NV12$", nv12_to_rgb },
    { "^to-i420 RGB$", rgb_to_i420 },
    { "^to-rgb rggb$", demosaic },
    { "^rotate (GRAY8|RGBA?)$", transpose },
    { "^inferno GRAY8$", palette },
    { "^warp-perspective (GRAY8|RGBA)$", perspective },
    { "^warp-lens (GRAY.*|RGBA?)$", npp_remap },
    { "^lut-33.* RGBA$", npp_color_cube },
  };
  g_autofree char *name = g_strjoin (
      " ", workload->name, GST_VIDEO_INFO_NAME (&workload->in), NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++) {
    if (g_regex_match_simple (functions[i].pattern, name, 0, 0))
      return functions[i].function;
  }
  return NULL;
}
