# SPDX-License-Identifier: LGPL-2.1-or-later
"""The statistics meta reaches Python through other elements."""

import support

FRAMES = 10


class Bindings(support.Case):
    def test_meta_equals_message_after_conversion_and_scaling(self):
        gst = support.require_gst()
        pipeline = self.start_pipeline(
            f"videotestsrc pattern=ball num-buffers={FRAMES}"
            " ! video/x-raw,format=NV12,width=320,height=240 ! cudaminmax"
            " ! videoconvert ! video/x-raw,format=RGB"
            " ! videoscale ! video/x-raw,width=64,height=48"
            " ! appsink name=sink sync=false"
        )

        ball_positions = set()
        for _ in range(FRAMES):
            buffer = support.pull_sample(pipeline).get_buffer()
            meta = buffer.get_custom_meta("GstCudaMinMaxMeta").get_structure()
            message = pipeline.get_bus().pop_filtered(gst.MessageType.ELEMENT)
            fields = message.get_structure()

            self.assertEqual(meta.get_value("timestamp"), buffer.pts)
            self.assertEqual(meta.get_value("width"), 320)
            self.assertTrue(meta.has_field("transform"))
            self.assertEqual(meta.n_fields(), fields.n_fields() + 1)
            for name in map(fields.nth_field_name, range(fields.n_fields())):
                self.assertEqual(meta.get_value(name), fields.get_value(name), name)
            ball_positions.add((meta.get_value("max-x"), meta.get_value("max-y")))
        self.assertGreater(len(ball_positions), 1)


support.main()
