/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/base/gstcfsettings.h"

/* A new value that has not been stored in the element yet. It is
 * reference-counted, because another thread may replace it while it is being
 * tried. */
typedef struct {
  GParamSpec *pspec;
  gpointer member;
  GValue value, previous;
  /* A refused value is tried again together with later changes, which may make
   * it valid. */
  gboolean was_refused;
} Change;

typedef struct {
  GstElement *element;
  GstCfConfigureFunc configure;

  /* The object lock guards these. */
  GPtrArray *changes;
  gboolean is_streaming, has_news;

  gboolean is_configured;
  const GPtrArray *on_trial;
} Settings;

G_DEFINE_QUARK (gst_cf_settings, gst_cf_settings)

static Settings *
get_settings (gpointer element)
{
  return g_object_get_qdata (element, gst_cf_settings_quark ());
}

static void
write_member (gpointer member, const GValue *value)
{
  switch (G_TYPE_FUNDAMENTAL (G_VALUE_TYPE (value))) {
    case G_TYPE_BOOLEAN:
      *(gboolean *) member = g_value_get_boolean (value);
      break;
    case G_TYPE_ENUM:
      *(gint *) member = g_value_get_enum (value);
      break;
    case G_TYPE_FLAGS:
      *(guint *) member = g_value_get_flags (value);
      break;
    case G_TYPE_INT:
      *(gint *) member = g_value_get_int (value);
      break;
    case G_TYPE_UINT:
      *(guint *) member = g_value_get_uint (value);
      break;
    case G_TYPE_UINT64:
      *(guint64 *) member = g_value_get_uint64 (value);
      break;
    case G_TYPE_DOUBLE:
      *(gdouble *) member = g_value_get_double (value);
      break;
    case G_TYPE_STRING:
      g_free (*(gchar **) member);
      *(gchar **) member = g_value_dup_string (value);
      break;
    default:
      g_assert (GST_VALUE_HOLDS_ARRAY (value));
      g_value_copy (value, member);
  }
}

static void
read_member (gconstpointer member, GValue *value)
{
  switch (G_TYPE_FUNDAMENTAL (G_VALUE_TYPE (value))) {
    case G_TYPE_BOOLEAN:
      g_value_set_boolean (value, *(const gboolean *) member);
      break;
    case G_TYPE_ENUM:
      g_value_set_enum (value, *(const gint *) member);
      break;
    case G_TYPE_FLAGS:
      g_value_set_flags (value, *(const guint *) member);
      break;
    case G_TYPE_INT:
      g_value_set_int (value, *(const gint *) member);
      break;
    case G_TYPE_UINT:
      g_value_set_uint (value, *(const guint *) member);
      break;
    case G_TYPE_UINT64:
      g_value_set_uint64 (value, *(const guint64 *) member);
      break;
    case G_TYPE_DOUBLE:
      g_value_set_double (value, *(const gdouble *) member);
      break;
    case G_TYPE_STRING:
      g_value_set_string (value, *(gchar *const *) member);
      break;
    default:
      g_value_copy (member, value);
  }
}

static void
clear_change (gpointer data)
{
  g_value_unset (&((Change *) data)->value);
  g_value_unset (&((Change *) data)->previous);
}

static void
unref_change (gpointer change)
{
  g_atomic_rc_box_release_full (change, clear_change);
}

static Change *
find_change (const GPtrArray *changes, gconstpointer member)
{
  for (guint i = 0; changes && i < changes->len; i++) {
    if (((Change *) changes->pdata[i])->member == member)
      return changes->pdata[i];
  }
  return NULL;
}

void
gst_cf_settings_set_property (
    GObject *object, guint offset, const GValue *value, GParamSpec *pspec)
{
  Settings *self = get_settings (object);
  gpointer member = G_STRUCT_MEMBER_P (object, (gint) offset);

  GST_OBJECT_LOCK (object);
  g_ptr_array_remove (self->changes, find_change (self->changes, member));
  if (self->is_streaming || !gst_cf_param_check_range (pspec, value, NULL)) {
    Change *change = g_atomic_rc_box_new0 (Change);

    *change = (Change){ pspec, member };
    g_value_copy (value, g_value_init (&change->value, pspec->value_type));
    g_value_init (&change->previous, pspec->value_type);
    g_ptr_array_add (self->changes, change);
    self->has_news = TRUE;
  } else {
    write_member (member, value);
  }
  GST_OBJECT_UNLOCK (object);
}

