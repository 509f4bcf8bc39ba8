/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmarks/workload.h"
#include "kernels/ops/draw/draw.h"

#define MAX_SHAPES 1024
/* This is the size of the overlay's font at 4K, in pixels. */
#define EM 49
#define ATLAS_BYTES (8 * EM * EM)

typedef struct {
  CfDrawShape shapes[MAX_SHAPES];
  int n_shapes;
  guint8 atlas[ATLAS_BYTES];
} Scene;

static void
add (Scene *scene, CfDrawKind kind, guint32 color, CfRect box, float radius)
{
  scene->shapes[scene->n_shapes++] = (CfDrawShape){ kind, color, box.x, box.y,
    box.x + box.width, box.y + box.height, radius };
}

/* A readout is a word and a number on a panel. */
static void
add_readout (Scene *scene, int x, int y, int n_digits)
{
  add (scene, CF_DRAW_BOX, 0xc8101418,
      (CfRect){ x, y, 4 * EM + n_digits * 32, 71 }, 10);
  add (scene, CF_DRAW_MASK, 0xffffffff, (CfRect){ x + 20, y + 15, 3 * EM, 40 },
      0);
  for (int i = 0; i < n_digits; i++)
    add (scene, CF_DRAW_MASK, 0xffffffff,
        (CfRect){ x + 4 * EM + i * 32 - 10, y + 17, 30, 36 }, 0);
}

static void
add_labelled_box (Scene *scene, CfRect box, int n_digits)
{
  for (int i = 0; i < 8; i++) {
    CfRect side = i % 2
        ? (CfRect){ box.x + i / 2 % 2 * box.width, box.y, 0, box.height }
        : (CfRect){ box.x, box.y + i / 2 % 2 * box.height, box.width, 0 };

    add (scene, CF_DRAW_LINE, i < 4 ? 0x90000000 : 0xff3ddc84, side,
        i < 4 ? 5.5F : 2.5F);
  }
  add_readout (scene, box.x, box.y - 80, n_digits);
}

/* The scene is what cudaoverlay draws for 4 readouts, 8 zones and 20 boxes. */
static void
add_scene (Workload *workload)
{
  Scene *scene = workload->operand = g_new0 (Scene, 1);

  for (int i = 0; i < ATLAS_BYTES; i++)
    scene->atlas[i] = i % 7 < 3 ? i : 0;
  for (int i = 0; i < 8; i++)
    add_labelled_box (
        scene, (CfRect){ 500 + i % 4 * 800, 200 + i / 4 * 1000, 700, 800 }, 3);
  for (int i = 0; i < 20; i++)
    add_labelled_box (
        scene, (CfRect){ 300 + i % 5 * 700, 400 + i / 5 * 450, 240, 180 }, 0);
  for (int i = 0; i < 4; i++)
    add_readout (scene, 40, 40 + 71 * i, 5);
  *(CfDrawParams *) workload->params = (CfDrawParams){ scene->shapes,
    scene->n_shapes, { scene->atlas, ATLAS_BYTES, ATLAS_BYTES, 1 } };
}

/* The GPU already has the shapes, as it does between measured frames. */
static void
add_kept_scene (Workload *workload)
{
  add_scene (workload);
  ((CfDrawParams *) workload->params)->serial = workload->in.width;
}

static void
add_scene_in_place (Workload *workload)
{
  add_scene (workload);
  workload->in_place = TRUE;
}

static const Recipe recipes[] = {
  { "overlay-in-place", &(const CfDrawParams){ 0 }, add_scene_in_place },
  { "overlay", &(const CfDrawParams){ 0 }, add_scene },
  { "overlay-kept", &(const CfDrawParams){ 0 }, add_kept_scene },
  { NULL },
};

static const Group groups[] = {
  { "overlay|overlay-in-place", MAIN_FORMATS, "4K" },
  { "overlay-kept", "NV12", "4K" },
  { NULL },
};

static const Target targets[] = {
  { "overlay-in-place", ".*", 1.05 },
  { "overlay.*", ".*", 1.3 },
  { NULL },
};

const Benchmark benchmark_draw = { &cf_draw_operation, sizeof (CfDrawParams),
  recipes, groups, targets };
