#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes the manual's pictures with the plugin. README.md, beside it, has the media."""

# mypy: disable-error-code=import
import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

# Debian 12's OpenCV has no types for its arrays. A picture is BGR, or has 16 bits.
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
    "inspection": "cudabox method=median ! cudablobs method=local min-area=200"
    " shape=true pixel-size=0.5 unit=mm"
    " alarms='short,field=length-value,below=38; no-hole,field=holes,below=1'"
    " ! cudatrack anchor=center lines='belt,points=<50%,0,50%,100%>'"
    f" ! {OVERLAY} show=statistics+zones",
    "door": "cudamotion history=60 ! cudatrack lines='door,points=<60%,40%,60%,100%>'"
    " zones=porch,x=5%,y=55%,width=35%,height=40%"
    f" alarms=loitering,zone=porch,field=dwell,above=10 ! {OVERLAY}",
    "false-color": "cudarescale palette=false-color gain=1.1 ! cudaoverlay",
    "cudamatch": f"cudamatch ! {OVERLAY}",
    "cudaoverlay": "cudaminmax histogram-bins=64 sharpness=true"
    " zones='lane,label=Right lane,points=<235,70,385,70,410,350,215,350>'"
    f" alarms=glare,zone=lane,field=max,above=200 ! {OVERLAY}",
}


def play(frames: list[Picture], filters: str, rate: str = "25/2") -> bytes:
    """Returns all that the filters put out."""
    height, width = frames[0].shape[:2]
    layout = {2: "gray16-le", 3: "bgr", 8: "rgba64-le"}[frames[0][0, 0].nbytes]
    pipeline = (
        f"fdsrc blocksize={frames[0].nbytes} ! rawvideoparse format={layout}"
        f" width={width} height={height} framerate={rate} ! {filters} ! fdsink"
    )
    return subprocess.run(
        ["gst-launch-1.0", "--quiet", *shlex.split(pipeline)],
        input=b"".join(frame.tobytes() for frame in frames),
        stdout=subprocess.PIPE,
        check=True,
    ).stdout


def all_pictures(frames: list[Picture], filters: str) -> Picture:
    output = play(frames, f"{filters} ! identity ! video/x-raw,format=BGR")
    return np.frombuffer(output, np.uint8).reshape(-1, HEIGHT, WIDTH, 3)


def last_picture(frames: list[Picture], filters: str) -> Picture:
    return all_pictures(frames, filters)[-1]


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


def draw_brackets(number: int) -> Picture:
    """A frame of brackets under uneven light. One is short, and one has no hole."""
    belt = np.full((HEIGHT, WIDTH, 3), 60, np.uint8)
    for part, angle in enumerate((10, -50, 25, -15, 70, 35)):
        centre = 8 * number - 105 * part - 50, 270 - part % 2 * 150
        corners = cv2.boxPoints((centre, (64 if part == 2 else 78, 28), angle))
        outline = np.rint(16 * corners).astype(np.int32)
        cv2.fillConvexPoly(belt, outline, (185, 205, 215), cv2.LINE_8, 4)
        if part != 3:
            cv2.circle(belt, centre, 7, (60, 60, 60), -1)
    return (belt * np.linspace(1, 1 / 3, WIDTH)[:, None]).astype(np.uint8)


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


def side_by_side(*pictures: Picture) -> Picture:
    gap = np.full((HEIGHT, 8, 3), 255, np.uint8)
    return np.hstack([part for picture in pictures for part in (gap, picture)][1:])


def draw_fisheye(poster: Picture) -> Picture:
    """A tiled room through a lens of 180 degrees, with a poster in one corner."""
    x, y = np.indices((2 * WIDTH, 2 * HEIGHT)) / 2 - [[[WIDTH / 2]], [[HEIGHT / 2]]]
    angle, turn = np.hypot(x, y).T * np.pi / HEIGHT, np.arctan2(y, x).T
    rays = np.stack([np.cos(turn), np.sin(turn), 1 / np.tan(angle + 1e-9)], -1)
    reach = abs(rays) / [5.01, 1.51, 3.01]
    points = rays / reach.max(-1, keepdims=True)
    walls = np.array([(150, 170, 185), (120, 120, 115), (200, 205, 205)])
    room = walls[reach.argmax(-1)] - 35 * (np.floor(points).sum(-1, keepdims=True) % 2)

    places = np.float32((points[..., :2] - [1.2, -0.7]) * HEIGHT / 2)
    is_poster = (places >= 0).all(-1) & (places < [WIDTH, HEIGHT]).all(-1)
    is_poster &= reach.argmax(-1) == 2
    room[is_poster] = cv2.remap(poster, places, None, cv2.INTER_LINEAR)[is_poster]
    room[angle > np.pi / 2] = 0
    return np.uint8(room)


