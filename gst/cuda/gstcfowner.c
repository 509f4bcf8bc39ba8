/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/cuda/gstcfowner.h"

#include "gst/engine/gstcfdebug.h"

struct GstCfOwner {
  /* This comes first, so that g_weak_ref_clear() can take the whole
   * structure. */
  GWeakRef element;
  GstCfFailFunc fail;
};

GstCfOwner *
gst_cf_owner_new (GstElement *element, GstCfFailFunc fail)
{
  GstCfOwner *owner = g_atomic_rc_box_new (GstCfOwner);

  g_weak_ref_init (&owner->element, element);
  owner->fail = fail;
  return owner;
}

GstCfOwner *
gst_cf_owner_ref (GstCfOwner *owner)
{
  return g_atomic_rc_box_acquire (owner);
}

void
gst_cf_owner_unref (GstCfOwner *owner)
{
  g_atomic_rc_box_release_full (owner, (GDestroyNotify) g_weak_ref_clear);
}

void
gst_cf_owner_report (GstCfOwner *owner, GError *error)
{
  g_autoptr (GstElement) element = g_weak_ref_get (&owner->element);

  GST_ERROR_OBJECT (element, "%s", error->message);
  if (element)
    owner->fail (element, error);
  else
    g_error_free (error);
}
