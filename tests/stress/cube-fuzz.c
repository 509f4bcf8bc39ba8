/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Mutates .cube files. The reader must give a LUT that the CPU back end can
 * apply, or an error that names the file. A file that was only written in
 * another way must give the right LUT. */
#include "gst/elements/gstcfcube.h"
#include "gst/engine/gstcfformat.h"
#include "tests/reference/tone.h"
#include "tests/stress/stress.h"
#include "tests/support/random.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

static void
restyle (GString *text, GRand *random)
{
  static const char *const starts[] = { "", "\xef\xbb\xbf", "# 1 2 3\n\n",
    "TITLE \"A #1 look, \xe9\"\n", "domain_min 0 0 0\nDOMAIN_MAX 1.0 1 1e0\n",
    "LUT_3D_INPUT_RANGE 0.0 1.0\n" };
  static const char *const spaces[] = { " ", "\t", "   " };
  static const char *const line_ends[] = { "\n", "\r\n", "\r", " \n\n  ",
    " # 4\n" };

  if (one_in (random, 2))
    g_string_truncate (text, text->len - 1);
  g_string_prepend (text, PICK (random, starts));
  g_string_replace (text, " ", PICK (random, spaces), 0);
  g_string_replace (text, "\n", PICK (random, line_ends), 0);
}

static void
mutate (GString *text, GRand *random)
{
  static const char *const words[] = { " ", "\n", "\r", "#", "-", "0", "9", ".",
    ",", "e9", "e999", "e-99", "nan", "inf", "0x", "%s%n", "\xff\xfe", "\"",
    "4294967298", "\nLUT_3D_SIZE 129\n", "\nLUT_1D_SIZE 2\n", "\nTITLE",
    "\nDOMAIN_MAX 1e-6 1e6 1\n", "\nDOMAIN_MIN 1 1 1\n",
    "\nLUT_1D_INPUT_RANGE -1e6 -999999\n", "\n1e6 -1e6 0\n" };
  gsize reach = one_in (random, 2) ? MIN (text->len, 30) : text->len;
  gsize place = random_int (random, 0, reach);
  const char *word = PICK (random, words);

  switch (random_int (random, 0, 5)) {
    case 0:
      g_string_truncate (text, place);
      break;
    case 1:
      g_string_erase (text, place, MIN (text->len - place, strlen (word)));
      break;
    case 2:
    case 3:
      for (int i = one_in (random, 8) ? 500 : 1; i > 0; i--)
        g_string_insert (text, place, word);
      break;
    case 4:
      g_string_overwrite (text, place, word);
      break;
    default:
      if (place < text->len)
        text->str[place] = g_rand_int (random);
  }
}

static gboolean
same_part (const CfLutPart *a, const CfLutPart *b, int n_points)
{
  gboolean same = a->size == b->size;

  for (int c = 0; c < 3; c++)
    same &= a->low[c] == b->low[c] && a->high[c] == b->high[c];
  for (int i = 0; same && i < 3 * n_points; i++)
    same = a->values[i] == b->values[i];
  return same;
}

/* Returns whether @lut gives the reference's colours. A sanitizer also sees any
 * look-up outside the table. */
static gboolean
can_apply (const CfLut *lut, CfBackend *cpu, guint32 seed)
{
  g_autoptr (RefPicture) in =
      ref_picture_new_format (GST_VIDEO_FORMAT_RGB, 8, 1);
  CfToneParams params = { .gamma = 1, .lut = lut };
  guint8 before[3 * 8], after[3 * 8];
  CfImage from, to;

  ref_picture_fill (
      in, seed % 2 ? REF_PATTERN_RANDOM : REF_PATTERN_EXTREMES, seed);
  ref_picture_pack (in, &(GstVideoFrame){ in->info, .data = { before } });
  gst_cf_image_init (&from, &in->info, before);
  gst_cf_image_init (&to, &in->info, after);

  CfCall call = cf_tone (&from, &to, &params);
  g_assert_true (cf_backend_run (cpu, &call, NULL));

  g_autoptr (RefPicture) expected = ref_tone (in, &in->info, &params);
  int tolerance = ref_tone_tolerance (in, expected, &params);
  ref_picture_unpack (in, &(GstVideoFrame){ in->info, .data = { after } });
  g_autofree char *difference = ref_picture_compare (expected, in, tolerance);
  return !difference;
}

/* @original is NULL if the file was mutated. Returns what is wrong, or NULL. */
static const char *
judge (const CfLut *original, const CfLut *lut, guint32 seed)
{
  if (!lut)
    return original ? "a valid file is refused" : NULL;

  int side = lut->cube.size;
  if (original &&
      !(same_part (&original->curves, &lut->curves, lut->curves.size) &&
          same_part (&original->cube, &lut->cube, side * side * side)))
    return "a valid file is misread";

  CfBackend *cpu = cf_cpu_backend_new ();
  gboolean is_usable = can_apply (lut, cpu, seed);
  cf_cpu_backend_free (cpu);
  return is_usable ? NULL : "the LUT gives wrong colours";
}

/* Returns whether the file was accepted. */
static gboolean
try_mutant (guint32 seed)
{
  int file = memfd_create ("cube", MFD_CLOEXEC);
  g_autofree char *path = g_strdup_printf ("/proc/self/fd/%d", file);
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GError) error = NULL;
  int kind = random_int (random, 0, 2), size = random_int (random, 2, 3);
  g_autofree CfLut *original =
      ref_lut_new (kind < 2 ? 2 * size : 0, kind > 0 ? size : 0, 0.2);
  g_autoptr (GString) text = ref_lut_to_text (original);
  int n_mutations = random_int (random, 0, 3);

  restyle (text, random);
  for (int i = 0; i < n_mutations; i++)
    mutate (text, random);
  g_assert_cmpint (write (file, text->str, text->len), ==, text->len);

  CfLut *lut = gst_cf_cube_load (path, &error);
  const char *wrong = judge (n_mutations ? NULL : original, lut, seed);

  g_assert_true (!lut != !error);
  stress_judge_file (seed, path, error, wrong);

  g_clear_pointer (&lut, gst_cf_cube_free);
  close (file);
  return !error;
}

TEST (test_cube_fuzz)
{
  stress_try_seeds (10000, try_mutant);
}
