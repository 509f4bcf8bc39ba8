#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Checks the rules of the section "Layers" in docs/architecture.md."""

import graphlib
import re
import sys
from pathlib import Path

LAYERS = [
    "include",
    "kernels/core",
    "kernels/cuda",
    "kernels/device",
    "kernels/pixel",
    "kernels/window",
    "kernels/ops",
    "gst/engine",
    "gst/cpu",
    "gst/cuda",
    "gst/analysis",
    "gst/drawing",
    "gst/base",
    "gst/source",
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
            other = re.match(r"kernels/ops/(\w+)/(.*)", name)
            if (
                other
                and other[1] not in path.parts[-3:]
                and other[2] != f"{other[1]}.h"
            ):
                faults.append(f"{path} includes {name}, which is private")

for path in root.glob("python/native/*"):
    if found := re.search('#include "(gst|kernels)/.*', path.read_text()):
        faults.append(f"{path} has {found[0]}, which is private")

# Clang makes a global symbol of each, even if the function is static.
kernels = "".join(path.read_text() for path in root.glob("kernels/**/*.c"))
cloned = re.findall(r"static CF_VECTORIZED.*\n(\w+) \(", kernels)
faults += {
    f"two vectorised functions are named {n}" for n in cloned if cloned.count(n) > 1
}

sources = (path.read_text() for path in root.glob("gst/elements/*.c"))
elements = re.findall(r"SECTION:element-cuda(\w+)", "".join(sources))
assert "minmax" in elements
for path in [*root.glob("gst/base/*"), *root.glob("gst/drawing/*")]:
    if found := re.search(f"(?i)cuda({'|'.join(elements)})", path.read_text()):
        faults.append(f"{path} names the element {found[0]}")

base = {path.name: path.read_text() for path in root.glob("gst/base/*.c")}
homes = {
    function: name
    for name, text in base.items()
    for function in re.findall(r"(?m)^(?!static).*\n(gst_cf_\w+) \(", text)
}
assert homes
uses = {
    name: {homes.get(word, name) for word in re.findall(r"\w+", text)} - {name}
    for name, text in base.items()
}
# This raises an error that lists the files of a circle.
graphlib.TopologicalSorter(uses).prepare()

sys.exit("\n".join(faults) or None)
