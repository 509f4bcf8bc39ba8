# SPDX-License-Identifier: LGPL-2.1-or-later
"""The tables of docs/elements.md say what the plugin does."""

import re
from pathlib import Path

import support

WRITABLE = 2  # G_PARAM_WRITABLE


def elements():
    """All that the plugin registers, but for cudarescale's second name."""
    features = (
        support.require_gst().Registry.get().get_feature_list_by_plugin("cudafilters")
    )
    names = {feature.get_name() for feature in features} - {"cudascale"}
    assert names
    return sorted(names)


def section(title):
    return support.SUBJECT.read_text().split(f"\n## {title}\n")[1].split("\n## ")[0]


def table(title, first_column):
    """The cells of each row of the section's table that starts with this column."""
    text = section(title).split(f"\n| {first_column} |")[1].split("\n\n")[0]
    rows = text.splitlines()[2:]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]


def quoted(cell):
    return re.findall("`([^`]+)`", cell)


def read_property(element, spec):
    if spec.value_type.name != "GstValueArray":
        return element.get_property(spec.name)
    array = support.require_gst().util_get_object_array(element, spec.name).array
    return [array.get_nth(i) for i in range(array.n_values)]


def describe_default(spec, value):
    if not spec.flags & WRITABLE:
        return "read-only"
    if value is None:
        return "none"
    if isinstance(value, list):
        return f"`<{','.join(f'{number:g}' for number in value)}>`"
    if hasattr(value, "value_nicks"):
        return "all" if value == sum(type(value).__flags_values__) else str(value)
    if hasattr(value, "value_nick"):
        return f"`{value.value_nick}`"
    if isinstance(value, bool):
        return f"`{str(value).lower()}`"
    return f"`{value:#x}`" if spec.name.endswith("color") else f"`{value:g}`"


def describe_values(spec, value):
    if hasattr(value, "value_nick"):
        members = type(value).__enum_values__.values()
        return ", ".join(f"`{member.value_nick}`" for member in members)
    if hasattr(value, "value_nicks"):
        members = type(value).__flags_values__.values()
        return ", ".join(f"`{member.first_value_nick}`" for member in members)
    if not hasattr(spec, "minimum"):
        return ""
    no_limit = 2**31 - 1
    if spec.maximum < no_limit:
        return f"{spec.minimum:.15g} to {spec.maximum:.15g}"
    return f"from {spec.minimum:g}" if spec.minimum > -no_limit else "any"


class Manual(support.Case):
    maxDiff = None

    def test_properties(self):
        gst = support.require_gst()
        for name in elements():
            element = gst.ElementFactory.make(name)
            actual = {}
            for spec in element.list_properties():
                if spec.owner_type.name not in ("GstObject", "GstBaseTransform"):
                    value = read_property(element, spec)
                    actual[f"`{spec.name}`"] = [
                        describe_default(spec, value),
                        describe_values(spec, value),
                    ]
            rows = table("Every element", "Property") + table(name, "Property")
            if element.find_property("alarms"):
                rows += table("Analysers", "Property")
            with self.subTest(name):
                self.assertEqual({row[0]: row[1:3] for row in rows}, actual)

    def test_formats(self):
        gst = support.require_gst()
        documented = set(quoted(str(table("Formats", "Kind"))))
        if gst.version() < (1, 24):
            documented.remove("GBR_16LE")
        for name in elements():
            pad = gst.ElementFactory.make(name).get_static_pad("sink")
            lists = re.findall(
                r"x-raw[^;]*?format=\(string\){ (.*?) }",
                pad.get_pad_template_caps().to_string(),
            )
            takes_more = name in ("cudarescale", "cudatensor")
            extra = {"RGB10A2_LE", "BGR10A2_LE"} if takes_more else set()
            self.assertEqual(
                set(", ".join(lists).split(", ")), documented | extra, name
            )

    def test_statistics(self):
        gst = support.require_gst()
        pipeline = gst.parse_launch(
            "videotestsrc ! cudaminmax dark-threshold=32 bright-threshold=200 unit=K"
            " difference=true change-threshold=9 sharpness=true histogram-bins=4"
            " zones=a,width=9,height=9 ! fakesink"
        )
        self.addCleanup(pipeline.set_state, gst.State.NULL)
        pipeline.set_state(gst.State.PLAYING)
        for _ in range(2):
            message = pipeline.get_bus().timed_pop_filtered(
                support.TIMEOUT * gst.SECOND, gst.MessageType.ELEMENT
            )
        fields = message.get_structure()
        names = map(fields.nth_field_name, range(fields.n_fields()))
        actual = {name: f"`{fields.get_field_type(name).name}`" for name in names}

        rows = table("Statistics", "Field")
        self.assertEqual({n: row[1] for row in rows for n in quoted(row[0])}, actual)

    def test_launch_lines(self):
        support.require_elements("videotestsrc")
        for name in elements():
            line = re.search("```sh\n(.*?)```", section(name), re.DOTALL)[1]
            line = line.replace("videotestsrc", "videotestsrc num-buffers=2")
            self.succeed(
                "sh", "-ec", line.replace("autovideosink", "filesink location=out")
            )
            self.assertGreater(len(set(Path("out").read_bytes())), 2, name)


support.main()
