#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Usage: numpy_frames.py CAMERA|FILE|URI

Reads each gray frame into NumPy, and prints the statistics that came with it
beside NumPy's own.
"""

# mypy: disable-error-code=import
import sys
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

try:
    import gi

    gi.require_version("Gst", "1.0")
    gi.require_version("GstVideo", "1.0")
    from gi.repository import GLib, Gst, GstVideo
except (ImportError, ValueError) as missing:
    sys.exit(f"{missing}: install python3-gi and gir1.2-gst-plugins-base-1.0")

PIPELINE = """
    cudasrc name=source ! cudagray ! video/x-raw,format=GRAY8
    ! cudaminmax post-messages=false
    ! appsink name=sink sync=false max-buffers=2
"""


def pixels_of(sample: Gst.Sample) -> NDArray[np.uint8]:
    caps, buffer = sample.get_caps(), sample.get_buffer()
    assert caps and buffer
    info = GstVideo.VideoInfo.new_from_caps(caps)
    assert info
    # Reading the bytes is what downloads them. Rows are padded to the stride.
    data = buffer.extract_dup(0, info.stride[0] * info.height)
    return np.frombuffer(data, np.uint8).reshape(info.height, -1)[:, : info.width]


def statistics_of(sample: Gst.Sample) -> dict[str, float]:
    buffer = sample.get_buffer()
    assert buffer
    meta = buffer.get_custom_meta("GstCudaMinMaxMeta")
    assert meta
    fields = meta.get_structure()  # It is valid only as long as the buffer is.
    return {
        "min": fields.get_int("min")[1],
        "max": fields.get_int("max")[1],
        "mean": fields.get_double("mean")[1],
    }


def samples(location: str) -> Iterator[Gst.Sample]:
    pipeline = Gst.parse_launch(PIPELINE)
    assert isinstance(pipeline, Gst.Pipeline)
    source, sink = pipeline.get_by_name("source"), pipeline.get_by_name("sink")
    assert source and sink
    source.set_property("location", location)

    pipeline.set_state(Gst.State.PLAYING)
    try:
        ends = Gst.MessageType.EOS | Gst.MessageType.ERROR
        while not (end := pipeline.get_bus().pop_filtered(ends)):
            if sample := sink.emit("try-pull-sample", Gst.SECOND // 10):
                yield sample
        if end.type == Gst.MessageType.ERROR:
            raise end.parse_error()[0]
    finally:
        pipeline.set_state(Gst.State.NULL)


def main(source: str) -> None:
    Gst.init([])
    for sample in samples(source):
        frame, meta = pixels_of(sample), statistics_of(sample)
        print(
            f"{frame.shape[1]}x{frame.shape[0]}",
            f"meta: {meta['min']} {meta['max']} {meta['mean']:.3f}",
            f"numpy: {frame.min()} {frame.max()} {frame.mean():.3f}",
        )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        main(sys.argv[1])
    except GLib.Error as error:
        sys.exit(error.message)
