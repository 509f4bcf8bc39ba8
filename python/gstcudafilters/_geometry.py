# SPDX-License-Identifier: LGPL-2.1-or-later
"""Applies the metas' transforms to boxes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

IDENTITY = np.identity(3, np.float64)


def to_matrix(transform: Sequence[float]) -> NDArray[np.float64]:
    return np.array([*transform, 0, 0, 1], np.float64).reshape(3, 3)


def to_rows(boxes: ArrayLike) -> NDArray[np.float64]:
    """Returns a new array. It goes through a list, as NumPy cannot read GPU arrays."""
    rows = np.array(boxes.tolist() if hasattr(boxes, "tolist") else boxes, np.float64)
    shape = tuple(getattr(boxes, "shape", rows.shape))
    if shape == (0,):
        return rows.reshape(0, 4)
    if not shape or shape[-1] < 4:
        raise ValueError(f"Boxes are rows of x1, y1, x2, y2, not of shape {shape}")
    return rows.reshape(shape)


def move_boxes(boxes: ArrayLike, matrix: NDArray[np.float64]) -> NDArray[np.float64]:
    """Maps two opposite corners, as rotations are always multiples of 90 degrees."""
    rows = to_rows(boxes)
    first, second = (
        rows[..., start : start + 2] @ matrix[:2, :2].T + matrix[:2, 2]
        for start in (0, 2)
    )
    rows[..., 0:2] = np.minimum(first, second)
    rows[..., 2:4] = np.maximum(first, second)
    return rows
