/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This plugin takes the name cudascale as nvcodec does, on any machine. */
#include <gst/gst.h>

#define PACKAGE "standin"

typedef GstElement GstCudaScale;
typedef GstElementClass GstCudaScaleClass;

G_DEFINE_TYPE (GstCudaScale, gst_cuda_scale, GST_TYPE_ELEMENT)

static void
gst_cuda_scale_class_init (GstCudaScaleClass *klass)
{
  gst_element_class_set_static_metadata (
      klass, "Stand-in", "Generic", "Only holds a name", "gst-cudafilters");
}

static void
gst_cuda_scale_init (GstCudaScale *self)
{
}

static gboolean
plugin_init (GstPlugin *plugin)
{
  return gst_element_register (
      plugin, "cudascale", GST_RANK_NONE, gst_cuda_scale_get_type ());
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, standin,
    "Takes the name cudascale", plugin_init, "1", "LGPL", PACKAGE, PACKAGE)
