/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A V4L2 camera for the real v4l2src, as a library to preload.
 *
 * A camera is a link to a character device, with these files beside it:
 *   NAME.modes       Lines such as "YUYV 640 480 30 64": the format, the size,
 *                    the rate, and the multiple to which rows are padded.
 *   NAME.YUYV-640x480  The frames of a mode, unpadded, which repeat.
 *   NAME.stalled     While it exists, no frame comes.
 * Removing the link unplugs the camera. */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define MAX_DESCRIPTORS 1024
#define MAX_MODES 32
#define NEXT(function) ((__typeof__ (function) *) dlsym (RTLD_NEXT, #function))

typedef struct {
  guint32 format, width, height, rate, alignment;
} Mode;

typedef struct {
  struct v4l2_buffer state;
  guint8 *data;
} Buffer;

typedef struct {
  int ready; /* This descriptor counts the filled buffers, for poll(). */
  gint n_descriptors;
  char *path;
  Mode modes[MAX_MODES], mode;
  guint n_modes;

  GMutex lock;
  Buffer buffers[VIDEO_MAX_FRAME];
  int file; /* It holds the buffers that v4l2src maps. */
  guint8 *mapping;
  gsize mapping_size;
  guint n_buffers, memory, sequence;
  GQueue queued, filled;
  gboolean is_streaming, is_unplugged;
  GThread *sensor;
} Camera;

static Camera *cameras[MAX_DESCRIPTORS];

static Camera *
find_camera (int descriptor)
{
  return descriptor >= 0 && descriptor < MAX_DESCRIPTORS
      ? g_atomic_pointer_get (&cameras[descriptor])
      : NULL;
}

static guint
row_bytes (const Mode *mode)
{
  gboolean is_8_bit = mode->format == V4L2_PIX_FMT_GREY ||
      mode->format == V4L2_PIX_FMT_SRGGB8 || mode->format == V4L2_PIX_FMT_MJPEG;

  return mode->width * (is_8_bit ? 1 : 2);
}

static struct v4l2_pix_format
describe (const Mode *mode)
{
  gboolean is_jpeg = mode->format == V4L2_PIX_FMT_MJPEG;
  guint stride = (row_bytes (mode) + mode->alignment - 1) / mode->alignment *
      mode->alignment;

  return (struct v4l2_pix_format){ mode->width, mode->height, mode->format,
    V4L2_FIELD_NONE, is_jpeg ? 0 : stride,
    stride * mode->height * (is_jpeg ? 2 : 1), V4L2_COLORSPACE_SRGB };
}

/* Copies the frame at @position of @frames, and returns where the next is. */
static gsize
expose (const Mode *mode, Buffer *buffer, GBytes *frames, gsize position)
{
  struct v4l2_pix_format layout = describe (mode);
  gsize total, size = (gsize) row_bytes (mode) * mode->height;
  const guint8 *frame =
      (const guint8 *) g_bytes_get_data (frames, &total) + position;

  buffer->state.bytesused = layout.sizeimage;
  if (mode->format == V4L2_PIX_FMT_MJPEG) {
    const guint8 *end = memmem (frame, total - position, "\xff\xd9", 2);

    buffer->state.bytesused = size = end + 2 - frame;
    memcpy (buffer->data, frame, size);
  } else {
    for (gsize y = 0; y < mode->height; y++)
      memcpy (buffer->data + y * layout.bytesperline,
          frame + y * row_bytes (mode), row_bytes (mode));
  }
  return (position + size) % total;
}

