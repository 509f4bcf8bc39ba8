# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reconnections leave no memory, thread or descriptor behind."""

import peers
import rig
from rig import support

COUNT = 1000
N_SOURCES = 25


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
        is_lost = {}

        # Counting alarms would go wrong if a busy machine lost a source once more.
        def wait_until_lost(count):
            while len(is_lost) < N_SOURCES or sum(is_lost.values()) != count:
                alarm = player.wait_for("alarm")
                is_lost[alarm["from"]] = rig.field(alarm["fields"], "active") == "true"

        wait_until_lost(N_SOURCES)

        def reconnect(times):
            for _ in range(times // N_SOURCES):
                cure()
                wait_until_lost(0)
                harm()
                wait_until_lost(N_SOURCES)
            return player.usage()

        before, after = reconnect(100), reconnect(count)
        self.assertEqual(player.stop().all("error"), [])
        print(f"{rig.USAGE}: {before}, then {after}")
        # Attempts are under way, and idle threads stay in GLib's pools for a while.
        # Resident memory also counts the gaps in the heap, which vary from run to run.
        limits = 10, 40, 2 * N_SOURCES, 8 * N_SOURCES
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
