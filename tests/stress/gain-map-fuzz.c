/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Mutates PFM files. The reader must give a whole, finite map, or an error that
 * names the file; where the header is intact, it must give the right one. */
#include "gst/elements/gstcfpixelmap.h"
#include "tests/stress/stress.h"
#include "tests/support/random.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  int width, height;
  gboolean big_endian;
  GString *bytes;
  gsize header_size;
  gboolean only_samples_changed;
} Sample;

static Sample
sample_new (GRand *random)
{
  Sample sample = { .bytes = g_string_new (NULL),
    .only_samples_changed = TRUE };

  sample.width = g_rand_int_range (random, 1, 12);
  sample.height = g_rand_int_range (random, 1, 12);
  sample.big_endian = g_rand_boolean (random);
  g_string_printf (sample.bytes, "Pf\n%d %d\n%s\n", sample.width, sample.height,
      sample.big_endian ? "1.0" : "-1.000000");
  sample.header_size = sample.bytes->len;

  for (int i = 0; i < sample.width * sample.height; i++) {
    float factor = g_rand_double_range (random, 0, 4);

    factor = sample.big_endian ? GFLOAT_TO_BE (factor) : GFLOAT_TO_LE (factor);
    g_string_append_len (sample.bytes, (const char *) &factor, sizeof factor);
  }
  return sample;
}

static void
mutate (Sample *sample, GRand *random)
{
  static const char *const words[] = { " ", "\n", "\r\n", "#", "-", "+", "0",
    ".", "e", "e999", "nan", "inf", "0x", "PF", "%s%n", "\xff\xfe",
    "2147483648", "4294967297", "18446744073709551617", "\x7f\x80",
    "\x80\x7f" };
  GString *bytes = sample->bytes;
  gsize reach = g_rand_boolean (random) ? sample->header_size : bytes->len;
  gsize place = g_rand_int_range (random, 0, MIN (reach, bytes->len) + 1);
  const char *word = PICK (random, words);
  gsize size = bytes->len;

  switch (g_rand_int_range (random, 0, 7)) {
    case 0:
      g_string_truncate (bytes, place);
      break;
    case 1:
      g_string_erase (bytes, place, MIN (size - place, strlen (word)));
      break;
    case 2:
      for (int i = 1 << g_rand_int_range (random, 0, 4) * 3; i > 0; i--)
        g_string_insert (bytes, place, word);
      break;
    case 3:
    case 4:
      g_string_overwrite (bytes, place, word);
      break;
    default:
      if (place < size)
        bytes->str[place] = g_rand_int (random);
  }
  if (place < sample->header_size || bytes->len != size)
    sample->only_samples_changed = FALSE;
}

/* The header and length of @sample must be intact. */
static float
factor_at (const Sample *sample, int index)
{
  int x = index % sample->width, y = sample->height - 1 - index / sample->width;
  gsize offset = sample->header_size + (y * sample->width + x) * sizeof (float);
  float factor;

  memcpy (&factor, sample->bytes->str + offset, sizeof factor);
  return sample->big_endian ? GFLOAT_FROM_BE (factor) : GFLOAT_FROM_LE (factor);
}

/* Returns what is wrong with the reader's answer, or NULL. */
static const char *
judge (const Sample *sample, const CfPixelMap *map)
{
  gboolean is_valid = sample->only_samples_changed;
  int count = sample->width * sample->height;

  for (int i = 0; is_valid && i < count; i++)
    is_valid = isfinite (factor_at (sample, i));
  if (!map)
    return is_valid ? "a valid file is refused" : NULL;

  if (map->width != sample->width || map->height != sample->height)
    return "the map has the wrong size";
  if (sample->bytes->len < count * sizeof (float))
    return "a truncated file is accepted";
  for (int i = 0; i < count; i++) {
    if (!isfinite (map->values[i]))
      return "a factor is not finite";
    if (sample->only_samples_changed && map->values[i] != factor_at (sample, i))
      return "a factor is wrong";
  }
  return NULL;
}

/* Returns whether the file was accepted. */
static gboolean
try_mutant (guint32 seed)
{
  int file = memfd_create ("gain-map", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", file);
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GError) error = NULL;
  Sample sample = sample_new (random);

  for (int i = g_rand_int_range (random, 0, 4); i >= 0; i--)
    mutate (&sample, random);
  g_assert_cmpint (write (file, sample.bytes->str, sample.bytes->len), ==,
      sample.bytes->len);

  CfPixelMap *map =
      gst_cf_pixel_map_load ("gain", path, sample.width, sample.height, &error);
  const char *wrong = judge (&sample, map);

  g_assert_true (!map != !error);
  stress_judge_file (seed, path, error, wrong);

  g_clear_pointer (&map, gst_cf_pixel_map_free);
  g_string_free (sample.bytes, TRUE);
  close (file);
  return !error;
}

TEST (test_gain_map_fuzz)
{
  stress_try_seeds (20000, try_mutant);
}
