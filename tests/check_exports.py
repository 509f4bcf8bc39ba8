#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""The plugin exports its entry points alone, so that no name clashes with a host's."""

import subprocess
import sys

ENTRY_POINTS = {"gst_plugin_cudafilters_get_desc", "gst_plugin_cudafilters_register"}

nm, plugin = sys.argv[1:]
listing = subprocess.check_output([nm, "-D", "--defined-only", plugin], text=True)
names = {line.split()[-1] for line in listing.splitlines()}
# Linkers and sanitizers add names of their own, which begin with an underscore.
ours = {name for name in names if not name.startswith("_")}

if ours != ENTRY_POINTS:
    sys.exit(f"{plugin} exports {', '.join(sorted(ours))}")
