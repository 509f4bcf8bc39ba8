# SPDX-License-Identifier: LGPL-2.1-or-later
"""cudatensor against the usual preprocessing with OpenCV, on real footage."""

import shlex
from pathlib import Path

import support

WIDTH, HEIGHT = 768, 432
MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class Tensors(support.Case):
    def setUp(self):
        super().setUp()
        self.np = support.require_module("numpy")
        self.cv2 = support.require_module("cv2")
        support.require_elements("decodebin", "videorate")
        # The clip is BT.601, which is the only matrix that OpenCV knows.
        self.launch(
            f"filesrc location={shlex.quote(support.media('car-detection.mp4'))}"
            " ! decodebin ! videorate ! videoconvert"
            " ! video/x-raw,format=I420,framerate=1/3 ! filesink location=frames.yuv"
        )

    def tensors(self, settings, dtype):
        self.launch(
            f"filesrc location=frames.yuv ! rawvideoparse format=i420 width={WIDTH}"
            f" height={HEIGHT} colorimetry=bt601 ! cudatensor {settings}"
            " ! filesink location=tensors.raw"
        )
        return self.np.frombuffer(Path("tensors.raw").read_bytes(), dtype)

    def test_equals_convert_resize_and_pad(self):
        np, cv2 = self.np, self.cv2
        frames = np.fromfile("frames.yuv", np.uint8).reshape(-1, HEIGHT * 3 // 2, WIDTH)
        norm = f"mean=<{','.join(map(str, MEAN))}> std=<{','.join(map(str, STD))}>"
        tensors = self.tensors(norm, np.float32).reshape(-1, 3, 640, 640)

        self.assertGreaterEqual(len(frames), 10)
        for frame, tensor in zip(frames, tensors, strict=True):
            rgb = cv2.resize(cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_I420), (640, 360))
            padded = cv2.copyMakeBorder(
                rgb, 140, 140, 0, 0, cv2.BORDER_CONSTANT, value=(114, 114, 114)
            )
            error = abs((tensor.transpose(1, 2, 0) * STD + MEAN) * 255 - padded)
            self.assertLess(error[140:500].mean(), 1)
            self.assertLess(max(error[:140].max(), error[500:].max()), 0.001)

    def test_halves_are_the_floats_rounded(self):
        np = self.np
        # The channels hold subnormal, ordinary and overflowing float16 values.
        settings = "width=96 height=54 mean=<0.45> std=<4000,0.2,0.000002>"
        floats = self.tensors(settings, np.float32)
        halves = self.tensors(f"{settings} type=float16", np.float16)
        self.assertTrue(np.isinf(halves).any())
        self.assertEqual(halves.tobytes(), floats.astype(np.float16).tobytes())


support.main()
