/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "python/native/feeder.h"

#include "config.h"
#include "python/native/loan.h"

#include <math.h>

/* While the sink finishes, an error goes unnoticed for at most this long. */
#define WAIT (50 * G_TIME_SPAN_MILLISECOND)

#define USUAL_DURATION (GST_SECOND / 30)

static GstPad *
get_input (Feeder *self)
{
  return self->parts.first->sinkpads->data;
}

/* Frames that come back may have any layout, so no filter needs to copy one. */
static GstPadProbeReturn
answer_query (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (GST_QUERY_TYPE (info->data) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_meta (info->data, GST_VIDEO_META_API_TYPE, NULL);
  return GST_PAD_PROBE_HANDLED;
}

static GstPadProbeReturn
keep_output (GstPad *pad, GstPadProbeInfo *info, gpointer outputs)
{
  g_async_queue_push (outputs, pad_make_sample (pad, info->data));
  return GST_PAD_PROBE_DROP;
}

static gboolean
add_outlet (Feeder *self, const FeederTerms *terms, GError **error)
{
  GstPad *pad = pipeline_add_sink (&self->parts, terms->gives_arrays, error);

  if (!pad)
    return FALSE;
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, keep_output, self->outputs, NULL);
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, answer_query, NULL, NULL);
  return TRUE;
}

static gboolean
add_sink (Feeder *self, const FeederTerms *terms, GError **error)
{
  GstElement *sink = pipeline_add (&self->parts, terms->sink, error);

  if (!sink)
    return FALSE;
  g_object_set (sink, "sync", FALSE, NULL);
  /* Without a buffer, a full disk is noticed at once. */
  if (terms->location) {
    g_object_set (sink, "location", terms->location, "async", FALSE, NULL);
    gst_util_set_object_arg (G_OBJECT (sink), "buffer-mode", "unbuffered");
  }
  if (gst_element_link (self->parts.last, sink))
    return TRUE;
  g_set_error (error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
      "The filters put out nothing that %s takes", terms->sink);
  return FALSE;
}

Feeder *
feeder_open (const FeederTerms *terms, GError **error)
{
  Feeder *self = g_new0 (Feeder, 1);

  self->has_sink = terms->sink != NULL;
  self->outputs = g_async_queue_new_full ((GDestroyNotify) gst_sample_unref);
  if (pipeline_init (&self->parts, terms->filters, error) &&
      (terms->sink ? add_sink : add_outlet) (self, terms, error) &&
      pipeline_start (&self->parts, terms->device, error))
    return self;
  feeder_free (self);
  return NULL;
}

static void
drop_pool (Feeder *self)
{
  if (self->pool)
    gst_buffer_pool_set_active (self->pool, FALSE);
  gst_clear_object (&self->pool);
}

void
feeder_free (Feeder *self)
{
  pipeline_clear (&self->parts);
  drop_pool (self);
#ifdef HAVE_CUDA
  g_clear_pointer (&self->memory, loan_release_memory);
#endif
  gst_clear_caps (&self->given_caps);
  gst_clear_caps (&self->caps);
  g_async_queue_unref (self->outputs);
  g_free (self);
}

static gboolean
fail (Feeder *self, const char *reason, GError **error)
{
  if (!pipeline_has_failed (&self->parts, error)) {
    g_autofree char *caps = gst_caps_to_string (self->caps);

    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
        "A filter or the encoder refuses a picture (%s), which is %s", reason,
        caps);
  }
  return FALSE;
}

/* Our elements use CUDAMemory in place under plain caps too, and other elements
 * can then map it. The first frame rate stays, since muxers refuse a change. */
static GstCaps *
make_caps (Feeder *self, const GstCaps *given)
{
  GstCaps *caps = gst_caps_copy (given);
  GstCapsFeatures *features = gst_caps_get_features (caps, 0);
  const GValue *frame_rate = self->caps
      ? gst_structure_get_value (
            gst_caps_get_structure (self->caps, 0), "framerate")
      : NULL;

  if (gst_caps_features_contains (features, "memory:CUDAMemory"))
    gst_caps_set_features (caps, 0, NULL);
  if (frame_rate)
    gst_caps_set_value (caps, "framerate", frame_rate);
  return caps;
}

static gboolean
announce (Feeder *self, GstCaps *given, GError **error)
{
  GstPad *input = get_input (self);
  gboolean is_first = !self->caps;
  GstSegment segment;

  if (self->given_caps && gst_caps_is_equal (given, self->given_caps))
    return TRUE;

  drop_pool (self);
  gst_clear_caps (&self->given_caps);
  gst_caps_take (&self->caps, make_caps (self, given));
  gst_segment_init (&segment, GST_FORMAT_TIME);
  if (is_first)
    gst_pad_send_event (input, gst_event_new_stream_start ("python"));
  if (!gst_pad_send_event (input, gst_event_new_caps (self->caps))) {
    fail (self, "not-negotiated", error);
    if (is_first)
      gst_clear_caps (&self->caps);
    return FALSE;
  }
  if (is_first)
    gst_pad_send_event (input, gst_event_new_segment (&segment));
  self->given_caps = gst_caps_ref (given);
  return TRUE;
}

