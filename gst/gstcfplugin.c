/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "config.h"

#include "gst/analysis/gstcfmasked.h"
#include "gst/analysis/gstcforigin.h"
#include "gst/analysis/gstcfreport.h"
#include "gst/analysis/gstcfvalues.h"
#include "gst/elements/gstcfelements.h"

GST_DEBUG_CATEGORY (gst_cf_debug);

#ifdef REGISTER_CUDASCALE
/* Registering a name frees the factory that had it, although that factory's
 * class still points at it. nvcodec has a cudascale too, and may load before or
 * after us, so both factories are kept until the process ends. */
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

  g_type_query (g_type_from_name ("GstCfRescale"), &parent);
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
  GST_DEBUG_CATEGORY_INIT (
      gst_cf_debug, "cudafilters", 0, "CUDA video filters");
  gst_cf_masked_register_metas ();
  gst_cf_origin_register_meta ();
  gst_cf_values_register_metas ();
  gst_cf_register_fields_meta (GST_CF_EARLIER_META);

#define REGISTER(name) \
  if (!GST_ELEMENT_REGISTER (cuda##name, plugin)) \
    return FALSE;
  CF_FOR_EACH_ELEMENT (REGISTER)
  REGISTER (src)

#ifdef REGISTER_CUDASCALE
  return register_cudascale (plugin);
#else
  return TRUE;
#endif
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, cudafilters,
    "Video filters, analysers, overlays and tensors on NVIDIA GPUs",
    plugin_init, VERSION, "LGPL", PACKAGE, PACKAGE)
