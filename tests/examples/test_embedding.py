# SPDX-License-Identifier: LGPL-2.1-or-later
"""The functions that docs/embedding.md shows for PyGObject work as they are written."""

import re

import support


class Embedding(support.Case):
    def setUp(self):
        super().setUp()
        self.gst = support.require_gst()
        video = support.require_module("gi.repository.GstVideo")
        self.shown = {"Gst": self.gst, "GstVideo": video}
        text = support.SUBJECT.read_text()
        for block in re.findall("```python\n(def .*?)```", text, re.DOTALL):
            exec(block, self.shown)  # noqa: S102

    def read_results(self, pipeline):
        kind = self.gst.MessageType.ELEMENT
        message = pipeline.get_bus().timed_pop_filtered(support.TIMEOUT * 10**9, kind)
        return message.get_structure().copy()

    def test_own_boxes_come_back_as_a_list_of_objects(self):
        camera = self.start_pipeline(
            "videotestsrc num-buffers=3 ! video/x-raw,format=NV12 ! appsink name=sink"
        )
        tracker = self.start_pipeline(
            "appsrc name=in format=time ! cudatrack ! fakesink sync=false"
        )
        boxes = [("cat", 0.75, 10, 20, 30, 40), ("dog", 0.9, 200, 100, 50, 60)]
        for _ in range(3):
            sample = support.pull_sample(camera)
            self.shown["push_with_boxes"](tracker.get_by_name("in"), sample, boxes)
            fields = self.read_results(tracker)

        keys = "label", "score", "x", "y", "width", "height"
        objects = self.shown["read_list"](fields, "objects")
        self.assertEqual([tuple(map(o.get_value, keys)) for o in objects], boxes)
        self.assertEqual(self.shown["read_list"](fields, "lines"), [])

    def test_a_drag_on_a_mirrored_and_halved_picture_becomes_a_zone(self):
        pipeline = self.start_pipeline(
            "videotestsrc ! video/x-raw,width=320,height=240 ! cudaminmax name=eye"
            " ! cudarescale video-direction=horiz ! video/x-raw,width=160,height=120"
            " ! appsink name=sink max-buffers=1 sync=false"
        )
        analyser = pipeline.get_by_name("eye")
        self.shown["let_user_draw"](analyser)
        support.pull_sample(pipeline)
        for kind, x, y in ("press", 10, 20), ("release", 60, 50):
            click = self.gst.Structure.new_from_string(
                f"application/x-gst-navigation,event=mouse-button-{kind},button=1,"
                f"pointer_x=(double){x},pointer_y=(double){y}"
            )
            event = self.gst.Event.new_navigation(click)
            pipeline.get_by_name("sink").send_event(event)

        corners = re.findall(r"[\d.]+", analyser.get_property("zones"))
        self.assertEqual(
            list(map(float, corners)), [300, 40, 200, 40, 200, 100, 300, 100]
        )
        for _ in range(4):
            support.pull_sample(pipeline)
            fields = self.read_results(pipeline)
        (zone,) = self.shown["read_list"](fields, "zones")
        self.assertEqual(zone.get_name(), "drawn")


support.main()
