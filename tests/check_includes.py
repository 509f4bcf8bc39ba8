#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Includes point one way: a folder uses only itself and those listed before it."""

import re
import sys
from pathlib import Path

LAYERS = [
    "include",
    "kernels/core",
    "kernels/cuda",
    "kernels/device",
    "kernels/pixel",
    "kernels/ops",
    "gst/engine",
    "gst/cpu",
    "gst/cuda",
    "gst/analysis",
    "gst/drawing",
    "gst/base",
    "gst/elements",
]
root = Path(sys.argv[1])
faults = []

for rank, layer in enumerate(LAYERS):
    allowed = ("config.h", *(f"{name}/" for name in LAYERS[: rank + 1]))
    files = list(root.glob(f"{layer}/**/*.[ch]*"))
    assert files, f"{layer} is empty"
    for path in files:
        for quote, name in re.findall(r'#include (["<])(.*)[">]', path.read_text()):
            if quote == '"' and not name.startswith(allowed):
                faults.append(f"{path} includes {name}, of a later layer")
            if layer.startswith("kernels") and name.startswith("gst/"):
                faults.append(f"{path} includes {name}, but is free of GStreamer")

sys.exit("\n".join(faults) or None)
