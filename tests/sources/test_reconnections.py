# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reconnections leave no memory, thread or descriptor behind."""

import os
import time
from pathlib import Path

import peers
import rig
from rig import support

COUNT = 1000
N_SOURCES = 25


def usage(player):
    """The least that the process uses over a moment, as connections come and go."""
    folder = Path(f"/proc/{player.process.pid}")
    samples = []
    for _ in range(50):
        pages = int((folder / "statm").read_text().split()[1])
        counts = (len(os.listdir(folder / name)) for name in ("task", "fd"))
        samples.append((pages * os.sysconf("SC_PAGE_SIZE") / 1e6, *counts))
        time.sleep(0.02)
    return rig.np.min(samples, axis=0)


class Reconnections(rig.Case):
    def assert_flat(self, camera, count, stalls=False):
        harm, cure = (
            (camera.stall, camera.resume) if stalls else (camera.kill, camera.start)
        )
        branch = (
            f"cudasrc reconnect=true latency=0 location={camera.location}"
            f" timeout={0.5 if stalls else 10}"
            " ! cudaminmax post-messages=false ! fakesink "
        )
        harm()
        player = rig.Player(self, branch * N_SOURCES, env={"MALLOC_ARENA_MAX": "1"})
        player.wait_for("alarm", N_SOURCES)

        def reconnect(times):
            for _ in range(times // N_SOURCES):
                cure()
                player.wait_for("alarm", N_SOURCES)
                harm()
                player.wait_for("alarm", N_SOURCES)
            return usage(player)

        before, after = reconnect(100), reconnect(count)
        self.assertEqual(player.stop().all("error"), [])
        print(f"megabytes, threads and descriptors: {before}, then {after}")
        # Attempts are under way, and idle threads stay in GLib's pools for a while.
        limits = 20, 2 * N_SOURCES, 8 * N_SOURCES
        self.assertTrue((after - before < limits).all(), (before, after))

    def test_rtsp(self):
        self.assert_flat(peers.RtspServer(self), COUNT)

    def test_mjpeg(self):
        self.assert_flat(peers.MjpegServer(self), COUNT // 2)

    def test_v4l2(self):
        self.assert_flat(peers.Camera(self, [("MJPG", 160, 120, 30)]), COUNT // 4)

    def test_v4l2_that_stalls(self):
        self.assert_flat(peers.Camera(self), COUNT // 4, stalls=True)


support.main()
