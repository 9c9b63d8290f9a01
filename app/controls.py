"""The controls, as descriptions that the templates turn into native form elements."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from trajlift_core.classifier import SCALES, VARIANTS

from .figures.pauses import position_labels
from .scene import Scene
from .state import LONGEST_PAUSE, State
from .text import percent, tidy

BAR = ("rho", "tau", "word")
ORDER = (
    *BAR,
    *("r", "p90", "sequence", "position", "latency", "scale", "first_order"),
    *("variant", "probe_scales", "noise", "shuffle", "start", "misfiled"),
)


@dataclass(frozen=True)
class Control:
    """``stops`` are a slider's values in order, so the browser needs no formula for a log scale."""

    key: str
    kind: str
    stops: Sequence[str] = ()
    options: Sequence[tuple[str, str]] = ()
    fixed: bool = False


def log_stops(low: float, high: float, count: int, digits: int = 3) -> list[float]:
    return sorted({float(f"{value:.{digits}g}") for value in np.geomspace(low, high, count)})


def even_stops(low: float, high: float, step: float) -> list[float]:
    return np.arange(low, high + step / 2, step).round(6).tolist()


def _live_stops(key: str, scene: Scene) -> list[float] | None:
    subject = scene.subject
    if key == "rho":
        return log_stops(1, subject.rho_max, 1 + 100 * round(math.log10(subject.rho_max)))
    if key == "tau":
        return [
            0,
            *log_stops(0.01, subject.tau_max, min(1 + 60 * round(2 + math.log10(subject.tau_max)), 901)),
        ]
    ranges = {
        "r": (1, 10, 0.1),
        "p90": (0.5, 20, 0.1),
        "latency": (0, LONGEST_PAUSE, 0.1),
        "noise": (0, 3, 0.02),
    }
    return even_stops(*ranges[key]) if key in ranges else None


def describe(key: str, scene: Scene, grid: Mapping[str, Iterable[object]] | None = None) -> Control:
    """A control of the live page or, given a ``grid`` of precomputed values, of an offline file."""
    fixed = grid is not None and key not in grid
    kept = None if grid is None or fixed else list(grid[key])
    if (stops := _live_stops(key, scene)) is not None:
        if kept is not None:
            stops = sorted(
                value for value in kept if isinstance(value, int | float) and not math.isnan(value)
            )
        return Control(key, "slider", [tidy(stop) for stop in stops], fixed=fixed)
    if key == "word":
        words = [scene["word"]] if fixed else kept or scene.hierarchy.words
        return Control(
            key, "select", options=[(str(word), scene.say(str(word))) for word in words], fixed=fixed
        )
    if key == "position":
        options = [(str(k), f"{k} {scene.say(word)}") for k, word in enumerate(scene.recalled, 1)]
        if grid is not None:
            options = list(zip((str(k + 1) for k in scene.window), position_labels(scene), strict=True))
        return Control(key, "select", options=options, fixed=fixed)
    choices = {
        "scale": ("buttons", list(zip(scene.scale_names, scene.scale_labels, strict=True))),
        "variant": ("select", [(name, name) for name in VARIANTS]),
        "probe_scales": ("checks", [(name, scene.scale_label(s)) for s, name in enumerate(SCALES)]),
        "sequence": ("stepper", []),
        "context": ("select", [(str(n), str(n)) for n in range(1, 11)]),
        "negatives": ("select", [(str(n), str(n)) for n in range(1, 16)]),
        "misfiled": (
            "select",
            [(tidy(x), percent(x)) for x in sorted({0, 0.1, 0.25, 0.5, 0.75, scene["misfiled"]})],
        ),
    }
    if key in ("corpus", "start", "metric"):
        return Control(
            key, "select", options=[(name, scene.t(f"{key}.{name}")) for name in State.param[key].objects]
        )
    kind, options = choices.get(key, ("check", []))
    return Control(key, kind, options=options, fixed=fixed)
