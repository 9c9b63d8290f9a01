"""Finding the table in a grid of cells: below any titles and comments, and above any totals and footnotes."""

import re
import statistics
from collections.abc import Container, Iterable, Sequence

from ...common.words import fold
from .names import QUALTRICS_LOOP, is_usual_column_name
from .times import UNITS

_COMMENT = re.compile(r"\s*(```|#(?!\d|N/A|[A-Z/0]+[!?]))")  # "#1" and spreadsheet errors are data
_UNIT = re.compile(rf"[(\[].{{1,12}}[)\]]|{UNITS}|-|", re.IGNORECASE)
# Gorilla's "END OF FILE", a database's "(12 rows)", and the like.
_CLOSING_LINE = re.compile(
    r"\W*(end[ _]of[ _]\w+( \w+)?|eof|\d+ (rows?|records?)( \w+)?)\W*|[^\w\s]+ ?end ?\W+", re.IGNORECASE
)
_TOTAL = re.compile(r"(grand )?totals?:?( [-\d.,]+)*|[合总總][计計]( [-\d.,]+)*", re.IGNORECASE)


def is_comment(cell: str) -> bool:
    """Whether a row's first cell starts a comment, with "#" or a Markdown fence."""
    return _COMMENT.match(cell) is not None


def is_units(cells: Sequence[str]) -> bool:
    """Whether a row below the header gives units, such as "(s)"."""
    return len(cells) > 1 and any(cells) and all(map(_UNIT.fullmatch, cells))


def is_survey_header(header: Sequence[str], cells: Sequence[str]) -> bool:
    """Whether a row is one of those that Qualtrics puts under the header: the questions, or their ids."""
    # The row of questions repeats some names in another spelling, such as "Response ID" for "ResponseId".
    respells_a_name = any(
        name != cell and fold(name) == fold(cell) and is_usual_column_name(name)
        for name, cell in zip(header, cells, strict=True)
    )
    return cells[0].startswith('{"ImportId"') or respells_a_name


def is_total(cells: Sequence[str]) -> bool:
    """Whether a last row sums the table up."""
    return len(cells) > 1 and _TOTAL.fullmatch(" ".join(filter(None, cells))) is not None


def is_closing_line(cell: str) -> bool:
    """Whether a cell says that the file ends there."""
    return len(cell) < 60 and _CLOSING_LINE.fullmatch(" ".join(cell.split())) is not None


def has_unnamed_row_numbers(header: list[str], below: list[list[str]]) -> bool:
    """Whether each row starts with its number, for which the header has no cell, as in a table from R."""
    rows = [cells for cells in below if any(cells)]
    numbered = all(len(cells) == len(header) + 1 and cells[0] == str(at) for at, cells in enumerate(rows, 1))
    return numbered and len(rows) > 1


def find_header_without_corner(head: list[list[str]]) -> int | None:
    """The index of a square table's header that has no cell above the names of the rows, as R writes it."""
    for at, header in enumerate(head[:30]):
        names, rows = set(map(fold, header)), [cells for cells in head[at + 1 : at + 4] if any(cells)]
        is_short = all(len(cells) == len(header) + 1 and fold(cells[0]) in names for cells in rows)
        if is_short and len({cells[0] for cells in rows}) == 3 and all(header):
            return at
    return None


def filled_width(cells: Sequence[str]) -> int:
    """The number of cells up to the last one that is filled."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def find_table_start(head: list[list[str]]) -> int | None:
    """Find the header among a file's opening rows, or the first row of a table that has no header.

    Returns:
        Its index, or None if all the rows are empty or comments.
    """
    counts = [sum(bool(cell.strip()) for cell in cells) for cells in head]
    filled = {at: count for at, count in enumerate(counts) if count}  # the filled cells of each row with any
    rows = [at for at in filled if not is_comment(head[at][0])]
    if not rows:
        return None

    # Titles are narrower than the table, so take the first row of the usual width.
    usual_width = statistics.median_low(filled_width(head[at]) for at in rows)
    has_several_columns = 2 * sum(filled[at] > 1 for at in rows) >= len(rows)
    least_filled = 2 if has_several_columns else 1
    full_rows = (at for at in rows if filled_width(head[at]) >= usual_width and filled[at] >= least_filled)
    start = next(full_rows, rows[0])

    def usual_names(at: int) -> int:
        return sum(map(is_usual_column_name, head[at][:200]))

    # Two usual column names make a header, even one that is short or lies below a wide title.
    for at in rows[:30]:
        if filled[at] > 1 and usual_names(at) > max(1, usual_names(start)):
            follows_empty_row = at - 1 not in filled
            if at < start or follows_empty_row or usual_names(at) == filled[at]:
                start = at

    # A square table may name its rows in its last column. Its header then looks short, like a title.
    above = start - 1
    if above in rows and filled[above] == usual_width - 1:
        last_cells = {fold(head[at][-1]) for at in rows if at >= start} - {""}
        if len(last_cells) > 2 and last_cells <= set(map(fold, head[above])):
            return above

    # The header may be written as a comment, as in "# word,category" from numpy.
    if above in filled and above not in rows and filled_width(head[above]) >= usual_width:
        reads_as_names = head[above][0].strip() == "#" or all(len(cell.split()) <= 2 for cell in head[above])
        is_sentence = filled_width(head[above]) > usual_width + 2  # which spaces have split into cells
        if reads_as_names and not is_sentence and usual_names(above) > usual_names(start):
            return above
    return start


def first_row_is_data(
    first: list[str], below: list[list[str]], known: Container[str], mentioned: Iterable[str]
) -> bool:
    """Whether the first row of a recall table is data, like the rows ``below`` it, and not a header.

    ``known`` are the words of the list, and ``mentioned`` the columns that the user's options name.
    """
    first = [cell.strip() for cell in first]
    if {fold(name) for name in mentioned if not name.isdigit()} & set(map(fold, first)):
        return False
    words = sum(cell in known for cell in first)
    second = [cell.strip() for cell in next((cells for cells in below if any(cells)), [])]
    # A name that recurs just below itself, as that of a tier does, is a value and names no column.
    recurring = {
        upper for upper, lower in zip(first, second, strict=False) if fold(upper).strip(".") == fold(lower)
    }
    if recurring.issuperset(first):  # the header is written twice
        recurring = set()
    usual_names = sum(
        is_usual_column_name(cell) and cell not in known and cell not in recurring for cell in first
    )
    if usual_names and usual_names >= words:
        return False
    column_numbers = [str(number) for number in range(len(first) + 1)]
    if first in (column_numbers[:-1], column_numbers[1:]):  # a header of 0, 1, 2 or of 1, 2, 3
        return False
    if words:
        return True
    if any(map(QUALTRICS_LOOP.fullmatch, first)):
        return False
    # With no other sign, it is data if some cell and the one below are both numbers, or are equal.
    return any(
        (upper[:1].isdigit() and lower[:1].isdigit()) or (upper != "" and upper == lower)
        for upper, lower in zip(first, second, strict=False)
    )
