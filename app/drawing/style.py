"""The colours and type of the figures. The page's own are in assets/css."""

from dataclasses import dataclass

FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"


@dataclass(frozen=True)
class Palette:
    """The colours of one theme.

    Attributes:
        paper: The background.
        wash: A background that stands out a little from the paper.
        rule: Axes and other faint lines.
        muted: Text and lines of secondary importance.
        ink: The main text and lines.
        categories: Okabe and Ito's colours, then Tol's. Both sets are safe for colour-blind readers.
        scales: A scale shares its colour with the level that it resolves.
        ramp: A colour scale from low to high.
        diverging: A colour scale from negative to positive.
        heat: A colour scale from cold to hot.
        distances: For how far apart two words are. They differ from ``scales``, as a figure may show both.
    """

    paper: str
    wash: str
    rule: str
    muted: str
    ink: str
    categories: tuple[str, ...]
    scales: tuple[str, ...]
    ramp: tuple[str, ...]
    diverging: tuple[str, ...]
    heat: tuple[str, ...]
    distances: tuple[str, ...]

    @property
    def pinned(self) -> str:
        """The colour of a pinned sequence."""
        return self.categories[0]

    def category(self, index: int) -> str:
        return self.categories[index % len(self.categories)]

    def distance(self, distance: int) -> str:
        return self.distances[(distance - 1) % len(self.distances)]

    def scale(self, index: int) -> str:
        return self.scales[index % len(self.scales)]


PALETTES = {
    "light": Palette(
        paper="#ffffff",
        wash="#f4f4f2",
        rule="#d5d5d2",
        muted="#666a6e",
        ink="#1f2328",
        categories=("#0072b2", "#56b4e9", "#e69f00", "#d55e00", "#009e73", "#cc79a7", "#999933", "#882255"),
        scales=("#13867a", "#c2387f", "#3b2f8f", "#9a6b00", "#56616b"),
        ramp=("#f7f8fa", "#c6dbe8", "#7fb0d0", "#3676a8", "#123a63"),
        diverging=("#21619c", "#8fbbd9", "#f7f7f5", "#f0ab7e", "#b23a18"),
        heat=("#f1efea", "#ffd98a", "#ff9f3c", "#ee541c", "#b8150f", "#6e0612"),
        distances=("#123a63", "#2580c3", "#b86e00", "#8a4b2d", "#56616b"),
    ),
    "dark": Palette(
        paper="#15181c",
        wash="#1f242a",
        rule="#3b424a",
        muted="#a3abb4",
        ink="#e8eaed",
        categories=("#2f8fd6", "#9ad7fb", "#f2b632", "#ee7133", "#2cc49a", "#e095c0", "#bdbd55", "#c2568c"),
        scales=("#5ce0c8", "#f26fae", "#9b93ff", "#e5bb55", "#aab6c2"),
        ramp=("#1b2027", "#23466b", "#3b7bb0", "#86bbdd", "#e4f2fb"),
        diverging=("#8cc8f5", "#35678f", "#20242a", "#9c532e", "#ffb184"),
        heat=("#2a2f36", "#8a2a1a", "#e2531a", "#ff9f2e", "#ffdf80", "#fffbe8"),
        distances=("#cfe8fa", "#4a9fe0", "#f2b632", "#d99a78", "#aab6c2"),
    ),
}


def gradient(stops: tuple[str, ...], count: int = 129) -> list[str]:
    """Evenly spaced colours through some stops."""
    from bokeh.palettes import interp_palette

    return list(interp_palette(stops, count))