void
gst_cf_settings_get_property (
    GObject *object, guint offset, GValue *value, GParamSpec *pspec)
{
  gconstpointer member = G_STRUCT_MEMBER_P (object, (gint) offset);

  GST_OBJECT_LOCK (object);
  const Change *change = find_change (get_settings (object)->changes, member);
  if (change && !change->was_refused)
    g_value_copy (&change->value, value);
  else
    read_member (member, value);
  GST_OBJECT_UNLOCK (object);
}

void
gst_cf_install_setting (gpointer klass, guint offset, GParamSpec *pspec)
{
  GObjectClass *object_class = klass;

  object_class->set_property = gst_cf_settings_set_property;
  object_class->get_property = gst_cf_settings_get_property;
  pspec = gst_cf_param_spec_admit_all (pspec);
  g_param_spec_set_qdata (
      pspec, gst_cf_settings_quark (), GUINT_TO_POINTER (offset));
  g_object_class_install_property (object_class, offset, pspec);
}

static void
for_each_member (GstElement *element, void (*func) (gpointer, GParamSpec *))
{
  guint count;
  g_autofree GParamSpec **properties =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (element), &count);

  for (guint i = 0; i < count; i++) {
    guint offset = GPOINTER_TO_UINT (
        g_param_spec_get_qdata (properties[i], gst_cf_settings_quark ()));

    if (offset)
      func (G_STRUCT_MEMBER_P (element, offset), properties[i]);
  }
}

static void
init_field (gpointer member, GParamSpec *pspec)
{
  if (GST_IS_PARAM_SPEC_ARRAY_LIST (pspec))
    gst_value_array_append_value (g_value_init (member, GST_TYPE_ARRAY),
        g_param_spec_get_default_value (
            GST_PARAM_SPEC_ARRAY_LIST (pspec)->element_spec));
  else
    write_member (member, g_param_spec_get_default_value (pspec));
}

static void
clear_field (gpointer member, GParamSpec *pspec)
{
  if (GST_IS_PARAM_SPEC_ARRAY_LIST (pspec))
    g_value_unset (member);
  else if (G_IS_PARAM_SPEC_STRING (pspec))
    g_free (*(gchar **) member);
}

static void
free_settings (gpointer data)
{
  Settings *self = data;

  for_each_member (self->element, clear_field);
  g_ptr_array_unref (self->changes);
  g_free (self);
}

void
gst_cf_settings_init (GstElement *element, GstCfConfigureFunc configure)
{
  Settings settings = { element, configure,
    g_ptr_array_new_with_free_func (unref_change) };

  g_object_set_qdata_full (G_OBJECT (element), gst_cf_settings_quark (),
      g_memdup2 (&settings, sizeof settings), free_settings);
}

void
gst_cf_settings_set_defaults (GstElement *element)
{
  for_each_member (element, init_field);
}

/* Stores the changes in the element without configuring it, and drops the
 * refused ones. Values that are out of range stay pending, so that the next
 * start reports them. The caller holds the object lock. */
static void
write_changes (Settings *self)
{
  for (guint i = self->changes->len; i-- > 0;) {
    const Change *change = self->changes->pdata[i];

    if (!change->was_refused) {
      if (!gst_cf_param_check_range (change->pspec, &change->value, NULL))
        continue;
      write_member (change->member, &change->value);
    }
    g_ptr_array_remove_index (self->changes, i);
  }
}

void
gst_cf_settings_start (GstElement *element)
{
  Settings *self = get_settings (element);

  GST_OBJECT_LOCK (element);
  self->is_streaming = TRUE;
  if (!self->is_configured)
    write_changes (self);
  GST_OBJECT_UNLOCK (element);
}

void
gst_cf_settings_stop (GstElement *element)
{
  Settings *self = get_settings (element);

  GST_OBJECT_LOCK (element);
  self->is_streaming = self->is_configured = FALSE;
  write_changes (self);
  GST_OBJECT_UNLOCK (element);
}

