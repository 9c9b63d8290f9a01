"""Writes a state's figures to files."""

import os
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from importlib.util import find_spec
from typing import TypeVar

from bokeh.models import CustomJS

from trajlift_core import InputError
from trajlift_core.files import atomic_write

from ..drawing.figure_plots import FigurePlots
from ..drawing.numbers import csv_of
from ..drawing.provenance import is_invented
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, merged
from ..drawing.updates import Updates
from ..figures import chosen_figures
from ..pages.vectors.trainer import VectorTrainer
from ..state import State, talks
from ..state.talk_file import write_talk
from . import films, slides, stills
from .headless import HeadlessRenderer, open_renderer
from .offline import offline_file, offline_talk, talk_with_scenes
from .output import FILMS, Output
from .page_size import PageSize

Advance = Callable[[float], None]
Result = TypeVar("Result")

_MARGINS = 24  # around a figure, in CSS pixels
_WIDEST_PANEL = 680  # on a sheet with columns but no given width, in CSS pixels


def save(
    state: State,
    output: Output,
    advance: Advance = lambda share: None,
    trainer: VectorTrainer | None = None,
    warn: stills.Warn = lambda message: None,
) -> dict[str, int]:
    """Write the figures that the state names, and give the size of each file.

    None is written until all are made. ``advance`` is told the share that is done, and ``trainer`` may have
    trained the vectors already. ``warn`` is told of each way in which a picture falls short.
    """
    figures = chosen_figures(Scene.of(state))
    paths = output.paths([figure.number for figure in figures])
    for figure in figures:
        if not figure.shown(Scene.of(state)):
            raise InputError(
                "Figure {number} shows a saved model. Give one with --model, or as the state's classifier.",
                number=figure.number,
            )
        if output.sweep:
            films.check(figure, output.sweep)
    if output.format == "html":
        files = [offline_file(Scene.of(state), advance=advance)]
    elif output.format == "csv":
        scene = _scene(state, figures, trainer)
        files = [_numbers(figure, scene) for figure in figures]
    else:
        _require_packages_for(output)
        scene = _scene(state, figures, trainer)
        _check_plot(figures, scene, output)
        groups = [figures] if output.columns else [[figure] for figure in figures]
        files = _draw(dict(zip(paths, groups, strict=True)), scene, output, advance, warn)
    for path, data in zip(paths, files, strict=True):
        with atomic_write(path) as file:
            file.write(data)
    return dict(zip(paths, map(len, files), strict=True))


def save_talk(state: State, name: str, path: str, advance: Advance, warn: stills.Warn) -> dict[str, int]:
    """Write one of the state's talks in the format that the suffix of the path names. Gives its size."""
    output = Output(path, os.path.splitext(path)[1][1:].lower() or "html")
    if output.format not in ("html", "htm", "pdf", "pptx", "md"):
        raise InputError("A talk is written as .html, .pdf, .pptx or .md, and not as {name}.", name=path)
    if output.format.startswith("htm"):
        data = offline_talk(*talk_with_scenes(state, name), advance)
    elif output.format == "md":
        data = write_talk(talk_with_scenes(state, name)[0]).encode()
    else:
        _require_packages_for(output)
        data = _drawn_talk(talks.states_of_steps(state, name), output, advance, warn)
    with atomic_write(path) as file:
        file.write(data)
    return {path: len(data)}


def _drawn_talk(states: Sequence[State], output: Output, advance: Advance, warn: stills.Warn) -> bytes:
    talk, trainer = talks.talk_of(states[0]), VectorTrainer()
    figures = [chosen_figures(Scene.of(state)) for state in states]
    views = [(_scene(state, own, trainer), own) for state, own in zip(states, figures, strict=True)]

    def work(renderer: HeadlessRenderer, report_progress: Advance) -> bytes:
        drawn = []
        for slide in slides.drawn_slides(renderer, talk, views, output, warn):
            drawn.append(slide)
            report_progress(len(drawn) / len(views))
        if output.format == "pdf":
            return slides.as_pdf(renderer, talk, drawn)
        return slides.as_powerpoint(talk, drawn)

    return _with_renderer(work, advance)


