# SPDX-License-Identifier: LGPL-2.1-or-later
"""The README's jobs in OpenCV. Each turns a camera's frame into a screen's.

OpenCV has no tracker for many objects, so its counting jobs end at the boxes.
"""

# mypy: disable-error-code=import
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

# Debian 12's OpenCV has no types for its arrays.
Frame = Any
Job = Callable[[Frame], Frame]

SIZE = 1920, 1080
GREEN = 0, 255, 0, 255
CAMERA = np.array([[1500, 0, SIZE[0] / 2], [0, 1500, SIZE[1] / 2], [0, 0, 1]])
LENS = np.array([-0.27, 0.06, 0.002, -0.0003, 0.01])


def to_screen(yuy2: Frame) -> Frame:
    return cv2.cvtColor(yuy2, cv2.COLOR_YUV2BGRA_YUY2)


def to_gray(yuy2: Frame) -> Frame:
    return cv2.cvtColor(yuy2, cv2.COLOR_YUV2GRAY_YUY2)


def write(screen: Frame, readout: object) -> Frame:
    font = cv2.FONT_HERSHEY_SIMPLEX
    return cv2.putText(screen, str(readout), (20, 40), font, 1, GREEN, 2, cv2.LINE_AA)


def statistics(gray: Frame) -> tuple[float, float, float]:
    low, high = cv2.minMaxLoc(gray)[:2]
    return low, high, round(cv2.meanStdDev(gray)[0].item())


def draw_edges(screen: Frame, gray: Frame, sigma: float, low: int, high: int) -> Frame:
    mask = cv2.Canny(cv2.GaussianBlur(gray, (0, 0), sigma), low, high)
    return cv2.add(screen, GREEN, screen, mask)


def draw_boxes(screen: Frame, mask: Frame) -> Frame:
    stats = cv2.connectedComponentsWithStats(mask)[2][1:]
    boxes = stats[stats[:, cv2.CC_STAT_AREA] >= 100][:256, :4].tolist()
    for box in boxes:
        cv2.rectangle(screen, box, GREEN, 2)
    return write(screen, len(boxes))


def edges(frame: Frame) -> Frame:
    gray = to_gray(frame)
    return write(draw_edges(to_screen(frame), gray, 1.4, 50, 150), statistics(gray))


def thermal(frame: Frame) -> Frame:
    counts = cv2.calcHist([frame], [0], None, [65536], [0, 65536]).cumsum()
    low, high = np.searchsorted(counts, [0.01 * frame.size, 0.99 * frame.size])
    gain = 255 / max(high - low, 1)
    gray = cv2.addWeighted(frame, gain, frame, 0, -gain * low, dtype=cv2.CV_8U)
    colors = cv2.applyColorMap(gray, cv2.COLORMAP_INFERNO)
    return write(cv2.cvtColor(colors, cv2.COLOR_BGR2BGRA), statistics(frame))


def monitor() -> Job:
    columns = np.tile(np.arange(SIZE[0]) * 256 // SIZE[0], (SIZE[1], 1)).astype("u1")

    def run(frame: Frame) -> Frame:
        gray = to_gray(frame)
        screen = draw_edges(to_screen(frame), gray, 0.6, 200, 300)
        cv2.subtract(screen, GREEN, screen, cv2.inRange(gray, 224, 255))
        scopes = ([gray, columns], [0, 1]), ([frame.reshape(SIZE[1], -1, 4)], [3, 1])
        for place, (images, channels) in enumerate(scopes):
            counts = cv2.calcHist(images, channels, None, [256] * 2, [0, 256] * 2)
            trace = cv2.cvtColor(cv2.convertScaleAbs(counts), cv2.COLOR_GRAY2BGRA)
            screen[-256:, 256 * place : 256 * (place + 1)] = trace
        return screen

    return run


def motion() -> Job:
    """It halves the frame twice, because cudamotion too works on cells."""
    model = cv2.createBackgroundSubtractorMOG2(detectShadows=False)

    def run(frame: Frame) -> Frame:
        screen = to_screen(frame)
        small = cv2.resize(to_gray(frame), None, None, 0.25, 0.25, cv2.INTER_AREA)
        mask = cv2.morphologyEx(model.apply(small), cv2.MORPH_OPEN, None)
        boxes = 4 * cv2.connectedComponentsWithStats(mask)[2][1:257, :4]
        for box in boxes.tolist():
            cv2.rectangle(screen, box, GREEN, 2)
        return write(screen, len(boxes))

    return run


def colored_parts(frame: Frame) -> Frame:
    screen = to_screen(frame)
    hsv = cv2.cvtColor(screen, cv2.COLOR_BGR2HSV)
    return draw_boxes(screen, cv2.inRange(hsv, (100, 153, 25), (130, 255, 255)))


def bright_parts(frame: Frame) -> Frame:
    return draw_boxes(to_screen(frame), cv2.inRange(to_gray(frame), 128, 255))


def warp(size: tuple[int, int]) -> Job:
    """The map is computed once, and its cost does not depend on the lens."""
    view = np.diag([size[0] / SIZE[0], size[1] / SIZE[1], 1]) @ CAMERA
    maps = cv2.initUndistortRectifyMap(CAMERA, LENS, None, view, size, cv2.CV_16SC2)
    return lambda frame: cv2.remap(to_screen(frame), *maps, cv2.INTER_LINEAR)


def inspection() -> Job:
    look_from_above = warp((640, 480))

    def run(frame: Frame) -> Frame:
        screen = cv2.medianBlur(look_from_above(frame), 3)
        gray = cv2.cvtColor(screen, cv2.COLOR_BGRA2GRAY)
        mask = cv2.adaptiveThreshold(
            gray, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 121, -10
        )
        outlines = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)[0]
        parts = [cv2.minAreaRect(o) for o in outlines if cv2.contourArea(o) >= 200]
        return write(screen, len(parts))

    return run


def matching(stabilizes: bool) -> Job:
    detector = cv2.ORB_create(1000, nlevels=1, fastThreshold=5)
    matcher = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True)
    seen: list[Any] = []

    def run(frame: Frame) -> Frame:
        seen[:] = [*seen[-1:], detector.detectAndCompute(to_gray(frame), None)]
        (before, old), (after, new) = seen[0], seen[-1]
        pairs = matcher.match(old, new)
        move = cv2.estimateAffinePartial2D(
            np.array([after[pair.trainIdx].pt for pair in pairs]),
            np.array([before[pair.queryIdx].pt for pair in pairs]),
        )[0]
        screen = to_screen(frame)
        if stabilizes:
            return cv2.warpAffine(screen, move, SIZE)
        return write(screen, move[:, 2].round())

    return run


def low_light() -> Job:
    mean = np.zeros((SIZE[1], SIZE[0], 2), np.float32)

    def run(frame: Frame) -> Frame:
        clean = cv2.convertScaleAbs(cv2.accumulateWeighted(frame, mean, 0.25))
        return draw_edges(to_screen(clean), to_gray(clean), 0.7, 50, 150)

    return run


def all_jobs() -> dict[str, Job]:
    """The keys are the jobs' names in the README."""
    return {
        "Edges on a webcam": edges,
        "A thermal camera": thermal,
        "A field monitor": monitor(),
        "Start and stop for a recorder": motion(),
        "Counting parts": colored_parts,
        "Inspecting parts": inspection(),
        "A running total of parts": bright_parts,
        "People through a door": motion(),
        "Cars by direction": motion(),
        "A virtual camera in a fisheye": warp((1280, 720)),
        "A steady picture": matching(stabilizes=True),
        "Low light": low_light(),
        "A knocked camera": matching(stabilizes=False),
    }
