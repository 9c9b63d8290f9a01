"""The one list of figures. Links name a figure by either, so neither a name nor a number ever changes."""

from typing import Any

from trajlift_core import InputError

from .values import read_whole

FIGURE_NUMBERS = {
    "graph": 1,
    "weights": 2,
    "heat": 3,
    "cosines": 4,
    "spectrum": 5,
    "low-pass": 6,
    "cosine-curves": 7,
    "regions": 8,
    "pause": 9,
    "residual-size": 10,
    "band-pass": 11,
    "energy": 12,
    "fusion": 13,
    "st-xor": 14,
    "learning-curve": 15,
    "resolution": 16,
    "pause-distribution": 17,
    "switches": 18,
    "clusters": 19,
    "path": 20,
    "vector-matrices": 21,
    "vector-maps": 22,
    "recovery": 23,
    "replay": 24,
    "convergence": 25,
    "plane": 26,
    "next-word": 27,
    "heat-steps": 28,
    "level-parts": 29,
    "stretch": 30,
    "trajectory": 31,
}
FIGURE_NAMES = {number: name for name, number in FIGURE_NUMBERS.items()}
# Figures up to this one stand in the order of their numbers, and show them. The rest show only titles.
LAST_SHOWN_NUMBER = 14
# The sets of figures that Explore offers. It starts with the first.
FIGURE_SETS = {
    name: tuple(FIGURE_NUMBERS[figure] for figure in figures)
    for name, figures in {
        "all": ("heat", "weights", "cosines", "spectrum", "low-pass", "band-pass", "pause"),
        "rho": ("graph", "weights", "spectrum", "regions", "plane"),
        "tau": ("heat", "cosines", "convergence", "low-pass", "cosine-curves"),
        "pause": ("pause", "stretch", "residual-size", "band-pass", "energy"),
    }.items()
}


def chosen_figures(page: str, figures: tuple[int, ...]) -> tuple[int, ...]:
    """The figures that fill the screen, given the keys "page" and "figure". An article has none."""
    return figures or (FIGURE_SETS["all"] if page == "explore" else ())


def read_figure(value: Any) -> int:
    """The number of a figure, given its number or its name in any letter case."""
    if isinstance(value, str) and (name := value.strip().lower()) in FIGURE_NUMBERS:
        return FIGURE_NUMBERS[name]
    last = max(FIGURE_NUMBERS.values())
    try:
        return read_whole(value, 1, last)
    except InputError:
        raise InputError(
            "It must be a whole number from 1 to {last}, or the name of a figure: {names}.",
            last=last,
            names=", ".join(FIGURE_NUMBERS),
        ) from None
