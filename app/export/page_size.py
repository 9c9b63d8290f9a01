"""Turns the size of a picture and of its type into the size at which the browser lays it out.

In the browser, the smallest type always has the same size. To print that type larger, the figures are laid
out in a smaller box, which is then scaled up.
assets/js/picture/picture.js lets a layout grow until the figures fit.
"""

import math
from dataclasses import dataclass
from typing import Any

from trajlift_core import InputError
from trajlift_core.common.messages import Message

from .output import FILMS, MM_PER_INCH, POINTS_PER_INCH, Output

SMALLEST_TYPE = 11  # in the units of a layout, as in assets/js/picture/text.js
_PRINT_POINTS = 7  # the smallest type, by default, if the width is a length
_SLIDE_AREA = 768 * 432  # of a layout. On a slide of the usual size, its smallest type is about 14 pt.
_LONGEST_SIDE = 6000  # of a layout


@dataclass(frozen=True)
class PageSize:
    """The size of one picture or film.

    Attributes:
        output: The options that it comes from.
        pixels: Its width in pixels.
        dpi: How many of those make an inch.
        points: The size of its smallest type, if it is to have a particular size.
        width: The width of its layout.
        height: The height of its layout, unless the figures may choose it.
    """

    output: Output
    pixels: int
    dpi: float
    points: float | None
    width: float
    height: float | None

    @classmethod
    def of(cls, output: Output, drawn: float, zoom: float) -> "PageSize":
        """``drawn`` is the width of the figures on the page. ``zoom`` enlarges type of no given size."""
        pixels, dpi = output.size(drawn)
        shape = output.shape(drawn)
        points = output.font_size or (_PRINT_POINTS * zoom if output.inches else None)
        if points:
            width = SMALLEST_TYPE * POINTS_PER_INCH * pixels / dpi / points
        elif shape:
            width = math.sqrt(_SLIDE_AREA / shape) / zoom
        else:
            width = drawn / zoom
        if points and width * max(1, shape or 1) > _LONGEST_SIDE:
            raise InputError(
                "Type of {points:g} pt is too small for a picture this large. Give a larger font size.",
                points=points,
            )
        return cls(output, pixels, dpi, points, width, width * shape if shape else None)

    @property
    def inches(self) -> float:
        """Its printed width."""
        return self.pixels / self.dpi

    def request(self) -> dict[str, Any]:
        """Its part of a LayoutRequest, which assets/js/picture/picture.js describes."""
        return {
            "width": self.width,
            "height": self.height,
            "grain": self.width / self._width_in_its_unit,
            "roomy": bool(self.height and not self.points),
            "moving": self.output.format in FILMS,
        }

    def check_fit(self, laid_out: float, name: str) -> Message | None:
        """The warning to give if the layout had to grow to the width ``laid_out``, which shrinks the type.

        Raises:
            InputError: If the user asked for that type size.
        """
        growth = laid_out / self.width
        if not self.points or math.isclose(growth, 1):
            return None
        width = round(growth * self._width_in_its_unit)
        unit = "mm" if self.output.inches else "px"
        if self.height:
            height = math.ceil(round(width * self.height / self.width, 6))
            needed = Message("a size of {width} × {height} {unit}", width=width, height=height, unit=unit)
        else:
            needed = Message("a width of {width} {unit}", width=width, unit=unit)
        facts = {"name": name, "points": self.points, "needed": needed}
        fitting = math.floor(10 * self.points / growth) / 10
        if self.output.font_size:
            raise InputError(
                "{name} needs {needed} for type of {points:g} pt. At this size, {fitting:g} pt would fit.",
                **facts,
                fitting=fitting,
            )
        return Message(
            "{name} needs {needed} for type of {points:g} pt, so its smallest type is {fitting:g} pt.",
            **facts,
            fitting=fitting,
        )

    @property
    def _width_in_its_unit(self) -> float:
        """In millimetres if the user gave a length, and otherwise in pixels."""
        return MM_PER_INCH * self.inches if self.output.inches else self.pixels
