"""A file or typed text, with the choices that its form shows. Reading one changes nothing."""

import contextlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

import trajlift_core as tl
from trajlift_core.analysis.summary import step_pauses
from trajlift_core.classifier import Model, load_model
from trajlift_core.files.assembly import HierarchyReading
from trajlift_core.files.hierarchies import read_outline
from trajlift_core.files.names import named
from trajlift_core.files.parsing import read_table
from trajlift_core.files.recall_columns import KINDS, one_word_per_row, propose_time
from trajlift_core.files.recall_table import open_recalls, read_lines
from trajlift_core.files.sequences import choose_ids
from trajlift_core.files.table import Table
from trajlift_core.matching import Matcher

from ..state import Dataset
from .inbox import File
from .limits import APP_LIMITS

_DERIVED = ("table", "columns")


def _filters(text: str) -> list[str]:
    return [part.strip() for part in text.split(";") if part.strip()]


def _untranslated(text: str, spellings: Mapping[str, str]) -> str:
    """With a built-in list's own word for each Chinese one, which need not have spaces around it."""
    return re.sub("[\u4e00-\u9fff]+", lambda m: f" {spellings[m[0]]} " if m[0] in spellings else m[0], text)


def _to_json(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_to_json(item) for item in value]
    return {"upload": value.id} if isinstance(value, File) else value


def _from_json(value: Any, take_file: Callable[[str], File]) -> Any:
    if isinstance(value, list):
        return tuple(_from_json(item, take_file) for item in value)
    return take_file(value["upload"]) if isinstance(value, dict) else value


@dataclass(frozen=True)
class Draft:
    """A file with the choices in its form. ``table`` is the parsed file, once it has been read as a table."""

    file: File
    table: Table | None = None
    typed: bool = False
    where: str = ""
    sheet: str = ""
    encoding: str = ""
    header: bool | None = None
    layout: str = ""

    def parse(self) -> Table:
        return read_table(self.file.upload, **self._opening())

    def _opening(self) -> dict[str, Any]:
        return {"sheet": self.sheet or None, "encoding": self.encoding or None, "limits": APP_LIMITS}

    def _reopened(self, form: Mapping[str, Any], *more: str) -> Self | None:
        """With the form's choices for the file as a whole, if any has changed."""
        choices: dict[str, Any] = {
            key: form.get(key, "").strip() for key in ("sheet", "encoding", "layout", *more)
        }
        choices["header"] = {"yes": True, "no": False}.get(form.get("header", ""))
        same = all(getattr(self, key) == value for key, value in choices.items())
        return None if same else replace(self, table=None, **choices)

    def as_json(self) -> dict[str, Any]:
        """As JSON, with each file's id in its place."""
        values = {
            field.name: getattr(self, field.name) for field in fields(self) if field.name not in _DERIVED
        }
        return {key: _to_json(value) for key, value in values.items()}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], take_file: Callable[[str], File]) -> Self:
        values = {key: _from_json(value, take_file) for key, value in saved.items()}
        if not isinstance(aliases := values.get("aliases", ()), tuple):
            # A page that was opened before the server was upgraded holds one alias table, or None.
            values["aliases"] = (aliases,) if aliases else ()
        return cls(**values)


@dataclass(frozen=True)
class HierarchyDraft(Draft):
    """A hierarchy's file, or a saved model, which brings its hierarchy. A choice of None is detected.

    Attributes:
        unconfirmed: Whether the list can be read, but waits for the visitor to confirm or discard it.
        unmatched: For such a list, whether it still fails to match the recalls, which may have changed since.
    """

    word: str | None = None
    levels: tuple[str, ...] | None = None
    is_model: bool = False
    unconfirmed: bool = False
    unmatched: bool = False

    @property
    def card(self) -> str:
        return "model" if self.is_model else "hierarchy"

    def edited(self, form: Mapping[str, Any], shown: HierarchyReading | None) -> Self:
        """With a form's choices. Columns that the visitor has not touched are detected afresh."""
        levels = tuple(dict.fromkeys(name for key, name in form.items() if key.startswith("level-") and name))
        word = form.get("word") or None
        draft = replace(self, where=form.get("where", ""))
        if reopened := draft._reopened(form):
            return replace(reopened, word=None, levels=None)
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
        choices |= self._opening() | {"where": _filters(self.where), "layout": self.layout or None}
        source = self.file.upload if self.table is None else self.table
        return tl.inspect_hierarchy(source, **choices), None


