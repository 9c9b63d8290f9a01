"""The values for which an offline file holds frames."""

import math
from typing import Any

from trajlift_core.defaults import CAP, R

from ..drawing.controls import log_stops, replay_stops
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec
from ..state.tour import TOUR

Grid = dict[str, list[Any]]

# Values of ρ, τ and latency, and the most words that stay selectable, from the finest grid to the coarsest.
LADDER = ((9, 61, 21, 40), (9, 61, 21, 1), (7, 31, 11, 1), (5, 16, 6, 1), (3, 9, 3, 1))
# The exercises need r, at these figures. For all that follow it, the file would take three times as long.
_STRETCHES, _STRETCHED = (1.2, R, 5.0), (8, 10, 26)


def grid_for(scene: Scene, rhos: int, taus: int, latencies: int, words: int, *, lesson: bool) -> Grid:
    """With ``lesson``, it has all that the tour and the exercises set."""
    dataset, pauses = scene.dataset, [scene["pauses"][k] for k in scene.window]
    toured = {
        key: {float(step.settings[key]) for step in TOUR if lesson and key in step.settings}
        for key in ("rho", "latency")
    }
    times = {0.0, *log_stops(0.01, dataset.tau_max, taus, 2), *scene.scale_times.tolist(), scene.tau}
    steps = {round(CAP * k / (latencies - 1), 6) for k in range(latencies)}
    known = {pause for pause in (*pauses, *dataset.example[1] * lesson) if not math.isnan(pause)}
    grid: Grid = {
        "rho": sorted({*log_stops(1, dataset.rho_max, rhos, 2), scene["rho"], *toured["rho"]}),
        "tau": [*sorted(times), *scene.scale_names],
        **({"r": sorted({*_STRETCHES, scene["r"]})} if lesson else {}),
        "position": [k + 1 for k in scene.window],
        "latency": [*sorted(steps | known | toured["latency"]), math.nan],
        "replay": sorted({*replay_stops(scene, 3 * taus), scene["replay"]}),
        "scale": scene.scale_names,
        "first_order": [False, True],
        "shuffle": [False, True],
    }
    if len(scene.marks) <= words:
        spelled = scene.hierarchy.words
        grid["word"] = [spelled[at] for at in sorted({*scene.marks.starts.tolist(), scene.word_index})]
    return grid


def moving_keys(figure: FigureSpec, grid: Grid) -> list[str]:
    """The keys that move a figure in the file. "pauses" stands for one latency given to every position."""
    keys = [key for key in (*grid, "pauses") if key != "r" or figure.number in _STRETCHED]
    return [key for key in keys if key in ("shuffle", *figure.quick)] if figure.slow else keys