static gpointer
run_sensor (gpointer user_data)
{
  Camera *self = user_data;
  const Mode *mode = &self->mode;
  g_autofree char *stalled = g_strconcat (self->path, ".stalled", NULL);
  g_autofree char *name = g_strdup_printf ("%s.%.4s-%ux%u", self->path,
      (const char *) &mode->format, mode->width, mode->height);
  g_autoptr (GMappedFile) file = g_mapped_file_new (name, FALSE, NULL);
  g_autoptr (GBytes) frames = g_mapped_file_get_bytes (file);
  gint64 time = g_get_monotonic_time ();
  gsize position = 0;

  while (g_atomic_int_get (&self->is_streaming)) {
    g_usleep (
        MAX (time + G_USEC_PER_SEC / mode->rate - g_get_monotonic_time (), 0));
    g_mutex_lock (&self->lock);
    if (access (self->path, F_OK) != 0)
      g_atomic_int_set (&self->is_unplugged, TRUE);

    Buffer *buffer =
        access (stalled, F_OK) == 0 ? NULL : g_queue_pop_head (&self->queued);
    if (buffer) {
      position = expose (mode, buffer, frames, position);
      buffer->state.sequence = self->sequence++;
      buffer->state.timestamp =
          (struct timeval){ time / G_USEC_PER_SEC, time % G_USEC_PER_SEC };
      g_queue_push_tail (&self->filled, buffer);
    }
    if (buffer || self->is_unplugged)
      eventfd_write (self->ready, 1);
    g_mutex_unlock (&self->lock);
    time += G_USEC_PER_SEC / mode->rate;
  }
  return NULL;
}

static int
set_streaming (Camera *self, gboolean is_streaming)
{
  eventfd_t count;

  g_atomic_int_set (&self->is_streaming, is_streaming);
  if (is_streaming) {
    self->sensor = g_thread_new ("sensor", run_sensor, self);
    return 0;
  }
  g_clear_pointer (&self->sensor, g_thread_join);
  g_queue_clear (&self->queued);
  g_queue_clear (&self->filled);
  while (eventfd_read (self->ready, &count) == 0)
    ;
  return 0;
}

static int
request_buffers (Camera *self, struct v4l2_requestbuffers *request)
{
  guint size = describe (&self->mode).sizeimage;
  guint step = (size / getpagesize () + 1) * getpagesize ();

  if (request->memory == V4L2_MEMORY_DMABUF)
    return EINVAL;
  if (self->mapping) {
    munmap (g_steal_pointer (&self->mapping), self->mapping_size);
    NEXT (close) (self->file);
  }

  self->memory = request->memory;
  self->n_buffers = request->count = MIN (request->count, VIDEO_MAX_FRAME);
  request->capabilities = V4L2_BUF_CAP_SUPPORTS_MMAP |
      V4L2_BUF_CAP_SUPPORTS_USERPTR | V4L2_BUF_CAP_SUPPORTS_ORPHANED_BUFS;
  if (self->memory == V4L2_MEMORY_MMAP && self->n_buffers > 0) {
    self->file = memfd_create ("camera", MFD_CLOEXEC);
    self->mapping_size = (gsize) self->n_buffers * step;
    if (ftruncate (self->file, self->mapping_size) != 0)
      return errno;
    self->mapping =
        mmap (NULL, self->mapping_size, PROT_WRITE, MAP_SHARED, self->file, 0);
  }

  for (guint i = 0; i < self->n_buffers; i++)
    self->buffers[i] = (Buffer){
      { i, V4L2_BUF_TYPE_VIDEO_CAPTURE,
          .flags = V4L2_BUF_FLAG_TIMESTAMP_MONOTONIC, .field = V4L2_FIELD_NONE,
          .memory = self->memory, .m.offset = i * step, .length = size },
      self->mapping ? self->mapping + (gsize) i * step : NULL
    };
  return 0;
}

static int
exchange_buffer (Camera *self, gboolean is_queuing, struct v4l2_buffer *state)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&self->lock);
  eventfd_t count;
  Buffer *buffer = is_queuing ? &self->buffers[state->index]
                              : g_queue_pop_head (&self->filled);
  if (!buffer)
    return EAGAIN;
  if (!is_queuing) {
    *state = buffer->state;
    return eventfd_read (self->ready, &count) == 0 ? 0 : errno;
  }

  if (self->memory == V4L2_MEMORY_USERPTR) {
    if (state->length < buffer->state.length)
      return EINVAL;
    buffer->data = (guint8 *) (buffer->state.m.userptr = state->m.userptr);
  }
  state->flags |= V4L2_BUF_FLAG_QUEUED;
  g_queue_push_tail (&self->queued, buffer);
  return 0;
}

/* Returns the mode of this @index among those whose first @n_fixed numbers are
 * @like's and whose next number is distinct, or NULL. */