def show_fisheye(poster: Picture) -> Picture:
    room = [draw_fisheye(poster)]
    view = f"cudawarp fisheye-fov=180 pan=40 tilt=-10 zoom=3 ! {RESIZE}"
    return side_by_side(last_picture(room, RESIZE), last_picture(room, view))


def show_steadiness(picture: Picture) -> Picture:
    """The mean of the last frames of a shaking camera, without and with cudawarp."""
    shakes = np.random.default_rng(0).normal(0, 3, (50, 2))
    frames = [
        cv2.warpAffine(picture, np.c_[np.eye(2), shake], (WIDTH, HEIGHT))
        for shake in shakes
    ]
    means = []
    for mode in "off", "smooth":
        output = play(frames, f"cudamatch ! cudawarp stabilize={mode} zoom=1.1")
        steady = np.frombuffer(output, np.uint8).reshape(-1, HEIGHT, WIDTH, 3)
        means.append(np.uint8(steady[-12:].mean(0)))
    return side_by_side(*means)


def to_pq(picture: Picture) -> Picture:
    """Regrades a picture as 16-bit PQ, with highlights of up to 1000 nits."""
    to_bt2020 = [[0.896, 0.088, 0.016], [0.011, 0.92, 0.069], [0.043, 0.33, 0.627]]
    light = (picture / 255) ** 2.4 @ np.transpose(to_bt2020)
    power = ((203 * light + 797 * light**3) / 10000) ** 0.1593017578125
    signal = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    return np.rint(signal * 65535).astype(np.uint16)


def compare_hdr(picture: Picture) -> Picture:
    """An HDR picture that is shown as it is, and after tone mapping."""
    pq = to_pq(picture)
    mapped = last_picture(
        [cv2.cvtColor(pq, cv2.COLOR_BGR2RGBA)],
        "capssetter caps=video/x-raw,colorimetry=(string)1:1:14:7 ! cudatone",
    )
    return side_by_side((pq >> 8).astype(np.uint8), mapped)


def save_look(path: str) -> None:
    """Writes a LUT with teal shadows and orange highlights."""
    points = np.indices((17, 17, 17)).reshape(3, -1)[::-1].T / 16
    contrast = points * points * (3 - 2 * points)
    tint = (points.mean(axis=1, keepdims=True) - 0.55) * [0.45, 0.03, -0.3]
    np.savetxt(path, contrast + tint, header="LUT_3D_SIZE 17", comments="")


def compare_look(picture: Picture) -> Picture:
    with tempfile.NamedTemporaryFile(suffix=".cube") as cube:
        save_look(cube.name)
        graded = last_picture([picture], f"cudatone lut-location={cube.name}")
    return side_by_side(picture, graded)


def compare_local_contrast(thermal: list[Picture]) -> Picture:
    equalize = (
        "cudarescale auto-range=true ! video/x-raw,format=GRAY8"
        " ! cudatone local-contrast=3 ! " + STRETCH.replace(" auto-range=true", "")
    )
    return side_by_side(
        last_picture(thermal, f"cudaminmax clip=0.01 ! {STRETCH} ! {OVERLAY}"),
        last_picture(thermal, f"cudaminmax clip=0.01 ! {equalize} ! {OVERLAY}"),
    )


