/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* These tests load the plugin from fresh and cached registries, without a
 * driver, and beside another plugin's cudascale. */
#include "config.h"

#include "tests/support/child.h"
#include "tests/support/rig.h"

#define BOTH_LIVE "cudascale\ncudascale\ncudarescale from cudafilters"

TEST_IF (
    test_registry_built_without_a_driver, check_have_elements ("videotestsrc"))
{
  g_autoptr (Child) child = child_new ();

  child_hide_driver (child, TRUE);
  child_expect (child, "listed, driver untouched", "list", NULL, NULL);
  child_expect (child,
      "warning: .*(driver|without CUDA).*\neos: reached\n(cpu ){N_FILTERS}",
      "run", "", NULL);

  child_hide_driver (child, FALSE);
  child_expect (child, "listed, driver untouched", "list", NULL, NULL);
  if (check_on_cuda ())
    child_expect (child, "eos: reached\n(cuda ){N_FILTERS}", "run", "", NULL);
}

/* The first run has to update the registry, and the second finds it cached. */
static void
check_clash (Child *child, const char *rival, gboolean rival_first)
{
  child_add_plugin (child, rival);
  for (int run = 0; run < 2; run++)
    child_expect (child, BOTH_LIVE, "clash",
        rival_first ? rival : "cudafilters",
        rival_first ? "cudafilters" : rival);
}

static const gboolean orders[] = { FALSE, TRUE };

TEST_EACH_IF (
    test_name_clash, rival_first, orders, check_have_elements ("videotestsrc"))
{
  g_autoptr (Child) fresh = child_new ();
  g_autoptr (Child) stale = child_new ();

  check_clash (fresh, "standin", rival_first);
  child_expect (stale, "listed.*", "list", NULL, NULL);
  check_clash (stale, "standin", rival_first);
}

TEST_EACH_IF (test_name_clash_with_nvcodec, rival_first, orders,
    check_on_cuda () && check_have_elements ("videotestsrc cudaconvert"))
{
  g_autoptr (Child) child = child_new ();

  check_clash (child, "nvcodec", rival_first);
}

#ifdef REGISTER_CUDASCALE
/* nvcodec registers its cudaconvert and its cudascale together. */
static gboolean
name_is_ours (void)
{
  return !gst_registry_check_feature_version (
      gst_registry_get (), "cudaconvert", 1, 0, 0);
}

TEST_IF (test_cudascale_is_cudarescale, name_is_ours ())
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 45, 21, 1);
  g_autoptr (RefPicture) out = process (
      "cudascale method=area gain=0.5", in, "video/x-raw,width=20,height=10");

  assert_modelled ("cudarescale method=area gain=0.5", in, out);
}
#endif
