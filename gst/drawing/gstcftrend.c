/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/drawing/gstcftrend.h"

#include "gst/drawing/gstcfcharts.h"

#include <math.h>

/* A plot has a point for each of this many steps of time. */
#define N_STEPS 120
#define MAX_LINES_PER_CHART 6
/* A line is broken where frames are this many times further apart than they
 * were just before. */
#define GAP_FACTOR 4

/* A line is one readout of the frame or of a zone. */
typedef struct {
  char *source, *zone; /* The zone is NULL for the frame. */
  const GstCfReadout *readout;
  char *name, *unit;
  guint32 color;
  gdouble least_span; /* A chart shows at least this range. */

  /* This is a ring, indexed by the step. A step without a frame has NaN. */
  gdouble values[N_STEPS];
  gint64 last_step;
  gdouble before; /* The value of the point before the last. */
} Line;

static void
free_line (gpointer data)
{
  Line *line = data;

  g_free (line->source);
  g_free (line->zone);
  g_free (line->name);
  g_free (line->unit);
  g_free (line);
}

void
gst_cf_trend_init (GstCfTrend *trend)
{
  *trend = (GstCfTrend){ .lines = g_ptr_array_new_with_free_func (free_line) };
}

void
gst_cf_trend_clear (GstCfTrend *trend)
{
  g_clear_pointer (&trend->lines, g_ptr_array_unref);
}

void
gst_cf_trend_restart (GstCfTrend *trend, GstClockTime length)
{
  g_ptr_array_set_size (trend->lines, 0);
  trend->length = length;
  trend->step = 0;
}

static void
forget_values (Line *line)
{
  for (int i = 0; i < N_STEPS; i++)
    line->values[i] = NAN;
  line->before = NAN;
}

static Line *
find_line (GstCfTrend *trend, const char *source, const char *zone,
    const GstCfReadout *readout)
{
  for (guint i = 0; i < trend->lines->len; i++) {
    Line *line = trend->lines->pdata[i];

    if (line->readout == readout && g_strcmp0 (line->zone, zone) == 0 &&
        g_str_equal (line->source, source))
      return line;
  }

  Line *line = g_new0 (Line, 1);
  *line = (Line){ g_strdup (source), g_strdup (zone), readout,
    .last_step = trend->step };
  forget_values (line);
  g_ptr_array_add (trend->lines, line);
  return line;
}

/* Returns whether the text has changed. */
static gboolean
set_text (char **text, const char *new_text)
{
  if (g_strcmp0 (*text, new_text) == 0)
    return FALSE;
  g_free (*text);
  *text = g_strdup (new_text);
  return TRUE;
}

/* Of the values in one step, the one furthest from the point before is kept. A
 * mean would hide a short peak. */
static void
add_value (Line *line, gint64 step, gdouble value)
{
  gdouble *point = &line->values[step % N_STEPS];

  if (step > line->last_step)
    line->before = line->values[line->last_step % N_STEPS];
  for (gint64 i = MAX (line->last_step, step - N_STEPS) + 1; i <= step; i++)
    line->values[i % N_STEPS] = NAN;
  line->last_step = step;
  if (!(fabs (*point - line->before) > fabs (value - line->before)))
    *point = value;
}

/* Adds one readout from @fields, which belong to the frame or to a zone. Its
 * line gets the @color. */
static void
add_readout (GstCfTrend *trend, const GstCfReport *report,
    const GstCfReadout *readout, const GstStructure *fields, guint32 color)
{
  const GstCfCalibration *calibration = &report->calibration;
  const GValue *field = gst_structure_get_value (fields, readout->field);
  const char *zone =
      fields == report->results ? NULL : gst_structure_get_name (fields);
  const char *label = gst_structure_get_string (fields, "label"), *unit = "";
  gdouble least_span = 2;

  if (!field || !(zone ? readout->name_in_zone : readout->name))
    return;

  gdouble value = G_VALUE_HOLDS_INT (field) ? g_value_get_int (field)
                                            : g_value_get_double (field);
  if (readout->quantity == GST_CF_QUANTITY_FRACTION) {
    value *= 100;
    unit = "%";
  } else if (readout->quantity == GST_CF_QUANTITY_SAMPLE_VALUE) {
    value = gst_cf_calibration_apply (calibration, value);
    unit = gst_cf_calibration_get_unit (calibration);
    least_span = 8 * (calibration->unit ? fabs (calibration->scale) : 1);
  }
  if (!isfinite (value))
    return;

  Line *line =
      find_line (trend, gst_cf_report_get_source (report), zone, readout);
  if (set_text (&line->unit, unit))
    forget_values (line);
  set_text (&line->name, !zone ? readout->name : label ? label : zone);
  line->color = color;
  line->least_span = least_span;
  add_value (line, trend->step, value);
}

