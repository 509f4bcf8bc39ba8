/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* This builds a long list of structures that all have the same fields. Before
 * version 1.26, GStreamer looks each name up under a global lock. So only the
 * first item's names are looked up, and the others are copies of that item. */
#pragma once

#include <gst/gst.h>

#define GST_CF_LIST_MAX_FIELDS 24

typedef struct {
  GValue array, empty;
  GstStructure *item;
  /* These point into @item, once the first item has ended. */
  GValue *values[GST_CF_LIST_MAX_FIELDS];
  int n_set;
} GstCfList;

void gst_cf_list_begin (GstCfList *list, const char *item_name, guint capacity);

/* Returns the value of the current item's next field, for the caller to set.
 * Each item must have the same fields, in the same order. */
GValue *gst_cf_list_next_value (GstCfList *list, const char *name, GType type);
void gst_cf_list_end_item (GstCfList *list);

/* Moves the list to the field @name. */
void gst_cf_list_end (GstCfList *list, GstStructure *fields, const char *name);

static inline void
gst_cf_list_set_int (GstCfList *list, const char *name, int value)
{
  g_value_set_int (gst_cf_list_next_value (list, name, G_TYPE_INT), value);
}

static inline void
gst_cf_list_set_double (GstCfList *list, const char *name, gdouble value)
{
  g_value_set_double (
      gst_cf_list_next_value (list, name, G_TYPE_DOUBLE), value);
}
