/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/stress/feed.h"

#include "tests/support/pictures.h"

/* Each image-orientation tag has the video-direction at the same index. */
#define LOCATIONS \
  "feed://rotate-0 feed://rotate-180 feed://flip-rotate-0 " \
  "feed://flip-rotate-180 feed://rotate-90 feed://rotate-270 " \
  "feed://flip-rotate-90 feed://flip-rotate-270"
static const char *const directions[] = { "identity", "180", "horiz", "vert",
  "90r", "90l", "ur-ll", "ul-lr" };
#define FIRST_TRANSPOSING 4

typedef GstElement Feed;
typedef GstElementClass FeedClass;

static GstURIType
get_uri_type (GType type)
{
  return GST_URI_SRC;
}

static const char *const *
get_protocols (GType type)
{
  static const char *const protocols[] = { "feed", NULL };

  return protocols;
}

static gboolean
set_uri (GstURIHandler *handler, const char *uri, GError **error)
{
  return TRUE;
}

static void
init_uri_handler (GstURIHandlerInterface *handler)
{
  handler->get_type = get_uri_type;
  handler->get_protocols = get_protocols;
  handler->set_uri = set_uri;
}

static GType feed_get_type (void);
G_DEFINE_TYPE_WITH_CODE (Feed, feed, GST_TYPE_ELEMENT,
    G_IMPLEMENT_INTERFACE (GST_TYPE_URI_HANDLER, init_uri_handler))

/* A stream of unknown size would be live, and its end a loss. */
static gboolean
state_size (GstElement *element, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) != GST_QUERY_DURATION)
    return FALSE;
  gst_query_set_duration (query, GST_FORMAT_BYTES, G_MAXINT);
  return TRUE;
}

static void
feed_init (Feed *self)
{
  gst_element_add_pad (self,
      gst_pad_new_from_template (
          gst_element_get_pad_template (self, "src"), "src"));
  GST_OBJECT_FLAG_SET (self, GST_ELEMENT_FLAG_SOURCE);
}

static void
feed_class_init (FeedClass *klass)
{
  static GstStaticPadTemplate raw = GST_STATIC_PAD_TEMPLATE (
      "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS ("video/x-raw(ANY)"));

  gst_element_class_add_static_pad_template (klass, &raw);
  gst_element_class_set_static_metadata (
      klass, "Feed", "Source", "Puts out a trial's frames", "The tests");
  klass->query = state_size;
}

void
feed_register (void)
{
  g_assert_true (
      gst_element_register (NULL, "feed", GST_RANK_PRIMARY, feed_get_type ()));
}

void
feed_send_orientation (GstPad *pad, const char *element)
{
  const char *name = model_text (element, "location") + strlen ("feed://");

  gst_pad_push_event (pad,
      gst_event_new_tag (
          gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION, name, NULL)));
}

static RefPicture *
filter (const char *element, ModelFrame *frame)
{
  g_autofree char *converter =
      g_strdup_printf ("cudarescale video-direction=%s",
          directions[model_choice (element, "location", LOCATIONS)]);

  return model_rescale.filter (converter, frame);
}

/* For an unknown input, the picture is left as it is. */
static void
make_up (Draft *draft)
{
  GstVideoInfo *info = &draft->info;

  g_string_assign (draft->text, CUDASRC ("rotate-0"));
  if (!info->finfo || one_in (draft->random, 2))
    return;

  draft_choose (draft, "location", LOCATIONS);
  Size size = { info->width, info->height };
  if (model_choice (draft->text->str, "location", LOCATIONS) >=
      FIRST_TRANSPOSING)
    size = (Size){ info->height, info->width };

  draft->fixes_size = one_in (draft->random, 2);
  if (draft->fixes_size)
    size = random_size (draft->random);
  info->width = size.width;
  info->height = size.height;
  draft->region_is_intact = FALSE;
}

const Model model_src = { "cudasrc", .filter = filter, .make_up = make_up };
