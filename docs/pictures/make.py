#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes the manual's pictures with the plugin. README.md, beside it, has the media."""

# mypy: disable-error-code=import
import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

# Debian 12's OpenCV has no types for its arrays. A picture is BGR, or 16-bit gray.
Picture = Any

ROAD, THERMAL = "car-detection.mp4", "thermal-320x240.gray16le"
WIDTH, HEIGHT = 480, 360
# Two cars pass each other in the last of these frames.
FRAMES = range(170, 209)
# Both cars have passed the middle by the last of these.
LONGER = range(125, 219)
RESIZE = f"cudarescale method=area ! video/x-raw,width={WIDTH},height={HEIGHT}"
OVERLAY = "cudaoverlay font-desc='Sans 10'"
STRETCH = (
    "cudarescale auto-range=true palette=inferno method=cubic"
    f" ! video/x-raw,width={WIDTH},height={HEIGHT}"
)
FILTERS = {
    "cudagray": "cudagray",
    "cudasobel": "cudasobel",
    "cudacanny": "cudacanny output=overlay sigma=1 thickness=2",
    "cudadistance": "cudacanny ! cudadistance gain=4 ! video/x-raw,format=GRAY8"
    " ! cudarescale palette=turbo",
    "cudabox": "cudabox method=gaussian radius=24 regions=zones"
    " zones=car,x=215,y=80,width=185,height=275",
    "cudarescale": f"cudaminmax clip=0.01 ! {STRETCH}",
    "cudaminmax": "cudaminmax clip=0.01 zones=spot,x=150,y=105,width=50,height=45"
    f" ! {STRETCH} ! {OVERLAY}",
    "cudablobs": "cudabox method=median ! cudablobs min-area=50"
    f" zones=chute,x=335,y=70,width=130,height=260 ! {OVERLAY}",
    "cudamotion": f"cudamotion ! {RESIZE} ! {OVERLAY}",
    "cudatrack": "cudamotion ! cudatrack anchor=center"
    f" lines='road,points=<0,50%,100%,50%>' ! {RESIZE} ! {OVERLAY}",
    "parts": "cudablobs min-area=50"
    f" ! cudatrack anchor=center lines='belt,points=<50%,0,50%,100%>' ! {OVERLAY}",
    "door": "cudamotion history=60 ! cudatrack lines='door,points=<60%,40%,60%,100%>'"
    " zones=porch,x=5%,y=55%,width=35%,height=40%"
    f" alarms=loitering,zone=porch,field=dwell,above=10 ! {OVERLAY}",
    "cudamatch": f"cudamatch ! {OVERLAY}",
    "cudaoverlay": "cudaminmax histogram-bins=64 sharpness=true"
    " zones='lane,label=Right lane,points=<235,70,385,70,410,350,215,350>'"
    f" alarms=glare,zone=lane,field=max,above=200 ! {OVERLAY}",
}


def play(frames: list[Picture], filters: str) -> bytes:
    """Returns all that the filters put out."""
    height, width = frames[0].shape[:2]
    layout = "bgr" if frames[0].ndim == 3 else "gray16-le"
    pipeline = (
        f"fdsrc blocksize={frames[0].nbytes} ! rawvideoparse format={layout}"
        f" width={width} height={height} framerate=25/2 ! {filters} ! fdsink"
    )
    return subprocess.run(
        ["gst-launch-1.0", "--quiet", *shlex.split(pipeline)],
        input=b"".join(frame.tobytes() for frame in frames),
        stdout=subprocess.PIPE,
        check=True,
    ).stdout


def last_picture(frames: list[Picture], filters: str) -> Picture:
    output = play(frames, f"{filters} ! identity ! video/x-raw,format=BGR")
    return np.frombuffer(output, np.uint8).reshape(-1, HEIGHT, WIDTH, 3)[-1]


def read_road(path: Path, numbers: range) -> list[Picture]:
    """The left of each frame, where the cars are."""
    video = cv2.VideoCapture(str(path))
    frames = [video.read()[1] for _ in range(numbers.stop)]
    return [frames[number][:, :576] for number in numbers]