@dataclass(frozen=True)
class RecallDraft(Draft):
    """A file of recalls with the choices in its form.

    Until the visitor has ``chosen``, the columns are proposed afresh for each hierarchy.

    ``columns`` are those that the table has once each word has its row. ``aliases`` are the alias tables, in
    the order in which they were opened.
    """

    aliases: tuple[File, ...] = ()
    chosen: bool = False
    columns: tuple[str, ...] = ()
    id: tuple[str, ...] = ()
    participant: str = ""
    word: str = ""
    time: str = ""
    kind: str = ""
    unit: str = "s"
    tier: str = ""
    ignore: str = ""
    switch: str = "first"

    def proposed_for(self, hierarchy: tl.Hierarchy) -> Self:
        """What the columns' names and contents suggest. What a time means is taken only from its name."""
        if self.typed:
            return self
        known, table, word = Matcher(hierarchy), self.table, ""
        if table is None or not self.chosen:
            table = open_recalls(
                self.file.uploads, known, header=self.header, tier=self.tier or None, **self._opening()
            )
        long = table
        with contextlib.suppress(tl.InputError):  # reading says what is wrong
            long, word = one_word_per_row(table, known, self._word(), self.layout or None, ())
        draft = replace(self, table=table, columns=long.columns)
        if self.chosen:
            return draft
        ids, (time, kind) = tuple(choose_ids(long, np.arange(len(long)), None, [])), propose_time(long)
        unit = "ms" if time and time.lower().rstrip(")] ").endswith(("_ms", " ms", "(ms", "[ms")) else "s"
        participant = next(iter((*named(ids, "participant"), *ids)), "")
        columns: dict[str, Any] = {
            "word": "" if self.layout else word,
            "time": time or "",
            "kind": kind or "",
        }
        return replace(draft, id=ids, participant=participant, unit=unit, **columns)

    def edited(self, form: Mapping[str, Any]) -> Self:
        if reopened := self._reopened(form, "tier"):
            return replace(reopened, chosen=False, where=self.where if reopened.sheet == self.sheet else "")
        if self.table is None:
            return self
        ticked = [name for key, name in form.items() if key.startswith("id-")]
        ids = tuple(dict.fromkeys([*(name for name in self.id if name in ticked), *ticked]))
        choices = {
            key: form.get(key, "") for key in ("participant", "word", "time", "kind", "where", "ignore")
        }
        choices |= {"unit": form.get("unit", "s"), "switch": form.get("switch", self.switch)}
        draft = replace(self, chosen=True, id=ids, **choices)
        # What one column held says nothing about another.
        return replace(draft, kind="") if draft.time != self.time and draft.kind == self.kind else draft

    def _word(self) -> str | None:
        return (self.chosen and self.word) or None

    def read(self, base: Dataset) -> tl.Recalls:
        hierarchy = base.hierarchy
        aliases = [file.upload for file in self.aliases]
        options: dict[str, Any] = {"aliases": aliases or None, "limits": APP_LIMITS}
        if self.typed:
            recalls = read_lines(_untranslated(self.file.text, base.spellings()), hierarchy, **options)
        else:
            options |= {self.kind: self.time} if self.time and self.kind in KINDS else {}
            options |= {"id": self.id if self.chosen else None, "word": self._word(), "unit": self.unit}
            options |= {"layout": self.layout or None, "ignore": _filters(self.ignore), "switch": self.switch}
            recalls = tl.read_recalls(self.table, hierarchy, where=_filters(self.where), **options)
        if self.time and self.kind not in KINDS:
            raise tl.InputError(
                "Say what the column {column} holds: onsets, pauses after each word, or pauses before it.",
                column=repr(self.time),
            )
        if not recalls.lengths.any():
            raise tl.InputError(
                "None of these words is on the current list. Load their hierarchy, and they will follow."
            )
        step_pauses(recalls, participant=self.participant)  # refuses one that changes inside a sequence
        return recalls
