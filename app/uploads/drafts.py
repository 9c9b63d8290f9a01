"""A *draft* is an uploaded file or typed text, with the visitor's choices of how to read it.

The choices, such as the sheet or the column of words, come from a form on the page. Drafts are immutable,
and reading one does not change the data that the page shows.
"""

import contextlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

import trajlift_core as tl
from trajlift_core.analysis.summary import step_pauses
from trajlift_core.classifier import Model, load_model
from trajlift_core.files.graphs.reading import GraphOptions, GraphReading, inspect_graph
from trajlift_core.files.graphs.values import MEANINGS
from trajlift_core.files.hierarchies.assembly import HierarchyReading
from trajlift_core.files.hierarchies.reading import read_outline
from trajlift_core.files.recalls.reading import open_recalls, read_lines
from trajlift_core.files.recalls.recall_columns import KINDS, one_word_per_row, propose_time
from trajlift_core.files.recalls.sequences import choose_ids
from trajlift_core.files.tables.names import is_usual_column_name
from trajlift_core.files.tables.parsing import read_table
from trajlift_core.files.tables.table import Table
from trajlift_core.recalls.matching import Matcher

from ..state import Dataset
from ..state.data_files import Reading
from .inbox import File
from .limits import APP_LIMITS

_FILE_CHOICES = ("sheet", "encoding", "separator")
_DERIVED_FIELDS = ("table", "columns")  # not saved, because they can be read from the file again


def is_about_opening(error: tl.InputError) -> bool:
    """Whether another choice of encoding or tier may get past an error, although the file gave no table."""
    return not error.message.values.keys().isdisjoint({"tiers", "encoding"})


def _has_plain_header(table: Table, words: Matcher) -> bool:
    """Whether a table's first row is a header beyond doubt, so that it need not be parsed again."""
    is_grid = table.header and not (table.timed or table.has_field_names or table.sources)
    has_usual_name = any(map(is_usual_column_name, table.columns))
    return is_grid and has_usual_name and not any(name in words for name in table.columns)


def _split_at_semicolons(text: str) -> list[str]:
    return [part.strip() for part in text.split(";") if part.strip()]


def _untranslated(text: str, spellings: Mapping[str, str]) -> str:
    """Replace each Chinese translation of a built-in list's word with the word itself.

    Chinese needs no spaces around a word, so spaces are added.
    """

    def original_word(match: re.Match[str]) -> str:
        return f" {spellings[match[0]]} " if match[0] in spellings else match[0]

    return re.sub("[\u4e00-\u9fff]+", original_word, text)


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
    """Holds a file and the choices of how to read it that all tables have in common.

    Attributes:
        table: The parsed file, once it has been read as a table.
        typed: Whether the text was typed into the page, and not uploaded.
        where: Filters for the rows, such as "COL=VALUE" or "COL=A,B", with semicolons between them.
        graph: A graph file that was dropped with this one, until the two are in use.
    """

    file: File
    table: Table | None = None
    typed: bool = False
    where: str = ""
    sheet: str = ""
    encoding: str = ""
    header: bool | None = None
    layout: str = ""
    separator: str = ""
    graph: File | None = None

    def parse(self) -> Table:
        return read_table(self.file.upload, **self._file_options())

    def for_file(self, file: File) -> Self:
        """The same choices for another version of the file."""
        return replace(self, file=file, table=None)

    def _file_options(self) -> dict[str, Any]:
        options = {key: getattr(self, key) or None for key in _FILE_CHOICES}
        return options | {"limits": APP_LIMITS}

    def _reading(self, **options: Any) -> Reading:
        """How the file was read, for code that reads it again."""
        if self.typed:
            return Reading(typed=self.file.text)
        common = {key: getattr(self, key) for key in (*_FILE_CHOICES, "header")}
        names = tuple(name for name, _ in self.file.parts) or (self.file.name,)
        return Reading(names, options | common | {"where": _split_at_semicolons(self.where)})

    def _with_new_file_choices(self, form: Mapping[str, Any], *extra_keys: str) -> Self | None:
        """A draft with the form's choices for parsing the file, or None if none of them has changed."""
        choices: dict[str, Any] = {
            key: form.get(key, "").strip() for key in (*_FILE_CHOICES, "layout", *extra_keys)
        }
        choices["header"] = {"yes": True, "no": False}.get(form.get("header", ""))
        unchanged = all(getattr(self, key) == value for key, value in choices.items())
        return None if unchanged else replace(self, table=None, **choices)

    def as_json(self) -> dict[str, Any]:
        """As JSON, with each file's id in its place."""
        values = {
            field.name: getattr(self, field.name)
            for field in fields(self)
            if field.name not in _DERIVED_FIELDS
        }
        return {key: _to_json(value) for key, value in values.items()}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any], take_file: Callable[[str], File]) -> Self:
        return cls(**{key: _from_json(value, take_file) for key, value in saved.items()})


