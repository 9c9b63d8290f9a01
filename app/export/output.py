"""Describes the file to export: its format, its size and, for a film, the setting that changes."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from trajlift_core import InputError
from trajlift_core.messages import Message

from ..state import State
from ..state.values import read_number, read_whole, refusal, to_text

STILLS = ("svg", "png", "pdf")
FILMS = ("gif", "mp4")
SWEEPS = [name for name, key in State.declared().items() if key.declaration.slides]
_UNSUPPORTED_SUFFIXES = (
    "apng avi avif bmp emf eps heic heif ico jfif jp2 jpe jpeg jpg jxl m4v mkv mov mpeg mpg ogv pgf ppm ps "
    "psd svgz tga tif tiff webm webp wmf wmv"
)
_MM_PER = {"mm": 1, "cm": 10, "in": 25.4}
_CSS_DPI = 96
_PRINT_DPI = 300
_DEFAULT_PIXELS = {"png": 1920, "mp4": 1920, "gif": 960}
_LEAST_PIXELS, _MOST_PIXELS = 100, 10_000
_MOST_FILM_PIXELS = 3840
_MOST_FRAMES = 900


@dataclass(frozen=True)
class Output:
    """A file to export, with its checked options. A width is in ``pixels``, in ``inches``, or not given."""

    path: str
    format: str
    pixels: float | None = None
    inches: float | None = None
    dpi: float | None = None
    sweep: str | None = None
    frames: int | None = None

    @classmethod
    def of(
        cls,
        path: str | os.PathLike[str],
        *,
        width: Any = None,
        dpi: Any = None,
        sweep: str | None = None,
        frames: Any = None,
    ) -> "Output":
        """Make an `Output` from the user's options. Checks that need the figures come later."""
        suffix = os.path.splitext(path)[1][1:].lower()
        if suffix in _UNSUPPORTED_SUFFIXES.split():
            raise InputError(
                "We cannot write .{suffix}. Choose .svg, .png or .pdf, or for a film .gif or .mp4.",
                suffix=suffix,
            )
        kind = suffix if suffix in (*STILLS, *FILMS, "csv") else "html"
        if kind in FILMS and sweep not in SWEEPS:
            raise InputError("A film needs a sweep: tau, rho, latency or replay.")
        if kind not in FILMS and (sweep, frames) != (None, None):
            raise InputError("A sweep makes a film, so the name must end in .gif or .mp4.")
        if kind in ("html", "csv") and (width, dpi) != (None, None):
            raise InputError("Only a picture or a film has a width or dpi, and {name} is neither.", name=path)
        pixels, inches = _parse_width(width)
        output = cls(
            os.fspath(path),
            kind,
            pixels=pixels,
            inches=inches,
            dpi=_read_option("dpi", dpi, read_number, 10, 2400),
            sweep=sweep,
            frames=_read_option("frames", frames, read_whole, 2, _MOST_FRAMES),
        )
        if width is not None:
            output.size(0)  # refuses a width that is out of range
        return output

    @property
    def warning(self) -> Message | None:
        """What to tell someone who gets HTML although the name's suffix promises another format."""
        suffix = os.path.splitext(self.path)[1]
        if self.format != "html" or suffix.lower() in ("", ".html", ".htm"):
            return None
        return Message(
            "{name} is written as HTML, because {suffix} is not a format that can be exported. "
            "The formats are .html, .svg, .png, .pdf, .gif, .mp4 and .csv.",
            name=self.path,
            suffix=suffix,
        )

    def paths(self, numbers: Sequence[int]) -> list[str]:
        """The files to write for the figures with these numbers.

        One HTML file holds all the figures. Any other format needs a file for each figure, so if there are
        several, each file has its figure's number in its name.
        """
        if self.format == "html" or len(numbers) == 1:
            return [self.path]
        if not numbers:
            raise InputError("Choose the figure for {name}, as in --figure 4.", name=self.path)
        stem, suffix = os.path.splitext(self.path)
        return [f"{stem}-{number}{suffix}" for number in numbers]

    def size(self, drawn: float) -> tuple[int, float]:
        """The width in pixels, and the dpi, of a figure that is laid out ``drawn`` CSS pixels wide."""
        if self.inches:
            dpi = self.dpi or _PRINT_DPI
            pixels = self.inches * dpi
        elif self.pixels:
            pixels = self.pixels
            dpi = self.dpi or _CSS_DPI
        else:
            pixels = drawn * self.dpi / _CSS_DPI if self.dpi else _DEFAULT_PIXELS.get(self.format, drawn)
            dpi = self.dpi or _CSS_DPI * pixels / drawn
        most = _MOST_FILM_PIXELS if self.format in FILMS else _MOST_PIXELS
        if not _LEAST_PIXELS <= pixels <= most:
            raise InputError(
                "That is {pixels:,.0f} pixels wide, and it must be from {least} to {most:,}.",
                pixels=pixels,
                least=_LEAST_PIXELS,
                most=most,
            )
        return round(pixels), dpi * round(pixels) / pixels


def _read_option(name: str, value: Any, read: Any, least: float, most: float) -> Any:
    """Parse a numeric option with ``read``, and name the option in any error. None stays None."""
    try:
        return None if value is None else read(value, least, most)
    except InputError as error:
        raise refusal(name, value, error.message) from None


def _parse_width(width: Any) -> tuple[float | None, float | None]:
    """Read a width such as 1600 or "120mm" as (pixels, inches). At most one of the two is not None."""
    if width is None:
        return None, None
    match = re.fullmatch(r"\s*([\d.,]+)\s*(px|mm|cm|in|)\s*", to_text(width).lower())
    if not match:
        raise refusal(
            "width", width, InputError("Give pixels, as in 1600, or a length, as in 120mm.").message
        )
    amount = _read_option("width", match[1], read_number, 0.1, 1e6)
    unit = match[2]
    if unit in _MM_PER:
        return None, amount * _MM_PER[unit] / _MM_PER["in"]
    return amount, None
