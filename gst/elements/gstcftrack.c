/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudatrack
 *
 * Follows regions from frame to frame, gives them ids, and counts those that
 * cross lines or enter zones. It reads no pixels. The results are posted as an
 * element message named `cudatrack`, and attached as the custom meta
 * `GstCudaTrackMeta`. Each crossing, entry and exit posts a `cudaevent`.
 *
 * |[
 * gst-launch-1.0 videotestsrc pattern=ball ! cudablobs ! \
 *     cudatrack lines='middle,points=<50%,0,50%,100%>' ! cudaoverlay ! \
 *     autovideosink
 * ]|
 */
#include "gst/analysis/gstcfsignal.h"
#include "gst/base/gstcfanalyser.h"
#include "gst/elements/gstcfelements.h"
#include "gst/elements/gstcftrackfields.h"
#include "gst/elements/gstcftrackmarks.h"
#include "gst/engine/gstcfbuffer.h"

#define MEMBER(member) offsetof (GstCfTrack, member)

G_DECLARE_FINAL_TYPE (GstCfTrack, gst_cf_track, GST, CF_TRACK, GstCfAnalyser)

struct _GstCfTrack {
  GstCfAnalyser parent;
  /* These two are settings. The tracker and the counter hold the others. */
  gchar *labels, *lines;
  gint must_zero_totals; /* This is atomic. */

  GstCfTracker tracker;
  GstCfCounter counter;
  CfRect frame; /* The objects and the lines are placed in these bounds. */

  /* The regions of this frame, and the last ones that the tracker was given. */
  GArray *regions, *followed;
  GstClockTime step; /* The time since the tracker was given those. */
  GstCfReports reports; /* It is empty unless a frame is being followed. */
  gboolean is_quiet, has_warned;
};

#define gst_cf_track_parent_class parent_class
G_DEFINE_TYPE (GstCfTrack, gst_cf_track, GST_TYPE_CF_ANALYSER)
GST_ELEMENT_REGISTER_DEFINE (
    cudatrack, "cudatrack", GST_RANK_NONE, gst_cf_track_get_type ());

GST_CF_DEFINE_ENUM (GstCfTrackAnchor, gst_cf_track_anchor,
    { GST_CF_ANCHOR_BOTTOM, "The middle of the box's bottom side", "bottom" },
    { GST_CF_ANCHOR_CENTER, "The centre of the box", "center" })

static const GstCfReportKind kind = { "cudatrack", "GstCudaTrackMeta",
  .readouts = { { "count", GST_CF_QUANTITY_NUMBER, "Objects", "now" },
      { "total", GST_CF_QUANTITY_NUMBER, "Total", "total" },
      { "dwell", GST_CF_QUANTITY_NUMBER, NULL, "dwell" } },
  .draw = gst_cf_draw_tracks, .gives_ids = TRUE };

static const GstCfClock *
get_clock (GstCfTrack *self)
{
  return gst_cf_filter_get_clock (GST_CF_FILTER (self));
}

static void
announce (const char *event, const GstCfZone *place, const GstCfObject *object,
    gpointer owner)
{
  GstCfTrack *self = owner;

  if (self->is_quiet)
    return;

  GstStructure *fields = gst_cf_track_describe_event (
      owner, event, place, object, get_clock (self)->now);
  for (guint i = 0; self->reports.count > 0 && i < self->followed->len; i++) {
    const GstCfRegion *region = &g_array_index (self->followed, GstCfRegion, i);

    if (region->track == object->id)
      gst_cf_track_write_alarms (&self->reports, region, fields);
  }
  gst_cf_notify_event (&self->parent.notifier, fields);
}

static void
forget_object (GstCfObject *object, gpointer owner)
{
  gst_cf_counter_forget (&((GstCfTrack *) owner)->counter, object);
}

static void
forget_objects (GstCfTrack *self)
{
  gst_cf_tracker_forget (&self->tracker);
  g_array_set_size (self->followed, 0);
  self->step = 0;
}

static void
check_lines (GstCfTrack *self, const GPtrArray *lines, CfRect frame)
{
  for (guint i = 0; i < lines->len; i++) {
    g_autoptr (GError) error = NULL;

    if (!gst_cf_line_check (lines->pdata[i], frame.width, frame.height, &error))
      GST_ELEMENT_WARNING (
          self, RESOURCE, SETTINGS, ("%s", error->message), (NULL));
  }
}

static gboolean
gst_cf_track_check (GstCfFilter *filter, GError **error)
{
  GstCfTrack *self = GST_CF_TRACK (filter);

  return gst_cf_analyser_check_settings (&self->parent, self->lines, error);
}

/* The counter owns the lines, and keeps them after a stop as the base class
 * keeps the zones. */