static const Mode *
find_mode (const Camera *self, Mode like, gsize n_fixed, guint index)
{
  gsize n_distinct = n_fixed == 1 ? 3 : n_fixed + 1;

  for (const Mode *mode = self->modes; mode < self->modes + self->n_modes;
       mode++) {
    const Mode *twin = self->modes;

    while (memcmp (twin, mode, n_distinct * sizeof (guint32)) != 0)
      twin++;
    if (twin == mode && memcmp (mode, &like, n_fixed * sizeof (guint32)) == 0 &&
        index-- == 0)
      return mode;
  }
  return NULL;
}

static int
enumerate (const Camera *self, guint32 request, gpointer argument)
{
  struct v4l2_fmtdesc *format = argument;
  struct v4l2_frmsizeenum *size = argument;
  struct v4l2_frmivalenum *interval = argument;
  const Mode *mode;

  if (request == VIDIOC_ENUM_FMT) {
    if ((mode = find_mode (self, (Mode){ 0 }, 0, format->index)))
      format->pixelformat = mode->format;
  } else if (request == VIDIOC_ENUM_FRAMESIZES) {
    size->type = V4L2_FRMSIZE_TYPE_DISCRETE;
    if ((mode = find_mode (self, (Mode){ size->pixel_format }, 1, size->index)))
      size->discrete =
          (struct v4l2_frmsize_discrete){ mode->width, mode->height };
  } else {
    Mode like = { interval->pixel_format, interval->width, interval->height };

    interval->type = V4L2_FRMIVAL_TYPE_DISCRETE;
    if ((mode = find_mode (self, like, 3, interval->index)))
      interval->discrete = (struct v4l2_fract){ 1, mode->rate };
  }
  return mode ? 0 : EINVAL;
}

static int
set_format (Camera *self, struct v4l2_pix_format *format, gboolean applies)
{
  Mode like = { format->pixelformat, format->width, format->height };
  const Mode *mode = find_mode (self, like, 3, 0);

  mode = mode ? mode : self->modes;
  *format = describe (mode);
  if (applies)
    self->mode = *mode;
  return 0;
}

static int
set_rate (Camera *self, struct v4l2_captureparm *capture, gboolean applies)
{
  struct v4l2_fract *interval = &capture->timeperframe;

  if (applies)
    self->mode.rate = interval->denominator / interval->numerator;
  capture->capability = V4L2_CAP_TIMEPERFRAME;
  *interval = (struct v4l2_fract){ 1, self->mode.rate };
  return 0;
}

/* Returns 0, or the value of errno. */
static int
answer (Camera *self, guint32 request, gpointer argument)
{
  if (g_atomic_int_get (&self->is_unplugged))
    return ENODEV;

  switch (request) {
    case VIDIOC_QUERYCAP:
      *(struct v4l2_capability *) argument =
          (struct v4l2_capability){ "mock", "Mock camera",
            .capabilities = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING |
                V4L2_CAP_DEVICE_CAPS,
            .device_caps = V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING };
      return 0;
    case VIDIOC_ENUM_FMT:
    case VIDIOC_ENUM_FRAMESIZES:
    case VIDIOC_ENUM_FRAMEINTERVALS:
      return enumerate (self, request, argument);
    case VIDIOC_G_FMT:
      ((struct v4l2_format *) argument)->fmt.pix = describe (&self->mode);
      return 0;
    case VIDIOC_TRY_FMT:
    case VIDIOC_S_FMT:
      return set_format (self, &((struct v4l2_format *) argument)->fmt.pix,
          request == VIDIOC_S_FMT);
    case VIDIOC_G_PARM:
    case VIDIOC_S_PARM:
      return set_rate (self,
          &((struct v4l2_streamparm *) argument)->parm.capture,
          request == VIDIOC_S_PARM);
    case VIDIOC_REQBUFS:
      return request_buffers (self, argument);
    case VIDIOC_QUERYBUF:
      *(struct v4l2_buffer *) argument =
          self->buffers[((struct v4l2_buffer *) argument)->index].state;
      return 0;
    case VIDIOC_QBUF:
    case VIDIOC_DQBUF:
      return exchange_buffer (self, request == VIDIOC_QBUF, argument);
    case VIDIOC_STREAMON:
    case VIDIOC_STREAMOFF:
      return set_streaming (self, request == VIDIOC_STREAMON);
    case VIDIOC_ENUMINPUT:
    case VIDIOC_ENUMSTD:
    case VIDIOC_QUERYCTRL:
      return EINVAL;
    default:
      return ENOTTY;
  }
}

