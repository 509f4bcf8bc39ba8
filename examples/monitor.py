#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Watches video streams, and prints a line of JSON when the state of one changes.

The states are live, dark, covered, defocused, frozen, stalled (no frames arrive),
ended and error.
"""

# mypy: disable-error-code=import
import argparse
import contextlib
import json
import math
import sys
import time
from collections.abc import Callable

try:
    import gi

    gi.require_version("Gst", "1.0")
    from gi.repository import GLib, Gst
except (ImportError, ValueError) as missing:
    sys.exit(f"{missing}: install python3-gi and gir1.2-gst-plugins-base-1.0")

# Frames from a GPU decoder are measured where they are, with no download. An
# encoder changes even a frozen picture, pixel by pixel. The blur averages that
# away, and leaves a small object that moves.
PIPELINE = """
    cudasrc name=source
    ! cudaminmax name=picture sharpness=true post-messages=false attach-meta=false
    ! cudabox name=blur
    ! cudaminmax name=change attach-meta=false
    ! fakesink sync=true
"""
# Each fault also causes those after it, so the first raised one names the state.
FAULTS = "dark", "covered", "defocused", "frozen"
WHOLE_ROW = 32768

Rectangle = tuple[int, ...]


def ignoring(rectangles: list[Rectangle], margin: int) -> str:
    return "".join(
        f"z{i},ignore=true,x={x - margin},y={y - margin},"
        f"width={width + 2 * margin},height={height + 2 * margin};"
        for i, (x, y, width, height) in enumerate(rectangles)
    )


def picture_settings(options: argparse.Namespace) -> dict[str, object]:
    return {
        "zones": ignoring(options.ignore, 0),
        "dark-threshold": options.dark,
        "alarms": f"""
            dark,field=dark-fraction,above=0.98,hold={options.hold};
            covered,field=stddev,below={options.covered},hold={options.hold};
            defocused,field=sharpness,below={options.defocused},hold={options.hold}""",
    }


def blur_radius(options: argparse.Namespace) -> int:
    return 3 if options.frozen is None else 0


def change_settings(options: argparse.Namespace) -> dict[str, object]:
    by_mean = options.frozen is not None
    limit = (
        f"field=difference,below={math.nextafter(options.frozen, math.inf)}"
        if by_mean
        else "field=changed-fraction,below=0.00001"
    )
    return {
        "zones": ignoring(options.ignore, blur_radius(options)),
        "difference": by_mean,
        "change-threshold": options.change,
        # One movement shows that the picture is live.
        "alarms": f"frozen,{limit},hold={options.hold},release=0",
    }


def running_time(fields: Gst.Structure) -> float:
    return float(fields.get_uint64("running-time")[1] / Gst.SECOND)


class Stream:
    """One pipeline, and what has been seen of it."""

    def __init__(
        self, uri: str, options: argparse.Namespace, on_end: Callable[[], None]
    ) -> None:
        self.options = options
        self.on_end = on_end
        self.state = ""
        self.raised: set[str] = set()
        self.since = self.mean = 0.0
        # These are the running times of the first two measured frames, and the last.
        self.times: list[float] = []
        self.last_heard = time.monotonic()

        self.pipeline = Gst.parse_launch(PIPELINE)
        interval = {"interval": round(options.interval * Gst.SECOND)}
        # Without --reconnect, a silent source is given time to go on by itself.
        timeout = options.timeout if options.reconnect else 0
        source = self.set(
            "source",
            {"location": uri, "reconnect": options.reconnect, "timeout": timeout},
        )
        self.uri = source.get_property("safe-location")
        self.set("picture", picture_settings(options) | interval)
        self.set("blur", {"radius": blur_radius(options)})
        self.set("change", change_settings(options) | interval)

        bus = self.pipeline.get_bus()
        assert bus
        bus.add_watch(GLib.PRIORITY_DEFAULT, self.on_message)
        GLib.timeout_add_seconds(1, self.check_for_stall)
        self.pipeline.set_state(Gst.State.PLAYING)

    @property
    def finished(self) -> bool:
        return self.state in ("ended", "error")

    def set(self, element_name: str, properties: dict[str, object]) -> Gst.Element:
        assert isinstance(self.pipeline, Gst.Bin)
        element = self.pipeline.get_by_name(element_name)
        assert element
        for name, value in properties.items():
            element.set_property(name, value)
        return element

    def report(self, state: str, **details: object) -> None:
        if state != self.state:
            self.state = state
            line = {"uri": self.uri, "state": state, **details}
            print(json.dumps(line), flush=True)

    def finish(self, state: str, **details: object) -> None:
        self.report(state, **details)
        self.pipeline.set_state(Gst.State.NULL)
        self.on_end()

    def check_for_stall(self) -> bool:
        silence = time.monotonic() - self.last_heard - self.options.interval
        if not self.finished and silence > self.options.timeout:
            self.report("stalled")
        return not self.finished

    def report_picture(self) -> None:
        state = next((fault for fault in FAULTS if fault in self.raised), "live")
        self.report(state, since=round(self.since, 3), mean=round(self.mean, 1))

    def on_alarm(self, alarm: Gst.Structure) -> None:
        name, active = alarm.get_string("name"), alarm.get_boolean("active")[1]
        assert name
        if name == "no-signal":
            if active:
                self.report("stalled")
            return
        self.raised ^= {name}
        if not active and alarm.get_string("reason") != "condition":
            return
        held = self.options.hold if active or name != "frozen" else 0
        self.since = running_time(alarm) - held
        # The first cudaminmax may post several alarms for one frame, so those are
        # reported together by the next on_statistics.
        if name == "frozen":
            self.report_picture()

    def on_statistics(self, statistics: Gst.Structure) -> None:
        now = running_time(statistics)
        self.last_heard = time.monotonic()
        self.mean = statistics.get_double("mean")[1]
        if self.state == "stalled" or len(self.times) == 1:
            self.since = now

        # A stream is not called live until the alarms' hold time has passed.
        settled = (
            len(self.times) > 1 and self.times[-1] - self.times[1] >= self.options.hold
        )
        if self.raised or settled:
            self.report_picture()
        self.times[2:] = [now]

    def on_message(self, _bus: Gst.Bus, message: Gst.Message) -> bool:
        if message.type == Gst.MessageType.ERROR:
            self.finish("error", reason=message.parse_error()[0].message)
        elif message.type == Gst.MessageType.EOS:
            self.finish("ended")
        elif message.type == Gst.MessageType.WARNING:
            print(f"{self.uri}: {message.parse_warning()[0].message}", file=sys.stderr)
        elif message.has_name("cudaminmax") and (fields := message.get_structure()):
            self.on_statistics(fields)
        elif message.has_name("cudaalarm") and (fields := message.get_structure()):
            self.on_alarm(fields)
        return not self.finished


def rectangle(text: str) -> Rectangle:
    x, y, width, height = map(int, text.split(","))
    return x, y, width, height


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+", metavar="CAMERA|FILE|URI")
    parser.add_argument(
        "--reconnect", action="store_true", help="try a lost source again for ever"
    )
    for name, default, text in (
        ("--interval", 1.0, "seconds between measured frames"),
        ("--hold", 3.0, "seconds that a state must last to be reported"),
        ("--timeout", 10.0, "seconds without frames that make a stall"),
        ("--dark", 32, "the largest luma value that counts as dark"),
        ("--covered", 4.0, "a lower standard deviation counts as covered"),
        ("--defocused", 3.0, "a lower sharpness counts as defocused"),
        ("--change", 10, "the largest change of a sample value that counts as frozen"),
        ("--skip-rows", 0, "rows to leave out at the top, such as a camera's clock"),
    ):
        parser.add_argument(
            name, type=type(default), default=default, help=f"{text} ({default})"
        )
    parser.add_argument(
        "--frozen",
        type=float,
        help="in place of --change, the largest mean change that counts as frozen",
    )
    parser.add_argument(
        "--ignore",
        type=rectangle,
        action="append",
        default=[],
        metavar="X,Y,WIDTH,HEIGHT",
        help="an area to leave out, such as a camera's clock; may be repeated",
    )
    options = parser.parse_args()
    for name in "interval", "hold", "dark", "change", "skip_rows":
        if getattr(options, name) < 0:
            parser.error(f"--{name.replace('_', '-')} cannot be negative")
    if options.skip_rows:
        options.ignore.append((0, 0, WHOLE_ROW, options.skip_rows))
    return options


def main() -> int:
    options = parse_arguments()
    Gst.init([])
    loop = GLib.MainLoop()
    streams: list[Stream] = []

    def quit_after_last() -> None:
        if all(stream.finished for stream in streams):
            loop.quit()

    for source in options.sources:
        is_uri = Gst.uri_is_valid(source.strip())
        uri = source if is_uri else Gst.filename_to_uri(source)
        assert uri
        streams.append(Stream(uri, options, quit_after_last))

    with contextlib.suppress(KeyboardInterrupt):
        loop.run()
    for stream in streams:
        stream.pipeline.set_state(Gst.State.NULL)
    return int(any(stream.state == "error" for stream in streams))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except GLib.Error as error:
        sys.exit(f"Error: {error.message}")
