"""The files that a visitor can take away. They are built in memory."""

import io

import numpy as np

import trajlift_core as tl
from trajlift_core import examples
from trajlift_core.files.results import write_lifted, write_summary

from ..drawing.scene import Scene
from ..state import State
from . import settings

# Numbers in one download. The command line has no limit, because it writes to disk as it goes.
_MOST_VALUES = {"npz": 6_000_000, "csv": 2_000_000}


def build(state: State, name: str) -> bytes:
    """The file with this name."""
    scene, stream = Scene.of(state), io.BytesIO()
    dataset, (kind, _, suffix) = state.dataset, name.rpartition(".")
    if kind == "settings":
        settings.capture(state).save(stream)
    elif kind == "summary":
        write_summary(stream, tl.summarize(dataset.recalls, suggested=dataset.suggestion), format=suffix)
    elif kind == "report":
        dataset.recalls.report.write_csv(stream)
    elif kind == "sequence":
        source = (
            dataset.recalls.subset([dataset.sequences[state.sequence - 1]])[0] if state.sequence else None
        )
        ids, rows = (
            (source.id, source.rows) if source else (("invented example",), (0,) * len(scene.recalled))
        )
        write_lifted(
            stream, scene.lift, [tl.Recall(ids, scene.recalled, np.array(state.pauses), rows)], format=suffix
        )
    elif kind == "embeddings":
        values = 2 * int(dataset.recalls.lengths.sum()) * len(scene.scale_times) * len(dataset.hierarchy)
        if values > _MOST_VALUES[suffix]:
            raise tl.InputError(
                "That is {values:,} numbers, and the page hands out {most:,} at most. "
                "Use trajlift lift, which has no limit, or download the chosen sequence.",
                values=values,
                most=_MOST_VALUES[suffix],
            )
        write_lifted(stream, scene.lift, dataset.recalls, format=suffix)
    else:
        return examples.templates(dataset.hierarchy)[name]
    return stream.getvalue()
