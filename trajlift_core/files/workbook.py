"""An xlsx sheet as one list of cells per row."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from ..messages import InputError, Message
from .names import is_usual_column_name
from .source import Limits, Upload
from .table import UNSAVED, short_list

_MOST_TIMES_LIMIT = 10  # a workbook may unpack to this many times the limit on a file's size
_MOST_TIMES_OWN_SIZE = 200  # and to this many times its own size; real sheets shrink about tenfold
# In a sheet's XML, a cell that has a formula but no value. The group is the cell's address, such as B7.
_UNSAVED_FORMULA = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def records(file: Upload, sheet: str | None, limits: Limits, notes: list[Message]) -> Iterator[list[str]]:
    """Every row of the named sheet, or of the first that holds a table. Formulas give their saved values."""
    import openpyxl

    try:
        _check_unpacked_size(file, limits)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
        chosen = _choose_sheet(book, file.name, sheet, notes)
        unsaved = _unsaved_formulas(chosen)
        if unsaved:
            notes.append(Message("Formulas have no saved values in rows {rows}.", rows=short_list(unsaved)))
        cells_read = 0
        for number, row in enumerate(chosen.values, start=1):
            cells_read += len(row)
            limits.check_table(file.name, number, cells_read // number)
            unsaved_here = unsaved.get(number, ())
            yield [UNSAVED if at in unsaved_here else cell_text(value) for at, value in enumerate(row)]
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails with whatever its zip or XML parser raises
        raise InputError(
            "{name} is not a readable xlsx workbook ({cause}).", name=file.name, cause=str(error)[:100]
        ) from None


def _check_unpacked_size(file: Upload, limits: Limits) -> None:
    """Refuse a small file that would unpack to fill the memory."""
    with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
    limit = min(_MOST_TIMES_LIMIT * limits.size, max(_MOST_TIMES_OWN_SIZE * len(file.data), 10 * 2**20))
    if unpacked > limit:
        raise InputError(
            "{name} unpacks to {size:,.0f} MB, over its limit of {limit:,.0f} MB. Save it as CSV.",
            name=file.name,
            size=unpacked / 2**20,
            limit=limit / 2**20,
        )


def _unsaved_formulas(sheet: Any) -> dict[int, list[int]]:
    """Find the formulas that have no saved value. Gives their column indices by row number.

    openpyxl gives None for such a cell, as it does for an empty one. The only public way to tell them apart
    is to parse the whole workbook again for its formulas, so this searches the sheet's XML instead.
    `_get_source` is private, which is why pyproject.toml gives openpyxl an upper bound.
    """
    from openpyxl.utils import coordinate_to_tuple

    unsaved: dict[int, list[int]] = {}
    for found in _UNSAVED_FORMULA.finditer(sheet._get_source().read()):
        row, column = coordinate_to_tuple(found[1].decode())
        unsaved.setdefault(row, []).append(column - 1)
    return unsaved


def _choose_sheet(book: Any, name: str, wanted: str | None, notes: list[Message]) -> Any:
    """The sheet with the ``wanted`` title, or else the first of those that look most like a table."""
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # the stated size is often wrong
    titles = ", ".join(repr(sheet.title) for sheet in book.worksheets)
    if wanted is not None:
        for sheet in book.worksheets:
            if sheet.title.casefold() == wanted.casefold():
                return sheet
        raise InputError(
            "{name} has no sheet {sheet}. Its sheets are {sheets}.",
            name=name,
            sheet=repr(wanted),
            sheets=titles,
        )

    def signs_of_a_table(sheet: Any) -> tuple[bool, ...]:
        """The most important sign comes first."""
        rows = [
            [cell for cell in row if cell is not None]
            for row in sheet.iter_rows(max_row=30, values_only=True)
        ]
        with_several_cells = [row for row in rows if len(row) > 1]
        has_usual_name = any(is_usual_column_name(str(cell)) for row in with_several_cells for cell in row)
        return any(rows), sheet.sheet_state == "visible", len(with_several_cells) > 1, has_usual_name

    chosen = max(book.worksheets, key=signs_of_a_table)
    if len(book.worksheets) > 1:
        notes.append(Message("Read the sheet {sheet}, of {sheets}.", sheet=repr(chosen.title), sheets=titles))
    return chosen


def cell_text(value: object) -> str:
    """A workbook's or DataFrame's cell as text. 3.0 becomes "3", so that ids and filters match."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds()!r} s"
    return "" if value is None else str(value)
