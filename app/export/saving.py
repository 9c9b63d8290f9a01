"""Writes a state's figures to files."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from importlib.util import find_spec

from bokeh.models import CustomJS

from trajlift_core import InputError
from trajlift_core.files import atomic_write

from ..drawing.figure_plots import FigurePlots
from ..drawing.numbers import csv_of
from ..drawing.provenance import is_invented
from ..drawing.scene import Scene
from ..drawing.spec import FigureSpec, merged
from ..drawing.updates import Updates
from ..figures import FIGURES
from ..state import State
from ..vectors.trainer import VectorTrainer
from . import films
from .headless import open_renderer
from .offline import offline_file
from .output import FILMS, Output

Advance = Callable[[float], None]


def save(
    state: State, output: Output, advance: Advance = lambda share: None, trainer: VectorTrainer | None = None
) -> dict[str, int]:
    """Write the figures that the state names, and give the size of each file.

    None is written until all are made. ``advance`` is told the share that is done, and ``trainer`` may have
    trained the vectors already.
    """
    paths, figures = output.paths(state.figure), [FIGURES[number] for number in state.figure]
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
    elif not _has_packages_for(output):
        raise InputError(
            "Pictures and films need the pictures extra. In the project's folder, run: "
            'pip install ".[pictures]"'
        )
    else:
        files = _draw(figures, _scene(state, figures, trainer), output, advance)
    for path, data in zip(paths, files, strict=True):
        with atomic_write(path) as file:
            file.write(data)
    return dict(zip(paths, map(len, files), strict=True))


def _has_packages_for(output: Output) -> bool:
    packages = ["playwright", "PIL"]
    if output.format in FILMS:
        packages.append("imageio_ffmpeg")
    return all(find_spec(package) for package in packages)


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


def _draw(figures: Sequence[FigureSpec], scene: Scene, output: Output, advance: Advance) -> list[bytes]:
    """Draw in a thread of its own, because Playwright will not run beside a notebook's event loop.

    This is not a `Job`, because the caller waits for it and must get its exceptions as they are.
    """
    files: list[bytes] = []
    interrupted = threading.Event()

    def report_progress(share: float) -> None:
        if interrupted.is_set():
            raise CancelledError
        advance((len(files) + share) / len(figures))

    def work() -> None:
        with open_renderer() as renderer:
            for figure in figures:
                if output.sweep:
                    files.append(films.film(renderer, figure, scene, output, report_progress))
                else:
                    files.append(renderer.still(figure, scene, output))
                report_progress(0)

    with ThreadPoolExecutor(1) as pool:
        try:
            pool.submit(work).result()
        finally:
            interrupted.set()
    return files
