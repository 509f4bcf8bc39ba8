/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "config.h"

#include "gstcfelements.h"

GST_DEBUG_CATEGORY (gst_cf_debug);

#ifdef REGISTER_CUDASCALE
/* Registering a name frees the factory that had it, though that factory's class
 * still points at it. nvcodec has a cudascale too and may load before or after
 * us, so both factories are kept for good. */
static void
keep_factory (const char *name)
{
  static GSList *kept;
  GstPluginFeature *factory =
      gst_registry_lookup_feature (gst_registry_get (), name);

  if (factory) {
    GST_OBJECT_FLAG_SET (factory, GST_OBJECT_FLAG_MAY_BE_LEAKED);
    kept = g_slist_prepend (kept, factory);
  }
}

/* A class points at one factory, so the second name needs a type of its own. */
static gboolean
register_cudascale (GstPlugin *plugin)
{
  GTypeQuery parent;

  g_type_query (gst_cf_rescale_get_type (), &parent);
  GType type = g_type_register_static_simple (parent.type, "GstCfScale",
      parent.class_size, NULL, parent.instance_size, NULL, 0);

  keep_factory ("cudascale");
  if (!gst_element_register (plugin, "cudascale", GST_RANK_NONE, type))
    return FALSE;
  keep_factory ("cudascale");
  return TRUE;
}
#endif

static gboolean
plugin_init (GstPlugin *plugin)
{
  static const struct {
    const char *name;
    GType (*get_type) (void);
  } elements[] = {
    { "cudabox", gst_cf_box_get_type },
    { "cudagray", gst_cf_gray_get_type },
    { "cudaminmax", gst_cf_min_max_get_type },
    { "cudarescale", gst_cf_rescale_get_type },
    { "cudasobel", gst_cf_sobel_get_type },
  };

  GST_DEBUG_CATEGORY_INIT (
      gst_cf_debug, "cudafilters", 0, "CUDA video filters");
  gst_cf_range_register_metas ();

  for (gsize i = 0; i < G_N_ELEMENTS (elements); i++) {
    if (!gst_element_register (
            plugin, elements[i].name, GST_RANK_NONE, elements[i].get_type ()))
      return FALSE;
  }
#ifdef REGISTER_CUDASCALE
  return register_cudascale (plugin);
#else
  return TRUE;
#endif
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, cudafilters,
    "Gray, edge, blur, scale and statistics filters on NVIDIA GPUs",
    plugin_init, VERSION, "LGPL", PACKAGE, PACKAGE)
