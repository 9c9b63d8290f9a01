"""An xlsx sheet as one list of cells per row."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from ...common.messages import InputError, Message
from ..source import Limits, Upload
from .names import is_usual_column_name
from .table import UNSAVED, short_list

_MOST_TIMES_LIMIT = 10  # a workbook may unpack to this many times the limit on a file's size
_MOST_TIMES_OWN_SIZE = 200  # and to this many times its own size; real sheets shrink about tenfold


def records(file: Upload, sheet: str | None, limits: Limits, notes: list[Message]) -> Iterator[list[str]]:
    """Every row of the named sheet, or of the first that holds a table. Formulas give their saved values."""
    try:
        _check_unpacked_size(file, limits)
        chosen = _choose_sheet(_open(file, data_only=True), file.name, sheet, notes)
        unsaved_rows = []
        cells_read = 0
        for number, cells in enumerate(_texts(chosen, file), start=1):
            cells_read += len(cells)
            limits.check_table(file.name, number, cells_read // number)
            if UNSAVED in cells:
                unsaved_rows.append(number)
            yield cells
        if unsaved_rows:
            notes.append(
                Message("Formulas have no saved values in rows {rows}.", rows=short_list(unsaved_rows))
            )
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


def _open(file: Upload, *, data_only: bool) -> Any:
    """The workbook, with the saved values of its formulas if ``data_only``, or else with the formulas."""
    import openpyxl

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=data_only)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # the stated size is often wrong
    return book


def _texts(sheet: Any, file: Upload) -> Iterator[list[str]]:
    """The texts of each row. A formula that has no saved value gives `UNSAVED`.

    Such a cell looks empty, so a second copy of the sheet is read for its formulas. That doubles the time,
    and is done only as far as the last row with a cell that the file names but leaves without a value.
    """
    from openpyxl.cell.read_only import EMPTY_CELL

    formula_rows = _numbered_rows_with_formulas(file, sheet.title)
    for number, row in enumerate(sheet.rows):
        texts = [cell_text(cell.value) for cell in row]
        # A formula whose result is "" has the type "str".
        blanks = [
            at
            for at, cell in enumerate(row)
            if cell.value is None and cell is not EMPTY_CELL and cell.data_type != "str"
        ]
        if blanks:
            formulas = next(cells for other, cells in formula_rows if other == number)
            for at in blanks:
                texts[at] = UNSAVED if formulas[at].data_type == "f" else ""
        yield texts


def _numbered_rows_with_formulas(file: Upload, title: str) -> Iterator[tuple[int, Any]]:
    yield from enumerate(_open(file, data_only=False)[title].rows)


def _choose_sheet(book: Any, name: str, wanted: str | None, notes: list[Message]) -> Any:
    """The sheet with the ``wanted`` title, or else the first of those that look most like a table."""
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