static int
add_descriptor (Camera *self)
{
  int descriptor = fcntl (self->ready, F_DUPFD_CLOEXEC, 0);

  g_assert (descriptor >= 0 && descriptor < MAX_DESCRIPTORS);
  g_atomic_int_inc (&self->n_descriptors);
  g_atomic_pointer_set (&cameras[descriptor], self);
  return descriptor;
}

static int
open_camera (const char *path, const char *modes)
{
  Camera *self = g_new0 (Camera, 1);
  g_auto (GStrv) lines = g_strsplit (modes, "\n", MAX_MODES);

  for (char **line = lines; *line && **line; line++) {
    Mode *mode = &self->modes[self->n_modes++];
    char *next = *line + sizeof mode->format;

    memcpy (&mode->format, *line, sizeof mode->format);
    mode->width = strtoul (next, &next, 10);
    mode->height = strtoul (next, &next, 10);
    mode->rate = strtoul (next, &next, 10);
    mode->alignment = strtoul (next, &next, 10);
  }
  self->mode = self->modes[0];
  self->path = g_strdup (path);
  self->ready = eventfd (0, EFD_CLOEXEC | EFD_NONBLOCK | EFD_SEMAPHORE);
  return add_descriptor (self);
}

static int
open_any (const char *path, int flags, va_list arguments)
{
  mode_t mode = flags & (O_CREAT | O_TMPFILE) ? va_arg (arguments, mode_t) : 0;
  char name[PATH_MAX];
  char *modes;

  /* GLib cannot be used for every file: it opens some while it starts. */
  (void) snprintf (name, sizeof name, "%s.modes", path);
  if ((flags & O_ACCMODE) != O_RDWR || access (name, F_OK) != 0 ||
      access (path, F_OK) != 0 ||
      !g_file_get_contents (name, &modes, NULL, NULL))
    return NEXT (open64) (path, flags, mode);

  int descriptor = open_camera (path, modes);
  g_free (modes);
  return descriptor;
}

int
open64 (const char *path, int flags, ...)
{
  va_list arguments;

  va_start (arguments, flags);
  int descriptor = open_any (path, flags, arguments);
  va_end (arguments);
  return descriptor;
}
int open (const char *path, int flags, ...) __attribute__ ((alias ("open64")));

int
dup (int descriptor)
{
  Camera *self = find_camera (descriptor);

  return self ? add_descriptor (self) : NEXT (dup) (descriptor);
}

int
close (int descriptor)
{
  Camera *self = find_camera (descriptor);

  if (self)
    g_atomic_pointer_set (&cameras[descriptor], NULL);
  if (self && g_atomic_int_dec_and_test (&self->n_descriptors)) {
    set_streaming (self, FALSE);
    request_buffers (self, &(struct v4l2_requestbuffers){ 0 });
    NEXT (close) (self->ready);
    g_free (self->path);
    g_free (self);
  }
  return NEXT (close) (descriptor);
}

int
ioctl (int descriptor, unsigned long request, ...)
{
  Camera *self = find_camera (descriptor);
  va_list arguments;

  va_start (arguments, request);
  gpointer argument = va_arg (arguments, gpointer);
  va_end (arguments);

  if (!self)
    return NEXT (ioctl) (descriptor, request, argument);
  errno = answer (self, request, argument);
  return errno ? -1 : 0;
}

void *
mmap64 (void *address, size_t size, int protection, int flags, int descriptor,
    off64_t offset)
{
  Camera *self = find_camera (descriptor);

  return NEXT (mmap64) (
      address, size, protection, flags, self ? self->file : descriptor, offset);
}
void *mmap (void *address, size_t size, int protection, int flags,
    int descriptor, off_t offset) __attribute__ ((alias ("mmap64")));
