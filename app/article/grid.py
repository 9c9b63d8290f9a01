"""The values for which an offline file holds frames. Each key declares its own."""

from typing import Any

from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec
from ..state import State
from ..state.stops import GridDetail

Grid = dict[str, list[Any]]

# An export takes the first of these that keeps the file within its size.
DETAILS = (
    GridDetail(rhos=9, taus=61, latencies=21, words=40),
    GridDetail(rhos=9, taus=61, latencies=21, words=1),
    GridDetail(rhos=7, taus=31, latencies=11, words=1),
    GridDetail(rhos=5, taus=16, latencies=6, words=1),
    GridDetail(rhos=3, taus=9, latencies=3, words=1),
)


def grid_for(scene: Scene, detail: GridDetail) -> Grid:
    grid = {}
    for name, key in State.declared().items():
        if key.declaration.offline and (values := key.declaration.offline(scene, detail)):
            grid[name] = values
    return grid


def moving_keys(figure: FigureSpec, grid: Grid) -> list[str]:
    """The keys that move a figure in the file. "pauses" stands for one latency given to every position."""
    declared, rules = State.declared(), figure.offline
    keys = [key for key in (*grid, "pauses") if key not in rules.fixed]
    return [key for key in keys if key in rules.also or not declared[key].declaration.offline_if_asked]