def _require_packages_for(output: Output) -> None:
    packages = ["playwright", "PIL"]
    if output.format in FILMS:
        packages.append("imageio_ffmpeg")
    if output.format == "pdf":
        packages.append("pypdf")
    if output.format == "pptx":
        packages.append("pptx")
    if not all(find_spec(package) for package in packages):
        raise InputError(
            "Pictures and films need the pictures extra. In the project's folder, run: "
            'pip install ".[pictures]"'
        )


def _check_plot(figures: Sequence[FigureSpec], scene: Scene, output: Output) -> None:
    """Refuse a plot that a figure lacks. Among figures with several plots, one with just one is whole."""
    counts = {figure.number: len(figure.layout(scene)) for figure in figures}
    with_several = {number: count for number, count in counts.items() if count > 1}
    for number, count in (with_several or counts).items():
        if output.plot and output.plot > count:
            raise InputError(
                "Figure {number} has no plot {plot}. The number of its plots is {count}.",
                number=number,
                plot=output.plot,
                count=count,
            )


def _page_size(figures: Sequence[FigureSpec], scene: Scene, output: Output) -> PageSize:
    def width_on_page(figure: FigureSpec) -> float:
        boxes = figure.page_boxes(scene)
        return boxes[output.plot - 1]["width"] if output.plot and len(boxes) > 1 else figure.page_width

    widest = max(map(width_on_page, figures))
    columns = output.columns_for(len(figures))
    drawn = widest if columns == 1 else columns * min(widest, _WIDEST_PANEL)
    return PageSize.of(output, drawn + _MARGINS, scene.zoom)


def _scene(state: State, figures: Sequence[FigureSpec], trainer: VectorTrainer | None) -> Scene:
    if all(not figure.needs_training for figure in figures):
        return Scene.of(state)
    trainer = trainer or VectorTrainer()
    trainer.train_for(state)
    if trainer.job:
        trainer.job.wait()
    if trainer.error:
        raise InputError(trainer.error)
    return Scene.of(state, trainer.results())


def _numbers(figure: FigureSpec, scene: Scene) -> bytes:
    frame = merged(Updates(figure).due(scene))
    return csv_of(
        FigurePlots(figure, scene, CustomJS(code="")), frame, invented=is_invented(figure, scene, frame)
    )


def _draw(
    groups: Mapping[str, Sequence[FigureSpec]],
    scene: Scene,
    output: Output,
    advance: Advance,
    warn: stills.Warn,
) -> list[bytes]:
    """Draw a file for each group of figures. The groups are given by the names of their files."""
    sizes = {name: _page_size(figures, scene, output) for name, figures in groups.items()}
    scene = scene.replace(large=False)  # The sizes have taken large type into account.

    def work(renderer: HeadlessRenderer, report_progress: Advance) -> list[bytes]:
        files: list[bytes] = []

        def report_file(share: float) -> None:
            report_progress((len(files) + share) / len(groups))

        for name, figures in groups.items():
            if output.sweep:
                files.append(films.film(renderer, figures[0], scene, sizes[name], name, warn, report_file))
            else:
                files.append(stills.still(renderer, figures, scene, sizes[name], name, warn))
            report_file(0)
        return files

    return _with_renderer(work, advance)


def _with_renderer(work: Callable[[HeadlessRenderer, Advance], Result], advance: Advance) -> Result:
    """The work is done in another thread, because Playwright will not run beside a notebook's event loop.

    This is not a `Job`, because the caller waits for it and must get its exceptions as they are.
    """
    interrupted = threading.Event()

    def report_progress(share: float) -> None:
        if interrupted.is_set():
            raise CancelledError
        advance(share)

    def run() -> Result:
        with open_renderer() as renderer:
            return work(renderer, report_progress)

    with ThreadPoolExecutor(1) as pool:
        try:
            return pool.submit(run).result()
        finally:
            interrupted.set()
