"""A file or typed text, with the choices that its form shows. Reading one changes nothing."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import trajlift_core as tl
from trajlift_core.classifier import Model, load_model
from trajlift_core.files.assembly import HierarchyReading
from trajlift_core.files.hierarchies import read_outline
from trajlift_core.files.names import named
from trajlift_core.files.parsing import read_table
from trajlift_core.files.recall_columns import KINDS, propose_columns, starts_with_data
from trajlift_core.files.recall_table import read_lines
from trajlift_core.files.table import Table
from trajlift_core.summary import step_pauses

from ..state import Dataset
from .limits import APP_LIMITS
from .uploads import File


def _filters(text: str) -> list[str]:
    return [part.strip() for part in text.split(";") if part.strip()]


def _untranslated(text: str, spellings: Mapping[str, str]) -> str:
    """With a built-in list's own word for each Chinese one, which need not have spaces around it."""
    return re.sub("[\u4e00-\u9fff]+", lambda m: f" {spellings[m[0]]} " if m[0] in spellings else m[0], text)


def parse(file: File, sheet: str = "") -> Table:
    return read_table(file.upload, sheet=sheet or None, limits=APP_LIMITS)


@dataclass(frozen=True)
class Draft:
    """``table`` is the file as parsed, if it has been, and is one."""

    file: File
    table: Table | None = None
    typed: bool = False
    where: str = ""
    sheet: str = ""

    def recipe(self) -> dict[str, Any]:
        """As JSON, with each file's id in its place."""
        values = {field.name: getattr(self, field.name) for field in fields(self) if field.name != "table"}
        return {key: {"upload": v.id} if isinstance(v, File) else v for key, v in values.items()}

    @classmethod
    def from_recipe(cls, recipe: Mapping[str, Any], claim: Callable[[str], File]) -> Self:
        values: dict[str, Any] = {
            key: claim(v["upload"]) if isinstance(v, dict) else tuple(v) if isinstance(v, list) else v
            for key, v in recipe.items()
        }
        return cls(**values)


@dataclass(frozen=True)
class HierarchyDraft(Draft):
    """A choice of None is left to detection. A saved model counts, because it brings its hierarchy."""

    word: str | None = None
    levels: tuple[str, ...] | None = None
    header: bool | None = None
    is_model: bool = False

    def edited(self, form: Mapping[str, Any], shown: HierarchyReading | None) -> Self:
        """With a form's choices. Columns that the visitor has not touched are detected afresh."""
        header, sheet = {"yes": True, "no": False}.get(form.get("header", "")), form.get("sheet", "").strip()
        levels = tuple(dict.fromkeys(name for key, name in form.items() if key.startswith("level-") and name))
        word = form.get("word") or None
        draft = replace(self, where=form.get("where", ""), header=header, sheet=sheet)
        if (header, sheet) != (self.header, self.sheet):
            return replace(draft, table=None, word=None, levels=None)
        if word != (self.word or (shown and shown.word)):
            return replace(draft, word=word, levels=None)
        untouched = self.levels is None and levels == (shown.levels if shown else ())
        return draft if untouched else replace(draft, levels=levels)

    def read(self) -> tuple[HierarchyReading, Model | None]:
        if self.is_model:
            model = load_model(self.file.upload, limits=APP_LIMITS)
            return HierarchyReading(model.hierarchy, (), {}), model
        if self.typed:
            return read_outline(self.file.text, limits=APP_LIMITS), None
        choices: dict[str, Any] = {"word": self.word, "levels": self.levels, "header": self.header}
        choices |= {"sheet": self.sheet or None, "where": _filters(self.where)}
        source = self.file.upload if self.table is None else self.table
        return tl.inspect_hierarchy(source, limits=APP_LIMITS, **choices), None


@dataclass(frozen=True)
class RecallDraft(Draft):
    """Until the visitor has ``chosen``, the columns are proposed afresh for each hierarchy."""

    aliases: File | None = None
    chosen: bool = False
    header: bool = True
    id: tuple[str, ...] = ()
    participant: str = ""
    word: str = ""
    time: str = ""
    kind: str = ""
    unit: str = "s"

    def proposed_for(self, hierarchy: tl.Hierarchy) -> Self:
        """What the columns' names and contents suggest. What a time means is taken only from its name."""
        if self.typed:
            return self
        table = parse(self.file, self.sheet) if self.table is None else self.table
        if self.chosen:
            return replace(self, table=table.with_header(self.header))
        table = table.with_header(header := not starts_with_data(table, hierarchy))
        ids, word, time, kind = propose_columns(table, hierarchy)
        unit = "ms" if time and time.lower().rstrip(")] ").endswith(("_ms", " ms", "(ms", "[ms")) else "s"
        participant = next(iter((*named(table.columns, "participant"), *ids)), "")
        columns: dict[str, Any] = {"word": word or "", "time": time or "", "kind": kind or "", "unit": unit}
        return replace(self, table=table, header=header, id=ids, participant=participant, **columns)

    def edited(self, form: Mapping[str, Any]) -> Self:
        if (sheet := form.get("sheet", "").strip()) != self.sheet:
            return replace(self, sheet=sheet, table=None, chosen=False, where="")
        ticked = [name for key, name in form.items() if key.startswith("id-")]
        ids = tuple(dict.fromkeys([*(name for name in self.id if name in ticked), *ticked]))
        choices = {key: form.get(key, "") for key in ("participant", "word", "time", "kind", "unit", "where")}
        draft = replace(self, chosen=True, id=ids, **choices)
        # What one column held says nothing about another.
        return replace(draft, kind="") if draft.time != self.time and draft.kind == self.kind else draft

    def read(self, home: Dataset, several: Iterable[str]) -> tl.Recalls:
        hierarchy = home.hierarchy
        options: dict[str, Any] = {"aliases": self.aliases and self.aliases.upload, "limits": APP_LIMITS}
        if self.typed:
            recalls = read_lines(_untranslated(self.file.text, home.spellings()), hierarchy, **options)
        elif self.time and self.kind not in KINDS:
            raise tl.InputError(
                "Say what the column {column} holds: onsets, pauses after each word, or pauses before it.",
                column=repr(self.time),
            )
        else:
            options |= {self.kind: self.time} if self.time else {}
            options |= {"id": self.id, "word": self.word or None, "unit": self.unit, "several": several}
            recalls = tl.read_recalls(self.table, hierarchy, where=_filters(self.where), **options)
        if not recalls.lengths.any():
            raise tl.InputError(
                "None of these words is on the current list. Load their hierarchy, and they will follow."
            )
        step_pauses(recalls, participant=self.participant)  # refuses one that changes inside a sequence
        return recalls
