/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/denoise.h"

#include <math.h>

static gsize
count_samples (const RefPicture *picture, int c)
{
  return (gsize) picture->component[c].width * picture->component[c].height;
}

void
ref_average_clear (RefAverage *average)
{
  for (gsize c = 0; c < G_N_ELEMENTS (average->means); c++)
    g_free (average->means[c]);
  *average = (RefAverage){ 0 };
}

RefPicture *
ref_average_add (RefAverage *average, const RefPicture *in, int frames,
    GstVideoFormat format)
{
  RefPicture *out =
      ref_picture_new_like (in, format, in->info.width, in->info.height);
  double scale =
      (double) ref_picture_max_value (out) / ref_picture_max_value (in);

  average->count = MIN (average->count + 1, frames);
  for (int c = 0; c < in->n_components; c++) {
    if (!average->means[c])
      average->means[c] = g_new0 (double, count_samples (in, c));
    for (gsize i = 0; i < count_samples (in, c); i++) {
      double *mean = &average->means[c][i];

      *mean += (in->component[c].samples[i] - *mean) / average->count;
      out->component[c].samples[i] = lround (*mean * scale);
    }
  }
  return out;
}

/* Each value of the noise is the sum of a random word's four bytes. */
RefPicture *
ref_add_noise (const RefPicture *clean, double deviation, guint32 seed)
{
  const double sum_mean = 510, sum_deviation = 147.8;
  RefPicture *noisy = ref_picture_copy (clean);
  int max_value = ref_picture_max_value (clean);
  double scale = deviation / sum_deviation;

  for (int c = 0; c < MIN (clean->n_components, 3); c++) {
    guint16 *samples = noisy->component[c].samples;
    guint32 start = (seed * 4 + c) * 2654435761U;

    for (gsize i = 0, count = count_samples (clean, c); i < count; i++) {
      guint32 word = start + (guint32) i;

      word = (word ^ word >> 16) * 0x85ebca6b;
      word = (word ^ word >> 13) * 0xc2b2ae35;
      word ^= word >> 16;

      int sum =
          (word & 255) + (word >> 8 & 255) + (word >> 16 & 255) + (word >> 24);
      int value = (int) (samples[i] + (sum - sum_mean) * scale + 0.5);
      samples[i] = CLAMP (value, 0, max_value);
    }
  }
  return noisy;
}

RefError
ref_measure_error (
    const RefPicture *truth, const RefPicture *actual, int c, CfRect rect)
{
  const RefComponent *plane = &truth->component[c];
  int right = cf_subsampled (rect.x + rect.width, plane->x_shift);
  int bottom = cf_subsampled (rect.y + rect.height, plane->y_shift);
  double sum = 0, squares = 0, count = 0;
  int largest = 0;

  for (int y = rect.y >> plane->y_shift; y < bottom; y++) {
    for (int x = rect.x >> plane->x_shift; x < right; x++) {
      int error = REF_SAMPLE (actual, c, x, y) - REF_SAMPLE (truth, c, x, y);

      sum += error;
      squares += (double) error * error;
      largest = MAX (largest, ABS (error));
      count++;
    }
  }
  return (RefError){ sum / count, sqrt (squares / count), largest };
}
