/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/source/gstcfsps.h"

#include "config.h"

#ifdef HAVE_CODECPARSERS
#include <gst/base/gstbytereader.h>
#include <gst/codecparsers/gsth264parser.h>
#include <gst/codecparsers/gsth265parser.h>

/* These are the bytes before the number of parameter sets, in avcC and hvcC. */
#define AVCC_HEADER_SIZE 5
#define HVCC_HEADER_SIZE 22

static GstVideoColorRange
to_range (gboolean is_stated, gboolean is_full)
{
  if (!is_stated)
    return GST_VIDEO_COLOR_RANGE_UNKNOWN;
  return is_full ? GST_VIDEO_COLOR_RANGE_0_255 : GST_VIDEO_COLOR_RANGE_16_235;
}

static GstVideoColorRange
scan_h264 (const guint8 *data, gsize size)
{
  GstH264NalParser *parser = gst_h264_nal_parser_new ();
  GstVideoColorRange range = GST_VIDEO_COLOR_RANGE_UNKNOWN;
  GstH264NalUnit unit = { 0 };
  GstH264SPS sps;

  while (gst_h264_parser_identify_nalu_unchecked (
             parser, data, unit.offset, size, &unit) == GST_H264_PARSER_OK &&
      unit.type != GST_H264_NAL_SLICE_IDR) {
    if (unit.type == GST_H264_NAL_SPS &&
        gst_h264_parse_sps (&unit, &sps) == GST_H264_PARSER_OK) {
      range = to_range (sps.vui_parameters.video_signal_type_present_flag,
          sps.vui_parameters.video_full_range_flag);
      gst_h264_sps_clear (&sps);
    }
  }
  gst_h264_nal_parser_free (parser);
  return range;
}

static GstVideoColorRange
scan_h265 (const guint8 *data, gsize size)
{
  GstH265Parser *parser = gst_h265_parser_new ();
  GstVideoColorRange range = GST_VIDEO_COLOR_RANGE_UNKNOWN;
  GstH265NalUnit unit = { 0 };
  GstH265SPS sps;

  /* The units of a picture have lower types than the parameter sets. */
  while (gst_h265_parser_identify_nalu_unchecked (
             parser, data, unit.offset, size, &unit) == GST_H265_PARSER_OK &&
      unit.type >= GST_H265_NAL_VPS) {
    if (unit.type == GST_H265_NAL_VPS)
      gst_h265_parser_parse_nal (parser, &unit);
    if (unit.type == GST_H265_NAL_SPS &&
        gst_h265_parse_sps (parser, &unit, &sps, TRUE) == GST_H265_PARSER_OK)
      range = to_range (sps.vui_params.video_signal_type_present_flag,
          sps.vui_params.video_full_range_flag);
  }
  gst_h265_parser_free (parser);
  return range;
}

/* Appends @count length-prefixed NAL units to @stream, and gives each a start
 * code instead of its length. */
static void
append_units (GByteArray *stream, GstByteReader *reader, guint count)
{
  const guint8 *unit;
  guint16 size;

  while (count-- && gst_byte_reader_get_uint16_be (reader, &size) &&
      gst_byte_reader_get_data (reader, size, &unit)) {
    g_byte_array_append (stream, (const guint8[]){ 0, 0, 1 }, 3);
    g_byte_array_append (stream, unit, size);
  }
}

static GByteArray *
unpack_codec_data (const GstMapInfo *map, gboolean is_h264)
{
  GstByteReader reader = GST_BYTE_READER_INIT (map->data, map->size);
  GByteArray *stream = g_byte_array_new ();
  guint16 n_units;
  guint8 count;

  if (!gst_byte_reader_skip (
          &reader, is_h264 ? AVCC_HEADER_SIZE : HVCC_HEADER_SIZE) ||
      !gst_byte_reader_get_uint8 (&reader, &count))
    return stream;

  if (is_h264)
    append_units (stream, &reader, count & 0x1f);
  while (!is_h264 && count-- && gst_byte_reader_skip (&reader, 1) &&
      gst_byte_reader_get_uint16_be (&reader, &n_units))
    append_units (stream, &reader, n_units);
  return stream;
}

GstVideoColorRange
gst_cf_sps_find_range (const GstCaps *caps, GstBuffer *keyframe)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);
  const GValue *codec_data = gst_structure_get_value (fields, "codec_data");
  gboolean is_h264 = gst_structure_has_name (fields, "video/x-h264");
  GstBuffer *buffer = codec_data ? gst_value_get_buffer (codec_data) : keyframe;
  GstMapInfo map;

  if (!(is_h264 || gst_structure_has_name (fields, "video/x-h265")) ||
      !buffer || !gst_buffer_map (buffer, &map, GST_MAP_READ))
    return GST_VIDEO_COLOR_RANGE_UNKNOWN;

  g_autoptr (GByteArray) stream =
      codec_data ? unpack_codec_data (&map, is_h264) : NULL;
  GstVideoColorRange range = (is_h264 ? scan_h264 : scan_h265) (
      stream ? stream->data : map.data, stream ? stream->len : map.size);
  gst_buffer_unmap (buffer, &map);
  return range;
}
#else
GstVideoColorRange
gst_cf_sps_find_range (const GstCaps *caps, GstBuffer *keyframe)
{
  return GST_VIDEO_COLOR_RANGE_UNKNOWN;
}
#endif
