/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gst/analysis/gstcflog.h"

#include "gst/analysis/gstcfjson.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each wait for a slow reader lasts at most this many milliseconds. */
#define PATIENCE 100

struct GstCfLog {
  char *location;
  GQuark path; /* It is absolute, or "-". */
  int n_users;

  GMutex lock;
  int fd; /* It is -1 while a FIFO has no reader. */
  struct stat file;
  GString *waiting;
};

G_LOCK_DEFINE_STATIC (open_logs);
static GData *open_logs;

static gboolean
is_stdout (const GstCfLog *log)
{
  return g_str_equal (log->location, "-");
}

static gboolean
fail (const GstCfLog *log, GstResourceError code, GError **error)
{
  g_set_error (error, GST_RESOURCE_ERROR, code, "Cannot %s the log \"%s\": %s",
      code == GST_RESOURCE_ERROR_WRITE ? "write" : "open", log->location,
      g_strerror (errno));
  return FALSE;
}

/* A crash or a full disk may have cut the file's last line short. */
static gboolean
has_torn_line (const char *path)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  char last = '\n';

  if (fd < 0)
    return FALSE;

  gboolean is_torn =
      lseek (fd, -1, SEEK_END) >= 0 && read (fd, &last, 1) == 1 && last != '\n';
  close (fd);
  return is_torn;
}

static gboolean
open_file (GstCfLog *log, GError **error)
{
  const char *path = g_quark_to_string (log->path);
  int flags = O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK | O_CLOEXEC;

  if (log->fd >= 0)
    close (log->fd);
  log->fd = open (path, flags, 0666);
  if (log->fd < 0)
    return (errno == ENXIO && stat (path, &log->file) == 0 &&
               S_ISFIFO (log->file.st_mode)) ||
        fail (log, GST_RESOURCE_ERROR_OPEN_WRITE, error);

  if (fstat (log->fd, &log->file) != 0)
    return fail (log, GST_RESOURCE_ERROR_OPEN_WRITE, error);
  if (S_ISREG (log->file.st_mode) && has_torn_line (path))
    g_string_prepend_c (log->waiting, '\n');
  return TRUE;
}

static gboolean
was_renamed (const GstCfLog *log)
{
  struct stat now;

  return S_ISREG (log->file.st_mode) &&
      (stat (g_quark_to_string (log->path), &now) != 0 ||
          now.st_ino != log->file.st_ino || now.st_dev != log->file.st_dev);
}

static gboolean
has_room (int fd, int milliseconds)
{
  return poll (&(struct pollfd){ fd, POLLOUT }, 1, milliseconds) > 0;
}

/* Standard output may be a blocking pipe, but a write of PIPE_BUF bytes does
 * not block once poll() reports room. A regular file gets whole lines in one
 * write, so that other processes can append to it too. */
static gboolean
write_waiting (GstCfLog *log, GError **error)
{
  struct stat file;
  gsize most = fstat (log->fd, &file) == 0 && S_ISREG (file.st_mode) ? G_MAXSIZE
                                                                     : PIPE_BUF;

  while (log->waiting->len > 0 && has_room (log->fd, 0)) {
    /* The program's own output may end in the middle of a line. */
    if (is_stdout (log) && __fpending (stdout) > 0 && fflush (stdout) == 0)
      continue;

    gssize count =
        write (log->fd, log->waiting->str, MIN (log->waiting->len, most));
    if (count < 0)
      return errno == EAGAIN || errno == EINTR ||
          fail (log, GST_RESOURCE_ERROR_WRITE, error);
    g_string_erase (log->waiting, 0, count);
  }
  return TRUE;
}

/* Writes what it can without waiting. A reader that has left must not end the
 * process with SIGPIPE. It needs the log's lock. */
static gboolean
write_some (GstCfLog *log, GError **error)
{
  sigset_t broken_pipe, before;

  if ((log->fd < 0 || was_renamed (log)) && !open_file (log, error))
    return FALSE;

  sigemptyset (&broken_pipe);
  sigaddset (&broken_pipe, SIGPIPE);
  pthread_sigmask (SIG_BLOCK, &broken_pipe, &before);
  gboolean is_written = write_waiting (log, error);
  if (!is_written)
    sigtimedwait (&broken_pipe, NULL, &(struct timespec){ 0 });
  pthread_sigmask (SIG_SETMASK, &before, NULL);
  return is_written;
}

