# SPDX-License-Identifier: LGPL-2.1-or-later
"""Examines the decoders, the fonts and the cameras."""

import fcntl
import os
import shutil
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path

from .finding import Finding
from .gstreamer import GStreamer

# For each kind of input, the elements that it needs and their Debian packages.
# Any one of the names between bars will do.
DECODERS = {
    "H.264": {"h264parse": "plugins-bad", "nvh264dec|avdec_h264|openh264dec": "libav"},
    "H.265": {"h265parse": "plugins-bad", "nvh265dec|avdec_h265|libde265dec": "libav"},
    "VP8": {"nvvp8dec|vp8dec": "plugins-good"},
    "VP9": {"nvvp9dec|vp9dec": "plugins-good"},
    "AV1": {"nvav1dec|dav1ddec|av1dec": "plugins-bad"},
    "JPEG": {"jpegdec": "plugins-good"},
}
SOURCES = {
    "MP4": {"decodebin": "plugins-base", "qtdemux": "plugins-good"},
    "Matroska": {"matroskademux": "plugins-good"},
    "MPEG-TS": {"tsdemux": "plugins-bad"},
    "RTSP": {"rtspsrc": "plugins-good"},
    "HTTP": {"souphttpsrc": "plugins-good"},
    "V4L2": {"v4l2src": "plugins-good"},
}

VIDIOC_QUERYCAP = 0x80685600
# This is struct v4l2_capability, of which only card and device_caps are read.
CAPABILITY = struct.Struct("=16x32s40xI12x")
CAPTURES_VIDEO = 0x1 | 0x1000


def codecs(gst: GStreamer) -> Iterator[Finding]:
    for subject, kinds in ("Decoders", DECODERS), ("Sources", SOURCES):
        present: list[str] = []
        absent: list[str] = []
        packages: set[str] = set()
        for kind, needs in kinds.items():
            lacking = {
                f"gstreamer1.0-{package}"
                for names, package in needs.items()
                if not any(map(gst.has_element, names.split("|")))
            }
            (absent if lacking else present).append(kind)
            packages |= lacking
        text = ", ".join(present) or "none"
        if absent:
            install = f"sudo apt install {' '.join(sorted(packages))}"
            yield Finding(subject, f"{text}; missing: {', '.join(absent)}", install)
        else:
            yield Finding(subject, text)


def fonts(plugin: Path) -> Finding:
    coarse = "so overlays use a coarse built-in font"
    # The libraries that a plugin needs are named in its file.
    if b"libpangocairo" not in plugin.read_bytes():
        return Finding(
            "Fonts",
            f"the plugin was built without Pango, {coarse}",
            "sudo apt install libpango1.0-dev fonts-dejavu-core, and build again",
        )
    family = ""
    if shutil.which("fc-match"):
        command = "fc-match", "--format=%{family[0]}", "sans"
        result = subprocess.run(command, capture_output=True, check=False)
        family = os.fsdecode(result.stdout)
    if family:
        return Finding("Fonts", family)
    return Finding(
        "Fonts",
        f"none found, {coarse}",
        "sudo apt install fontconfig fonts-dejavu-core",
    )


def examine_camera(device: Path) -> Finding | None:
    """Returns None for a node that gives no video, such as a webcam's metadata."""
    try:
        with open(device, "r+b", buffering=0) as node:
            answer = fcntl.ioctl(node, VIDIOC_QUERYCAP, bytes(CAPABILITY.size))
    except PermissionError:
        return Finding(
            "Camera",
            f"{device}, which this user may not open",
            "sudo usermod -aG video $USER, and log in again",
        )
    except OSError as error:
        return Finding("Camera", f"{device}, which does not answer: {error.strerror}")
    name, capabilities = CAPABILITY.unpack(answer)
    if not capabilities & CAPTURES_VIDEO:
        return None
    return Finding("Camera", f"{device}, {os.fsdecode(name).partition(chr(0))[0]}")


def cameras(folder: Path = Path("/dev")) -> list[Finding]:
    devices = (path for path in folder.glob("video*") if path.name[5:].isdigit())
    found = filter(None, map(examine_camera, sorted(devices)))
    return list(found) or [Finding("Camera", "none: there is no /dev/video device")]
