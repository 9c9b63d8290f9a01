"""Describes the file to export: its format, its size and, for a film, the setting that changes."""

import math
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from trajlift_core import InputError

from ..state import State
from ..state.values import read_number, read_whole, refusal, to_text

STILLS = ("svg", "png", "pdf")
FILMS = ("gif", "mp4")
SWEEPS = [name for name, key in State.declared().items() if key.declaration.slider]
_HTML_SUFFIXES = ("html", "htm", "")  # a pipe has no suffix
MM_PER_INCH = 25.4
POINTS_PER_INCH = 72
CSS_DPI = 96
_MM_PER = {"mm": 1, "cm": 10, "in": MM_PER_INCH}
_PRINT_DPI = 300
_DEFAULT_PIXELS = {"png": 1920, "mp4": 1920, "gif": 960}
_LEAST_PIXELS, _MOST_PIXELS = 100, 10_000
_MOST_FILM_PIXELS = 3840
_MOST_FRAMES = 900
_FILM_SHAPE = 9 / 16
# H.264 cuts a frame into blocks of 16 × 16 pixels. Level 5.1, the most that Windows plays, allows this many.
_MOST_H264_BLOCKS = 36_864
_MOST_PANELS = 26  # one for each letter
_LONGEST_TITLE = 300  # characters


@dataclass(frozen=True)
class Output:
    """A file to export, with its checked options.

    A width is in ``pixels``, in ``inches``, or not given, and so is a height. The other options are those of
    ``trajlift export``.
    """

    path: str
    format: str
    pixels: float | None = None
    inches: float | None = None
    dpi: float | None = None
    sweep: str | None = None
    frames: int | None = None
    height_pixels: float | None = None
    height_inches: float | None = None
    font_size: float | None = None
    title: str | None = None
    bare: bool = False
    columns: int | None = None
    plot: int | None = None

    @classmethod
    def of(
        cls,
        path: str | os.PathLike[str],
        *,
        width: Any = None,
        dpi: Any = None,
        sweep: str | None = None,
        frames: Any = None,
        height: Any = None,
        font_size: Any = None,
        title: str | None = None,
        bare: bool = False,
        columns: Any = None,
        plot: Any = None,
    ) -> "Output":
        """Make an `Output` from the user's options. Checks that need the figures come later."""
        suffix = os.path.splitext(path)[1][1:].lower()
        if suffix not in (*STILLS, *FILMS, "csv", *_HTML_SUFFIXES):
            raise InputError(
                "We cannot write .{suffix}. Choose .svg, .png, .pdf, .csv or .html, or for a film .gif or "
                ".mp4.",
                suffix=suffix,
            )
        kind = "html" if suffix in _HTML_SUFFIXES else suffix
        if kind in FILMS and sweep not in SWEEPS:
            raise InputError("A film needs a sweep, which is one of {sweeps}.", sweeps=", ".join(SWEEPS))
        if kind not in FILMS and (sweep, frames) != (None, None):
            raise InputError("A sweep makes a film, so the name must end in .gif or .mp4.")
        if kind in ("html", "csv") and (width, dpi) != (None, None):
            raise InputError("Only a picture or a film has a width or dpi, and {name} is neither.", name=path)
        layout = {"height": height, "font size": font_size, "title": title, "columns": columns, "plot": plot}
        given = [name for name, value in layout.items() if value is not None] + ["bare"] * bool(bare)
        if kind in ("html", "csv") and given:
            raise InputError(
                "The option “{option}” is for a picture or a film, and {name} is neither.",
                option=given[0],
                name=path,
            )
        if kind in FILMS and columns is not None:
            raise InputError("A film shows one figure, so it cannot have columns.")
        if kind in STILLS and height is not None and width is None:
            raise InputError("A picture with a height needs a width too, as in --width 85mm --height 60mm.")
        pixels, inches = _parse_length("width", width)
        height_pixels, height_inches = _parse_length("height", height)
        output = cls(
            os.fspath(path),
            kind,
            pixels=pixels,
            inches=inches,
            dpi=_read_option("dpi", dpi, read_number, 10, 2400),
            sweep=sweep,
            frames=_read_option("frames", frames, read_whole, 2, _MOST_FRAMES),
            height_pixels=height_pixels,
            height_inches=height_inches,
            font_size=_read_option("font size", font_size, _read_points, 4, 200),
            title=_read_title(title),
            bare=bool(bare),
            columns=_read_option("columns", columns, read_whole, 1, _MOST_PANELS),
            plot=_read_option("plot", plot, read_whole, 1, 99),
        )
        if width is not None:
            output.shape(0)  # refuses a width or a height that is out of range
        return output

    def paths(self, numbers: Sequence[int]) -> list[str]:
        """The files to write for the figures with these numbers.

        One HTML file holds all the figures, and so does a sheet with columns. Otherwise each figure needs a
        file, so if there are several, each file has its figure's number in its name.
        """
        if self.format == "html" or len(numbers) == 1:
            return [self.path]
        if not numbers:
            raise InputError("Choose the figure for {name}, as in --figure 4.", name=self.path)
        if self.columns and len(numbers) > _MOST_PANELS:
            raise InputError("A sheet holds at most {most} figures, one for each letter.", most=_MOST_PANELS)
        if self.columns:
            return [self.path]
        stem, suffix = os.path.splitext(self.path)
        return [f"{stem}-{number}{suffix}" for number in numbers]

    def columns_for(self, count: int) -> int:
        """How many figures stand side by side in a picture of ``count`` figures."""
        return min(self.columns or 1, count)

    def size(self, drawn: float) -> tuple[int, float]:
        """The width in pixels, and the dpi, of a figure that is laid out ``drawn`` CSS pixels wide."""
        if self.inches:
            dpi = self.dpi or _PRINT_DPI
            pixels = self.inches * dpi
        elif self.pixels:
            pixels = self.pixels
            dpi = self.dpi or CSS_DPI
        else:
            pixels = drawn * self.dpi / CSS_DPI if self.dpi else _DEFAULT_PIXELS.get(self.format, drawn)
            dpi = self.dpi or CSS_DPI * pixels / drawn
        most = _MOST_FILM_PIXELS if self.format in FILMS else _MOST_PIXELS
        if not _LEAST_PIXELS <= pixels <= most:
            raise InputError(
                "That is {pixels:,.0f} pixels wide, and it must be from {least} to {most:,}.",
                pixels=pixels,
                least=_LEAST_PIXELS,
                most=most,
            )
        whole = round(pixels)
        if self.format == "mp4":
            whole -= whole % 2  # H.264 in yuv420p needs an even width and height
        return whole, dpi * whole / pixels

    def shape(self, drawn: float) -> float | None:
        """The height over the width, unless the figure may choose its height. See `size` for ``drawn``."""
        width, dpi = self.size(drawn)
        if self.height_pixels or self.height_inches:
            height = self.height_pixels or dpi * (self.height_inches or 0)
            _check_height(height, _MOST_FILM_PIXELS if self.format in FILMS else _MOST_PIXELS)
        elif self.format in FILMS:
            height = width * _FILM_SHAPE
        else:
            return None
        if self.format == "mp4":
            height = 2 * round(height / 2)
            _check_h264_level(width, height)
        return height / width


