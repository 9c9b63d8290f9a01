"""Writing a table for gensim and for the Embedding Projector."""

import re

from ..common.arrays import Floats
from ..common.atomic import Target, open_target
from ..common.messages import InputError
from ..hierarchy import Hierarchy
from .table import WordVectors


def write_word2vec(table: WordVectors, target: Target) -> None:
    """Write vectors as word2vec text in UTF-8, which gensim and `read_vectors` read.

    Args:
        table: The vectors. White space in a word is written as ``_``.
        target: A path or a binary stream.
    """
    keys = _keys(table)
    with open_target(target) as file:
        file.write(f"{len(table)} {table.vector_size}\n".encode())
        for key, row in zip(keys, table.vectors, strict=True):
            file.write(f"{key} {_numbers(row, ' ')}\n".encode())


def write_projector(
    table: WordVectors, vectors: Target, metadata: Target, *, hierarchy: Hierarchy | None = None
) -> None:
    """Write the two TSV files of TensorFlow's Embedding Projector.

    Args:
        table: The vectors.
        vectors: A path or a binary stream for the numbers.
        metadata: A path or a binary stream for the words.
        hierarchy: If given, the metadata gets a column for each level of groups, to colour the points by.
    """
    rows = [[key] for key in _keys(table)]
    if hierarchy and hierarchy.depth > 1:
        for row, word in zip(rows, table, strict=True):
            path = hierarchy.paths[hierarchy.index(word)] if word in hierarchy else ()
            row += [" ".join(" / ".join(path[:k]).split()) for k in range(hierarchy.depth - 1, 0, -1)]
        # The Projector takes a header only if there are several columns.
        rows.insert(0, ["word", "category", *(f"level {k}" for k in range(2, hierarchy.depth))])
    with open_target(vectors) as numbers, open_target(metadata) as labels:
        numbers.writelines((_numbers(row, "\t") + "\n").encode() for row in table.vectors)
        labels.writelines(("\t".join(row) + "\n").encode() for row in rows)


def _keys(table: WordVectors) -> list[str]:
    """Each word as it is written, with ``_`` for its white space. No two may become the same."""
    keys: dict[str, str] = {}
    for word in table:
        key = re.sub(r"\s+", "_", word.strip() or word)
        first = keys.setdefault(key, word)
        if first != word:
            raise InputError(
                "{first} and {second} would both be written as {key}.",
                first=repr(first),
                second=repr(word),
                key=repr(key),
            )
    return list(keys)


def _numbers(row: Floats, separator: str) -> str:
    """A row as text, with nine digits to a number. That loses nothing for a reader that holds float32."""
    return separator.join(map("{:.9g}".format, row.tolist()))
