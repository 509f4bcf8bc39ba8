# SPDX-License-Identifier: LGPL-2.1-or-later
"""Starts GStreamer with the plugin that lies in this package."""

import os
import re
from pathlib import Path

PLUGIN = Path(__file__).with_name("libgstcudafilters.so")

# The keys are prefixes of library names, and the first that matches is used.
DEBIAN_PACKAGES = {
    "libgstcuda": "libgstreamer-plugins-bad1.0-0",
    "libgstanalytics": "libgstreamer-plugins-bad1.0-0",
    "libgstcodecparsers": "libgstreamer-plugins-bad1.0-0",
    "libgstvideo": "libgstreamer-plugins-base1.0-0",
    "libpango": "libpangocairo-1.0-0",
    "libcairo": "libpangocairo-1.0-0",
    "libyaml": "libyaml-0-2",
    "libg": "libgstreamer1.0-0",
}
ALL_DEBIAN_PACKAGES = (
    "gstreamer1.0-plugins-base gstreamer1.0-plugins-good gstreamer1.0-plugins-bad"
    " gstreamer1.0-libav libpangocairo-1.0-0 libyaml-0-2"
)


def explain(failure: str) -> str:
    if missing := re.search(r"(lib[\w.+-]+): cannot open shared object", failure):
        for start, package in DEBIAN_PACKAGES.items():
            if missing[1].startswith(start):
                return (
                    f"gstcudafilters needs the system library {missing[1]}. On Debian"
                    f" it is in {package}, and this installs all that is"
                    f" needed: sudo apt install {ALL_DEBIAN_PACKAGES}"
                )
    return (
        f"gstcudafilters does not load: {failure}. It needs the version of"
        " GStreamer that it was built with, or a later one."
    )


def load() -> None:
    try:
        from ._native import load_plugin

        load_plugin(os.fsencode(PLUGIN))
    except ImportError as failure:
        raise ImportError(explain(str(failure))) from None
