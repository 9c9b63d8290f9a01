"""A talk as a PDF or a PowerPoint file, with a page for each step. Its text stays text in both."""

import base64
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from markupsafe import Markup

from trajlift_core import InputError
from trajlift_core.common.messages import Message

from ..drawing.provenance import provenance_text
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec
from ..drawing.updates import Updates
from ..pages.page import TEMPLATES
from ..state.talk_file import Step, Talk
from .content import Panel
from .headless import HeadlessRenderer
from .output import CSS_DPI, POINTS_PER_INCH, Output
from .page_size import SMALLEST_TYPE
from .stills import Warn


class Box(NamedTuple):
    """A place on a slide, in inches."""

    left: float
    top: float
    width: float
    height: float


class Slide(NamedTuple):
    """
    Attributes:
        step: With the heading, the text and the notes of its slide.
        scene: Gives its colours.
        picture: Its figures as an SVG or a PNG, or nothing.
        description: Those figures in words, with their settings.
    """

    step: Step
    scene: Scene
    picture: bytes
    description: str

    @property
    def lines(self) -> list[str]:
        return [line for line in (self.step.sentence, *self.step.text) if line]

    @property
    def heading(self) -> tuple[Box, int]:
        """Its place, and the size of its type in points."""
        if self.step.is_title and not self.picture:
            return _TITLE, _fitting(40, [self.step.heading or ""], _TITLE)
        return _HEADING, _fitting(28, [self.step.heading or ""], _HEADING)

    @property
    def words(self) -> tuple[Box, int]:
        box = _SENTENCE if self.picture else _UNDER_TITLE if self.step.is_title else _PLAIN_TEXT
        return box, _fitting(20 if self.picture else 24, self.lines, box)


WIDTH, HEIGHT = 40 / 3, 7.5
_HEADING, _PICTURE, _SENTENCE = Box(0.5, 0.3, 12.33, 0.8), Box(0.5, 1.1, 12.33, 5.2), Box(0.5, 6.35, 12.33, 1)
_TITLE, _UNDER_TITLE, _PLAIN_TEXT = (
    Box(0.5, 1.8, 12.33, 1.6),
    Box(0.5, 3.5, 12.33, 3.6),
    Box(0.5, 1.3, 12.33, 5.8),
)
_LAYOUT_WIDTH = 760  # of the figures. Their smallest type is then about 13 pt.
_PICTURE_PIXELS = 2400
_LINE_SPACING, _PARAGRAPH_GAP, _LETTER_WIDTH = 1.25, 0.5, 0.52  # as shares of the type's size
_LEAST_POINTS = 8


def _fitting(points: int, paragraphs: Sequence[str], box: Box) -> int:
    """The largest size up to ``points`` at which text fits a box. A Chinese character is two letters."""
    lengths = [sum(1 + (letter >= "\u2e80") for letter in text) for text in paragraphs]
    for size in range(points, _LEAST_POINTS, -1):
        lines = sum(math.ceil(length * _LETTER_WIDTH * size / (72 * box.width)) for length in lengths)
        if size * (lines * _LINE_SPACING + (len(lengths) - 1) * _PARAGRAPH_GAP) <= 72 * box.height:
            return size
    return _LEAST_POINTS


def drawn_slides(
    renderer: HeadlessRenderer,
    talk: Talk,
    views: Iterable[tuple[Scene, Sequence[FigureSpec]]],
    output: Output,
    warn: Warn,
) -> Iterator[Slide]:
    for index, (scene, figures) in enumerate(views):
        if unshown := [figure.number for figure in figures if not figure.shown(scene)]:
            cause = InputError(
                "Figure {number} shows a saved model. Give one with --model, or as the state's classifier.",
                number=unshown[0],
            )
            raise talk.refusal(index, cause.message)
        scene = scene.replace(large=False, anonymous=True)
        panels = [Panel(figure, scene, Updates(figure).due(scene)) for figure in figures]
        about = [
            f"{one.title}. {one.frame.get('caption', '')} {provenance_text(one.figure, scene, one.frame)}"
            for one in panels
        ]
        picture, points = _picture(renderer, panels, output) if panels else (b"", math.inf)
        if points < _LEAST_POINTS:
            warn(
                Message(
                    "The labels of step {number} have only {points:.0f} pt. "
                    "Show fewer figures, or a shorter recall.",
                    number=index + 1,
                    points=points,
                )
            )
        yield Slide(talk.shown_at(index), scene, picture, " ".join(about))