static void
add_report (GstCfTrend *trend, const GstCfReport *report)
{
  static const guint32 colors[] = { 0xff3ddc84, 0xffff7ab8, 0xff4fc3f7,
    0xffff8a50, 0xffc6a0ff, 0xffffffff };
  const GValue *zones = gst_structure_get_value (report->results, "zones");
  guint n_zones = zones ? gst_value_array_get_size (zones) : 0;

  for (const GstCfReadout *readout = report->kind->readouts; readout->field;
       readout++) {
    add_readout (trend, report, readout, report->results,
        readout->color ? readout->color : GST_CF_PALE);
    for (guint i = 0; i < n_zones; i++)
      add_readout (trend, report, readout,
          gst_value_get_structure (gst_value_array_get_value (zones, i)),
          colors[i % G_N_ELEMENTS (colors)]);
  }
}

void
gst_cf_trend_add (
    GstCfTrend *trend, const GstCfReports *reports, GstClockTime now)
{
  if (trend->length == 0)
    return;

  /* The first step is N_STEPS, so that no index into a ring is negative. */
  GstClockTime step_length = MAX (trend->length / (N_STEPS - 1), GST_USECOND);
  trend->step = MAX ((gint64) (now / step_length) + N_STEPS, trend->step);
  for (int i = 0; i < reports->count; i++)
    add_report (trend, reports->meta[i]->report);
  for (guint i = trend->lines->len; i-- > 0;) {
    if (((Line *) trend->lines->pdata[i])->last_step <= trend->step - N_STEPS)
      g_ptr_array_remove_index (trend->lines, i);
  }
}

/* Returns point @i of the plot, counted from the left, or NaN. */
static gdouble
get_point (const GstCfTrend *trend, const Line *line, int i)
{
  gint64 step = trend->step - (N_STEPS - 1) + i;

  return step > line->last_step ? NAN : line->values[step % N_STEPS];
}

typedef struct {
  const Line *lines[MAX_LINES_PER_CHART];
  int n_lines;
  gdouble low, high;
} Chart;

static void
find_range (const GstCfTrend *trend, Chart *chart)
{
  gdouble low = INFINITY, high = -INFINITY;

  for (int i = 0; i < chart->n_lines * N_STEPS; i++) {
    gdouble value = get_point (trend, chart->lines[i / N_STEPS], i % N_STEPS);

    low = fmin (low, value);
    high = fmax (high, value);
  }

  gdouble span = MAX (1.15 * (high - low), chart->lines[0]->least_span);
  chart->low = (low + high - span) / 2;
  /* Counts and shares have no negative numbers on their axis. */
  if (low >= 0)
    chart->low = MAX (chart->low, -span / 20);
  chart->high = chart->low + span;
}

static void
plot_line (const GstCfTrend *trend, GstCfCanvas *canvas, const Chart *chart,
    const Line *line, CfRect plot)
{
  int last = -1, last_gap = N_STEPS;
  /* The frame's maximum is often a zone's, and then shows around that line. */
  gboolean is_under_zones =
      !line->zone && chart->lines[chart->n_lines - 1]->zone;
  float width = MAX (canvas->em / 11, 1.2F) * (is_under_zones ? 2.5F : 1);
  GstCfPoint from = { 0 };

  for (int i = 0; i < N_STEPS; i++) {
    gdouble share =
        (chart->high - get_point (trend, line, i)) / (chart->high - chart->low);
    GstCfPoint to = { plot.x + plot.width * i / (N_STEPS - 1.0),
      plot.y + plot.height * CLAMP (share, 0, 1) };

    if (isnan (share))
      continue;
    gst_cf_canvas_add_line (canvas,
        last >= 0 && i - last <= GAP_FACTOR * last_gap ? from : to, to, width,
        line->color);
    if (last >= 0)
      last_gap = i - last;
    last = i;
    from = to;
  }
}

