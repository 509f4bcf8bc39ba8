/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tests/support/child.h"

#include "tests/support/model.h"

#include <glib/gstdio.h>
#include <gst/check/gstcheck.h>
#include <unistd.h>

static char *
beside_this_program (const char *name)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program);

  return g_build_filename (folder, name, NULL);
}

static char *
plugin_file (const char *name)
{
  g_autoptr (GstPlugin) plugin =
      gst_registry_find_plugin (gst_registry_get (), name);

  fail_unless (plugin, "there is no plugin %s", name);
  return g_canonicalize_filename (gst_plugin_get_filename (plugin), NULL);
}

void
child_set (Child *child, const char *variable, const char *value)
{
  child->environment = value
      ? g_environ_setenv (child->environment, variable, value, TRUE)
      : g_environ_unsetenv (child->environment, variable);
}

/* The folder serves as the path of both plugins and libraries. */
Child *
child_new (void)
{
  Child *child = g_new (Child, 1);

  *child =
      (Child){ g_dir_make_tmp ("cudafilters-XXXXXX", NULL), g_get_environ () };
  fail_unless (child->folder);

  g_autofree char *ours = plugin_file ("cudafilters");
  g_autofree char *our_folder = g_path_get_dirname (ours);
  g_autofree char *registry =
      g_build_filename (child->folder, "registry", NULL);
  /* A plugin behind a symbolic link cannot find libraries relative to
   * itself. */
  g_autofree char *core = plugin_file ("coreelements");
  g_autofree char *installed = g_canonicalize_filename ("../..", core);
  const char *inherited = g_getenv ("LD_LIBRARY_PATH");
  g_autofree char *libraries = g_strjoin (
      ":", child->folder, inherited ? inherited : installed, installed, NULL);

  child_set (child, "GST_CUDAFILTERS_BACKEND", NULL);
  child_set (child, "GST_PLUGIN_LOADING_WHITELIST", NULL);
  child_set (child, "GST_PLUGIN_PATH_1_0", our_folder);
  child_set (child, "GST_PLUGIN_SYSTEM_PATH_1_0", child->folder);
  child_set (child, "GST_REGISTRY_1_0", registry);
  child_set (child, "LD_LIBRARY_PATH", libraries);
  child_add_plugin (child, "coreelements");
  child_add_plugin (child, "videotestsrc");
  child_set (child, "GST_TRACERS", NULL);
  return child;
}

void
child_free (Child *child)
{
  g_autoptr (GDir) files = g_dir_open (child->folder, 0, NULL);

  for (const char *name; (name = g_dir_read_name (files));) {
    g_autofree char *path = g_build_filename (child->folder, name, NULL);

    g_remove (path);
  }
  g_rmdir (child->folder);
  g_strfreev (child->environment);
  g_free (child->folder);
  g_free (child);
}

void
child_add_plugin (Child *child, const char *name)
{
  g_autofree char *file = g_str_equal (name, "standin")
      ? beside_this_program ("standin.module")
      : plugin_file (name);
  g_autofree char *link =
      g_strdup_printf ("%s/libgst%s.so", child->folder, name);

  fail_unless (symlink (file, link) == 0);
}

void
child_hide_driver (Child *child, gboolean hidden)
{
  g_autofree char *path =
      g_build_filename (child->folder, "libcuda.so.1", NULL);

  /* The loader gives up at the first file of that name, even an empty one. */
  fail_unless (
      hidden ? g_file_set_contents (path, "", 0, NULL) : g_remove (path) == 0);
}

void
child_expect (Child *child, const char *pattern, const char *command,
    const char *first, const char *second)
{
  g_autofree char *probe = beside_this_program ("probe");
  g_auto (GStrv) parts = g_strsplit (pattern, "N_FILTERS", -1);
  g_autofree char *count = g_strdup_printf ("%d", N_FILTERS);
  g_autofree char *counted = g_strjoinv (count, parts);
  g_autofree char *whole = g_strdup_printf ("^(?:%s)\\s*$", counted);
  g_autofree char *output = NULL;
  g_autoptr (GError) error = NULL;
  const char *argv[] = { probe, command, first, second, NULL };
  int status;

  if (g_spawn_sync (NULL, (char **) argv, child->environment, G_SPAWN_DEFAULT,
          NULL, NULL, &output, NULL, &status, &error))
    g_spawn_check_wait_status (status, &error);
  fail_if (error, "probe %s: %s", command, error->message);
  fail_unless (g_regex_match_simple (whole, output, 0, 0),
      "probe %s printed '%s', not '%s'", command, output, pattern);
}
