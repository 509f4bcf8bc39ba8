/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The plugin in fresh and cached registries: without a driver, and beside
 * another plugin's cudascale. */
#include "config.h"

#include "tests/support/child.h"
#include "tests/support/rig.h"

#define BOTH_LIVE "cudascale\ncudascale\ncudarescale from cudafilters"

GST_START_TEST (test_registry_built_without_a_driver)
{
  g_autoptr (Child) child = child_new ();

  child_hide_driver (child, TRUE);
  child_expect (child, "listed, driver untouched", "list", NULL, NULL);
  child_expect (child,
      "warning: .*(driver|without CUDA).*\neos: reached\n(cpu ){5}", "run", "",
      NULL);

  child_hide_driver (child, FALSE);
  child_expect (child, "listed, driver untouched", "list", NULL, NULL);
  if (check_on_cuda ())
    child_expect (child, "eos: reached\n(cuda ){5}", "run", "", NULL);
}
GST_END_TEST

/* The first run finds the registry as it was left; the second, cached. */
static void
check_clash (Child *child, const char *rival, gboolean rival_first)
{
  child_add_plugin (child, rival);
  for (int run = 0; run < 2; run++)
    child_expect (child, BOTH_LIVE, "clash",
        rival_first ? rival : "cudafilters",
        rival_first ? "cudafilters" : rival);
}

GST_START_TEST (test_name_clash)
{
  g_autoptr (Child) fresh = child_new ();
  g_autoptr (Child) stale = child_new ();

  check_clash (fresh, "standin", __i__);
  child_expect (stale, "listed.*", "list", NULL, NULL);
  check_clash (stale, "standin", __i__);
}
GST_END_TEST

GST_START_TEST (test_name_clash_with_nvcodec)
{
  g_autoptr (Child) child = child_new ();

  check_clash (child, "nvcodec", __i__);
}
GST_END_TEST

#ifdef REGISTER_CUDASCALE
GST_START_TEST (test_cudascale_is_cudarescale)
{
  g_autoptr (RefPicture) in = picture_new_noise (FORMAT (NV12), 45, 21, 1);
  g_autoptr (RefPicture) out = process (
      "cudascale method=area gain=0.5", in, "video/x-raw,width=20,height=10");

  assert_modelled ("cudarescale method=area gain=0.5", in, out);
}
GST_END_TEST
#endif

static void
add_tests (TCase *tests)
{
  /* nvcodec registers its cudaconvert and its cudascale together. */
  g_autoptr (GstElementFactory) rival =
      gst_element_factory_find ("cudaconvert");

#ifdef REGISTER_CUDASCALE
  if (!rival)
    tcase_add_test (tests, test_cudascale_is_cudarescale);
#endif
  if (!check_have_elements ("videotestsrc"))
    return;

  tcase_add_test (tests, test_registry_built_without_a_driver);
  tcase_add_loop_test (tests, test_name_clash, 0, 2);
  if (check_on_cuda () && check_have_elements ("cudaconvert"))
    tcase_add_loop_test (tests, test_name_clash_with_nvcodec, 0, 2);
}

CHECK_MAIN (add_tests)