/* Returns the width of the legend. Draws it only if there is a @place. */
static int
write_legend (GstCfCanvas *canvas, const Chart *chart, const CfRect *place)
{
  const Line *first = chart->lines[0];
  int width = 0;

  for (int i = 0; i < chart->n_lines; i++) {
    const Line *line = chart->lines[i];
    /* The frame's line names the readout. Without it, the first zone's does. */
    const GstCfWord words[] = { { line->name, line->color },
      { i == 0 && first->zone ? first->readout->name_in_zone : "",
          GST_CF_PALE },
      { i == 0 ? first->unit : "", GST_CF_PALE }, { NULL } };

    width = MAX (width, gst_cf_canvas_measure (canvas, words));
    if (place)
      gst_cf_canvas_write (
          canvas, words, place->x, place->y + i * canvas->row_height);
  }
  return width;
}

static void
draw_chart (const GstCfTrend *trend, GstCfCanvas *canvas, Chart *chart)
{
  gdouble seconds = (gdouble) trend->length / GST_SECOND;
  gboolean in_minutes = seconds > 180;
  int gap = canvas->gap, row = canvas->row_height, margin = 0.75F * canvas->em;
  int usual = gst_cf_chart_get_height (canvas);
  int height = MAX (usual, chart->n_lines * row + 2 * gap);
  CfRect plot = { .width = 1.9 * usual, .height = height - margin - row - gap };

  find_range (trend, chart);
  GstCfAxis values =
      gst_cf_axis_new (chart->low, chart->high, MIN (plot.height / row + 1, 5));
  GstCfAxis times = gst_cf_axis_new (in_minutes ? -seconds / 60 : -seconds, 0,
      MIN (plot.width / (2 * row), 5));
  /* The numbers get room for four characters, so that the chart seldom changes
   * its width. */
  int labels = 2 * gap +
      MAX (gst_cf_axis_measure (canvas, &values),
          gst_cf_canvas_measure (
              canvas, (GstCfWord[]){ { "00.0", 0, TRUE }, { NULL } }));
  CfRect box = { 0, 0,
    labels + plot.width + write_legend (canvas, chart, NULL) + 3 * gap,
    height };

  if (!gst_cf_chart_begin (canvas, &box))
    return;
  plot.x = box.x + labels;
  plot.y = box.y + margin;
  gst_cf_axis_draw_left (canvas, &values, plot);
  gst_cf_axis_draw_below (canvas, &times, plot, in_minutes ? "min" : "s");
  write_legend (canvas, chart,
      &(CfRect){ plot.x + plot.width + 3 * gap / 2, box.y + gap });
  for (int i = 0; i < chart->n_lines; i++)
    plot_line (trend, canvas, chart, chart->lines[i], plot);
}

/* An analyser's sample values share a chart, unless zones are to be compared.
 * Any other readout has one of its own. */
static gboolean
share_a_chart (const Line *a, const Line *b, gboolean has_zones)
{
  return g_str_equal (a->source, b->source) &&
      (a->readout == b->readout ||
          (!has_zones && a->readout->quantity == GST_CF_QUANTITY_SAMPLE_VALUE &&
              b->readout->quantity == GST_CF_QUANTITY_SAMPLE_VALUE));
}

static gboolean
has_zones (const GstCfTrend *trend, const char *source)
{
  for (guint i = 0; i < trend->lines->len; i++) {
    const Line *line = trend->lines->pdata[i];

    if (line->zone && g_str_equal (line->source, source))
      return TRUE;
  }
  return FALSE;
}

void
gst_cf_trend_draw (const GstCfTrend *trend, GstCfCanvas *canvas)
{
  guint n_lines = trend->lines->len;
  gboolean *is_drawn = g_new0 (gboolean, n_lines);

  for (guint i = 0; i < n_lines; i++) {
    const Line *first = trend->lines->pdata[i];
    Chart chart = { 0 };

    if (is_drawn[i])
      continue;

    /* Beside zones, the frame's other sample values would only take room. */
    gboolean zoned = has_zones (trend, first->source);
    if (zoned && first->readout->quantity == GST_CF_QUANTITY_SAMPLE_VALUE &&
        !first->readout->name_in_zone)
      continue;

    for (guint k = i; k < n_lines && chart.n_lines < MAX_LINES_PER_CHART; k++) {
      if (!is_drawn[k] &&
          share_a_chart (first, trend->lines->pdata[k], zoned)) {
        chart.lines[chart.n_lines++] = trend->lines->pdata[k];
        is_drawn[k] = TRUE;
      }
    }
    if (chart.n_lines > 0)
      draw_chart (trend, canvas, &chart);
  }
  g_free (is_drawn);
}
