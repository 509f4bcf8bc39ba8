# SPDX-License-Identifier: LGPL-2.1-or-later
"""This build, the subject, offers all that offer-9d35e67.ini records."""

import configparser
from decimal import Decimal
from pathlib import Path

import offer
import support

HERE = Path(__file__).resolve().parent
SOURCES = HERE.parents[1]

RECORD = configparser.ConfigParser(delimiters=[" = "], interpolation=None)
RECORD.optionxform = str
RECORD.read_string((HERE / "offer-9d35e67.ini").read_text())


def is_built_with(macro):
    return f"#define {macro}" in (support.SUBJECT / "config.h").read_text()


def sections(start):
    """The rest of the title of each section that starts so, and the section."""
    found = [title for title in RECORD.sections() if title.startswith(start)]
    assert found
    return [(title.removeprefix(start), RECORD[title]) for title in found]


def elements(names):
    """cudascale is optional, and may be nvcodec's."""
    factory = support.require_gst().ElementFactory.find("cudascale")
    is_ours = is_built_with("REGISTER_CUDASCALE") and not (
        factory and factory.get_plugin_name() == "nvcodec"
    )
    return [name for name in names.split() if is_ours or name != "cudascale"]


def covers(word, recorded):
    if ".." not in word or ".." not in recorded:
        return word == recorded
    low, high, old_low, old_high = map(Decimal, f"{word}..{recorded}".split(".."))
    return low <= old_low and high >= old_high


class Compatibility(support.Case):
    def assert_offered(self, record, offered, owner):
        for name, words in record.items():
            with self.subTest(owner=owner, name=name):
                self.assertIn(name, offered)
                lost = [
                    old
                    for old in words.split()
                    if not any(covers(word, old) for word in offered[name])
                ]
                self.assertEqual(lost, [], f"there is now {offered[name]}")

    def assert_negotiated(self, record):
        support.require_elements("videotestsrc", "videoconvert", "jpegenc", "pngenc")
        for line, words in record.items():
            sources = [word.split(":")[0] for word in words.split()]
            found = [f"{each}:{offer.negotiate(each, line)}" for each in sources]
            self.assert_offered({line: words}, {line: found}, "a pipeline")

    def test_properties(self):
        for names, record in sections("properties of "):
            for name in elements(names):
                self.assert_offered(record, offer.properties(name), name)

    def test_formats(self):
        for names, record in sections("formats of "):
            if "sink" in record or is_built_with("HAVE_CUDA"):
                for name in elements(names):
                    self.assert_offered(record, offer.pad_formats(name), name)

    def test_fields(self):
        for element, record in sections("fields of "):
            message = offer.message_fields(element, "cudaminmax")
            self.assert_offered(record, message, "the message")
            meta = offer.meta_fields(element, "GstCudaMinMaxMeta")
            self.assert_offered(record, meta, "the meta")

    def test_pipelines(self):
        self.assert_negotiated(RECORD["pipelines"])

    def test_pipelines_in_which_gstreamer_chooses(self):
        if support.require_gst().version()[:2] != (1, 22):
            self.skipTest("they were recorded with GStreamer 1.22")
        self.assert_negotiated(RECORD["pipelines with 1.22"])

    def test_monitor(self):
        support.require_gst()
        found = offer.program_options(SOURCES / "examples/monitor.py")
        self.assert_offered(RECORD["options of monitor.py"], found, "monitor.py")

    def test_live_overlay(self):
        if not (program := support.SUBJECT / "examples/live-overlay").exists():
            self.skipTest("the examples are not built")
        found = offer.program_options(program)
        self.assert_offered(RECORD["options of live-overlay"], found, program.name)

    def test_meson_options(self):
        found = offer.meson_options(SOURCES / "meson_options.txt")
        self.assert_offered(RECORD["options of the build"], found, "the build")


if __name__ == "__main__":
    support.main()