@dataclass(frozen=True)
class GraphDraft(Draft):
    """Says how to read a graph file. ``values`` and ``pair_columns`` are as in `GraphOptions`, or empty."""

    values: str = ""
    pair_columns: str = ""

    def edited(self, form: Mapping[str, Any]) -> Self:
        choices = {key: form.get(key, "").strip() for key in ("values", "pair_columns", "where")}
        return replace(self._with_new_file_choices(form) or self, **choices)

    def reading(self) -> Reading:
        return self._reading(
            values=self.values if self.values in MEANINGS else None, columns=self.pair_columns
        )

    def read(self, hierarchy: tl.Hierarchy, *, own_words: bool) -> GraphReading:
        options = GraphOptions(
            values=self.values if self.values in MEANINGS else None,
            columns=self.pair_columns or None,
            where=_split_at_semicolons(self.where),
            header=self.header,
            **{key: getattr(self, key) or None for key in _FILE_CHOICES},
        )
        try:
            return inspect_graph(self.file.upload, hierarchy, options, own_words=own_words, limits=APP_LIMITS)
        except tl.InputError as error:
            raise GraphError(error.message) from None


class GraphError(tl.InputError):
    """A graph file was refused. That is shown beside its form, even if it was being read with a list."""


@dataclass(frozen=True)
class HierarchyDraft(Draft):
    """Says how to read a hierarchy from its file, or from a saved model, which contains one.

    A choice that is None is detected from the file.

    Attributes:
        is_readable: For a list that is waiting, whether it was read without error. It then waits for its
            ``recalls``, or else for the visitor to confirm or discard it.
        unmatched: For such a list, whether it still fails to match the recalls, which may have changed since.
        recalls: The recalls that were dropped with the list. It is not used until they can be read with it.
    """

    word: str | None = None
    levels: tuple[str, ...] | None = None
    is_model: bool = False
    is_readable: bool = False
    unmatched: bool = False
    recalls: File | None = None

    @property
    def card(self) -> str:
        """The name of the box on the page in which this file and its form are shown."""
        return "model" if self.is_model else "hierarchy"

    def edited(self, form: Mapping[str, Any], shown: HierarchyReading | None) -> Self:
        """A draft with the form's choices. Columns that the visitor has not changed are detected again."""
        levels = tuple(dict.fromkeys(name for key, name in form.items() if key.startswith("level-") and name))
        word = form.get("word") or None
        draft = replace(self, where=form.get("where", ""))
        if reopened := draft._with_new_file_choices(form):
            return replace(reopened, word=None, levels=None)
        if word != (self.word or (shown and shown.word)):
            return replace(draft, word=word, levels=None)
        untouched = self.levels is None and levels == (shown.levels if shown else ())
        return draft if untouched else replace(draft, levels=levels)

    def reading(self) -> Reading:
        return self._reading(word=self.word, levels=self.levels, layout=self.layout)

    def read(self) -> tuple[HierarchyReading, Model | None]:
        if self.is_model:
            model = load_model(self.file.upload, limits=APP_LIMITS)
            return HierarchyReading(model.hierarchy, (), {}), model
        if self.typed:
            return read_outline(self.file.text, limits=APP_LIMITS), None
        choices: dict[str, Any] = {"word": self.word, "levels": self.levels, "header": self.header}
        choices |= self._file_options() | {
            "where": _split_at_semicolons(self.where),
            "layout": self.layout or None,
        }
        source = self.file.upload if self.table is None else self.table
        return tl.inspect_hierarchy(source, **choices), None


