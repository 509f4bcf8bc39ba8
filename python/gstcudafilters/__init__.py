# SPDX-License-Identifier: LGPL-2.1-or-later
"""Frames from files, cameras and streams as arrays on the GPU, and boxes back out.

with (
    gstcudafilters.open("road.mp4", "cudatensor") as frames,
    gstcudafilters.writer("boxes.mp4", "cudatrack ! cudaoverlay") as output,
):
    for frame in frames:
        output.write(frame.picture, frame.to_picture(model(torch.from_dlpack(frame))))
"""

import sys

from . import _plugin

# `python -m gstcudafilters` has to run where the plugin does not load.
if sys.argv[:1] != ["-m"] or __name__ not in sys.orig_argv:
    _plugin.load()

    from ._batch import Batch, Batches, open_many
    from ._frame import Frame
    from ._native import Error
    from ._stream import Stream, open
    from ._writer import Results, Writer, writer

__all__ = [
    "Batch",
    "Batches",
    "Error",
    "Frame",
    "Results",
    "Stream",
    "Writer",
    "open",
    "open_many",
    "writer",
]
