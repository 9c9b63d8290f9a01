"""The log axes for λ and τ that several figures share. A span covers all that the sliders can reach."""

import math
from dataclasses import dataclass

import numpy as np
from bokeh import models as bk
from numpy.typing import ArrayLike

from trajlift_core.arrays import Floats

from ..text import power
from .chart import Chart
from .scene import Scene

UNIT_TICKS = {0: "0", 0.25: "0.25", 0.5: "0.5", 0.75: "0.75", 1: "1"}
_STEPS = 6  # to a decade


@dataclass(frozen=True)
class LogSpan:
    """From 10^low to 10^high, with a place of its own for 0."""

    low: int
    high: float

    @property
    def zero(self) -> float:
        return 10 ** (self.low - 0.1 * (self.high - self.low))

    @property
    def range(self) -> tuple[float, float]:
        return 10 ** (self.low - 0.14 * (self.high - self.low)), 10**self.high

    def place(self, values: ArrayLike) -> Floats:
        """Where values are drawn. Those off the axis stay at its ends."""
        array = np.asarray(values, dtype=float)
        return np.where(array > 0, array.clip(10.0**self.low, 10**self.high), self.zero)

    def grid(self, per_decade: int = 24) -> Floats:
        return np.logspace(self.low, self.high, min(round(per_decade * (self.high - self.low)), 300))

    def fit(self, least: float, greatest: float) -> dict[str, ArrayLike]:
        """The columns for `Chart.fit`. They move in steps, so that a small change leaves the axis alone."""
        low, high = np.log10(np.clip([least, greatest], *self.range)) * _STEPS
        return {"ends": np.clip(10 ** (np.array([np.floor(low), np.ceil(high)]) / _STEPS), *self.range)}

    def draw(self, chart: Chart, side: str, label: str, *, zero: bool = True) -> None:
        powers = range(self.low, math.floor(self.high) + 1)
        thirds = {3 * 10.0**k: f"{3 * 10.0**k:g}" for k in powers if -3 < k < 3 and len(powers) <= 8}
        chart.axis(
            side, label, thirds | {10.0**k: power(k) for k in powers} | ({self.zero: "0"} if zero else {})
        )
        if not zero:
            return
        gap = {"x": [math.sqrt(self.zero * 10.0**self.low)], "y": [chart.plot.y_range.start], "text": ["//"]}
        chart.text(gap, 10, text_baseline="bottom")


def lambda_span(scene: Scene, high: float = 0.5) -> LogSpan:
    return LogSpan(scene.dataset.slowest, high)


def tau_span(scene: Scene) -> LogSpan:
    return LogSpan(-2, math.log10(scene.dataset.tau_max))


def band_columns(scene: Scene, top: float, step: float) -> dict[str, ArrayLike]:
    """Each band as a stripe on a λ axis, with a row of its own for its name."""
    bands = scene.diffusion.bands
    low, high = (np.array([band.eigenvalues[end] for band in bands]) for end in (0, -1))
    return {
        "least": low,
        "greatest": high,
        "x": np.sqrt(low * high),
        "y": top + step * np.arange(len(bands)),
        "label": [scene.level_label(band.level) for band in bands],
        "colour": [scene.palette.scale(band.level) for band in bands],
    }


def draw_bands(chart: Chart, text: str = "label") -> None:
    stripe = {"fill_color": "colour", "line_color": "colour", "fill_alpha": 0.15, "line_alpha": 0.25}
    quad = bk.Quad(left="least", right="greatest", bottom=0, top=1.04, line_width=5, **stripe)
    chart.draw("bands", quad, ["label", "least", "greatest"])
    chart.text("bands", colour="colour", text=text)