def _check_height(pixels: float, most: int) -> None:
    if not _LEAST_PIXELS <= pixels <= most:
        raise InputError(
            "That is {pixels:,.0f} pixels high, and it must be from {least} to {most:,}.",
            pixels=pixels,
            least=_LEAST_PIXELS,
            most=most,
        )


def _check_h264_level(width: int, height: int) -> None:
    tallest = 16 * (_MOST_H264_BLOCKS // math.ceil(width / 16))
    if height > tallest:
        raise InputError(
            "An MP4 that is {width:,} pixels wide can be at most {tallest:,} high. A larger one is beyond "
            "H.264 level 5.1, and Windows would not play it.",
            width=width,
            tallest=tallest,
        )


def _read_points(value: Any, least: float, most: float) -> float:
    """Read a type size such as 8 or "8pt"."""
    return read_number(to_text(value).lower().strip().removesuffix("pt"), least, most)


def _read_title(title: Any) -> str | None:
    """The title on one line. Bytes of a command line that are not text become question marks."""
    if title is None:
        return None
    text = " ".join(str(title).encode(errors="replace").decode().replace("\0", " ").split())
    if len(text) > _LONGEST_TITLE:
        raise InputError(
            "The title has {count:,} characters, and it may have {most}.",
            count=len(text),
            most=_LONGEST_TITLE,
        )
    return text


def _read_option(name: str, value: Any, read: Any, least: float, most: float) -> Any:
    """Parse a numeric option with ``read``, and name the option in any error. None stays None."""
    try:
        return None if value is None else read(value, least, most)
    except InputError as error:
        raise refusal(name, value, error.message) from None


def _parse_length(name: str, length: Any) -> tuple[float | None, float | None]:
    """Read a length such as 1600 or "120mm" as (pixels, inches). At most one of the two is not None."""
    if length is None:
        return None, None
    match = re.fullmatch(r"\s*([\d.,]+)\s*(px|mm|cm|in|)\s*", to_text(length).lower())
    if not match:
        raise refusal(name, length, InputError("Give pixels, as in 1600, or a length, as in 120mm.").message)
    amount = _read_option(name, match[1], read_number, 0.1, 1e6)
    unit = match[2]
    if unit in _MM_PER:
        return None, amount * _MM_PER[unit] / _MM_PER["in"]
    return amount, None
