# SPDX-License-Identifier: LGPL-2.1-or-later
"""Examines the machine. It needs neither NumPy nor a plugin that loads."""

from collections.abc import Iterator
from pathlib import Path

from .._plugin import ALL_DEBIAN_PACKAGES, PLUGIN, explain
from . import gpu, media
from .finding import Finding
from .gstreamer import Failure, GStreamer


def examine(build: Path | None) -> Iterator[Finding]:
    """Examines the plugin in a build directory, or else the package's own."""
    plugin = build / "gst" / PLUGIN.name if build else PLUGIN
    advice_file = (build or PLUGIN.parent) / "nvcc-advice.txt"
    advice = advice_file.read_text() if advice_file.exists() else ""

    driver = gpu.Driver()
    yield from driver.findings
    yield from media.cameras()

    try:
        gst = GStreamer()
    except OSError as error:
        yield Finding(
            "GStreamer", f"missing ({error})", f"sudo apt install {ALL_DEBIAN_PACKAGES}"
        )
        return
    yield Finding("GStreamer", gst.version)
    yield from media.codecs(gst)
    yield gpu.nvdec(gst, driver)

    if not plugin.exists():
        yield Finding("Plugin", f"not built: there is no {plugin}", "scripts/run")
        return
    try:
        yield Finding("Plugin", f"{gst.load_plugin(plugin)}, {plugin}")
    except Failure as failure:
        yield Finding("Plugin", f"{plugin} does not load", explain(str(failure)))
        return
    yield media.fonts(plugin)
    yield from gpu.back_end(gst, driver, advice)
