# SPDX-License-Identifier: LGPL-2.1-or-later
"""Names a detector's boxes, and finds the mistakes that would leave them unmasked."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._geometry import to_rows

Labels = str | Sequence[str] | Mapping[int, str]
Rows = NDArray[np.float64]

CLASS_COLUMN = 5


def name_classes(classes: list[float], labels: Labels | None) -> list[str]:
    names = {}
    for number in set(classes):
        try:
            if number < 0 or not number.is_integer():
                raise IndexError
            names[number] = str(int(number) if labels is None else labels[int(number)])
        except LookupError:
            raise ValueError(
                f"There is no label for the class {number:g}. The columns of boxes are"
                " x1, y1, x2, y2, score and class"
            ) from None
    return [names[number] for number in classes]


def name_boxes(boxes: ArrayLike, labels: Labels | None) -> tuple[Rows, list[str]]:
    rows = to_rows(boxes)
    if rows.ndim != 2 or rows.shape[1] > CLASS_COLUMN + 1:
        raise ValueError(
            "Boxes are rows of x1, y1, x2, y2, and perhaps score and class, not of"
            f" shape {rows.shape}"
        )
    count, n_columns = rows.shape
    if n_columns > CLASS_COLUMN and not isinstance(labels, str):
        names = name_classes(rows[:, CLASS_COLUMN].tolist(), labels)
    elif labels is None or isinstance(labels, str) or count == 0:
        names = [labels if isinstance(labels, str) else "object"] * count
    elif isinstance(labels, Mapping) or len(labels) != count:
        raise ValueError(
            f"The {count} boxes have no column for a class, so labels must be one"
            " string, or a list with one for each box"
        )
    else:
        names = [str(label) for label in labels]
    return rows, [name.strip() for name in names]


def check_scale(rows: Rows, sample: "_native._Sample") -> None:
    corners = rows[:, :4]
    if len(rows) and corners.max() <= 1 and corners.min() >= 0 and (corners % 1).any():
        video = _native.describe_sample(sample)
        if video and video[1] * video[2] > 1:
            raise ValueError(
                "The boxes are normalised, as all their coordinates are from 0 to 1."
                f" Give them in the pixels of the picture, which is {video[1]}x{video[2]}"
            )


def find_idle_mask(masked: list[str], rows: Rows, labels: Labels | None) -> str | None:
    """Returns a warning if cudabox waits for a label that these boxes cannot have."""
    has_classes = rows.shape[1] > CLASS_COLUMN
    if not masked or not (len(rows) or has_classes):
        return None

    if labels is None:
        if not any(n.isdecimal() if has_classes else n == "object" for n in masked):
            return (
                f"cudabox is to hide {masked[0]!r}, but the boxes have no names, so it"
                " hides nothing. Give write the labels"
            )
        return None

    # Names for single boxes say nothing of the classes that other pictures may have.
    if isinstance(labels, str):
        if any(name.casefold() == labels.strip().casefold() for name in masked):
            return None
        labels = [labels]
    elif not has_classes:
        return None

    names = labels.values() if isinstance(labels, Mapping) else labels
    known = {str(name).strip().casefold() for name in names}
    for name in masked:
        if name.casefold() not in known:
            return (
                f"cudabox is to hide {name!r}, which is not among the labels given to"
                " write, so it hides nothing of that class"
            )
    return None
