/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Mutates lists of zones and alarms. Each must give lists within the limits, or
 * an error that is text; and any label must come back as it was quoted. */
#include "gst/analysis/gstcfalarms.h"
#include "tests/stress/stress.h"
#include "tests/support/random.h"

static const char *const words[] = { " ", "\r\n", ";", ",", "=", "\"", "\\",
  "<", ">", "[", "]", "{", "}", "(", ")", "(int)", "(structure)", "(GstCaps)",
  "-", "0", ".", "e999", "1e6", "nan", "%s%n", "\xff", "門", "\\377", "\\000",
  "NULL", "points=", "label=", "ignore=", "x=", "a", ",1,2" };

static char *
mutate (const char *text, GRand *random)
{
  GString *mutant = g_string_new (text);

  for (int i = random_int (random, 0, 3); i > 0; i--) {
    gsize place = random_int (random, 0, mutant->len);
    const char *word = PICK (random, words);

    if (one_in (random, 3))
      g_string_erase (mutant, place, MIN (mutant->len - place, strlen (word)));
    else
      for (int n = one_in (random, 50) ? 20000 : 1; n > 0; n--)
        g_string_insert (mutant, place, word);
  }
  return g_string_free (mutant, FALSE);
}

static char *
allow_any_field (gpointer analyser, const GstCfZone *zone, const char *field)
{
  return NULL;
}

static gboolean
is_sound (const GPtrArray *zones, const GstCfZone *zone)
{
  const CfRect frame = { 0, 0, 64, 48 };
  CfArea area = gst_cf_zones_find_area (zones, zone, &frame);
  gboolean sound = zone->n_corners >= 3 && zone->n_corners <= 256 &&
      (!zone->label || g_utf8_validate (zone->label, -1, NULL));

  for (int i = 0; i < area.n_rects; i++) {
    const CfRect *rect = &area.rects[i];

    sound &= rect->x >= 0 && rect->y >= 0 && rect->width > 0 &&
        rect->x + rect->width <= 64 && rect->y + rect->height <= 48;
  }
  g_free ((gpointer) area.rects);
  return sound;
}

static void
try_label (GRand *random, guint32 seed)
{
  g_autoptr (GString) label = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new ("a,label=\"");

  for (int i = random_int (random, 0, 6); i > 0; i--)
    g_string_append (label, PICK (random, words));
  for (const char *next = label->str; *next; next++)
    g_string_append_printf (
        text, "%s%c", strchr ("\"\\", *next) ? "\\" : "", *next);
  g_string_append (text, "\",width=1,height=1");

  g_autoptr (GPtrArray) zones =
      gst_cf_zones_parse (text->str, NULL, 64, 48, NULL);
  if (g_utf8_validate (label->str, -1, NULL) &&
      (!zones ||
          g_strcmp0 (((GstCfZone *) zones->pdata[0])->label, label->str) != 0))
    stress_fail ("seed %u: %s loses its label", seed, text->str);
}

/* Returns whether both lists were accepted. */
static gboolean
try_mutants (guint32 seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autofree char *zones_text =
      mutate ("door,x=10,y=2.5,width=30,height=20,label=\"A \\\"b\\\"\"; "
              "road,points=<0,0,60,20,50,80>; c,width=9,height=4,ignore=true",
          random);
  g_autofree char *alarms_text = mutate (
      "hot,zone=door,field=max,above=80,hold=2; dark,field=mean,below=20",
      random);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) zones =
      gst_cf_zones_parse (zones_text, NULL, 64, 48, &error);
  g_autoptr (GPtrArray) alarms = !zones
      ? NULL
      : gst_cf_alarms_parse (alarms_text, zones, allow_any_field, NULL, &error);

  g_assert_true (!alarms != !error);
  if (error && !g_utf8_validate (error->message, -1, NULL))
    stress_fail ("seed %u: the error is no text", seed);
  for (guint i = 0; zones && i < zones->len; i++) {
    if (!is_sound (zones, zones->pdata[i]))
      stress_fail ("seed %u: zone %u is unsound", seed, i);
  }
  try_label (random, seed);
  return !error;
}

TEST (test_lists_fuzz)
{
  stress_try_seeds (5000, try_mutants);
}
