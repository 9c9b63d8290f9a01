"""Where the table is in a grid of cells: below titles and comments, and above footnotes."""

import re
import statistics
from collections.abc import Container, Iterable, Sequence

from ..words import fold
from .names import familiar

_COMMENT = re.compile(r"\s*(```|#(?!\d|N/A|[A-Z/0]+[!?]))")  # "#1" and spreadsheet errors are data
_UNIT = re.compile(r"[(\[].{1,12}[)\]]|m?s|m?sec|(milli)?seconds|毫?秒|-|", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?totals?:?( [-\d.,]+)*|[合总總][计計]( [-\d.,]+)*", re.IGNORECASE)


def is_comment(cell: str) -> bool:
    return _COMMENT.match(cell) is not None


def is_units(cells: Sequence[str]) -> bool:
    """Whether a row below the header gives units, such as "(s)"."""
    return len(cells) > 1 and any(cells) and all(map(_UNIT.fullmatch, cells))


def is_survey_header(header: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether a row is one of those that Qualtrics puts under the header: the questions, or their ids."""
    again = (a != b and fold(a) == fold(b) and familiar(a) for a, b in zip(header, cells, strict=True))
    return cells[0].startswith('{"ImportId"') or any(again)


def is_total(cells: Sequence[str]) -> bool:
    """Whether a last row sums the table up."""
    return len(cells) > 1 and _TOTAL.fullmatch(" ".join(filter(None, cells))) is not None


def lacks_corner(header: list[str], below: list[list[str]]) -> bool:
    """Whether the rows begin with row names that the header leaves out, as R writes them."""
    rows = [cells for cells in below if any(cells)]
    numbered = all(len(cells) == len(header) + 1 and cells[0] == str(at) for at, cells in enumerate(rows, 1))
    return numbered and len(rows) > 1


def extent(cells: Sequence[str]) -> int:
    """The number of cells up to the last one that is filled."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def first_row(head: list[list[str]]) -> int | None:
    """The position of the header, or of the first row of a table that has none."""
    filled = {at: count for at, cells in enumerate(head) if (count := sum(bool(c.strip()) for c in cells))}
    rows = [at for at in filled if not is_comment(head[at][0])]
    if not rows:
        return None
    usual = statistics.median_low(extent(head[at]) for at in rows)
    least = 2 if 2 * sum(filled[at] > 1 for at in rows) >= len(rows) else 1
    wide = [at for at in rows if extent(head[at]) >= usual and filled[at] >= least] or rows

    def names(at: int) -> int:
        return sum(map(familiar, head[at][:200]))

    first = wide[0]
    for at in [at for at in rows[:30] if filled[at] > 1 and names(at) > 1]:
        # Two known names make a header, even one that is short or lies below a wide title.
        if names(at) > names(first) and (at < first or at - 1 not in filled or names(at) == filled[at]):
            first = at
    above = first - 1
    if above in filled and above not in rows and extent(head[above]) >= usual:
        commented = head[above][0].strip() == "#" or all(len(cell.split()) <= 2 for cell in head[above])
        if commented and names(above) > names(first):  # "# word,category", as numpy writes it
            return above
    return first


def is_data(
    first: list[str], below: list[list[str]], known: Container[str], mentioned: Iterable[str]
) -> bool:
    """Whether the first row of recalls is like those below it, and no header."""
    first, below = [cell.strip() for cell in first], [cells for cells in below if any(cells)]
    if {fold(name) for name in mentioned if not name.isdigit()} & set(map(fold, first)):
        return False
    words = sum(cell in known for cell in first)
    names = sum(familiar(cell) and cell not in known for cell in first)
    if (names and names >= words) or first in ([*map(str, range(k, k + len(first)))] for k in (0, 1)):
        return False
    pairs = list(zip(first, map(str.strip, below[0] if below else ()), strict=False))
    return words > 0 or any((a[:1].isdigit() and b[:1].isdigit()) or a == b != "" for a, b in pairs)