static void
log_free (GstCfLog *log)
{
  /* A reader that is merely slow still gets the last lines. */
  while (log->waiting->len > 0 && write_some (log, NULL) &&
      log->waiting->len > 0 && has_room (log->fd, PATIENCE))
    continue;

  if (log->fd >= 0 && !is_stdout (log))
    close (log->fd);
  g_string_free (log->waiting, TRUE);
  g_mutex_clear (&log->lock);
  g_free (log->location);
  g_free (log);
}

static GstCfLog *
log_new (const char *location, GQuark path, GError **error)
{
  GstCfLog *log = g_new0 (GstCfLog, 1);

  *log =
      (GstCfLog){ g_strdup (location), path, .waiting = g_string_new (NULL) };
  g_mutex_init (&log->lock);
  log->fd = is_stdout (log) ? STDOUT_FILENO : -1;
  if (!is_stdout (log) && !open_file (log, error))
    g_clear_pointer (&log, log_free);
  return log;
}

GstCfLog *
gst_cf_log_open (const char *location, GError **error)
{
  g_autofree char *absolute = g_canonicalize_filename (location, NULL);
  GQuark path =
      g_quark_from_string (g_str_equal (location, "-") ? location : absolute);

  G_LOCK (open_logs);
  GstCfLog *log = g_datalist_id_get_data (&open_logs, path);
  if (log || (log = log_new (location, path, error))) {
    log->n_users++;
    g_datalist_id_set_data (&open_logs, path, log);
  }
  G_UNLOCK (open_logs);
  return log;
}

void
gst_cf_log_close (GstCfLog *log)
{
  G_LOCK (open_logs);
  gboolean is_last = --log->n_users == 0;
  if (is_last)
    g_datalist_id_remove_data (&open_logs, log->path);
  G_UNLOCK (open_logs);

  if (is_last)
    log_free (log);
}

gboolean
gst_cf_log_claim (GstCfLog *log, GstEvent *event)
{
  g_mutex_lock (&log->lock);
  gboolean is_first =
      !gst_mini_object_get_qdata (GST_MINI_OBJECT (event), log->path);
  gst_mini_object_set_qdata (GST_MINI_OBJECT (event), log->path, event, NULL);
  g_mutex_unlock (&log->lock);
  return is_first;
}

static void
append_line (GString *text, const GstStructure *message)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autofree char *seconds = g_date_time_format (now, "%FT%T");

  g_string_append_printf (text, "{\"type\":\"%s\",\"utc\":\"%s.%03dZ\"",
      gst_structure_get_name (message), seconds,
      g_date_time_get_microsecond (now) / 1000);
  gst_cf_json_append_fields (text, message);
  g_string_append (text, "}\n");
}

static gboolean
may_wait (GstElement *element)
{
  GstPad *pad = element->sinkpads->data;

  GST_OBJECT_LOCK (element);
  gboolean is_playing = GST_STATE_TARGET (element) == GST_STATE_PLAYING;
  GST_OBJECT_UNLOCK (element);

  GST_OBJECT_LOCK (pad);
  gboolean is_flushing = GST_PAD_IS_FLUSHING (pad);
  GST_OBJECT_UNLOCK (pad);
  return is_playing && !is_flushing;
}

gboolean
gst_cf_log_write (GstCfLog *log, GstElement *element,
    const GstStructure *message, GError **error)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED =
      g_mutex_locker_new (&log->lock);

  if (message)
    append_line (log->waiting, message);
  while (log->waiting->len > 0) {
    if (!write_some (log, error)) {
      /* Clearing the inode makes the next write reopen the file, and check it
       * for an incomplete last line. */
      g_string_truncate (log->waiting, 0);
      log->file.st_ino = 0;
      return FALSE;
    }
    if (log->waiting->len == 0 || !may_wait (element))
      break;

    int fd = log->fd;
    g_mutex_unlock (&log->lock);
    has_room (fd, PATIENCE);
    g_mutex_lock (&log->lock);
  }
  return TRUE;
}
