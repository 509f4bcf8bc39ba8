# SPDX-License-Identifier: LGPL-2.1-or-later
"""The manual's tables say what the plugin does, and its lines and links work."""

import re
import sys
from pathlib import Path

import support

WRITABLE = 2  # G_PARAM_WRITABLE
README = support.SUBJECT
DOCS = README.parent / "docs"
SHARED = DOCS / "elements.md"
BASE_TYPES = "GstObject", "GstBaseTransform", "GstBin"
ZONE = "zones=a,width=99,height=99"
# These settings make each analyser report every field that it has.
ANALYSERS = {
    "cudablobs": f"{ZONE} unit=mm",
    "cudamatch": ZONE,
    "cudaminmax": f"{ZONE} dark-threshold=32 bright-threshold=200 unit=K"
    " difference=true change-threshold=9 sharpness=true histogram-bins=4",
    "cudamotion": ZONE,
    "cudatrack": f"{ZONE} lines=b,points=<0,0,99,99>",
}


def elements():
    """All that the plugin registers, but for cudarescale's second name."""
    features = (
        support.require_gst().Registry.get().get_feature_list_by_plugin("cudafilters")
    )
    names = {feature.get_name() for feature in features} - {"cudascale"}
    assert names
    return sorted(names)


def filters():
    return [name for name in elements() if name != "cudasrc"]


def page(element):
    return DOCS / "elements" / f"{element}.md"


def table(path, title, first_column):
    """The cells of each row of the section's table that starts with this column."""
    section = path.read_text().split(f"# {title}\n")[1].split("\n#")[0]
    text = section.split(f"\n| {first_column} |")[1].split("\n\n")[0]
    rows = text.splitlines()[2:]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in rows]


def documented_fields(path, title="Fields", first_column="Field"):
    rows = table(path, title, first_column)
    return {name: row[1] for row in rows for name in quoted(row[0])}


def fields_of(structure):
    names = map(structure.nth_field_name, range(structure.n_fields()))
    return {name: f"`{structure.get_field_type(name).name}`" for name in names}


def prose(path):
    return re.sub("```.*?```", "", path.read_text(), flags=re.DOTALL)


