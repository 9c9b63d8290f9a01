"""The files that a visitor can take away. They are built in memory."""

import io
from collections.abc import Callable
from dataclasses import replace

import numpy as np

import trajlift_core as tl
from trajlift_core import examples
from trajlift_core.files.cells import Progress, write_frame
from trajlift_core.files.results import write_lifted, write_summary

from ..drawing.scene import Scene
from ..jobs import Job
from ..state import State
from . import settings

# Numbers in one download. The command line has no limit, because it writes to disk as it goes.
_MOST_VALUES = {"npz": 6_000_000, "csv": 2_000_000}


_TABLES = {"steps": "step", "sequences": "sequence", "participants": "participant"}
_SLOW = ("embeddings.csv", "embeddings.npz", "report.csv", *(f"{name}.csv" for name in _TABLES))


def is_slow(state: State, name: str) -> bool:
    return name in _SLOW or (name.startswith("summary") and bool(state.by))


def _source(scene: Scene) -> str:
    return "invented" if scene.dataset.has_invented_recalls else ""


def _write_summary(stream: io.BytesIO, scene: Scene, suffix: str, progress: Progress = None) -> None:
    recalls, participant, suggested = (
        scene.dataset.recalls,
        scene.dataset.participant,
        scene.dataset.suggestion,
    )
    summary, comparison = tl.summarize(recalls, participant=participant, suggested=suggested), None
    if scene["by"]:
        comparison = tl.compare(
            recalls, scene["by"], participant=participant, suggested=suggested, progress=progress
        )
    write_summary(stream, summary, format=suffix, source=_source(scene), comparison=comparison)


def slow_work(scene: Scene, name: str, *, matches: bool = False) -> Callable[[Job], bytes]:
    """The work of making a file of all the recalls. One that would be too large is refused at once."""
    recalls, (kind, _, suffix) = scene.dataset.recalls, name.rpartition(".")
    values = 2 * int(recalls.lengths.sum()) * len(scene.scale_times) * len(scene.hierarchy)
    if kind == "embeddings" and values > _MOST_VALUES[suffix]:
        raise tl.InputError(
            "That is {values:,} numbers, and the page hands out {most:,} at most. "
            "Use trajlift lift, which has no limit, or download the chosen sequence.",
            values=values,
            most=_MOST_VALUES[suffix],
        )

    def work(job: Job) -> bytes:
        def progress(done: int, total: int) -> None:
            job.advance(done / total)

        stream = io.BytesIO()
        if kind == "report":
            recalls.report.write_csv(stream, matches=matches, progress=progress)
        elif kind == "summary":
            _write_summary(stream, scene, suffix, progress)
        elif kind in _TABLES:
            table = tl.tabulate(
                recalls, _TABLES[kind], lift=scene.lift, participant=scene.dataset.participant
            )
            write_frame(stream, table, progress)
        else:
            write_lifted(stream, scene.lift, recalls, format=suffix, progress=progress, source=_source(scene))
        return stream.getvalue()

    return work


def build(state: State, name: str) -> bytes:
    """Any other file, by its name."""
    scene, stream = Scene.of(state), io.BytesIO()
    dataset, (kind, _, suffix) = state.dataset, name.rpartition(".")
    if kind == "settings":
        settings.capture(state).save(stream)
    elif kind == "summary":
        _write_summary(stream, scene, suffix)
    elif kind == "sequence":
        ids, rows = ("recorded" if state.sequence else "invented example",), (0,) * len(scene.recalled)
        recall, columns, source = tl.Recall(ids, scene.recalled, np.array(state.pauses), rows), None, ""
        if state.sequence > 0:
            recall = replace(dataset.recalls[dataset.sequences[state.sequence - 1]], pauses=recall.pauses)
            columns, source = dataset.recalls.id_columns, _source(scene)
        write_lifted(stream, scene.lift, [recall], format=suffix, id_columns=columns, source=source)
    else:
        return examples.templates(dataset.hierarchy)[name]
    return stream.getvalue()
