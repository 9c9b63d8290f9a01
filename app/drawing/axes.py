"""The logarithmic axes for λ and τ that several figures share, and the stripes of the bands on a λ axis."""

import math
from dataclasses import dataclass

import numpy as np
from bokeh import models as bk
from numpy.typing import ArrayLike

from trajlift_core.common.arrays import Floats

from ..text import power
from .chart import Chart
from .scene import Scene

UNIT_TICKS = {0: "0", 0.25: "0.25", 0.5: "0.5", 0.75: "0.75", 1: "1"}
_FIT_STEPS_PER_DECADE = 6
_MOST_GRID_POINTS = 300


@dataclass(frozen=True)
class LogSpan:
    """A logarithmic axis from 10^low to 10^high.

    Such an axis has no place for 0, so 0 is drawn a little before its low end, beyond a break.
    """

    low: int
    high: float

    @property
    def zero(self) -> float:
        """Where 0 is drawn."""
        return 10 ** (self.low - 0.1 * (self.high - self.low))

    @property
    def range(self) -> tuple[float, float]:
        """The ends of a plot's range that has room for `zero` too."""
        return 10 ** (self.low - 0.14 * (self.high - self.low)), 10**self.high

    def place(self, values: ArrayLike) -> Floats:
        """Where values are drawn. Those off the axis stay at its ends."""
        array = np.asarray(values, dtype=float)
        return np.where(array > 0, array.clip(10.0**self.low, 10**self.high), self.zero)

    def grid(self, per_decade: int = 24) -> Floats:
        """Values that are evenly spaced along the axis, at which to compute a curve."""
        return np.logspace(
            self.low, self.high, min(round(per_decade * (self.high - self.low)), _MOST_GRID_POINTS)
        )

    def fit(self, least: float, greatest: float) -> dict[str, ArrayLike]:
        """The columns for `Chart.fit`. They move in steps, so that a small change leaves the axis alone."""
        low, high = np.log10(np.clip([least, greatest], *self.range)) * _FIT_STEPS_PER_DECADE
        return {
            "ends": np.clip(
                10 ** (np.array([np.floor(low), np.ceil(high)]) / _FIT_STEPS_PER_DECADE), *self.range
            )
        }

    def draw(self, chart: Chart, side: str, label: str, *, zero: bool = True) -> None:
        """Add the axis to a chart. With ``zero``, which is for an x axis, it has a tick for 0 and a break."""
        powers = range(self.low, math.floor(self.high) + 1)
        ticks = {}
        if len(powers) <= 8:  # there is room for 0.3, 3, 30 and so on
            ticks = {3 * 10.0**k: f"{3 * 10.0**k:g}" for k in powers if -3 < k < 3}
        ticks |= {10.0**k: power(k) for k in powers}
        if zero:
            ticks[self.zero] = "0"
        chart.axis(side, label, ticks)
        if zero:
            halfway = math.sqrt(self.zero * 10.0**self.low)
            axis_break = {"x": [halfway], "y": [chart.plot.y_range.start], "text": ["//"]}
            chart.text(axis_break, 10, text_baseline="bottom")


def lambda_span(scene: Scene, high: float = 0.5) -> LogSpan:
    """An axis up to 10^high that starts below the least positive eigenvalue at any ρ."""
    return LogSpan(scene.dataset.slowest, high)


def tau_span(scene: Scene) -> LogSpan:
    """An axis that covers all that the τ slider can reach."""
    return LogSpan(-2, math.log10(scene.dataset.tau_max))


def band_columns(scene: Scene, top: float, step: float) -> dict[str, ArrayLike]:
    """The columns for `draw_bands`. The bands' names start at the height ``top``, and are ``step`` apart."""
    bands = scene.diffusion.bands
    low, high = (np.array([band.eigenvalues[end] for band in bands]) for end in (0, -1))
    return {
        "least": low,
        "greatest": high,
        "x": np.sqrt(low * high),
        "y": top + step * np.arange(len(bands)),
        "label": [scene.level_label(band.level) for band in bands],
        "colour": [scene.palette.level(band.level) for band in bands],
        "subject": [scene.subjects.level(band.level) for band in bands],
    }


def draw_bands(chart: Chart, text: str = "label") -> None:
    """Draw each band of the source "bands" as a stripe on a λ axis, named by the column ``text``."""
    stripe = {"fill_color": "colour", "line_color": "colour", "fill_alpha": 0.15, "line_alpha": 0.25}
    quad = bk.Quad(left="least", right="greatest", bottom=0, top=1.04, line_width=5, **stripe)
    chart.draw("bands", quad, ["label", "least", "greatest"])
    chart.text("bands", colour="colour", text=text)
