/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/tensorstats.h"
#include "tests/ops/choices.h"

#include <math.h>

#define MAX_AREAS 4
#define MAX_SAMPLES 300000

typedef struct {
  int n_areas;
  CfTensorStats stats[MAX_AREAS];
} Expected;

/* The kinds cover ties, a small deviation beside a large mean, NaN and
 * infinities. */
static double
pick_number (Case *test, int kind)
{
  static const double specials[] = { 0.0, -0.0, NAN, 1e-42, -1, INFINITY,
    -INFINITY };

  switch (kind) {
    case 0:
      return case_double (test, -1e6, 1e6);
    case 1:
      return case_int (test, -9, -7);
    case 2:
      return case_one_in (test, 50) ? NAN : 1e7 + case_int (test, 0, 3);
    case 3:
      return NAN;
    default:
      return specials[case_int (test, 0, kind - 3)];
  }
}

static void
fill (Case *test, CfTensorType type, guint8 *bytes, int n_samples)
{
  int size = cf_tensor_sample_size (type), kind = case_int (test, 0, 9);

  case_tell (test, "type %d, values of kind %d", type, kind);
  for (int i = 0; i < n_samples; i++, bytes += size) {
    /* For float16, the mask leaves only zeros, only the smallest subnormals, or
     * only finite values. */
    guint32 mask = kind < 2 ? 0x80008000
        : kind < 4          ? 0x80038003
        : kind < 7          ? 0xfbfffbff
                            : ~0U;
    guint32 bits = g_rand_int (test->random) & mask;

    if (type == CF_TENSOR_FLOAT32)
      GST_WRITE_FLOAT_LE (bytes, pick_number (test, kind));
    else if (type == CF_TENSOR_FLOAT64)
      GST_WRITE_DOUBLE_LE (bytes, pick_number (test, kind));
    else
      memcpy (bytes, &bits, size);
  }
}

static char *
compare (gconstpointer data, gconstpointer actual)
{
  const Expected *expected = data;
  char *problem = NULL;

  for (int i = 0; !problem && i < expected->n_areas; i++)
    problem = ref_tensorstats_compare (
        &expected->stats[i], (const CfTensorStats *) actual + i);
  return problem;
}

void
check_tensorstats (Case *test)
{
  CfTensorType type = case_int (test, 0, CF_N_TENSOR_TYPES - 1);
  Expected expected = { case_int (test, 1, MAX_AREAS) };
  int width, height;

  case_size_up_to (test, MAX_SAMPLES, &width, &height);

  int n_samples = width * height,
      size = n_samples * cf_tensor_sample_size (type);
  g_autoptr (RefPicture) in =
      ref_picture_new_format (GST_VIDEO_FORMAT_GRAY8, size, 1);
  const CfArea *areas = case_areas (test, expected.n_areas, width, height);
  guint8 *bytes = case_allocate (size);

  fill (test, type, bytes, n_samples);
  for (int i = 0; i < size; i++)
    in->component[0].samples[i] = bytes[i];

  for (int i = 0; i < expected.n_areas; i++) {
    g_autofree guint8 *inside = ref_area_mask (&areas[i], width, height);

    expected.stats[i] = ref_tensorstats (type, bytes, width, n_samples, inside);
  }

  CfTensorStatsParams params = { type, width, areas, expected.n_areas,
    case_new_serial () };
  case_measure (
      test, cf_tensorstats (NULL, NULL, &params), in, &expected, compare);
}
