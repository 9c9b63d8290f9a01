"""The files that a visitor can download. They are built in memory."""

import io
from dataclasses import replace

import numpy as np

import trajlift_core as tl
from trajlift_core import examples
from trajlift_core.files.saved.csv_writing import Progress, write_frame
from trajlift_core.files.saved.results import write_lifted, write_summary

from ..drawing.scene import Scene
from ..state import State
from ..state.slow_work import Advance, Work
from ..uploads import settings

# The most numbers in one download. The command line has no limit, because it writes to disk as it goes.
_MOST_VALUES = {"npz": 6_000_000, "csv": 2_000_000}


_ROW_UNIT_BY_TABLE = {"steps": "step", "sequences": "sequence", "participants": "participant"}
_SLOW_FILES = (
    "embeddings.csv",
    "embeddings.npz",
    "report.csv",
    *(f"{name}.csv" for name in _ROW_UNIT_BY_TABLE),
)


def is_slow(state: State, name: str) -> bool:
    """Whether the file takes long enough to need a job from `slow_work`. If not, `build` makes it."""
    return name in _SLOW_FILES or (name.startswith("summary") and bool(state.by))


def _source_label(scene: Scene) -> str:
    return "invented" if scene.dataset.has_invented_recalls else ""


def _write_summary(stream: io.BytesIO, scene: Scene, suffix: str, progress: Progress = None) -> None:
    recalls = scene.dataset.recalls
    participant = scene.dataset.participant
    suggested = scene.dataset.suggestion
    summary = tl.summarize(recalls, participant=participant, suggested=suggested)
    comparison = None
    if scene["by"]:
        comparison = tl.compare(
            recalls, scene["by"], participant=participant, suggested=suggested, progress=progress
        )
    write_summary(stream, summary, format=suffix, source=_source_label(scene), comparison=comparison)


def slow_work(scene: Scene, name: str, *, matches: bool = False) -> Work[bytes]:
    """Return a function that makes a file from all the recalls, to be run as a job.

    A file that would be too large is refused here, before the job starts.
    """
    recalls = scene.dataset.recalls
    kind, _, suffix = name.rpartition(".")
    # Each recalled word has two vectors at each scale: the embedding and the residual.
    value_count = 2 * int(recalls.lengths.sum()) * len(scene.scale_times) * len(scene.hierarchy)
    if kind == "embeddings" and value_count > _MOST_VALUES[suffix]:
        raise tl.InputError(
            "That is {values:,} numbers, and the page hands out {most:,} at most. "
            "Use trajlift lift, which has no limit, or download the chosen sequence.",
            values=value_count,
            most=_MOST_VALUES[suffix],
        )

    def work(advance: Advance) -> bytes:
        def progress(done: int, total: int) -> None:
            advance(done / total)

        stream = io.BytesIO()
        if kind == "report":
            recalls.report.write_csv(stream, matches=matches, progress=progress)
        elif kind == "summary":
            _write_summary(stream, scene, suffix, progress)
        elif kind in _ROW_UNIT_BY_TABLE:
            table = tl.tabulate(
                recalls, _ROW_UNIT_BY_TABLE[kind], lift=scene.lift, participant=scene.dataset.participant
            )
            write_frame(stream, table, progress)
        else:
            write_lifted(
                stream, scene.lift, recalls, format=suffix, progress=progress, source=_source_label(scene)
            )
        return stream.getvalue()

    return work


def build(state: State, name: str) -> bytes:
    """Make one of the files that are quick to make, given its name."""
    scene = Scene.of(state)
    dataset = state.dataset
    stream = io.BytesIO()
    kind, _, suffix = name.rpartition(".")
    if kind == "settings":
        settings.capture(state).save(stream)
    elif kind == "summary":
        _write_summary(stream, scene, suffix)
    elif kind == "sequence":
        ids = ("recorded" if state.sequence else "invented example",)
        rows = (0,) * len(scene.recalled)
        recall = tl.Recall(ids, scene.recalled, np.array(state.pauses), rows)
        columns = None
        source = ""
        if state.sequence > 0:  # one of the data set's recalls, which has its own ids and row numbers
            recall = replace(dataset.recalls[dataset.sequences[state.sequence - 1]], pauses=recall.pauses)
            columns = dataset.recalls.id_columns
            source = _source_label(scene)
        write_lifted(stream, scene.lift, [recall], format=suffix, id_columns=columns, source=source)
    else:
        return examples.templates(dataset.hierarchy)[name]
    return stream.getvalue()