def without_and_with_denoising(road: list[Picture], filters: str) -> Picture:
    """The noisy road through the filters, and beside it the denoised one."""
    random = np.random.default_rng(0)
    noisy = []
    for frame in road:
        small = cv2.resize(frame, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        noise = random.normal(0, 18, (HEIGHT, WIDTH, 1))
        noisy.append((small + noise).clip(0, 255).astype(np.uint8))
    left, right = (
        last_picture(noisy, f"cudadenoise strength={strength} ! {filters}")
        for strength in (0, 0.5)
    )
    return side_by_side(left, right)


def last_screen(frames: list[Picture], filters: str, width: int) -> Picture:
    """Returns the last frame of filters that put out a width of their own, at 4:3."""
    output = play(frames, f"{filters} ! identity ! video/x-raw,format=BGR", "2/1")
    return np.frombuffer(output, np.uint8).reshape(-1, width * 3 // 4, width, 3)[-1]


def show_scopes() -> Picture:
    bars = [(191 * (i % 2 == 0), 191 * (i < 4), 191 * (i % 4 < 2)) for i in range(7)]
    picture = cv2.resize(
        np.array([bars], np.uint8), (960, 720), interpolation=cv2.INTER_NEAREST
    )
    scopes = "cudaminmax scopes=waveform+parade+vectorscope ! cudaoverlay show=scopes"
    return last_screen([picture], scopes, 960)[480:]


def show_field_monitor(picture: Picture) -> Picture:
    with tempfile.NamedTemporaryFile(suffix=".cube") as cube:
        save_look(cube.name)
        return last_screen(
            [picture],
            f"cudatone lut-location={cube.name} ! cudaminmax scopes=waveform+vectorscope"
            " ! cudacanny sigma=0.6 low-threshold=200 high-threshold=300 output=overlay"
            " color=0xff2020 ! cudarescale method=cubic ! video/x-raw,width=768,height=576"
            " ! cudaoverlay show=scopes zebra-level=0.95",
            768,
        )


def show_thermal_trend(thermal: Picture) -> Picture:
    """A minute in which a spot warms up, and the room drifts."""
    random = np.random.default_rng(0)
    y, x = np.indices(thermal.shape)
    spot = np.exp(-((x - 172) ** 2 + (y - 128) ** 2) / 60)
    frames = []
    for time in np.arange(0, 62, 0.5):
        warmth = spot * (700 + 700 * np.tanh((time - 35) / 9)) + 40 * np.sin(time / 8)
        noise = random.normal(0, 4, thermal.shape)
        frames.append((thermal + 11400.0 + warmth + noise).astype("<u2"))
    return last_screen(
        frames,
        "cudadenoise ! cudaminmax clip=0.01 histogram-bins=64 value-scale=0.01"
        " value-offset=-273.15 unit=°C zones='pipe,label=Pipe joint,x=47%,y=44%,"
        "width=15%,height=19%;wall,label=Wall,x=8%,y=30%,width=25%,height=20%'"
        " ! cudarescale auto-range=true ! video/x-raw,format=GRAY8"
        " ! cudatone local-contrast=2 ! cudarescale palette=inferno method=cubic"
        " ! video/x-raw,width=768,height=576 ! cudaoverlay trend=60",
        768,
    )


def save_film(road: list[Picture], path: Path) -> None:
    """The README's moving picture, with edges beside a count."""
    edges = f"{RESIZE} ! cudaminmax ! {FILTERS['cudacanny']} ! {OVERLAY}"
    # The road is empty before these frames.
    views = [all_pictures(road, line)[-40:] for line in (edges, FILTERS["cudatrack"])]
    frames = [
        Image.fromarray(side_by_side(*pair)[..., ::-1])
        for pair in zip(*views, strict=True)
    ]
    frames[0].save(
        path, save_all=True, append_images=frames[1:], duration=80, quality=60
    )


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
        "inspection": [draw_brackets(number) for number in range(76)],
        "door": [draw_door(number) for number in range(257)],
        "cudamatch": [*cars, knock(*cars)],
    }
    for name, filters in FILTERS.items():
        yield name, last_picture(inputs.get(name, cars), filters)
    yield "cudatensor", batch_of_movers(road)
    yield "cudatone", compare_hdr(*cars)
    yield "look", compare_look(*cars)
    yield "scopes", show_scopes()
    yield "field-monitor", show_field_monitor(road[-1])
    yield "thermal-trend", show_thermal_trend(*thermal)
    yield "local-contrast", compare_local_contrast(thermal)
    yield "cudawarp", show_fisheye(*cars)
    yield "steady", show_steadiness(*cars)
    yield "cudadenoise", without_and_with_denoising(road, "identity")
    yield (
        "low-light",
        without_and_with_denoising(road, "cudacanny sigma=0.7 output=overlay"),
    )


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
    save_film(read_road(options.media / ROAD, LONGER), options.output / "cars.webp")


if __name__ == "__main__":
    try:
        main()
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
