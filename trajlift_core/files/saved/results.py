"""Embeddings, residuals and summaries as CSV or NPZ, written a chunk at a time."""

import operator
import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...common.arrays import Floats
from ...common.atomic import Target, open_target
from ...common.defaults import scale_names
from ...common.messages import InputError
from ...lift import TrajLift, modulated, residual
from ...recalls import Recall, Recalls
from .csv_writing import Progress, csv_line, write_csv

if TYPE_CHECKING:
    from ...analysis import Comparison, Summary

_VERSION = 2  # of the results of `lift`. Version 1 did not name φ and the graph.
_ARRAYS = {"modulated": modulated, "residual": residual}
_CHUNK_VALUES = 2**19  # the numbers that are computed at a time


def file_format(target: Target, format: str | None = None) -> str:
    """The format to write, "csv" or "npz": as given, or else from the end of the path."""
    name = os.fspath(target) if isinstance(target, str | os.PathLike) else ""
    chosen = (format or os.path.splitext(name)[1][1:]).lower()
    if chosen not in ("csv", "npz"):
        raise InputError("The output must be .csv or .npz, not {name}.", name=repr(format or name))
    return chosen


def write_lifted(
    target: Target,
    lift: TrajLift,
    recalls: Recalls | Iterable[Recall],
    *,
    format: str | None = None,
    arrays: Iterable[str] = tuple(_ARRAYS),
    progress: Progress = None,
    id_columns: Sequence[str] | None = None,
    source: str = "",
) -> None:
    """Lift every recalled word and write the result, a chunk at a time, so that it need not fit in memory.

    An NPZ file has the arrays ``modulated`` and ``residual``, each (T, S, N) for the T words of all
    sequences end to end. Beside them are ``recalled``, ``pauses``, ``times``, ``ids``, ``lengths``, the
    hierarchy and the settings. A CSV file has a line for each recalled word, scale and array.
    Either also names φ and the graph.

    Args:
        target: A path or a binary stream. An earlier file stays whole until the new one is complete.
        lift: The lift to apply.
        recalls: `Recalls`, or any `Recall` objects.
        format: "csv" or "npz". By default the end of the path.
        arrays: "modulated", "residual" or both.
        progress: Called after each chunk with the work done and its total.
        id_columns: Other names for the recalls' id columns, one for each.
        source: Where the recalls came from, such as "invented". It becomes one more id column.

    Examples:
        >>> import io
        >>> from trajlift_core import hkllt
        >>> recalls = Recalls.from_lists(hkllt(), [["desk", "lamp"]], [[2.5, None]])
        >>> stream = io.BytesIO()
        >>> write_lifted(stream, TrajLift(hkllt()), recalls, format="npz")
        >>> np.load(io.BytesIO(stream.getvalue()))["residual"].shape
        (2, 3, 16)
    """
    format = file_format(target, format)
    wanted = (arrays,) if isinstance(arrays, str) else tuple(arrays)
    if not wanted or not set(wanted) <= set(_ARRAYS):
        raise InputError("arrays must be 'modulated', 'residual' or both, not {value}.", value=repr(wanted))
    if isinstance(recalls, Recalls):
        recalls.require_explained_times()
    words = _LiftedWords(lift, recalls, tuple(dict.fromkeys(wanted)), progress)
    if id_columns is not None and len(id_columns) != len(words.id_columns):
        raise InputError("id_columns must name the {count} parts of an id.", count=len(words.id_columns))
    if id_columns:
        words.id_columns = tuple(id_columns)
    if source:
        words.id_columns = (*words.id_columns, "source")
        words.ids = [(*parts, source) for parts in words.ids]
    if format == "csv":
        write_csv(target, words.csv_lines())
        return
    # An NPZ file is a zip archive of .npy files. np.savez would need each array whole in memory.
    with open_target(target) as stream, zipfile.ZipFile(stream, "w") as archive:
        _write_npy_members(archive, words.small_arrays())
        for name in words.arrays:
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                header = {"descr": "<f8", "fortran_order": False, "shape": words.shape}
                np.lib.format.write_array_header_1_0(member, header)
                for chunk in words.chunks():
                    member.write(words.compute(name, chunk).astype("<f8", copy=False).tobytes())


