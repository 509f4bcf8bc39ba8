# SPDX-License-Identifier: LGPL-2.1-or-later
"""Frames from a file, a camera or a stream, filtered on the GPU, as arrays.

with gstcudafilters.open("road.mp4", "cudatensor") as frames:
    for frame in frames:
        boxes = frame.to_source(model(torch.from_dlpack(frame)))
"""

import sys

from . import _plugin

# `python -m gstcudafilters` has to run where the plugin does not load.
if sys.argv[:1] != ["-m"] or __name__ not in sys.orig_argv:
    _plugin.load()

    from ._frame import Frame
    from ._native import Error
    from ._stream import Stream, open

__all__ = ["Error", "Frame", "Stream", "open"]
