"""Keeps track of the files that a visitor's data were read from.

`Sources` is immutable. A method that changes something returns new sources, so an error leaves the old ones
as they were. drafts.py explains what a draft is.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from trajlift_core import InputError, WordGraph
from trajlift_core.classifier import Model
from trajlift_core.common.defaults import CAP
from trajlift_core.common.messages import Message
from trajlift_core.files.hierarchies.assembly import HierarchyReading
from trajlift_core.files.tables.table import Table

from ..state import Dataset
from ..state.data_files import DataFiles, Reading
from ..state.dataset import BUILT_IN, built_in
from ..state.graphs import checked_given_graph
from .drafts import Draft, GraphDraft, GraphError, HierarchyDraft, RecallDraft
from .inbox import File, upload_id

_DRAFT_CLASS_BY_CARD: dict[str, Any] = {
    "hierarchy": HierarchyDraft,
    "model": HierarchyDraft,
    "recalls": RecallDraft,
    "graph": GraphDraft,
}
# A new list that matches less than this share of the words that are matched now is used only when confirmed.
_LEAST_SHARE_KEPT = 0.75


@dataclass(frozen=True)
class Sources:
    """The drafts that a visitor's data set was read from, and those that are not in use yet.

    Attributes:
        dataset: The data that the drafts in use give.
        hierarchy: None if the words are built in, or came from Python.
        unfit: Why ``recalls`` cannot be read with this hierarchy. They are tried again with the next one.
        graph: The graph file in use, with ``graph_notes`` on how it was read.
        graph_unfit: Why that file cannot be read with this hierarchy. It is tried again with the next one.
        has_graphs_words: Whether the words came from the graph file, for want of a hierarchy.
        waiting: The drafts that are not in use until the visitor corrects or confirms them. Each is stored
            under its card, the box on the page: "hierarchy", "model", "recalls" or "graph".
        unclear: The dropped files that wait until the visitor says what they are.
        latest_drop: The id of the files that were last dropped together.
    """

    dataset: Dataset | None = None
    hierarchy: HierarchyDraft | None = None
    reading: HierarchyReading | None = None
    recalls: RecallDraft | None = None
    unfit: Message | None = None
    graph: GraphDraft | None = None
    graph_notes: tuple[Message, ...] = ()
    graph_unfit: Message | None = None
    has_graphs_words: bool = False
    waiting: Mapping[str, Draft] = field(default_factory=dict)
    unclear: tuple[File, ...] = ()
    latest_drop: str = ""

    def with_waiting(self, card: str, draft: Draft | None) -> Self:
        """Make ``draft`` the one that waits in ``card``. None leaves nothing waiting there."""
        waiting = {name: other for name, other in self.waiting.items() if name != card}
        if draft:
            waiting[card] = draft
        return replace(self, waiting=waiting)

    def is_question_of_drop(self, card: str) -> bool:
        """Whether what waits on a card came in the latest drop, and has never been in use."""
        waiting, used = self.waiting.get(card), getattr(self, card, None)
        if waiting is None or (used and used.file is waiting.file):
            return False
        return upload_id(waiting.file.id) == self.latest_drop

    def slots_by_name(self) -> dict[str, str]:
        """What each file that is in use or waiting was read as, by its name."""
        slots: dict[str, str] = {}
        for card, draft in (*self._drafts_in_use().items(), *self.waiting.items()):
            if isinstance(draft, RecallDraft):
                slots |= {file.name: "aliases" for file in draft.aliases}
            if draft and not draft.typed:
                slots[draft.file.name] = card
        return slots

    def _drafts_in_use(self) -> dict[str, Draft]:
        by_card = {"hierarchy": self.hierarchy, "recalls": self.recalls, "graph": self.graph}
        return {card: draft for card, draft in by_card.items() if draft}

    def waiting_list_of(self, recalls: File) -> HierarchyDraft | None:
        """The list that was dropped with some recalls, if it is not in use yet. They are used together."""
        lists = self._waiting_lists()
        return next((one for one in lists if one.recalls and recalls.is_version_of(one.recalls)), None)

    def _waiting_lists(self) -> list[HierarchyDraft]:
        return [draft for draft in self.waiting.values() if isinstance(draft, HierarchyDraft)]

    def hierarchy_draft(self, file: File, *, is_model: bool) -> HierarchyDraft:
        """A file that is opened again keeps its reading options, and what it was waiting with."""
        for old in (*self._waiting_lists(), self.hierarchy):
            if old and not old.typed and file.is_version_of(old.file):
                return replace(old.for_file(file), is_model=is_model)
        return HierarchyDraft(file, is_model=is_model)

    def recall_draft(self, file: File, table: Table | None = None) -> RecallDraft:
        """A file that is opened again keeps its reading options, its alias tables and its corrections."""
        for old in (self.waiting.get("recalls"), self.recalls):
            if isinstance(old, RecallDraft) and not old.typed and file.is_version_of(old.file):
                return old.for_file(file)
        return RecallDraft(file, table)

    def graph_draft(self, file: File) -> GraphDraft:
        """A file that is opened again keeps its reading options."""
        for old in (self.waiting.get("graph"), self.graph):
            if isinstance(old, GraphDraft) and file.is_version_of(old.file):
                return old.for_file(file)
        return GraphDraft(file)

    def waiting_with_graph(self, file: File) -> Draft | None:
        """The list, or else the recalls, that were dropped with a graph file and are not in use yet."""
        drafts = (*self._waiting_lists(), *self.waiting.values())
        return next((draft for draft in drafts if draft.graph and file.is_version_of(draft.graph)), None)

    def with_hierarchy(self, draft: HierarchyDraft) -> Self:
        """Read a new hierarchy, and read the recalls again with it if they fit.

        Recalls that are waiting are tried first, and then the recalls in use.
        """
        reading, model = draft.read()
        saved_settings = model or reading.settings
        saved_graph = _saved_graph(reading, model)
        rho = saved_settings and saved_settings.rho
        cap = reading.settings.cap if reading.settings else CAP
        dataset = Dataset(reading.hierarchy, classifier=model, rho=rho or 1, cap=cap, given_graph=saved_graph)
        dataset = self._with_recalls_that_have_no_file(dataset)
        in_use = replace(draft, table=reading.table, graph=None, recalls=None)
        new = replace(self, dataset=dataset, hierarchy=in_use, reading=reading)
        new = replace(new, has_graphs_words=False).with_waiting("hierarchy", None).with_waiting("model", None)
        if draft.graph:
            new = new.with_graph(self.graph_draft(draft.graph), dataset)
        elif saved_graph:
            new = replace(new, graph=None, graph_unfit=None)
        else:
            new = new._with_graph_read_again()
        assert new.dataset
        unfit = None
        for recalls in (self.waiting.get("recalls"), self.recalls):
            if isinstance(recalls, RecallDraft):
                try:
                    reread = new.with_recalls(recalls, new.dataset)
                    return replace(reread, waiting=new.waiting) if recalls is self.recalls else reread
                except InputError as error:
                    unfit = error.message
        return replace(new, unfit=unfit if self.recalls else None)

    def _with_recalls_that_have_no_file(self, new: Dataset) -> Dataset:
        """Recalls from Python or a command have no file here, but can move to a list with every word."""
        old = self.dataset
        if self.recalls or old is None or old.own_recalls is None:
            return new
        if not all(word in new.hierarchy for word in old.hierarchy.words):
            return new
        return new.replace(
            recalls=old.own_recalls.regrouped(new.listed_hierarchy), participant=old.participant
        )

    @property
    def matched_words(self) -> int:
        """How many of the recalled words are on the list."""
        recalls = self.dataset.own_recalls if self.dataset else None
        return 0 if recalls is None else int(recalls.lengths.sum())

    @property
    def has_saved_settings(self) -> bool:
        """Whether the list came in a settings file or a model, which has a ρ of its own."""
        return bool((self.dataset and self.dataset.saved_model) or (self.reading and self.reading.settings))

    @property
    def remarks_on_list(self) -> list[tuple[str, Message]]:
        """What the readers noticed in the files of the hierarchy and the graph, each with its file's name."""
        remarks = []
        if self.hierarchy and self.reading and not self.hierarchy.typed:
            # A table's first note only says which columns were read.
            notes = self.reading.notes if self.reading.table is None else self.reading.notes[1:]
            remarks += [(self.hierarchy.file.name, note) for note in notes]
        if self.graph:
            remarks += [(self.graph.file.name, note) for note in self.graph_notes]
        return remarks

    def recalls_fit(self, new: Self) -> bool:
        """Whether the list in ``new``, which `with_hierarchy` gave, matches the recalls that are loaded."""
        has_other_recalls = new.recalls and not (self.recalls and self.recalls.file is new.recalls.file)
        keeps_enough = new.matched_words >= _LEAST_SHARE_KEPT * self.matched_words
        return new.unfit is None and bool(has_other_recalls or keeps_enough)

    def with_recalls(self, draft: RecallDraft, base: Dataset) -> Self:
        """Read recalls with the words of ``base``, which replace these sources' hierarchy if they differ."""
        if draft.graph:
            graph, own_words = self.graph_draft(draft.graph), self.lacks_own_list(base)
            with_graph = replace(self, recalls=None).with_graph(graph, base, own_words=own_words)
            assert with_graph.dataset
            return with_graph.with_recalls(replace(draft, graph=None), with_graph.dataset)
        sources = (
            self
            if base is self.dataset
            else replace(self, hierarchy=None, reading=None, has_graphs_words=False)
        )
        draft = draft.proposed_for(base.listed_hierarchy)
        recalls = draft.read(base)
        dataset = base.replace(recalls=recalls, participant=draft.participant or None)
        new = replace(sources, dataset=dataset, recalls=draft, unfit=None).with_waiting("recalls", None)
        return new if base is self.dataset else new._with_graph_read_again()

    def lacks_own_list(self, base: Dataset) -> bool:
        """Whether a graph file's own words may become the list, as in a command with no --hierarchy."""
        is_stand_in = self.has_graphs_words or base.has_found_groups or base.words_key is not None
        has_recalls_without_file = base.own_recalls is not None and not self.recalls
        return is_stand_in and not (self.hierarchy or base.saved_model or has_recalls_without_file)

    def with_graph(self, draft: GraphDraft, base: Dataset, *, own_words: bool = False) -> Self:
        """Read a graph of the words of ``base``. With ``own_words``, its words become the list."""
        graph, notes = draft.read(base.listed_hierarchy, own_words=own_words)
        new = replace(self, graph=draft, graph_notes=notes, graph_unfit=None).with_waiting("graph", None)
        if graph.hierarchy == base.listed_hierarchy:
            is_its_list = own_words and not base.words_key
            return replace(
                new,
                dataset=base.replace(given_graph=graph),
                has_graphs_words=self.has_graphs_words or is_its_list,
            )
        dataset = Dataset(graph.hierarchy, given_graph=graph)
        new = replace(new, dataset=dataset, has_graphs_words=True)
        if not self.recalls:
            return new
        try:
            with_recalls = new.with_recalls(self.recalls, dataset)
            if self.recalls_fit(with_recalls):
                return replace(with_recalls, waiting=new.waiting)
        except InputError:
            pass
        raise GraphError(
            "{name} lacks many of the words in your recalls. Remove the recalls first, or drop a hierarchy "
            "with all the words that you need.",
            name=draft.file.name,
        )

    def _with_graph_read_again(self) -> Self:
        """After a change of hierarchy. A file that does not fit it is kept, but not used."""
        if not (self.graph and self.dataset):
            return self
        try:
            new = self.with_graph(self.graph, self.dataset)
        except InputError as error:
            return replace(self, graph_notes=(), graph_unfit=error.message)
        assert new.dataset and new.dataset.given_graph
        parts = new.dataset.given_graph.parts
        if 2 * np.count_nonzero(np.bincount(parts) == 1) > len(parts):
            return replace(
                self, graph_notes=(), graph_unfit=Message("Most words of the list have no edge in it.")
            )
        return replace(new, waiting=self.waiting)

    def without_graph(self) -> Self:
        """Remove the graph file. A graph that came with the list is then used again."""
        if self.has_graphs_words:
            if self.recalls:
                raise InputError(
                    "The recalls need this file's words. Remove them, or open a hierarchy first."
                )
            return replace(
                type(self)(), waiting=self.waiting, unclear=self.unclear, latest_drop=self.latest_drop
            )
        dataset = self.dataset
        if dataset:
            built_in_graph = None if self.hierarchy else _built_in_graph(dataset)
            dataset = dataset.replace(
                given_graph=_saved_graph(self.reading, dataset.saved_model) or built_in_graph
            )
        new = replace(self, dataset=dataset, graph=None, graph_notes=(), graph_unfit=None)
        return new._without_empty_dataset()

    def _without_empty_dataset(self) -> Self:
        """If nothing of the visitor's own is left, ``dataset`` becomes None."""
        dataset = self.dataset
        if dataset is None or not dataset.words_key or dataset.own_recalls is not None:
            return self
        is_own = (
            self.hierarchy
            or self.graph
            or dataset.saved_model
            or dataset.given_graph is not _built_in_graph(dataset)
        )
        return self if is_own else replace(self, dataset=None)

    def without_recalls(self) -> Self:
        """Remove the recalls."""
        dataset = self.dataset and self.dataset.replace(recalls=None)
        new = replace(self, dataset=dataset, recalls=None, unfit=None).with_waiting("recalls", None)
        return new._without_empty_dataset()

    def files(self, served: DataFiles) -> DataFiles:
        """The files in use. Where the visitor has given none, those with which the server started apply."""
        files, dataset = served, self.dataset
        if dataset is None:
            return files
        if self.hierarchy:
            lists: dict[str, Any] = {
                "hierarchy": None,
                "model": None,
                self.hierarchy.card: self.hierarchy.reading(),
            }
            files = replace(
                files, **lists, graph=None, settings=self.reading.settings if self.reading else None
            )
        elif self.has_graphs_words or (dataset.words_key and not dataset.saved_model):
            files = replace(files, hierarchy=None, model=None, settings=None)
        if self.graph and not self.graph_unfit:
            files = replace(files, graph=self.graph.reading())
        elif not dataset.given_graph:
            files = replace(files, graph=None)
        if dataset.own_recalls is None:
            return replace(files, recalls=None, aliases=None)
        if not self.recalls:
            return files
        aliases = Reading(tuple(file.name for file in self.recalls.aliases)) if self.recalls.aliases else None
        corrections = dict(self.recalls.corrections)
        return replace(files, recalls=self.recalls.reading(dataset), aliases=aliases, corrections=corrections)

    def as_json(self) -> dict[str, Any]:
        """As JSON, from which a new session can read the same data, once it has the files."""
        used = {card: draft.as_json() for card, draft in self._drafts_in_use().items()}
        waiting = {card: draft.as_json() for card, draft in self.waiting.items()}
        return {
            "used": used,
            "waiting": waiting,
            "unclear": [{"upload": file.id} for file in self.unclear],
            "latest_drop": self.latest_drop,
            "has_graphs_words": self.has_graphs_words,
            "list": self.dataset and self.dataset.words_key,
        }

    def restored_from(self, saved: Mapping[str, Any], take_file: Callable[[str], File]) -> Self:
        """Read the data again from what `as_json` gave. ``take_file`` gives the file that has an id."""

        def restore_drafts(by_card: Mapping[str, Any]) -> dict[str, Any]:
            return {
                card: _DRAFT_CLASS_BY_CARD[card].from_json(draft, take_file)
                for card, draft in by_card.items()
            }

        used = restore_drafts(saved["used"])
        waiting = restore_drafts(saved["waiting"])
        graph = used.get("graph")
        new = self
        base = self.dataset or built_in(saved["list"] or BUILT_IN[0])
        if "hierarchy" in used:
            new = replace(new, recalls=used.get("recalls")).with_hierarchy(used["hierarchy"])
        elif graph and saved["has_graphs_words"]:
            new = new.with_graph(graph, base, own_words=True)
        elif graph:
            new = replace(new, dataset=base)
        if graph and not new.graph:
            new = replace(new, graph=graph)._with_graph_read_again()
        if "recalls" in used and "hierarchy" not in used:
            new = new.with_recalls(used["recalls"], new.dataset or base)
        unclear = tuple(take_file(entry["upload"]) for entry in saved["unclear"])
        return replace(new, waiting=waiting, unclear=unclear, latest_drop=saved["latest_drop"])


def _saved_graph(reading: HierarchyReading | None, model: Model | None) -> WordGraph | None:
    """The network or the similarities that came with a hierarchy, in a settings file or a model."""
    saved = model or (reading and reading.settings)
    return checked_given_graph(saved.graph) if saved else None


def _built_in_graph(dataset: Dataset) -> WordGraph | None:
    return built_in(dataset.words_key).given_graph if dataset.words_key else None
