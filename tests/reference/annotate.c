/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/reference/annotate.h"

#include "tests/reference/gray.h"

/* Black, white, the minimum's cyan and the maximum's yellow. */
static const char inks[] = ".Wcy";
static const guint32 colors[] = { 0x000000, 0xffffff, 0x50f0ff, 0xffe020 };

static const char *const drawing[REF_ANNOTATED_SIDE] = {
  "",
  "",
  "",
  "",
  "",
  "             .",
  "            ...                          ...........",
  "           ..c..                         .yyyyyyyyy.",
  "          ..ccc..                        .y.......y.",
  "         ..cc.cc..                       .y.     .y.",
  "        ..cc...cc..                      .y.     .y.",
  "       ..cc.. ..cc..                     .y.     .y.",
  "      ..cc..   ..cc..                    .y.     .y.",
  "     ..cc..     ..cc..                   .y.     .y.",
  "    ..cc..       ..cc..                  .y.......y.",
  "     ..cc..     ..cc..                   .yyyyyyyyy.",
  "      ..cc..   ..cc..                    ...........",
  "       ..cc.. ..cc..",
  "        ..cc...cc..",
  "         ..cc.cc..",
  "          ..ccc..",
  "           ..c..",
  "            ...",
  "             .",
  "",
  "",
  "",
  "",
  "",
  "",
  "",
  "",
  "",
  "",
  "................................................................",
  "................................................................",
  "..c...c..ccc..c...c.........................ccccc...............",
  "..cc.cc...c...cc..c.............................c.........c.....",
  "..c.c.c...c...cc..c............................c.........c.c....",
  "..c...c...c...c.c.c............................c........c...c...",
  "..c...c...c...c..cc...........................c..........c.c....",
  "..c...c...c...c..cc...........................c...........c.....",
  "..c...c..ccc..c...c...........................c.................",
  "................................................................",
  "................................................................",
  "..y...y...y...y...y..............yyy..yyyyy..yyy................",
  "..yy.yy..y.y..y...y.............y...y.y.....y...y.......yyyyy...",
  "..y.y.y.y...y..y.y..................y.y.....y...y.......y...y...",
  "..y...y.y...y...y.................yy..yyyy..y...y.......y...y...",
  "..y...y.yyyyy..y.y...............y........y.y...y.......y...y...",
  "..y...y.y...y.y...y.............y.........y.y...y.......yyyyy...",
  "..y...y.y...y.y...y.............yyyyy.yyyy...yyy................",
  "................................................................",
  "................................................................",
  "..W...W.WWWWW...W...W...W.........W...WWWW...WWW.........WWW....",
  "..WW.WW.W......W.W..WW..W........WW.......W.W...W.......W.......",
  "..W.W.W.W.....W...W.WW..W.......W.W.......W.W...W.......W.......",
  "..W...W.WWWW..W...W.W.W.W.........W....WWW...WWW........WWWW....",
  "..W...W.W.....WWWWW.W..WW.........W.......W.W...W.......W...W...",
  "..W...W.W.....W...W.W..WW.........W.......W.W...W.......W...W...",
  "..W...W.WWWWW.W...W.W...W.......WWWWW.WWWW...WWW....W....WWW....",
  "................................................................",
  "................................................................",
  "................................................................",
};

RefPicture *
ref_annotate (const RefPicture *in, CfStats *stats)
{
  RefPicture *out = ref_picture_copy (in);

  *stats = (CfStats){ 7, 250, 13, 14, 46, 11, .count = 10, .sum = 1386 };

  /* Where inks share a chroma sample, the later one shows. */
  for (int ink = 0; inks[ink]; ink++) {
    for (int c = 0; c < MIN (in->n_components, 3); c++) {
      const RefComponent *component = &out->component[c];

      for (int y = 0; y < REF_ANNOTATED_SIDE; y++) {
        for (int x = 0; drawing[y][x]; x++) {
          if (drawing[y][x] == inks[ink])
            REF_CODE (out, c, x >> component->x_shift,
                y >> component->y_shift) = ref_color_code (in, c, colors[ink]);
        }
      }
    }
  }
  return out;
}
