"""Exports one figure, or a sheet of several, as a PNG, SVG or PDF file."""

import base64
import io
from collections.abc import Callable, Sequence
from dataclasses import asdict
from string import ascii_lowercase
from typing import Any

from trajlift_core import InputError
from trajlift_core.common.messages import Message

from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec
from ..drawing.updates import Updates
from .content import Metadata, Panel
from .headless import HeadlessRenderer
from .output import CSS_DPI, MM_PER_INCH, POINTS_PER_INCH, Output
from .page_size import PageSize

Warn = Callable[[Message], None]

# Beyond these, the browser cannot make the PNG, or Pillow cannot open it.
_TALLEST_PNG = 30_000
_MOST_PNG_PIXELS = 170_000_000


def still(
    renderer: HeadlessRenderer,
    figures: Sequence[FigureSpec],
    scene: Scene,
    size: PageSize,
    name: str,
    warn: Warn,
) -> bytes:
    """The bytes of the picture's file. ``name`` is what warnings and errors call it."""
    output = size.output
    is_sheet = len(figures) > 1
    letters = ascii_lowercase if is_sheet else [""]
    panels = [
        Panel(figure, scene, Updates(figure).due(scene), letter)
        for figure, letter in zip(figures, letters, strict=False)
    ]
    request = size.request() | {
        "columns": output.columns_for(len(figures)),
        "title": output.title if is_sheet and not output.bare else None,
    }
    width, height = renderer.lay_out(scene, [panel.content(output) for panel in panels], request)
    if warning := size.check_fit(width, name):
        warn(warning)
    metadata = Metadata.of(panels, output)
    if output.format == "png":
        _check_png_size(size.pixels, round(size.pixels * height / width), name)
        return _finish_png(base64.b64decode(renderer.call("png", size.pixels)), size.dpi, metadata)
    if output.format == "svg":
        return renderer.call("svg", *_svg_width(size, output), asdict(metadata)).encode()
    inches = size.inches, size.inches * height / width
    printed = renderer.print_to_pdf(renderer.call("svg", CSS_DPI * size.inches, ""), *inches)
    return _finish_pdf(printed, inches, metadata, name, warn)


def _svg_width(size: PageSize, output: Output) -> tuple[float, str]:
    """The number and the unit of an SVG file's width."""
    if output.inches or output.dpi:
        return round(MM_PER_INCH * size.inches, 3), "mm"
    return size.pixels, ""


def _check_png_size(width: int, height: int, name: str) -> None:
    if height > _TALLEST_PNG or width * height > _MOST_PNG_PIXELS:
        raise InputError(
            "{name} would have {width:,} × {height:,} pixels, which is too many. Give a smaller width.",
            name=name,
            width=width,
            height=height,
        )


def _finish_png(png: bytes, dpi: float, metadata: Metadata) -> bytes:
    """The same picture with its metadata, and with its dpi, which tells other programs its printed size."""
    from PIL import Image, PngImagePlugin

    texts = PngImagePlugin.PngInfo()
    texts.add_itxt("Title", metadata.title)
    texts.add_itxt("Description", metadata.description)
    texts.add_itxt("Comment", metadata.settings)
    stream = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").save(stream, "PNG", dpi=(dpi, dpi), pnginfo=texts)
    return stream.getvalue()


def _finish_pdf(pdf: bytes, inches: tuple[float, float], metadata: Metadata, name: str, warn: Warn) -> bytes:
    """The same PDF with its metadata, cut to its exact size, because Chromium rounds the size of a page."""
    from pypdf import PdfReader, PdfWriter
    from pypdf.generic import RectangleObject

    reader = PdfReader(io.BytesIO(pdf))
    writer = PdfWriter(clone_from=reader)
    writer.pdf_header = reader.pdf_header
    page = writer.pages[0]
    width, height = (POINTS_PER_INCH * length for length in inches)
    top = float(page.mediabox.top)
    page.mediabox = RectangleObject((0, top - height, width, top))
    writer.metadata = {
        "/Title": metadata.title,
        "/Subject": metadata.description,
        "/Keywords": metadata.settings,
        "/Creator": "TrajLift Explorer",
    }
    if _has_type_3_font(page):
        warn(
            Message(
                "{name} has Type 3 fonts, which journals often refuse, because no TrueType font here has all "
                "its characters. For Chinese, install WenQuanYi Micro Hei or Microsoft YaHei.",
                name=name,
            )
        )
    stream = io.BytesIO()
    writer.write(stream)
    return stream.getvalue()


def _has_type_3_font(drawing: Any) -> bool:
    """``drawing`` is a PDF page, or a group on it. Each lists its own fonts and groups."""
    resources = drawing.get("/Resources", {})
    fonts, groups = (resources.get(kind, {}).values() for kind in ("/Font", "/XObject"))
    return any(font["/Subtype"] == "/Type3" for font in fonts) or any(
        _has_type_3_font(group.get_object()) for group in groups
    )
