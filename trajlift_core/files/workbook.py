"""An xlsx sheet as one list of cells per row."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from ..messages import InputError, Message
from .names import familiar
from .source import Limits, Upload
from .table import UNSAVED, listed

_UNPACKED = 10  # times the size limit
_MOST_PACKED = 200  # real sheets shrink about tenfold
# openpyxl gives a formula or its value, never both, and None for an empty cell too.
_UNSAVED_FORMULA = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>'
)


def records(file: Upload, sheet: str | None, limits: Limits, notes: list[Message]) -> Iterator[list[str]]:
    """Every row of the named sheet, or of the first that holds a table. Formulas give their saved values."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limit = min(_UNPACKED * limits.size, max(_MOST_PACKED * len(file.data), 10 * 2**20))
        if unpacked > limit:
            raise InputError(
                "{name} unpacks to {size:,.0f} MB, over its limit of {limit:,.0f} MB. Save it as CSV.",
                name=file.name,
                size=unpacked / 2**20,
                limit=limit / 2**20,
            )
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
        cells, chosen = 0, _choose(book, file.name, sheet, notes)
        unsaved: dict[int, list[int]] = {}
        for found in _UNSAVED_FORMULA.finditer(chosen._get_source().read()):
            down, across = openpyxl.utils.coordinate_to_tuple(found[1].decode())
            unsaved.setdefault(down, []).append(across - 1)
        if unsaved:
            notes.append(Message("Formulas have no saved values in rows {rows}.", rows=listed(unsaved)))
        for number, row in enumerate(chosen.values, start=1):
            cells += len(row)
            limits.check_table(file.name, number, cells // number)
            yield [UNSAVED if at in unsaved.get(number, ()) else cell_text(v) for at, v in enumerate(row)]
    except InputError:
        raise
    except Exception as error:  # a damaged workbook fails with whatever its zip or XML parser raises
        raise InputError(
            "{name} is not a readable xlsx workbook ({cause}).", name=file.name, cause=str(error)[:100]
        ) from None


def _choose(book: Any, name: str, wanted: str | None, notes: list[Message]) -> Any:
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

    def promise(sheet: Any) -> tuple[bool, ...]:
        rows = [
            [cell for cell in row if cell is not None]
            for row in sheet.iter_rows(max_row=30, values_only=True)
        ]
        wide = [row for row in rows if len(row) > 1]
        headed = any(familiar(str(cell)) for row in wide for cell in row)
        return any(rows), sheet.sheet_state == "visible", len(wide) > 1, headed

    chosen = max(book.worksheets, key=promise)
    if len(book.worksheets) > 1:
        notes.append(Message("Read the sheet {sheet}, of {sheets}.", sheet=repr(chosen.title), sheets=titles))
    return chosen


def cell_text(value: object) -> str:
    """A typed cell as text. Whole numbers lose their ".0", so that ids and filters match."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, datetime.timedelta):
        return f"{value.total_seconds()!r} s"
    return "" if value is None else str(value)