static GstBuffer *
acquire_buffer (Feeder *self, const Array *array, GError **error)
{
  GstBuffer *buffer = NULL;

  if (!self->pool) {
    g_autoptr (GstQuery) query = gst_query_new_allocation (self->caps, TRUE);

    if (gst_pad_query (get_input (self), query) &&
        gst_query_get_n_allocation_pools (query) > 0)
      gst_query_parse_nth_allocation_pool (
          query, 0, &self->pool, NULL, NULL, NULL);
    if (!self->pool)
      self->pool = gst_video_buffer_pool_new ();

    GstStructure *config = gst_buffer_pool_get_config (self->pool);
    gst_buffer_pool_config_set_params (
        config, self->caps, array->video.size, 0, 0);
    gst_buffer_pool_set_config (self->pool, config);
    /* This fails if the configuration was refused. */
    if (!gst_buffer_pool_set_active (self->pool, TRUE)) {
      fail (self, "no buffer pool", error);
      drop_pool (self);
      return NULL;
    }
  }
  if (gst_buffer_pool_acquire_buffer (self->pool, &buffer, NULL) != GST_FLOW_OK)
    fail (self, "no memory", error);
  return buffer;
}

GstSample *
feeder_import (Feeder *self, GstCaps *caps, gconstpointer data, gsize pitch,
    int device, GError **error)
{
  g_autoptr (GstBuffer) buffer = NULL;
  Array array;

  if (!array_from_caps (&array, caps, error) || !announce (self, caps, error) ||
      !(buffer = acquire_buffer (self, &array, error)))
    return NULL;

  gboolean is_filled = FALSE;
  if (device == LOAN_HOST) {
    is_filled = loan_fill_from_host (buffer, &array, data, pitch, error);
  } else {
#ifdef HAVE_CUDA
    if (!self->memory)
      self->memory = loan_keep_memory (device);
    is_filled = loan_fill_from_gpu (buffer, &array, data, pitch, device, error);
#else
    g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
        "The picture is on a GPU, and the package was built without CUDA");
#endif
  }
  return is_filled ? gst_sample_new (buffer, caps, NULL, NULL) : NULL;
}

static gboolean
remove_region (GstBuffer *buffer, GstMeta **meta, gpointer unused)
{
  if ((*meta)->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
    *meta = NULL;
  return TRUE;
}

/* A box is rounded outwards, so that a mask covers all of it. */
static void
set_regions (GstBuffer *buffer, const GstCaps *caps, const Boxes *boxes)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);
  const double slack = 1e-3;
  int width = 0, height = 0;

  gst_structure_get_int (fields, "width", &width);
  gst_structure_get_int (fields, "height", &height);
  gst_buffer_foreach_meta (buffer, remove_region, NULL);
  for (gsize i = 0; i < boxes->n_rows; i++) {
    const double *row = boxes->rows + i * boxes->n_columns;
    int left = floor (CLAMP (row[0] + slack, 0, width));
    int top = floor (CLAMP (row[1] + slack, 0, height));
    int right = ceil (CLAMP (row[2] - slack, 0, width));
    int bottom = ceil (CLAMP (row[3] - slack, 0, height));

    if (right <= left || bottom <= top)
      continue;

    GstVideoRegionOfInterestMeta *region =
        gst_buffer_add_video_region_of_interest_meta_id (
            buffer, boxes->labels[i], left, top, right - left, bottom - top);
    if (boxes->n_columns > 4)
      gst_video_region_of_interest_meta_add_param (region,
          gst_structure_new (
              "detection", "confidence", G_TYPE_DOUBLE, row[4], NULL));
  }
}

/* Without a duration, a file's last frame would not be shown. */
static GstClockTime
choose_duration (Feeder *self, GstBuffer *buffer)
{
  int frames = 0, seconds = 1;

  gst_structure_get_fraction (
      gst_caps_get_structure (self->caps, 0), "framerate", &frames, &seconds);
  if (frames > 0)
    return gst_util_uint64_scale_int (GST_SECOND, seconds, frames);
  return GST_BUFFER_DURATION_IS_VALID (buffer) ? buffer->duration
                                               : USUAL_DURATION;
}

gboolean
feeder_push (Feeder *self, GstSample *sample, GstClockTime time,
    const Boxes *boxes, GError **error)
{
  if (pipeline_has_failed (&self->parts, error) ||
      !announce (self, gst_sample_get_caps (sample), error))
    return FALSE;

  GstBuffer *buffer = buffer_share (gst_sample_get_buffer (sample));
  buffer->pts = time;
  buffer->dts = GST_CLOCK_TIME_NONE;
  buffer->duration = choose_duration (self, buffer);
  if (boxes)
    set_regions (buffer, self->caps, boxes);

  GstFlowReturn flow = gst_pad_chain (get_input (self), buffer);
  if (flow != GST_FLOW_OK)
    return fail (self, gst_flow_get_name (flow), error);

  /* The frame may be in a queue, which this query follows it through. */
  if (!self->has_sink && g_async_queue_length (self->outputs) == 0) {
    g_autoptr (GstQuery) drain = gst_query_new_drain ();

    gst_pad_query (get_input (self), drain);
  }
  return !pipeline_has_failed (&self->parts, error);
}

gboolean
feeder_finish (Feeder *self, GError **error)
{
  Pipeline *parts = &self->parts;

  if (self->caps && !pipeline_has_failed (parts, NULL) &&
      gst_pad_send_event (get_input (self), gst_event_new_eos ())) {
    while (!pipeline_has_failed (parts, NULL) &&
        !g_async_queue_timeout_pop (parts->endings, WAIT))
      continue;
  }
  pipeline_stop (parts);
  drop_pool (self);
  return !pipeline_has_failed (parts, error);
}
