"""The colours and type of the figures. The page's own are in assets/css."""

from collections.abc import Sequence
from dataclasses import dataclass

FONT = "Roboto, Signs, Arial, sans-serif"  # app/text/fonts.py has the first two


@dataclass(frozen=True)
class Palette:
    """The colours of one theme. Each has one meaning in all figures, and in the formulas beside them.

    Attributes:
        paper: The background.
        wash: A background that stands out a little from the paper.
        rule: Axes and other faint lines.
        muted: Text and lines of secondary importance.
        ink: The main text and lines.
        levels: Words, categories, domains and two more levels. A scale has no colour, but a name and a dash.
        heat: A colour scale from cold to hot.
        pause: A pause, and the change that it makes.
        categories: They tell named groups apart, such as the categories of a list or the groups of a study.
        pinned: A pinned recall.
        ramp: A colour scale for any other number, from low to high.
        diverging: The same for a number that may be negative.
    """

    paper: str
    wash: str
    rule: str
    muted: str
    ink: str
    levels: tuple[str, ...]
    heat: tuple[str, ...]
    pause: str
    categories: tuple[str, ...]
    pinned: str
    ramp: tuple[str, ...]
    diverging: tuple[str, ...]

    def category(self, index: int) -> str:
        return self.categories[index % len(self.categories)]

    def level(self, index: int) -> str:
        return self.levels[index % len(self.levels)]


PALETTES = {
    "light": Palette(
        paper="#ffffff",
        wash="#f4f4f2",
        rule="#d5d5d2",
        muted="#666a6e",
        ink="#1f2328",
        levels=("#147f4d", "#9f1462", "#492a9a", "#7d6a00", "#00707f"),
        heat=("#f1efea", "#ffd98a", "#ff9f3c", "#ee541c", "#b8150f", "#6e0612"),
        pause="#2272e2",
        categories=("#5ec5d5", "#2b5566", "#ddb727", "#6b4a26", "#eca0a7", "#88a83f", "#b38cd6", "#918f7e"),
        pinned="#00858f",
        ramp=("#f7f8fa", "#ccd5de", "#91a2b3", "#53677c", "#1c2b3a"),
        diverging=("#7a4f1d", "#d2b78f", "#f7f7f5", "#91a2b3", "#1c2b3a"),
    ),
    "dark": Palette(
        paper="#15181c",
        wash="#1f242a",
        rule="#3b424a",
        muted="#a3abb4",
        ink="#e8eaed",
        levels=("#64e0a5", "#f25c9c", "#c4b0ff", "#d6c95a", "#4fd0e0"),
        heat=("#2a2f36", "#8a2a1a", "#e2531a", "#ff9f2e", "#ffdf80", "#fffbe8"),
        pause="#3088e8",
        categories=("#b4e6f0", "#2f8f9a", "#f4e369", "#9b6b4f", "#e9bdb8", "#7f9e36", "#9b63b0", "#77796f"),
        pinned="#3cc0cc",
        ramp=("#1b2027", "#394756", "#65798e", "#a3b4c5", "#e9f0f7"),
        diverging=("#d2b78f", "#7a5f3a", "#20242a", "#65798e", "#e9f0f7"),
    ),
}

# By scale: its line's dashes in pixels, and how a legend writes them.
_DASHES = (((2, 3), "· · ·"), ((7, 4), "– –"), ((), "—"), ((11, 3, 2, 3), "— ·"), ((16, 6), "—  —"))


def scale_dash(index: int) -> list[int]:
    return [*_DASHES[index % len(_DASHES)][0]]


def scale_legend(names: Sequence[str], colour: str) -> list[tuple[str, str]]:
    """The entries of `Chart.key` for lines that have `scale_dash`."""
    return [(f"{_DASHES[index % len(_DASHES)][1]} {name}", colour) for index, name in enumerate(names)]


def gradient(stops: tuple[str, ...], count: int = 129) -> list[str]:
    """Evenly spaced colours through some stops."""
    from bokeh.palettes import interp_palette

    return list(interp_palette(stops, count))
