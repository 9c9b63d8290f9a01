"""What a picture says about a figure: its title, its finding and its small print, and the file's metadata."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..drawing.highlight import kept_highlight
from ..drawing.provenance import is_invented, provenance_text, source_text
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, Frame, merged
from ..pages import figure_encoding
from .output import Output


@dataclass(frozen=True)
class Metadata:
    """What a file records about itself, whether or not the picture shows it."""

    title: str
    description: str
    settings: str

    @classmethod
    def of(cls, panels: Sequence["Panel"], output: Output) -> "Metadata":
        """On a sheet, each figure's texts follow its letter."""

        def listed(texts: Sequence[str]) -> str:
            pairs = zip(panels, texts, strict=True)
            return " ".join(f"({panel.letter}) {text}" if panel.letter else text for panel, text in pairs)

        return cls(
            title=output.title or listed([panel.title for panel in panels]),
            description=listed([panel.frame.get("caption", "") for panel in panels]),
            settings=listed([provenance_text(panel.figure, panel.scene, panel.frame) for panel in panels]),
        )


@dataclass(frozen=True)
class Panel:
    """One figure of a picture, with the frames that fill it. On a sheet it has a ``letter``."""

    figure: FigureSpec
    scene: Scene
    frames: Sequence[Frame]
    letter: str = ""

    @property
    def frame(self) -> Frame:
        return merged(self.frames)

    @property
    def title(self) -> str:
        return self.scene.t(f"fig-{self.figure.name}.title")

    def note(self, output: Output) -> str:
        """The small print. A bare picture keeps only the mark on invented data."""
        about = self.figure, self.scene, self.frame
        if not output.bare:
            return provenance_text(*about)
        return source_text(*about) if is_invented(*about) else ""

    def content(self, output: Output) -> dict[str, Any]:
        """A PanelContent, which assets/js/picture/panel.js describes."""
        boxes = self.figure.page_boxes(self.scene)
        # On a sheet, the user's title stands over all the figures, which keep their own.
        title = self.title if output.title is None or self.letter else output.title
        plot = output.plot - 1 if output.plot and len(boxes) > 1 else None
        return {
            "drawing": figure_encoding.drawing(self.figure, self.scene),
            "frames": [figure_encoding.encode(frame) for frame in self.frames],
            "boxes": boxes,
            "highlight": kept_highlight(self.scene),
            "plot": plot,
            "letter": self.letter,
            "title": "" if output.bare else title,
            "finding": self.frame.get("finding", ""),
            "table": self._table(),
            "note": self.note(output),
        }

    def _table(self) -> list[list[str]]:
        """The rows of the figure's table, under its head. Most figures have none."""
        if not (columns := self.frame.get("table")):
            return []
        head = [self.scene.t(f"fig-{self.figure.name}.{name}") for name in columns]
        return [head, *([*map(str, row)] for row in zip(*columns.values(), strict=True))]
