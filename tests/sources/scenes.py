# SPDX-License-Identifier: LGPL-2.1-or-later
"""Live cameras that show whatever a test has last painted."""

from pathlib import Path

import peers
from rig import np, support

RATE = 15
SIZES = (320, 240), (480, 272), (256, 192)
# These are in percent of the frame: x, y, width and height.
WINDOW = 60, 10, 30, 20
VISITOR_WIDTH = 14
# Only what must be masked has this Y, Cb and Cr.
SECRET = 100, 230, 230


def is_secret(cb, cr):
    return (cb > 200) & (cr > 200)


class Scene:
    """A room with a window, as one frame of YUY2 in a file."""

    def __init__(self, name):
        self.name = name
        self.size = SIZES[0]

    @property
    def path(self):
        return Path(f"{self.name}.YUYV-{self.size[0]}x{self.size[1]}")

    def paint(self, visitor_x=None, has_face=False):
        width, height = self.size
        y, x = np.indices((height, width)) * 100 / [[[height]], [[width]]]
        picture = np.full((height, width, 3), 128, np.uint8)
        picture[..., 0] = 60 + x // 12 * 6 + y // 12 % 2 * 30

        def fill(color, left, top, breadth, depth):
            inside = (x >= left) & (x < left + breadth) & (y >= top) & (y < top + depth)
            picture[inside] = color

        # The frame around the window keeps a codec's bleeding colour inside the mask.
        fill(SECRET, WINDOW[0] + 3, WINDOW[1] + 4, WINDOW[2] - 6, WINDOW[3] - 8)
        if visitor_x is not None:
            fill((230, 128, 128), visitor_x, 55, VISITOR_WIDTH, 30)
        if has_face:
            fill(SECRET, visitor_x + 4, 62, VISITOR_WIDTH - 8, 8)

        picture[:, 1::2, 1] = picture[:, ::2, 2]
        # The camera keeps the file mapped, so it is written in place.
        self.path.touch()
        with self.path.open("r+b") as file:
            file.write(picture[..., :2].tobytes())


class Webcam(peers.Camera):
    def __init__(self, _case, scene):
        support.require_elements("v4l2src")
        self.scene = scene
        self.location = str(Path(scene.name).absolute())
        self.start()

    def start(self):
        width, height = self.scene.size
        Path(f"{self.location}.modes").write_text(f"YUYV {width} {height} {RATE} 64\n")
        super().start()


class NetworkCamera(peers.RtspServer):
    def __init__(self, case, scene):
        support.require_elements("rawvideoparse", "x264enc")
        self.scene = scene
        super().__init__(case, pipeline=self.describe())

    def describe(self):
        width, height = self.scene.size
        return (
            f"multifilesrc location={self.scene.path} loop=true"
            f" ! rawvideoparse format=yuy2 width={width} height={height}"
            f" framerate={RATE}/1 ! identity sync=true"
            " ! videoconvert ! video/x-raw,format=I420"
            " ! x264enc tune=zerolatency speed-preset=ultrafast threads=1 pass=quant"
            f" key-int-max={RATE} ! rtph264pay name=pay0 config-interval=-1"
        )

    def start(self):
        self.arguments = "tcp", f"( {self.describe()} )"
        super().start()