@dataclass(frozen=True)
class RecallDraft(Draft):
    """Says how to read recalls from a file or from typed text.

    Attributes:
        aliases: The alias tables, in the order in which they were opened.
        corrections: The off-list words that the visitor has corrected on the page, each with its right word.
        chosen: Whether the visitor has chosen the columns. Until then, they are proposed again for each
            hierarchy.
        columns: The table's columns, after it has been reshaped to one word per row.
        ids_confirmed: Whether the visitor has changed or confirmed the id columns, as --id does in a command.
        time: The column of times, if any.
        kind: What the column of times holds: onsets, pauses after each word, or pauses before it.
    """

    aliases: tuple[File, ...] = ()
    corrections: tuple[tuple[str, str], ...] = ()
    chosen: bool = False
    columns: tuple[str, ...] = ()
    id: tuple[str, ...] = ()
    ids_confirmed: bool = False
    participant: str = ""
    word: str = ""
    time: str = ""
    kind: str = ""
    unit: str = ""
    tier: str = ""
    ignore: str = ""

    def proposed_for(self, hierarchy: tl.Hierarchy) -> Self:
        """A draft with the choices that the columns' names and contents suggest.

        They are those that `read_recalls` makes by itself, and are here so that the form can show them.
        """
        if self.typed:
            return self
        matcher = Matcher(hierarchy)
        table = self.table
        if table is None or not (self.chosen or _has_plain_header(table, matcher)):
            table = open_recalls(
                self.file.uploads, matcher, header=self.header, tier=self.tier or None, **self._file_options()
            )
        long_table = table
        word = ""
        with contextlib.suppress(tl.InputError):  # `read` reports the problem later
            long_table, word = one_word_per_row(
                table, matcher, self._chosen_word_column(), self.layout or None, (), APP_LIMITS
            )
        if self.chosen and self.table is None and self.columns not in ((), long_table.columns):
            # The choice was made for an earlier version of the file, which had other columns.
            afresh = replace(self, chosen=False, ids_confirmed=False, participant="", unit="")
            return afresh.proposed_for(hierarchy)
        draft = replace(self, table=table, columns=long_table.columns)
        if self.chosen:
            return draft
        ids = tuple(choose_ids(long_table, np.arange(len(long_table)), None, []))
        time, kind = propose_time(long_table)
        columns: dict[str, Any] = {
            "word": "" if self.layout else word,
            "time": time or "",
            "kind": kind or "",
        }
        return replace(draft, id=ids, **columns)

    def edited(self, form: Mapping[str, Any]) -> Self:
        if reopened := self._with_new_file_choices(form, "tier"):
            return replace(
                reopened,
                chosen=False,
                ids_confirmed=False,
                where=self.where if reopened.sheet == self.sheet else "",
            )
        if self.table is None:
            return self
        ticked = [name for key, name in form.items() if key.startswith("id-")]
        ids = tuple(dict.fromkeys([*(name for name in self.id if name in ticked), *ticked]))
        choices = {
            key: form.get(key, "")
            for key in ("participant", "word", "time", "kind", "unit", "where", "ignore")
        }
        if self.table.timed:  # the form of a transcript has no choice of times
            choices |= {"time": self.time, "kind": self.kind}
        is_confirmed = self.ids_confirmed or ids != self.id or form.get("value") == "confirm-ids"
        draft = replace(self, chosen=True, id=ids, ids_confirmed=is_confirmed, **choices)
        # If the visitor picks another column of times, the old column's kind does not carry over to it.
        return replace(draft, kind="") if draft.time != self.time and draft.kind == self.kind else draft

    def with_aliases(self, files: Sequence[File]) -> Self:
        """Add alias tables. Each takes the place of any earlier table of its name."""
        kept = [table for table in self.aliases if not any(new.is_version_of(table) for new in files)]
        return replace(self, aliases=(*kept, *files))

    def _chosen_word_column(self) -> str | None:
        return self.word if self.chosen and self.word else None

    def alias_tables(self) -> list[Any]:
        """As `read_aliases` takes them. The visitor's corrections come last, and so override the files."""
        tables: list[Any] = [file.upload for file in self.aliases]
        return [*tables, dict(self.corrections)] if self.corrections else tables

    def _column_options(self) -> dict[str, Any]:
        """As `read_recalls` takes them."""
        options = {
            "id": self.id if self.ids_confirmed else None,
            "word": self._chosen_word_column(),
            "unit": self.unit or None,
            "layout": self.layout or None,
            "ignore": _split_at_semicolons(self.ignore),
        }
        if self.time and self.kind in KINDS:
            return options | {self.kind: self.time}
        return options | ({"times": False} if self.chosen and not self.time else {})

    def reading(self, base: Dataset) -> Reading:
        if self.typed:
            return Reading(typed=_untranslated(self.file.text, base.spellings()))
        return self._reading(**self._column_options(), tier=self.tier)

    def read(self, base: Dataset) -> tl.Recalls:
        hierarchy = base.listed_hierarchy
        options: dict[str, Any] = {"aliases": self.alias_tables() or None, "limits": APP_LIMITS}
        if self.typed:
            recalls = read_lines(_untranslated(self.file.text, base.spellings()), hierarchy, **options)
        else:
            options |= self._column_options() | {"cap": base.cap}
            recalls = tl.read_recalls(
                self.table, hierarchy, where=_split_at_semicolons(self.where), **options
            )
        if self.time and self.kind not in KINDS:
            raise tl.InputError(
                "Say what the column {column} holds: onsets, pauses after each word, or pauses before it.",
                column=repr(self.time),
            )
        if not recalls.lengths.any():
            raise tl.InputError(
                "None of these words is on the current list. Load their hierarchy, and they will follow."
            )
        # This raises if the participant changes inside a sequence.
        step_pauses(recalls, participant=self.participant)
        return recalls