def _picture(renderer: HeadlessRenderer, panels: Sequence[Panel], output: Output) -> tuple[bytes, float]:
    """The picture of a slide, and the size of its smallest type in points."""
    bare = Output(output.path, output.format, bare=True)
    # The speaker's own heading and sentence stand in for a figure's title and finding.
    contents = [
        one.content(bare) | {"title": one.title if len(panels) > 1 else "", "finding": ""} for one in panels
    ]
    rows = math.ceil(len(panels) / 4) if max(one.figure.copies for one in panels) == 1 else len(panels)
    request = {
        "width": _LAYOUT_WIDTH,
        "height": _LAYOUT_WIDTH * _PICTURE.height / _PICTURE.width,
        "columns": math.ceil(len(panels) / rows),
        "roomy": len(panels) == 1,
    }
    width, _ = renderer.lay_out(panels[0].scene, contents, request)
    points = SMALLEST_TYPE * POINTS_PER_INCH * _PICTURE.width / width
    if output.format == "pdf":
        return renderer.call("svg", CSS_DPI * _PICTURE.width, "").encode(), points
    return base64.b64decode(renderer.call("png", _PICTURE_PIXELS)), points


def as_pdf(renderer: HeadlessRenderer, talk: Talk, slides: Sequence[Slide]) -> bytes:
    html = TEMPLATES.get_template("printed-talk.html").render(
        title=talk.title,
        slides=slides,
        pictures=[Markup(slide.picture.decode()) for slide in slides],
        place=_PICTURE,
        font=renderer.font(slides[0].scene),
        size=(WIDTH, HEIGHT),
    )
    return renderer.print_html(html, WIDTH, HEIGHT)


def as_powerpoint(talk: Talk, slides: Sequence[Slide]) -> bytes:
    from pptx import Presentation
    from pptx.util import Inches

    deck = Presentation()
    deck.slide_width, deck.slide_height = Inches(WIDTH), Inches(HEIGHT)
    deck.core_properties.title, deck.core_properties.last_modified_by = talk.title[:255], ""
    deck.core_properties.author = deck.core_properties.comments = ""
    for slide in slides:
        page = deck.slides.add_slide(deck.slide_layouts.get_by_name("Title and Content"))
        page.background.fill.solid()
        page.background.fill.fore_color.rgb = _colour(slide.scene.palette.paper)
        heading, words = page.placeholders
        _write(heading, [slide.step.heading or ""], *slide.heading, slide.scene.palette.ink, bold=True)
        _write(words, slide.lines, *slide.words, slide.scene.palette.ink)
        if slide.picture:
            picture = page.shapes.add_picture(io.BytesIO(slide.picture), *map(Inches, _PICTURE))
            picture.element.nvPicPr.cNvPr.set("descr", slide.description)  # its text for a screen reader
        if slide.step.notes:
            page.notes_slide.notes_text_frame.text = "\n".join(slide.step.notes)
    deck.save(file := io.BytesIO())
    return file.getvalue()


def _colour(css: str) -> Any:
    from pptx.dml.color import RGBColor

    return RGBColor.from_string(css.removeprefix("#"))


def _write(
    shape: Any, lines: Sequence[str], box: Box, points: int, colour: str, *, bold: bool = False
) -> None:
    """Fill one of a slide's placeholders. One with no text is removed, or PowerPoint would ask for some."""
    from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
    from pptx.util import Inches, Pt

    if not any(lines):
        shape.element.getparent().remove(shape.element)
        return
    shape.left, shape.top, shape.width, shape.height = map(Inches, box)
    frame = shape.text_frame
    frame.text = "\n".join(line.removeprefix("• ") for line in lines)
    frame.auto_size, frame.vertical_anchor = MSO_AUTO_SIZE.NONE, MSO_ANCHOR.BOTTOM if bold else MSO_ANCHOR.TOP
    for line, paragraph in zip(lines, frame.paragraphs, strict=True):
        paragraph.alignment, paragraph.space_before, paragraph.space_after = (
            PP_ALIGN.LEFT,
            Pt(0),
            Pt(_PARAGRAPH_GAP * points),
        )
        if not line.startswith("• "):  # python-pptx has no property for a paragraph's bullet
            style = paragraph._p.get_or_add_pPr()
            style.attrib.update({"marL": "0", "indent": "0"})
            style.append(style.makeelement(style.tag.replace("}pPr", "}buNone"), {}))
        for run in paragraph.runs:
            run.font.size, run.font.bold, run.font.name = Pt(points), bold, "Arial"
            run.font.color.rgb = _colour(colour)