def anchors(path):
    titles = re.findall("^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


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
    if value is None or (hasattr(value, "value_nicks") and not value):
        return "none"
    if isinstance(value, list):
        return f"`<{','.join(f'{number:g}' for number in value)}>`"
    if hasattr(value, "value_nicks"):
        return "all" if value == sum(type(value).__flags_values__) else str(value)
    if hasattr(value, "value_nick"):
        return f"`{value.value_nick}`"
    if isinstance(value, str):
        return f"`{value}`"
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
    if spec.name.endswith("color"):
        return f"{spec.maximum.bit_length()} bits"
    if spec.maximum not in (2**31 - 1, 2**32 - 1, 2**64 - 1, sys.float_info.max):
        return f"{spec.minimum:.15g} to {spec.maximum:.15g}"
    return "any" if spec.minimum == -spec.maximum else f"from {spec.minimum:g}"


class Manual(support.Case):
    maxDiff = None

    def test_properties(self):
        gst = support.require_gst()
        for name in elements():
            element = gst.ElementFactory.make(name)
            actual = {}
            for spec in element.list_properties():
                if spec.owner_type.name not in BASE_TYPES:
                    value = read_property(element, spec)
                    actual[f"`{spec.name}`"] = [
                        describe_default(spec, value),
                        describe_values(spec, value),
                    ]
            rows = table(SHARED, "Every element", "Property")
            rows += table(page(name), "Properties", "Property")
            if element.find_property("alarms"):
                rows += table(SHARED, "Analysers", "Property")
            with self.subTest(name):
                self.assertEqual({row[0]: row[1:3] for row in rows}, actual)

    def test_formats(self):
        gst = support.require_gst()
        documented = set(quoted(str(table(SHARED, "Formats", "Kind"))))
        if gst.version() < (1, 24):
            documented.remove("GBR_16LE")
        for name in filters():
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

    def play_still(self, filters, count=2):
        """Returns the element messages of some equal frames, and the last sample."""
        gst = support.require_gst()
        pipeline = self.start_pipeline(
            f"videotestsrc pattern=snow ! imagefreeze num-buffers={count}"
            f" ! {filters} ! fakesink name=sink"
        )
        messages, bus = [], pipeline.get_bus()
        kinds = gst.MessageType.ELEMENT | gst.MessageType.EOS
        while True:
            message = bus.timed_pop_filtered(support.TIMEOUT * gst.SECOND, kinds)
            if message.type == gst.MessageType.EOS:
                return messages, pipeline.get_by_name("sink").props.last_sample
            messages.append(message)

    def test_fields_of_analysers(self):
        make = support.require_gst().ElementFactory.make
        analysers = [name for name in elements() if make(name).find_property("alarms")]
        for name in analysers:
            documented = documented_fields(SHARED, "Messages")
            documented |= documented_fields(page(name))
            if name == "cudamotion":
                documented |= documented_fields(page("cudablobs"))
                del documented["unit"]
            messages, _ = self.play_still(f"{name} {ANALYSERS[name]}")
            with self.subTest(name):
                self.assertEqual(documented, fields_of(messages[-1].get_structure()))

    def test_fields_of_a_blob(self):
        messages, _ = self.play_still("cudablobs max-blobs=1 shape=true unit=mm")
        blobs = messages[-1].get_structure().get_array("blobs").array
        documented = documented_fields(page("cudablobs"), "Fields", "Field of a blob")
        self.assertEqual(documented, fields_of(blobs.get_nth(0)))

    def test_fields_of_an_object_and_an_event(self):
        messages, _ = self.play_still(
            "videobox left=-2 right=-2 top=-2 bottom=-2"
            " ! cudablobs max-blobs=1 alarms=any,field=area,above=0"
            " ! cudatrack zones=a,width=100%,height=100%",
            3,
        )
        last = {m.get_structure().get_name(): m.get_structure() for m in messages}
        event, results = last["cudaevent"], last["cudatrack"]
        manual, objects = page("cudatrack"), results.get_array("objects").array
        self.assertEqual(documented_fields(manual, "Events"), fields_of(event))
        self.assertEqual(
            documented_fields(manual, "Fields", "Field of an object"),
            fields_of(objects.get_nth(0)),
        )

    def test_fields_of_a_tensor(self):
        _, sample = self.play_still("cudatensor width=8 height=8")
        meta = sample.get_buffer().get_custom_meta("GstCudaTensorMeta")
        self.assertEqual(
            documented_fields(page("cudatensor")), fields_of(meta.get_structure())
        )

    def run_line(self, line):
        """Runs a shell's line with a short source, and a file for the screen."""
        support.require_elements("videotestsrc", "matroskamux")
        Path("out").unlink(missing_ok=True)
        self.launch(
            "videotestsrc num-buffers=5 pattern=ball ! video/x-raw,format=I420"
            " ! matroskamux ! filesink location=in.mkv"
        )
        line = line.replace("videotestsrc", "videotestsrc num-buffers=2")
        line = re.sub(r"cudasrc( location=\S+)?", "cudasrc location=in.mkv", line)
        line = line.replace("autovideosink", "filesink location=out")
        self.succeed("sh", "-ec", line)
        self.assertGreater(len(set(Path("out").read_bytes())), 2, line)

    def test_launch_lines(self):
        for name in elements():
            line = re.search("```sh\n(.*?)```", page(name).read_text(), re.DOTALL)[1]
            self.assertIn(f" {name} ", line)
            self.run_line(line)

    def test_jobs(self):
        pipelines = re.findall(r"\| `(gst-launch-1.0 [^`]+)`", README.read_text())
        self.assertTrue(pipelines)
        Path("camera.yml").write_text(
            "K: [300, 0, 160, 0, 300, 120, 0, 0, 1]\nD: [-0.2, 0, 0, 0]"
        )
        for line in pipelines:
            self.run_line(line)

    def test_links(self):
        for path in README, *DOCS.rglob("*.md"):
            for link in re.findall(r"\]\((?!https://)([^)]+)\)", prose(path)):
                name, _, anchor = link.partition("#")
                target = path.parent / name if name else path
                with self.subTest(page=path.name, link=link):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_every_element_is_listed_and_shown(self):
        self.assertEqual(sorted(p.stem for p in DOCS.glob("elements/*")), elements())
        for name in elements():
            if name in filters():
                self.assertIn(f"(../pictures/{name}.jpg)", prose(page(name)))
            for path in README, SHARED, DOCS / "choosing.md":
                self.assertTrue(f"elements/{name}.md)" in prose(path), (name, path))

    def test_the_pictures_can_be_made(self):
        support.require_module("cv2")
        support.require_module("PIL")
        folder = DOCS / "pictures"
        self.succeed(
            sys.executable, folder / "make.py", support.media(""), "--output=."
        )
        made = {path.name for path in Path().iterdir()}
        pictures = *folder.glob("*.jpg"), *folder.glob("*.webp")
        self.assertEqual(made, {path.name for path in pictures})


support.main()