def write_summary(
    target: Target,
    summary: "Summary",
    *,
    format: str | None = None,
    source: str = "",
    comparison: "Comparison | None" = None,
) -> None:
    """Write each statistic of a summary under its name, as a line of CSV or an array of an NPZ file.

    A statistic that is None is an empty cell in CSV, and NaN in NPZ.

    Args:
        target: A path or a binary stream. An earlier file stays whole until the new one is complete.
        summary: The result of `summarize`.
        format: "csv" or "npz". By default the end of the path.
        source: Where the recalls came from, such as "invented". It is written first.
        comparison: A result of `compare`, whose values are written last.
    """
    values: dict[str, Any] = ({"source": source} if source else {}) | summary.to_dict()
    values |= {f"suggested_{name}": value for name, value in (values.pop("suggested") or {}).items()}
    if comparison:
        values |= comparison.flat()
    if file_format(target, format) == "npz":
        with open_target(target) as stream, zipfile.ZipFile(stream, "w") as archive:
            _write_npy_members(
                archive, {name: np.nan if value is None else value for name, value in values.items()}
            )
        return
    lines = ["statistic,value"]
    for name, value in values.items():
        if isinstance(value, list):
            lines += [csv_line((f"{name}_{at}", item)) for at, item in enumerate(value, start=1)]
        else:
            lines.append(csv_line((name, value)))
    write_csv(target, [lines])


def _write_npy_members(archive: zipfile.ZipFile, arrays: Mapping[str, Any]) -> None:
    for name, value in arrays.items():
        with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
            np.lib.format.write_array(member, np.asarray(value), allow_pickle=False)