static gboolean
check_ranges (const GPtrArray *changes, GError **error)
{
  for (guint i = 0; i < changes->len; i++) {
    const Change *change = changes->pdata[i];

    if (!gst_cf_param_check_range (change->pspec, &change->value, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_cf_settings_check_ranges (GstElement *element, GError **error)
{
  GST_OBJECT_LOCK (element);
  gboolean is_good = check_ranges (get_settings (element)->changes, error);
  GST_OBJECT_UNLOCK (element);
  return is_good;
}

gboolean
gst_cf_settings_was_set (gpointer element, gconstpointer member)
{
  const Settings *self = get_settings (element);

  return !self->is_configured || find_change (self->on_trial, member);
}

/* Applies all of @changes, or none. */
static gboolean
try_changes (Settings *self, const GPtrArray *changes, GError **error)
{
  Change **each = (Change **) changes->pdata;

  if (!check_ranges (changes, error))
    return FALSE;

  GST_OBJECT_LOCK (self->element);
  for (guint i = 0; i < changes->len; i++) {
    read_member (each[i]->member, &each[i]->previous);
    write_member (each[i]->member, &each[i]->value);
  }
  GST_OBJECT_UNLOCK (self->element);

  self->on_trial = changes;
  gboolean is_good = !self->configure || self->configure (self->element, error);
  self->on_trial = NULL;

  GST_OBJECT_LOCK (self->element);
  for (guint i = 0; i < changes->len; i++) {
    if (is_good)
      g_ptr_array_remove (self->changes, each[i]);
    else
      write_member (each[i]->member, &each[i]->previous);
  }
  GST_OBJECT_UNLOCK (self->element);
  return is_good;
}

static void
refuse (Settings *self, Change *change, const GError *error)
{
  if (change->was_refused)
    return;

  GST_OBJECT_LOCK (self->element);
  change->was_refused = TRUE;
  GST_OBJECT_UNLOCK (self->element);
  GST_ELEMENT_WARNING (self->element, RESOURCE, SETTINGS,
      ("%s. The last good value of %s stays", error->message,
          change->pspec->name),
      (NULL));
  g_object_notify_by_pspec (G_OBJECT (self->element), change->pspec);
}

/* Applies all of @changes but the one at @index, or none. */
static gboolean
try_others (Settings *self, const GPtrArray *changes, guint index)
{
  g_autoptr (GPtrArray) others = g_ptr_array_new ();

  for (guint i = 0; i < changes->len; i++) {
    if (i != index)
      g_ptr_array_add (others, changes->pdata[i]);
  }
  return others->len > 0 && try_changes (self, others, NULL);
}

/* @changes have failed as a set. This applies as many as it can, and refuses
 * the rest. Some may be valid only together, so it first looks for a single one
 * whose removal makes the others valid. Returns whether it has applied any. */
static gboolean
sort_out (Settings *self, GPtrArray *changes)
{
  guint first = 0, end = changes->len;
  gboolean has_applied = FALSE;

  for (guint i = changes->len; i-- > 0 && !has_applied;) {
    if ((has_applied = try_others (self, changes, i))) {
      first = i;
      end = i + 1;
    }
  }
  for (guint i = first; i < end; i++) {
    GPtrArray alone = { &changes->pdata[i], 1 };
    g_autoptr (GError) error = NULL;

    if (try_changes (self, &alone, &error))
      has_applied = TRUE;
    else
      refuse (self, changes->pdata[i], error);
  }
  return has_applied;
}

static gpointer
ref_change (gconstpointer change, gpointer unused)
{
  return g_atomic_rc_box_acquire ((gpointer) change);
}

gboolean
gst_cf_settings_apply (
    GstElement *element, gboolean has_new_caps, GError **error)
{
  Settings *self = get_settings (element);
  g_autoptr (GPtrArray) changes = NULL;

  GST_OBJECT_LOCK (element);
  if (!self->is_configured)
    write_changes (self);
  /* New caps discard refused values. Otherwise a mistyped zone could suddenly
   * take effect because the frame has grown. */
  for (guint i = self->changes->len; has_new_caps && i-- > 0;) {
    if (((Change *) self->changes->pdata[i])->was_refused)
      g_ptr_array_remove_index (self->changes, i);
  }
  if (self->has_news || has_new_caps || !self->is_configured)
    changes = g_ptr_array_copy (self->changes, ref_change, NULL);
  self->has_news = FALSE;
  GST_OBJECT_UNLOCK (element);

  if (!changes)
    return TRUE;
  if (!self->is_configured)
    return self->is_configured = try_changes (self, changes, error);
  if (changes->len > 0 &&
      (try_changes (self, changes, NULL) || sort_out (self, changes)))
    return TRUE;
  return !has_new_caps || try_changes (self, &(GPtrArray){ 0 }, error);
}
