"""A file being read, with the choices that its form shows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import trajlift_core as tl
from trajlift_core.files.assembly import HierarchyReading
from trajlift_core.files.parsing import read_table
from trajlift_core.files.recall_columns import KINDS, propose_columns, starts_with_data
from trajlift_core.files.recall_table import read_lines
from trajlift_core.files.source import Upload
from trajlift_core.files.table import Table

from .limits import APP_LIMITS


def _filters(text: str) -> list[str]:
    return [part.strip() for part in text.split(";") if part.strip()]


@dataclass(frozen=True)
class HierarchyDraft:
    """A choice of None is left to detection."""

    file: Upload
    table: Table | None = None
    word: str | None = None
    levels: tuple[str, ...] | None = None
    where: str = ""
    header: bool | None = None
    sheet: str = ""

    def edited(self, form: Mapping[str, Any], shown: "HierarchyReading | None") -> Self:
        """With a form's choices. Columns that the visitor has not touched are detected afresh."""
        header, sheet = {"yes": True, "no": False}.get(form.get("header", "")), form.get("sheet", "").strip()
        levels = tuple(dict.fromkeys(name for key, name in form.items() if key.startswith("level-") and name))
        word = form.get("word") or None
        draft = replace(self, where=form.get("where", ""), header=header, sheet=sheet)
        if (header, sheet) != (self.header, self.sheet):
            return replace(draft, table=None, word=None, levels=None)
        if word != (self.word or (shown and shown.word)):
            return replace(draft, word=word, levels=None)
        return (
            draft
            if shown and self.levels is None and levels == shown.levels
            else replace(draft, levels=levels)
        )

    def read(self) -> HierarchyReading:
        choices: dict[str, Any] = {
            "word": self.word,
            "levels": self.levels,
            "header": self.header,
            "sheet": self.sheet or None,
        }
        return tl.inspect_hierarchy(
            self.table or self.file, where=_filters(self.where), limits=APP_LIMITS, **choices
        )


@dataclass(frozen=True)
class RecallDraft:
    file: Upload
    table: Table
    id: tuple[str, ...]
    word: str
    time: str
    kind: str
    unit: str = "s"
    where: str = ""
    sheet: str = ""

    @classmethod
    def proposed(cls, file: Upload, hierarchy: tl.Hierarchy, sheet: str = "") -> Self:
        """What the columns' names and contents suggest. What a time means is taken only from its name."""
        table = read_table(file, sheet=sheet or None, limits=APP_LIMITS)
        table = table.with_header(not starts_with_data(table, hierarchy))
        ids, word, time, kind = propose_columns(table, hierarchy)
        unit = "ms" if time and time.lower().rstrip(")] ").endswith(("_ms", " ms", "(ms", "[ms")) else "s"
        return cls(file, table, ids, word or "", time or "", kind or "", unit, sheet=sheet)

    def edited(self, form: Mapping[str, Any], hierarchy: tl.Hierarchy) -> Self:
        if (sheet := form.get("sheet", "").strip()) != self.sheet:
            return self.proposed(self.file, hierarchy, sheet)
        ids = tuple(name for key, name in form.items() if key.startswith("id-"))
        draft = replace(
            self, id=ids, **{key: form.get(key, "") for key in ("word", "time", "kind", "unit", "where")}
        )
        # What one column held says nothing about another.
        return replace(draft, kind="") if draft.time != self.time and draft.kind == self.kind else draft

    def read(self, hierarchy: tl.Hierarchy, **options: Any) -> tl.Recalls:
        if self.time and self.kind not in KINDS:
            raise tl.InputError(
                "Say what the column {column} holds: onsets, pauses after each word, or pauses before it.",
                column=repr(self.time),
            )
        options |= {self.kind: self.time} if self.time else {}
        choices: dict[str, Any] = {
            "id": self.id,
            "word": self.word or None,
            "unit": self.unit,
            "where": _filters(self.where),
        }
        return tl.read_recalls(self.table, hierarchy, limits=APP_LIMITS, **choices, **options)


@dataclass(frozen=True)
class TypedRecalls:
    text: str

    def read(self, hierarchy: tl.Hierarchy, *, aliases: Upload | None, several: Any) -> tl.Recalls:
        return read_lines(self.text, hierarchy, aliases=aliases, limits=APP_LIMITS)
