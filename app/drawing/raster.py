"""A large matrix, drawn on the page as one image. Thousands of rectangles would be too slow to paint.

A frame holds the image as one text, with a letter for each cell's shade, so it travels like any other column.
"""

from typing import Any

import numpy as np
from bokeh import models as bk
from bokeh.core.properties import field

from trajlift_core.common.arrays import Floats

from .chart import Chart
from .style import gradient

_SHADES = 90
_EMPTY = ord("#")  # the letter of a cell with no value. The next `_SHADES` letters run from low to high.
_TO_IMAGE = "return xs.map((text) => new like.constructor(new TextEncoder().encode(text), [count, count]))"


def raster_columns(shades: Floats) -> dict[str, Any]:
    """The source "raster", from each cell's place between 0 and 1 on the colour scale. NaN is left empty."""
    letters = np.nan_to_num(_EMPTY + 1 + np.round(shades.clip(0, 1) * (_SHADES - 1)), nan=_EMPTY)
    return {"letters": [letters.astype(np.uint8).tobytes().decode()]}


def draw_raster(chart: Chart, count: int, cell: bk.Rect, tip: list[str]) -> None:
    """Draw a matrix with ``count`` rows. A picture draws each ``cell`` instead, and so stays sharp."""
    chart.draw("cells", cell)
    chart.plot.renderers[-1].update(visible=False, tags=["picture only"])
    # These unpainted cells give the tooltips and take the clicks.
    chart.draw("cells", cell.clone(fill_color=None), tip, pick=True)
    chart.plot.renderers[-1].tags = ["unpainted"]

    like = np.zeros((1, 1), np.uint8)  # it gives the script Bokeh's class for such an array
    to_image = bk.CustomJSTransform(args={"like": like, "count": count}, v_func=_TO_IMAGE)
    colours = [chart.palette.paper, *gradient(chart.palette.ramp, _SHADES)]
    mapper = bk.LinearColorMapper(palette=colours, low=_EMPTY - 0.5, high=_EMPTY + _SHADES + 0.5)
    place = {"x": -0.5, "y": -0.5, "dw": count, "dh": count}
    chart.draw("raster", bk.Image(image=field("letters", to_image), color_mapper=mapper, **place))
    chart.plot.renderers[-1].tags = ["page only"]
    chart.describe_for_browser("word matrix", marks=chart.plot.renderers[-1])
