"""A JSON or YAML list of records, such as ``[{"word": "cat", "category": "pets"}, …]``, as a table."""

from typing import Any

from ...common.messages import InputError
from ..source import Limits
from .names import is_usual_column_name
from .nested import contents, is_mapping
from .table import Table

_Record = dict[str, Any]  # the parsed value of each field, by the field's name


def records_table(name: str, tree: Any, limits: Limits) -> Table | None:
    """The table with a row per record and a column per field, or None if the tree holds no list of records.

    The list may stand under a key, as in ``{"words": […]}``. If there are lists under several keys, those
    keys go into the columns "level 1", "level 2" and so on. Rows are numbered by record, from 1.
    """
    lists = _lists_of_records(name, tree, limits)
    if not lists:
        return None
    rows: list[dict[str, str]] = []
    characters = 0
    for path, records in lists:
        levels = {f"level {at}": key for at, key in enumerate(path, start=1)} if len(lists) > 1 else {}
        for record in records:
            cells = {field: _cell(name, field, node) for field, node in record.items()}
            characters += sum(map(len, cells.values()))
            limits.check_size(name, characters)
            rows.append(levels | cells)
    fields = dict.fromkeys(field for row in rows for field in row)
    limits.check_table(name, len(rows) + 1, len(fields))
    columns = {field: [row.get(field, "") for row in rows] for field in fields}
    return Table.of(name, columns, range(len(rows) + 1), has_field_names=True)


def _lists_of_records(name: str, tree: Any, limits: Limits) -> list[tuple[tuple[str, ...], list[_Record]]]:
    """Each list of records with the keys that lead to it. There are none if the tree also lists words."""
    found = []
    visited = fields = 0  # YAML aliases can make a small file endless, so the work is counted
    waiting: list[tuple[tuple[str, ...], Any]] = [((), tree)]
    while waiting:
        path, node = waiting.pop()
        visited += 1
        if len(path) > limits.levels or visited > limits.words:
            return []
        if is_mapping(node):
            waiting += [((*path, key), child) for key, child in reversed(_record(node).items())]
        elif isinstance(items := contents(node), list) and items:
            if not all(map(is_mapping, items)):
                return []
            fields += sum(len(contents(item)) for item in items)
            limits.check_table(name, 1, fields)
            found.append((path, [_record(item) for item in items]))
    return found if _are_records([record for _, records in found for record in records]) else []


def _record(mapping: Any) -> _Record:
    return {key.strip(): node for raw, node in contents(mapping) if isinstance(key := contents(raw), str)}


def _are_records(mappings: list[_Record]) -> bool:
    """Whether mappings describe one thing each, with the same fields. The keys of groups do not recur so."""
    if len(mappings) < 2:
        return False
    in_most = [
        field
        for field in mappings[0]
        if 10 * sum(isinstance(contents(one.get(field)), str) for one in mappings) > 9 * len(mappings)
    ]
    return bool(in_most) and (max(map(len, mappings)) > 1 or is_usual_column_name(in_most[0]))


def _cell(name: str, field: str, node: Any) -> str:
    """A field's value as the text of a cell. A list becomes its items with commas between them."""
    value = contents(node)
    if is_mapping(node) or value is None:
        return ""
    if not isinstance(value, list):
        return str(value).strip()
    items = [contents(item) for item in value]
    if any(isinstance(item, list) for item in items):
        raise InputError(
            "The field {field} of {name} holds further records. Write one record for each word, or nest "
            "the groups by their names.",
            field=repr(field),
            name=name,
        )
    return ", ".join(str(item).strip() for item in items if item is not None)
