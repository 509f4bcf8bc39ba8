# SPDX-License-Identifier: LGPL-2.1-or-later
"""Applies the metas' transforms to boxes."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

# This is six numbers, as in the metas.
Transform = tuple[float, ...]
IDENTITY: Transform = 1, 0, 0, 0, 1, 0
# A warp bends a box's sides, so each is followed in this many steps.
BENT_STEPS = 16
# A ray that does not point forward counts as pointing forward by this much.
LEAST_DEPTH = 1e-9


def to_matrix(transform: Sequence[float]) -> NDArray[np.float64]:
    return np.array([*transform, 0, 0, 1], np.float64).reshape(3, 3)


def to_rows(boxes: Any) -> NDArray[np.float64]:
    """Returns a new array. It goes through a list, as NumPy cannot read GPU arrays."""
    is_foreign = not isinstance(boxes, np.ndarray) and hasattr(boxes, "tolist")
    rows = np.array(boxes.tolist() if is_foreign else boxes, np.float64)
    shape = tuple(getattr(boxes, "shape", rows.shape))
    if shape == (0,):
        return rows.reshape(0, 4)
    if not shape or shape[-1] < 4:
        raise ValueError(f"Boxes are rows of x1, y1, x2, y2, not of shape {shape}")
    return rows.reshape(shape)


def check_scale(rows: NDArray[np.float64]) -> None:
    """Normalised boxes would hide and count nothing. They may overshoot a little."""
    # One coordinate nearly always settles it, and costs far less than all.
    if not rows.size or abs(rows.item(2) - 0.5) >= 0.75:
        return
    corners = rows[..., :4]
    if abs(corners - 0.5).max() < 0.75 and (corners % 1).any():
        raise ValueError(
            "The boxes are normalised, as all their coordinates are from about 0 to 1."
            " Multiply them by the width and the height, to give them in pixels"
        )


def pass_lens(
    rays: NDArray[np.float64], warp: Mapping[str, Any]
) -> NDArray[np.float64]:
    """Returns the points of the sensor, as docs/embedding.md describes them."""
    x, y, z = np.moveaxis(rays, -1, 0)
    if warp["lens"] == "pinhole":
        z = np.maximum(z, LEAST_DEPTH)
        return np.stack([x / z, y / z, z / z], -1)

    k1, k2, k3, k4, k5, k6, k7, k8 = warp["coefficients"]
    angle = np.minimum(np.arctan2(np.hypot(x, y), z), warp["max-angle"])
    radius = angle if warp["lens"] == "equidistant" else np.tan(angle)
    direction, s = np.arctan2(y, x), radius**2
    x, y = radius * np.cos(direction), radius * np.sin(direction)
    if warp["lens"] == "equidistant":
        gain = np.polyval([k4, k3, k2, k1, 1], s)
        return np.stack([x * gain, y * gain, np.ones_like(x)], -1)
    gain = np.polyval([k5, k2, k1, 1], s) / np.polyval([k8, k7, k6, 1], s)
    gain += 2 * (k3 * y + k4 * x)
    return np.stack([x * gain + k4 * s, y * gain + k3 * s, np.ones_like(x)], -1)


@lru_cache(1024)
def plan_outline(
    forward: Transform, back: Transform, n_steps: int
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Returns the weights and offsets that turn a box into the points of its outline.

    The points go through `forward`, and then through the inverse of `back`.
    """
    matrix = (np.linalg.inv(to_matrix(back)) @ to_matrix(forward))[:2]
    steps = np.linspace(0, 1, n_steps + 1)
    along, end = np.tile(steps, 2), np.repeat([0, 1], len(steps))
    across, down = np.append(along, end), np.append(end, along)
    shares = np.stack([1 - across, 1 - down, across, down])
    weights = shares[:, None, :] * np.tile(matrix[:, :2].T, (2, 1))[:, :, None]
    return weights.reshape(4, -1), matrix[:, 2:]


def move_boxes(
    boxes: ArrayLike,
    forward: Transform,
    back: Transform = IDENTITY,
    warps: Sequence[Mapping[str, Any]] = (),
) -> NDArray[np.float64]:
    """Returns the bounds of each box after `forward`, and back through the others."""
    rows = to_rows(boxes)
    check_scale(rows)
    weights, offsets = plan_outline(forward, back, BENT_STEPS if warps else 1)
    shape = *rows.shape[:-1], 2, weights.shape[1] // 2
    points = (rows[..., :4] @ weights).reshape(shape) + offsets
    for warp in reversed(warps):
        to_ray = np.reshape(warp["to-ray"], (3, 3))
        rays = np.swapaxes(to_ray[:, :2] @ points + to_ray[:, 2:], -1, -2)
        points = to_matrix(warp["to-input"])[:2] @ pass_lens(rays, warp).swapaxes(
            -1, -2
        )
    np.minimum.reduce(points, -1, out=rows[..., 0:2])
    np.maximum.reduce(points, -1, out=rows[..., 2:4])
    return rows
