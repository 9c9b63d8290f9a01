"""Checks a table of similarities, or some word vectors, and turns either into distances from 1 to 3."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from .common.arrays import Floats
from .common.checks import floats
from .common.messages import InputError
from .common.words import fold
from .hierarchy import Hierarchy

_ASYMMETRY = 1e-6  # of the table's range. Less than this is taken for rounding, and averaged away.
_SAME = 1e-12  # of the largest similarity. A smaller range is only rounding.
_MOST_LISTED = 10  # words in a message


def row_words(frame: Any) -> list[str]:
    """The words that name the rows of a DataFrame."""
    if not all(hasattr(frame, name) for name in ("index", "columns", "to_numpy")):
        raise InputError(
            "Expected a DataFrame with words as its index and columns, not {kind}.", kind=type(frame).__name__
        )
    return [str(label).strip() for label in frame.index]


def table_distances(frame: Any, hierarchy: Hierarchy) -> Floats:
    """The distances between a hierarchy's words, from a DataFrame of similarities."""
    words = row_words(frame)
    rows = _positions(words)
    columns = _positions(str(label).strip() for label in frame.columns)
    for key, at in columns.items():
        if key not in rows:
            raise InputError(
                "The similarities are not square: there is a column {word}, but no such row. The same words "
                "must name the rows and the columns.",
                word=_quoted(frame.columns[at]),
            )
    for key, at in rows.items():
        if key not in columns:
            raise InputError(
                "The similarities are not square: there is a row {word}, but no such column. The same words "
                "must name the rows and the columns.",
                word=_quoted(words[at]),
            )
    refuse_missing([word for word in hierarchy.words if fold(word) not in rows], len(hierarchy))
    values = _numbers(frame.to_numpy()[:, [columns[key] for key in rows]], words)
    _check_symmetry(values, words)
    used = [rows[fold(word)] for word in hierarchy.words]
    return scaled(values[np.ix_(used, used)], hierarchy.words)


def vector_distances(vectors: Any, hierarchy: Hierarchy) -> Floats:
    """The distances between a hierarchy's words, from the cosines of their vectors."""
    if isinstance(vectors, Mapping):
        by_key = {fold(str(word)): vector for word, vector in vectors.items()}
        vectors = {word: by_key[fold(word)] for word in hierarchy.words if fold(word) in by_key}
    elif not hasattr(vectors, "index_to_key"):
        raise InputError(
            "Expected word vectors, or a mapping from words to vectors, not {kind}.",
            kind=type(vectors).__name__,
        )
    refuse_missing([word for word in hierarchy.words if word not in vectors], len(hierarchy))
    rows = floats("vectors", [vectors[word] for word in hierarchy.words]).reshape(len(hierarchy), -1)
    largest = abs(rows).max(axis=1, keepdims=True, initial=0.0)
    for word, size in zip(hierarchy.words, largest[:, 0], strict=True):
        if size == 0:
            raise InputError("{word} has a zero vector, which has no direction.", word=repr(word))
        if not np.isfinite(size):
            raise InputError("The vector of {word} is undefined or too large.", word=repr(word))
    rows /= largest  # or the squares of tiny entries would vanish
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return scaled(rows @ rows.T, hierarchy.words)


def refuse_missing(missing: Sequence[str], total: int) -> None:
    """Raise an error that names the words of the list which a graph lacks, if there are any."""
    if missing:
        listed = ", ".join(map(_quoted, missing[:_MOST_LISTED]))
        raise InputError(
            "The graph lacks {count} of the list's {total} words: {words}.",
            count=len(missing),
            total=total,
            words=listed + (", …" if len(missing) > _MOST_LISTED else ""),
        )


def _quoted(value: object) -> str:
    return repr(str(value)[:60])


def _positions(words: Iterable[str]) -> dict[str, int]:
    """The position of each row or column, by the key under which its word is matched."""
    positions: dict[str, int] = {}
    for at, word in enumerate(words):
        if positions.setdefault(fold(word), at) != at:
            raise InputError("The similarities have two rows or two columns for {word}.", word=_quoted(word))
    return positions


def _numbers(cells: Any, words: Sequence[str]) -> Floats:
    """A square array of cells as finite numbers. The diagonal is not read, and repeats another cell."""
    np.fill_diagonal(cells, cells[0, 1])
    try:
        values = cells.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        values = np.vectorize(number_or_nan, otypes=[float])(cells)
    bad = ~np.isfinite(values)
    np.fill_diagonal(bad, False)
    if bad.any():
        row, column = divmod(int(bad.argmax()), len(words))
        place = {"row": _quoted(words[row]), "column": _quoted(words[column])}
        if str(cells[row, column]).strip() in ("", "nan", "None", "<NA>"):
            raise InputError("The similarities have a gap in row {row}, column {column}.", **place)
        raise InputError(
            "The similarity in row {row}, column {column} is {value}, which is not a finite number.",
            value=_quoted(cells[row, column]),
            **place,
        )
    return values


def number_or_nan(cell: Any) -> float:
    """A cell as a number, or NaN if it is none."""
    try:
        return float(cell)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def _check_symmetry(values: Floats, words: Sequence[str]) -> None:
    halves = values / 2  # so that no difference overflows
    differs = abs(halves - halves.T) > _ASYMMETRY * np.ptp(halves)
    if differs.any():
        row, column = divmod(int(differs.argmax()), len(words))
        raise InputError(
            "The similarities are not symmetric: row {row}, column {column} is {value}, but row {column}, "
            "column {row} is {mirrored}.",
            row=_quoted(words[row]),
            column=_quoted(words[column]),
            value=float(values[row, column]),
            mirrored=float(values[column, row]),
        )


def scaled(similarities: Floats, words: Sequence[str]) -> Floats:
    """d = 1 + 2 (s_max − s) / (s_max − s_min), over the pairs of different words."""
    halves = similarities / 4  # so that no sum or difference overflows
    halves = halves + halves.T
    np.fill_diagonal(halves, halves[0, 1])
    least, most = halves.min(), halves.max()
    if most - least <= _SAME * max(abs(least), abs(most)):
        raise InputError(
            "The similarities are constant: every pair has {value:g}, as in row {row}, column {column}. A "
            "graph needs some pairs to be more alike than others.",
            value=float(similarities[0, 1]),
            row=_quoted(words[0]),
            column=_quoted(words[1]),
        )
    return 1 + 2 * ((most - halves) / (most - least))
