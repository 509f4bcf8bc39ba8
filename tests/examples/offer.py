# SPDX-License-Identifier: LGPL-2.1-or-later
"""Finds out what a build offers its users, in the terms of offer-9d35e67.ini.

Most functions return a dictionary from a name to a list of words.
"""

import re
import subprocess
import sys

import support

SOURCE = "videotestsrc num-buffers=2 ! video/x-raw,width=32,height=32"
FLAGS = {"read": 1, "write": 2, "control": 1 << 9, "live": 1 << 12}
INHERITED = "name", "parent"


def property_words(element, spec):
    value = element.get_property(spec.name)
    words = [spec.value_type.fundamental.name]
    if hasattr(value, "value_nick"):
        values = type(value).__enum_values__.values()
        words += [f"{choice.value_nick}:{int(choice)}" for choice in values]
        value = value.value_nick
    if hasattr(spec, "minimum"):
        words.append(f"{spec.minimum}..{spec.maximum}")
    words += [name for name, bit in FLAGS.items() if spec.flags & bit]
    return [*words, f"default={value}"]


def properties(name):
    element = support.require_gst().ElementFactory.make(name)
    return {
        spec.name: property_words(element, spec)
        for spec in element.list_properties()
        if spec.name not in INHERITED
    }


def pad_formats(name):
    """By the pad and the kind of memory."""
    factory = support.require_gst().ElementFactory.find(name)
    formats = {}
    for template in factory.get_static_pad_templates():
        for memory, names in re.findall(
            r"video/x-raw(\(memory:\w+\))?, format=\(string\)\{(.*?)\}",
            template.get_caps().to_string(),
        ):
            formats[template.name_template + memory] = re.findall(r"\w+", names)
    return formats


def play(line, look):
    """Plays two frames, and returns what `look` makes of the pipeline then."""
    gst = support.require_gst()
    pipeline = gst.parse_launch(line + " ! fakesink name=sink")
    messages = []
    try:
        pipeline.set_state(gst.State.PLAYING)
        while message := pipeline.get_bus().timed_pop(support.TIMEOUT * gst.SECOND):
            if message.type == gst.MessageType.EOS:
                return look(pipeline, messages)
            if message.type == gst.MessageType.ERROR:
                raise AssertionError(f"{line}: {message.parse_error()}")
            if message.type == gst.MessageType.ELEMENT:
                messages.append(message)
        raise AssertionError(f"{line} does not end")
    finally:
        pipeline.set_state(gst.State.NULL)


def field_types(structure):
    names = (structure.nth_field_name(i) for i in range(structure.n_fields()))
    return {name: [structure.get_field_type(name).name] for name in names}


def message_fields(element, name):
    def look(_pipeline, messages):
        named = [message for message in messages if message.has_name(name)]
        return field_types(named[-1].get_structure())

    return play(f"{SOURCE} ! {element}", look)


def meta_fields(element, meta):
    def look(pipeline, _messages):
        sample = pipeline.get_by_name("sink").props.last_sample
        buffer = sample.get_buffer()
        return field_types(buffer.get_custom_meta(meta).get_structure())

    return play(f"{SOURCE} ! {element}", look)


def negotiate(source_format, line):
    """The format into the first of our elements, and out of each."""

    def look(pipeline, _messages):
        ours = [
            element
            for element in reversed(pipeline.children)
            if element.get_factory().get_plugin_name() == "cudafilters"
        ]
        pads = [ours[0].sinkpads[0]] + [element.srcpads[0] for element in ours]
        caps = [pad.get_current_caps() for pad in pads]
        return ">".join(each.get_structure(0).get_string("format") for each in caps)

    fixed = "" if source_format == "any" else f",format={source_format}"
    return play(f"{SOURCE}{fixed} ! {line}", look)


def program_options(program):
    """From --help, with the defaults that it states."""
    command = [sys.executable] * (program.suffix == ".py") + [program, "--help"]
    text = subprocess.check_output(command, text=True).split("ptions:\n")[-1]
    options = {}
    for entry in re.split(r"\n  (?=-)", "\n" + text)[1:]:
        short, long = re.match(r"(-\w)?,? ?(--[\w-]+)", entry).groups()
        default = re.search(r"\(([\d.]+)\)\s*$", entry)
        options[long] = ["option"] + [short] * bool(short)
        options[long] += [f"default={default[1]}"] if default else []
    return options


def meson_options(path):
    pattern = r"option\('(\w+)', type: '(\w+)', value: '?([^',]*)"
    return {
        name: [kind, f"default={default}"]
        for name, kind, default in re.findall(pattern, path.read_text())
    }