class _LiftedWords:
    """The on-list words of all sequences, end to end. They are lifted and written a chunk at a time."""

    def __init__(
        self, lift: TrajLift, recalls: Recalls | Iterable[Recall], arrays: tuple[str, ...], progress: Progress
    ) -> None:
        self.lift = lift
        self.arrays = arrays
        self.progress = progress
        self.done = 0
        sequences = list(recalls)
        # Loose `Recall` objects have no names for their id columns, and their ids may differ in length.
        width = max((len(one.id) for one in sequences), default=0)
        unnamed = ("id",) if width == 1 else tuple(f"id_{k + 1}" for k in range(width))
        self.id_columns = getattr(recalls, "id_columns", unnamed)
        self.ids = [(*one.id, *[""] * (len(self.id_columns) - len(one.id))) for one in sequences]
        self.lengths = np.array([len(one.words) for one in sequences], dtype=np.int64)
        self.sequence = np.repeat(np.arange(len(sequences)), self.lengths)
        starts = self.lengths.cumsum() - self.lengths
        self.position = np.arange(self.lengths.sum()) - starts[self.sequence] + 1
        self.words = [word for one in sequences for word in one.words]
        self.rows = np.array([row for one in sequences for row in one.rows], dtype=np.int64)
        self.pauses = np.concatenate([[], *(one.pauses for one in sequences)])
        self.times = lift.times(self.pauses)
        self.shape = (len(self.words), len(lift.scale_times), len(lift.hierarchy))
        self.scales = scale_names(len(lift.scale_times))
        self.graph = lift.diffusion.graph
        self.method = {"phi": lift.phi_name or "own", "graph": self.graph.source if self.graph else "tree"}

    def chunks(self) -> Iterator[slice]:
        size = max(1, _CHUNK_VALUES // (self.shape[1] * self.shape[2]))
        return (slice(start, start + size) for start in range(0, len(self.words), size))

    def compute(self, name: str, chunk: slice) -> Floats:
        """One array's values for some words, a row per word and scale."""
        words = self.words[chunk]
        values = _ARRAYS[name](self.lift, words, self.times[chunk]).reshape(-1, self.shape[2])
        values = values + 0.0  # this turns -0.0 into 0.0
        self.done += len(words)
        if self.progress:
            self.progress(self.done, len(self.words) * len(self.arrays))
        return values

    def small_arrays(self) -> dict[str, Any]:
        """Everything in the NPZ file other than the embeddings and residuals."""
        lift, h = self.lift, self.lift.hierarchy
        arrays = {
            "format_version": _VERSION,
            "words": h.words,
            "paths": np.array(h.paths, dtype=str).reshape(len(h), h.depth - 1),
            "scales": self.scales,
            "scale_times": lift.scale_times,
            "id_columns": np.array(self.id_columns, dtype=str),
            "ids": np.array(self.ids, dtype=str).reshape(len(self.ids), len(self.id_columns)),
            "lengths": self.lengths,
            "sequence": self.sequence,
            "recalled": np.array(self.words, dtype=str),
            "rows": self.rows,
            "pauses": self.pauses,
            "times": self.times,
            "rho": lift.rho,
            "r": lift.r,
            "p90": lift.p90,
            "cap": np.inf if lift.cap is None else lift.cap,
            **self.method,
        }
        if self.graph:
            arrays |= {"graph_blocks": self.graph.blocks, "graph_distances": self.graph.block_distances}
        return arrays

    def csv_lines(self) -> Iterator[list[str]]:
        """The header, and then the lines of each chunk. A prefix keeps column names from clashing."""
        fixed = ["source_row", "position", "recalled_word", "pause_after_s", "scale_name", "scale_time"]
        fixed += ["modulated_time", "array_name", *(f"{name}_name" for name in self.method)]
        words = self.lift.hierarchy.words
        ids = [f"id:{name}" if name in (*fixed, *words) else name for name in self.id_columns]
        yield [csv_line((*ids, *fixed, *(f"word:{word}" if word in fixed else word for word in words)))]
        scales = [csv_line(pair) for pair in zip(self.scales, self.lift.scale_times.tolist(), strict=True)]
        method = "".join(f",{text}" for text in self.method.values())
        for chunk in self.chunks():
            texts = [_number_lines(self.compute(name, chunk)) for name in self.arrays]
            columns = (self.sequence, self.rows, self.position, self.pauses, self.times)
            lines = []
            for word, sequence, row, position, pause, times in zip(
                self.words[chunk], *(column[chunk].tolist() for column in columns), strict=True
            ):
                start = csv_line((*self.ids[sequence], row, position, word, pause))
                for scale, time in zip(scales, times, strict=True):
                    for name, numbers in zip(self.arrays, texts, strict=True):
                        lines.append(f"{start},{scale},{time!r},{name}{method}{next(numbers)}")
            yield lines


def _number_lines(values: Floats) -> Iterator[str]:
    """Each row as ",a,b,c" at full precision.

    Formatting floats is the slow part of writing. The words of a category share a value, so each distinct
    value is formatted once, and its text is repeated along each run of equal values.
    """
    starts_run = np.ones(values.shape, dtype=bool)
    starts_run[:, 1:] = values[:, 1:] != values[:, :-1]
    distinct, value_of_run = np.unique(values[starts_run], return_inverse=True)
    texts = [f",{value!r}" for value in distinct.tolist()]
    run_lengths = np.diff(np.flatnonzero(starts_run), append=values.size).tolist()
    runs = list(map(operator.mul, map(texts.__getitem__, value_of_run.tolist()), run_lengths))
    row_ends = starts_run.sum(axis=1).cumsum().tolist()
    return ("".join(runs[start:end]) for start, end in zip([0, *row_ends], row_ends, strict=False))