static gboolean
gst_cf_track_configure (
    GstCfFilter *filter, const GstCfLinks *links, GError **error)
{
  GstCfTrack *self = GST_CF_TRACK (filter);
  GstCfAnalyser *analyser = &self->parent;
  CfRect frame = gst_cf_analyser_get_bounds (analyser);
  gboolean is_resized = !cf_rect_equal (frame, self->frame);
  g_autoptr (GPtrArray) lines =
      is_resized || gst_cf_settings_was_set (self, &self->lines)
      ? gst_cf_lines_parse (
            self->lines, self->counter.lines, frame.width, frame.height, error)
      : g_ptr_array_ref (self->counter.lines);

  analyser->lines = lines;
  if (!lines ||
      !GST_CF_FILTER_CLASS (parent_class)->configure (filter, links, error)) {
    analyser->lines = self->counter.lines;
    return FALSE;
  }

  if (lines != self->counter.lines)
    check_lines (self, lines, frame);
  gst_cf_counter_configure (&self->counter, analyser->zones, lines, frame.width,
      frame.height, self->tracker.objects);
  if (is_resized && self->frame.width > 0)
    gst_cf_tracker_resize (&self->tracker,
        (gdouble[]){ (gdouble) frame.width / self->frame.width,
            (gdouble) frame.height / self->frame.height });
  self->frame = frame;
  return TRUE;
}

/* The base class only decides whether this frame is reported. No engine is
 * asked for its pixels. */
static GstCfAction
gst_cf_track_prepare (GstCfFilter *filter, GstBuffer *inbuf, GError **error)
{
  GstCfTrack *self = GST_CF_TRACK (filter);

  if (get_clock (self)->is_first)
    forget_objects (self);
  if (g_atomic_int_compare_and_exchange (&self->must_zero_totals, TRUE, FALSE))
    gst_cf_counter_zero_totals (&self->counter);
  self->step += get_clock (self)->step;
  gst_cf_analyser_prepare (&self->parent, &self->frame, FALSE);
  return GST_CF_ACTION_PASSTHROUGH;
}

static void
warn_of_crowd (GstCfTrack *self)
{
  if (!self->has_warned)
    GST_ELEMENT_WARNING (self, STREAM, FAILED,
        ("A frame has %u regions, and only the first %d are followed. Select "
         "fewer with labels, or with the detector's settings",
            self->regions->len, GST_CF_MAX_TRACKED_REGIONS),
        (NULL));
  self->has_warned = TRUE;
}

/* Moves the regions that are to be followed to the front, in their order, and
 * returns their number. The others lose their tracks. */
static guint
choose_regions (GstCfTrack *self)
{
  GstCfRegion *regions = (GstCfRegion *) self->regions->data;
  guint count = 0;

  for (guint i = 0; i < self->regions->len; i++) {
    regions[i].track = 0;
    if (count == GST_CF_MAX_TRACKED_REGIONS) {
      warn_of_crowd (self);
    } else if (!gst_cf_counter_ignores (&self->counter, &regions[i].box)) {
      GstCfRegion chosen = regions[i];

      regions[i] = regions[count];
      regions[count++] = chosen;
    }
  }
  return count;
}

/* An analyser with an interval attaches its last regions to the frames between.
 * If the tracker saw those, its objects would seem to stand still and jump. */
static gboolean
are_repeated (GstCfTrack *self, GstBuffer *buffer, guint count)
{
  GstCfReports reports = gst_cf_reports_find (buffer);

  for (guint i = 0; i < count; i++) {
    if (!gst_cf_reports_repeat (
            &reports, g_array_index (self->regions, GstCfRegion, i).label))
      return FALSE;
  }
  return count > 0 && count == self->followed->len;
}

static void
follow_regions (GstCfTrack *self, GstBuffer *buffer)
{
  gst_cf_labels_warn (self, self->labels,
      gst_cf_regions_read (buffer, self->labels, self->regions));

  guint count = choose_regions (self);
  if (!are_repeated (self, buffer, count)) {
    g_array_set_size (self->followed, 0);
    g_array_append_vals (self->followed, self->regions->data, count);
    gst_cf_tracker_update (&self->tracker, self->followed, self->step);
    self->reports = gst_cf_reports_find (buffer);
    gst_cf_counter_update (&self->counter, self->tracker.objects);
    self->reports.count = 0;
    self->step = 0;
  }
  for (guint i = 0; i < count; i++) {
    GstCfRegion *region = &g_array_index (self->regions, GstCfRegion, i);

    region->track = g_array_index (self->followed, GstCfRegion, i).track;
    region->age =
        g_array_index (self->followed, GstCfRegion, i).age + self->step;
  }
}

/* Every frame is followed, whatever the interval is. That costs little, and
 * keeps the counts and the regions' ids right. */
static GstBuffer *
gst_cf_track_finish (GstCfFilter *filter, GstBuffer *buffer)
{
  GstCfTrack *self = GST_CF_TRACK (filter);
  gboolean writes_ids = self->parent.settings.attach_meta;

  if (writes_ids)
    buffer = gst_cf_buffer_make_writable (buffer);
  follow_regions (self, buffer);
  if (writes_ids)
    gst_cf_regions_write_tracks (buffer, self->regions, get_clock (self)->now);
  return GST_CF_FILTER_CLASS (parent_class)->finish (filter, buffer);
}

