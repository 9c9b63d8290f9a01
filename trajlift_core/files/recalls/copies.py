"""Finds recalls that stand in two of several files, so that each is counted once.

A BIDS folder, for example, has each session's events both under ``beh`` and beside the brain recording.
"""

import contextlib
import os
import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from ...common.arrays import Bools, Ints
from ...common.words import fold
from ..tables.names import named
from ..tables.table import Table

_COPY_MARK = re.compile(r"( \(\d+\)| - copy| copy( \d+)?)$", re.IGNORECASE)  # as file managers add
_BIDS_ENTITIES = re.compile(r"sub-[a-z0-9]+(_[a-z]+-[a-z0-9]+)*", re.IGNORECASE)


def copied_rows(table: Table, kept: Ints, ids: Sequence[str], word: str, time: str | None) -> Bools:
    """Which of the ``kept`` rows belong to a recall that an earlier file has too.

    The two must have the same person, the same ids, and the same words at the same times. A person may well
    say the same words twice, so without times, the two files must agree in all their recalls.
    """
    is_copy = np.zeros(len(kept), bool)
    if len(table.sources) < 2:
        return is_copy
    ids = [name for name in ids if name not in table.bounds]
    has_participant = bool(named(tuple(ids), "participant"))
    id_keys = [table.column(name).filled_down().take(kept).folded().tolist() for name in ids]
    words = table.column(word).take(kept).folded().tolist()
    times = [*map(_time_key, table.column(time).take(kept).cells())] if time else [""] * len(kept)

    rows_by_file: dict[int, dict[Hashable, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, (file, *key) in enumerate(zip(table.origins[kept].tolist(), *id_keys, strict=True)):
        rows_by_file[file][tuple(key)].append(at)

    seen: set[Hashable] = set()
    for file, rows_by_id in rows_by_file.items():
        person = "" if has_participant else _recording_of(table.sources[file].name)
        recalls = {
            (person, key, tuple((words[at], times[at]) for at in rows)): rows
            for key, rows in rows_by_id.items()
        }
        whole_file = frozenset(recalls)
        for recall, rows in recalls.items():
            is_copy[rows] = whole_file in seen or (recall in seen and any(times[at] != "" for at in rows))
        seen |= {whole_file, *recalls}
    return is_copy


def _recording_of(file_name: str) -> str:
    """What the names of two copies have in common."""
    stem = os.path.splitext(file_name)[0]
    bids = _BIDS_ENTITIES.match(os.path.basename(stem))
    return fold(bids[0] if bids else _COPY_MARK.sub("", stem))


def _time_key(text: str) -> str:
    """One spelling for "1" and "1.0"."""
    with contextlib.suppress(ValueError):
        return repr(float(text))
    return text