def draw_belt() -> Picture:
    """Washers and bars on a noisy belt."""
    belt = np.full((HEIGHT, WIDTH, 3), 45, np.uint8)
    for x, y, radius in (70, 120, 30), (190, 270, 38), (250, 110, 22), (400, 150, 28):
        cv2.circle(belt, (x, y), radius, (200, 195, 190), radius * 2 // 3, cv2.LINE_AA)
    for start, end in ((50, 300), (95, 230)), ((360, 250), (435, 285)):
        cv2.line(belt, start, end, (120, 190, 220), 18, cv2.LINE_AA)
    noise = np.random.default_rng(0).normal(0, 5, (HEIGHT, WIDTH, 1))
    return (belt + noise).clip(0, 255).astype(np.uint8)


def draw_parts(number: int) -> Picture:
    """A frame of washers on a belt that runs to the right."""
    belt = np.full((HEIGHT, WIDTH, 3), 45, np.uint8)
    for part in range(12):
        centre = 8 * number - 95 * part, 140 + part * 2 % 3 * 80
        cv2.circle(belt, centre, 16 + part % 2 * 5, (200, 195, 190), 12, cv2.LINE_AA)
    return belt


def draw_person(picture: Picture, x: int, y: int, coat: tuple[int, ...]) -> None:
    stride = 4 + abs(x % 40 - 20) // 2
    for foot in x - stride, x + stride:
        cv2.line(picture, (x, y - 45), (foot, y - 4), (70, 50, 40), 9, cv2.LINE_AA)
    cv2.line(picture, (x, y - 80), (x, y - 50), coat, 26, cv2.LINE_AA)
    cv2.circle(picture, (x, y - 102), 11, (70, 95, 140), -1, cv2.LINE_AA)


def draw_door(number: int) -> Picture:
    """A frame in which one person comes out and paces, and two others go in."""
    hall = np.full((HEIGHT, WIDTH, 3), (205, 215, 220), np.uint8)
    hall[144:] = 165, 170, 172
    hall[144:, 288:] = 140, 170, 195
    hall[:144, 278:298] = 60, 85, 120
    pacing = 70 + abs(3 * number % 120 - 60)
    draw_person(hall, max(WIDTH + 20 - 8 * (number - 65), pacing), 335, (50, 50, 170))
    for start, coat in (125, (60, 120, 50)), (198, (150, 80, 40)):
        draw_person(hall, 7 * (number - start), 180, coat)
    return hall


def knock(picture: Picture) -> Picture:
    turn = cv2.getRotationMatrix2D((WIDTH / 4, HEIGHT / 2), -6, 1)
    return cv2.warpAffine(
        picture, turn, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REPLICATE
    )


def batch_of_movers(road: list[Picture]) -> Picture:
    """The last tensor's two items, side by side."""
    side = WIDTH // 2
    tensors = play(
        road,
        f"cudamotion ! cudatensor regions=roi-meta batch-size=2 width={side}"
        f" height={side} type=uint8 layout=nhwc channels=bgr",
    )
    return np.hstack(np.frombuffer(tensors, np.uint8).reshape(-1, 2, side, side, 3)[-1])


def make_pictures(media: Path) -> Iterator[tuple[str, Picture]]:
    road = read_road(media / ROAD, FRAMES)
    thermal = [np.fromfile(media / THERMAL, "<u2").reshape(240, 320)]
    cars = [last_picture(road[-1:], RESIZE)]

    inputs = {
        "cudarescale": thermal,
        "cudaminmax": thermal,
        "cudablobs": [draw_belt()],
        "cudamotion": road,
        "cudatrack": read_road(media / ROAD, LONGER),
        "parts": [draw_parts(number) for number in range(110)],
        "door": [draw_door(number) for number in range(257)],
        "cudamatch": [*cars, knock(*cars)],
    }
    pictures = {
        name: last_picture(inputs.get(name, cars), filters)
        for name, filters in FILTERS.items()
    }
    yield from pictures.items()
    yield "cudatensor", batch_of_movers(road)

    gap = np.full((HEIGHT, 8, 3), 255, np.uint8)
    edges, heat, motion = (pictures[f"cuda{n}"] for n in ("canny", "minmax", "motion"))
    yield "strip", np.hstack([edges, gap, heat, gap, motion])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "media",
        nargs="?",
        type=Path,
        default=os.environ.get("GST_CUDAFILTERS_MEDIA"),
        help=f"the folder of {ROAD} and {THERMAL}; by default GST_CUDAFILTERS_MEDIA",
    )
    parser.add_argument("--output", type=Path, default=Path(__file__).parent)
    options = parser.parse_args()
    if not options.media:
        parser.error("name the folder of the media, or set GST_CUDAFILTERS_MEDIA")
    for name in ROAD, THERMAL:
        if not (options.media / name).is_file():
            parser.error(f"{options.media} has no {name}")

    for name, picture in make_pictures(options.media):
        _, jpeg = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 88])
        (options.output / f"{name}.jpg").write_bytes(jpeg.tobytes())


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