static void
write_fields (GstCfAnalyser *analyser, int area, GstStructure *fields)
{
  GstCfTrack *self = GST_CF_TRACK (analyser);

  gst_cf_track_write_fields (
      &self->counter, self->tracker.objects, area, fields);
}

static void
gst_cf_track_complete (GstCfAnalyser *analyser, GstCfReport *report)
{
  GstCfTrack *self = GST_CF_TRACK (analyser);

  report->marks =
      gst_cf_track_marks_new (&self->counter, self->tracker.objects);
}

static gboolean
gst_cf_track_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  const GstStructure *alarm;
  gboolean is_lost;

  if (gst_cf_signal_parse_event (event, &is_lost, &alarm) && is_lost)
    forget_objects (GST_CF_TRACK (trans));
  return GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (trans, event);
}

/* An object that is in a zone when the stream ends has not left it. */
static gboolean
gst_cf_track_stop (GstBaseTransform *trans)
{
  GstCfTrack *self = GST_CF_TRACK (trans);

  self->is_quiet = TRUE;
  forget_objects (self);
  self->is_quiet = self->has_warned = FALSE;
  gst_cf_counter_zero_totals (&self->counter);
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static void
gst_cf_track_reset_counts (GstCfTrack *self)
{
  g_atomic_int_set (&self->must_zero_totals, TRUE);
}

static void
gst_cf_track_finalize (GObject *object)
{
  GstCfTrack *self = GST_CF_TRACK (object);

  self->is_quiet = TRUE;
  gst_cf_tracker_clear (&self->tracker);
  gst_cf_counter_clear (&self->counter);
  g_array_unref (self->regions);
  g_array_unref (self->followed);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cf_track_init (GstCfTrack *self)
{
  self->tracker = (GstCfTracker){ .forget = forget_object, .owner = self };
  self->counter = (GstCfCounter){ .announce = announce, .owner = self };
  gst_cf_tracker_init (&self->tracker);
  self->regions = g_array_new (FALSE, FALSE, sizeof (GstCfRegion));
  self->followed = g_array_new (FALSE, FALSE, sizeof (GstCfRegion));
}

static void
gst_cf_track_class_init (GstCfTrackClass *klass)
{
  GstCfFilterClass *filter_class = GST_CF_FILTER_CLASS (klass);
  GstCfAnalyserClass *analyser_class = &klass->parent_class;

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "Object tracker and counter", "Filter/Analyzer/Video/Hardware",
      "Follows regions from frame to frame, and counts those that cross lines "
      "or enter zones",
      GST_CF_AUTHOR);
  gst_cf_analyser_class_set_kind (analyser_class, &kind);

  gst_cf_install_setting (klass, MEMBER (labels), gst_cf_labels_param_spec ());
  gst_cf_install_setting (klass, MEMBER (tracker.min_score),
      g_param_spec_double ("min-score", "Minimum score",
          "A region with a lower score may continue a track, but starts none",
          0, 1, 0.5, GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, MEMBER (tracker.max_lost),
      g_param_spec_double ("max-lost", "Maximum time lost",
          "Seconds for which an unseen object keeps its id", 0, 3600, 1,
          GST_CF_CONTROLLABLE));
  gst_cf_install_setting (klass, MEMBER (counter.anchor),
      g_param_spec_enum ("anchor", "Anchor",
          "The point of a box that crosses lines and lies in zones",
          gst_cf_track_anchor_get_type (), GST_CF_ANCHOR_BOTTOM,
          GST_CF_SETTING_FLAGS));
  gst_cf_install_setting (klass, MEMBER (lines),
      g_param_spec_string ("lines", "Lines",
          "Named lines whose crossings are counted, such as "
          "\"door,points=<450,0,450,360>,label=Front door\". For a line from "
          "left to right, upward is in",
          NULL, GST_CF_SETTING_FLAGS));

  /**
   * GstCfTrack::reset-counts:
   *
   * Sets all totals to 0 before the next frame. May be emitted on any thread.
   */
  g_signal_new_class_handler ("reset-counts", G_TYPE_FROM_CLASS (klass),
      G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION,
      G_CALLBACK (gst_cf_track_reset_counts), NULL, NULL, NULL, G_TYPE_NONE, 0);

  G_OBJECT_CLASS (klass)->finalize = gst_cf_track_finalize;
  GST_BASE_TRANSFORM_CLASS (klass)->sink_event = gst_cf_track_sink_event;
  GST_BASE_TRANSFORM_CLASS (klass)->stop = gst_cf_track_stop;
  filter_class->check = gst_cf_track_check;
  filter_class->configure = gst_cf_track_configure;
  filter_class->prepare = gst_cf_track_prepare;
  filter_class->finish = gst_cf_track_finish;
  analyser_class->check_field = gst_cf_track_check_field;
  analyser_class->write_fields = write_fields;
  analyser_class->complete = gst_cf_track_complete;
}
