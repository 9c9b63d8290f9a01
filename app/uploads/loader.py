"""A visitor's own files. Each is used only once it has been read without error, and can be undone."""

import contextlib
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeGuard

from trajlift_core import Hierarchy, InputError, UnknownWordError
from trajlift_core.common.messages import Message
from trajlift_core.files.graphs.values import MEANINGS
from trajlift_core.files.recalls.aliases import read_aliases

from ..state import UPLOAD, State
from ..text.options import doubts_the_reading
from . import carrying_over, settings
from .drafts import KINDS, Draft, GraphDraft, GraphError, HierarchyDraft, RecallDraft, is_about_opening
from .inbox import File
from .limits import APP_LIMITS, MOST_ALIAS_TABLES
from .outcome import Outcome
from .sources import Sources
from .undo import Change, UndoList


class DataLoader:
    """Reads one visitor's files, and puts their data on show.

    `DropZone` and `Cards` call it. A *slot* is what a file is read as, and a *card* is the box on the page
    that shows the file: slots.py names them. A *draft* is a file with its reading options. A draft that
    cannot be used yet *waits* on its card, and changes nothing.

    Attributes:
        errors: By card, why its last load was refused. There are also errors under "study", for the drop
            zone, and under "correction".
        refused: The name of each file of the latest drop that could not be used or kept, and the reason.
        version: It changes whenever the cards may have.
    """

    limits = APP_LIMITS
    time_kinds = KINDS
    graph_meanings = MEANINGS

    def __init__(self, state: State) -> None:
        self.state = state
        self.version = 0
        self.errors: dict[str, Message] = {}
        self.undo_list = UndoList()
        self.refused: list[tuple[str, Message]] = []
        self._sources = Sources()
        self._notes: list[str] = []

    @property
    def sources(self) -> Sources:
        """The files behind the state's upload. Data that were assigned from Python have none."""
        if self._sources.dataset is not self.state.upload:
            self._sources = Sources(self.state.upload)
        return self._sources

    @sources.setter
    def sources(self, new: Sources) -> None:
        """Change what is waiting. Other data are put on show by `commit`."""
        self._sources = new

    def handle(self, card: str, action: Callable[[Any], Any], form: Mapping[str, Any]) -> Outcome:
        """Carry out an action of the page, which may return the name and bytes of a download."""
        self.version += 1
        self._notes = []
        file = None
        with self.showing_errors(card):
            file = action(form)
        return Outcome(notes=self._notes, file=file)

    @property
    def has_question(self) -> bool:
        """Whether a file waits for a choice, or was read with a warning that a reading option can settle."""
        sources = self.sources
        notes = list(sources.reading.notes) if sources.reading else []
        if sources.recalls and sources.dataset and not sources.unfit:
            notes += sources.dataset.recalls.report.warnings
        cards = (
            card for card in sources.waiting if card != "model" and not sources.is_question_of_drop(card)
        )
        return any(cards) or any(map(doubts_the_reading, notes))

    @property
    def asks_to_confirm_ids(self) -> bool:
        """Whether the recalls were refused over a doubt that the visitor may overrule."""
        error = self.errors.get("recalls")
        return error is not None and {"doubt", "ids"} <= error.values.keys()

    def undo(self) -> None:
        if change := self.undo_list.pop():
            self.go_back_to(change)

    def go_back_to(self, change: Change) -> None:
        """Put things as they stood before a change."""
        self.state.history.restore(change.state)
        self._sources = change.sources
        self.errors = {}
        self.refused = []
        self.version += 1

    def restore(self, saved: Mapping[str, Any], take_file: Callable[[str], File]) -> None:
        """Read again what an earlier session held."""
        new = self.sources.restored_from(saved, take_file)
        if new.dataset and new.dataset is not self.state.upload:
            self.state.history.use_upload(new.dataset)
        self._sources = new
        for card, draft in new.waiting.items():
            if not is_readable_list(draft):
                with self.showing_errors(card):  # so that the page says again why it is waiting
                    self._keep_refused(card, draft)
                    self._read_only(draft)
        self._review_readable_lists()

    def close(self) -> None:
        self._sources = Sources()
        self.undo_list.clear()

    @contextlib.contextmanager
    def showing_errors(self, card: str) -> Iterator[None]:
        """Catch a refusal in this block, and show it on a card."""
        self.errors.pop(card, None)
        try:
            yield
        except GraphError as error:
            self.errors["graph"] = error.message
        except (InputError, UnknownWordError) as error:
            self.errors[card] = error.message

    def latest_recalls(self) -> RecallDraft | None:
        """The recalls that are waiting, or else those in use."""
        waiting = self.sources.waiting.get("recalls")
        return waiting if isinstance(waiting, RecallDraft) else self.sources.recalls

    def load(self, file: File, slot: str) -> None:
        """Read a file as what its slot says, and use it."""
        if slot == "recalls":
            self.load_recalls(self.sources.recall_draft(file))
        elif slot == "graph":
            self.load_graph(self.sources.graph_draft(file))
        elif slot != "aliases":
            self.load_hierarchy(self.sources.hierarchy_draft(file, is_model=slot == "model"))
        elif draft := self.latest_recalls():
            self._add_aliases(draft, file)
        else:
            raise InputError("Drop the alias table with its recalls, or after them.")

    def load_graph(self, draft: GraphDraft) -> None:
        """Use a graph file, together with any list or recalls that are waiting for it."""
        old = self.sources
        self._sources = old.with_waiting("graph", draft)  # where it stays if it is refused
        if companion := old.waiting_with_graph(draft.file):
            self.load_waiting(replace(companion, graph=draft.file))
        else:
            edited = draft.file if old.graph and old.graph.file is draft.file else None
            self.commit(self._read_graph(draft), "graph", _describe_load(draft.file), edited=edited)

    def load_waiting(self, draft: Draft) -> None:
        """Try a waiting list or waiting recalls again."""
        if isinstance(draft, HierarchyDraft):
            with self.showing_errors(draft.card):
                self.load_hierarchy(draft)
        elif isinstance(draft, RecallDraft):
            with self.showing_errors("recalls"):
                self.load_recalls(draft)

    def _read_graph(self, draft: GraphDraft) -> Sources:
        """Read a graph with the visitor's own list, if they have one."""
        base = self.sources.dataset or self.state.dataset.origin
        return self.sources.with_graph(draft, base, own_words=self.sources.lacks_own_list(base))

    def _add_aliases(self, draft: RecallDraft, file: File) -> None:
        """Add a table to those that the recalls have, unless it gives no alias for their list."""
        if len(draft.with_aliases([file]).aliases) > MOST_ALIAS_TABLES:
            raise InputError(
                "Recalls can have at most {most} alias tables. Remove one, or join them into one file.",
                most=MOST_ALIAS_TABLES,
            )
        in_use = self.sources.recalls
        if not (in_use and in_use.file is draft.file):  # the recalls are waiting, and may go on waiting
            self.load_recalls(draft.with_aliases([file]))
            return
        draft = in_use.with_aliases([file])
        new = self.read_recalls(draft)
        assert new.dataset
        if not read_aliases(file.upload, new.dataset.hierarchy, APP_LIMITS, []):
            raise InputError(
                "{name} was not used, because it gives no alias for a word on the list. "
                "Each row needs a misspelling, and then the word of the list that it stands for.",
                name=file.name,
            )
        self._use_recalls(new, _describe_load(file))

    def load_hierarchy(self, draft: HierarchyDraft, *, confirmed: bool = False) -> None:
        """Use a list, or ask first if it does not match the recalls.

        A list that was dropped with recalls waits until they can be read with it.
        """
        old = self.sources
        draft = replace(draft, is_readable=False, unmatched=False)
        try:
            new = old.with_hierarchy(draft)
        except InputError:
            if not (draft.typed or draft.is_model):
                self._keep_refused("hierarchy", draft)
            raise
        is_edit = old.hierarchy is not None and old.hierarchy.file is draft.file
        recalls = new.waiting.get("recalls")
        if isinstance(recalls, RecallDraft) and draft.recalls and recalls.file.is_version_of(draft.recalls):
            self._keep_readable_list(draft, new)
            with self.showing_errors("recalls"):  # this fails as it just has, and shows why
                self.load_recalls(recalls)
            return
        confirmed_before = is_edit and old.unfit is not None
        if not (confirmed or confirmed_before or old.recalls_fit(new)):
            self._keep_readable_list(draft, new)
            return
        self.commit(
            new, draft.card, _describe_load(draft.file, draft.typed), edited=draft.file if is_edit else None
        )
        if "recalls" not in new.waiting:
            self.errors.pop("recalls", None)
        elif isinstance(waiting := new.waiting["recalls"], RecallDraft):
            with self.showing_errors("recalls"):  # the reason may be another now
                self.load_recalls(waiting)
        if new.dataset and new.dataset.saved_model:
            settings.apply_model(self.state, new.dataset.saved_model)
        if saved := new.reading and new.reading.settings:
            self.state.reset()
            self._notes = [*settings.apply(self.state, saved.to_study(), saved.view)]
            self._notes += carrying_over.notes_on_p90(self.state)

    def _keep_readable_list(self, draft: HierarchyDraft, new: Sources) -> None:
        """Keep a list waiting on its card, and change nothing else. ``new`` is what it would give."""
        assert new.hierarchy
        is_unmatched = not self.sources.recalls_fit(new)
        draft = replace(draft, table=new.hierarchy.table, is_readable=True, unmatched=is_unmatched)
        self._sources = self.sources.with_waiting(draft.card, draft)

    def _review_readable_lists(self) -> None:
        """Read each waiting list again, so that its question is true of the recalls now loaded."""
        for draft in filter(is_readable_list, self.sources.waiting.values()):
            self._keep_readable_list(draft, self.sources.with_hierarchy(draft))

    def load_recalls(self, draft: RecallDraft, description: Message | None = None) -> None:
        try:
            new = self.read_recalls(draft)
        except InputError:
            self._keep_refused("recalls", draft)
            raise
        if word_list := self.sources.waiting_list_of(draft.file):  # it was waiting for just these recalls
            self._sources = self.sources.with_waiting("recalls", draft)
            self.load_hierarchy(word_list)
        else:
            self._use_recalls(new, description or _describe_load(draft.file, draft.typed))

    def read_recalls(self, draft: RecallDraft) -> Sources:
        """Read recalls with the visitor's own hierarchy, unless the list on show has more of their words."""
        old = self.sources
        if word_list := old.waiting_list_of(draft.file):
            new = old.with_hierarchy(word_list)
            assert new.dataset
            return new.with_recalls(draft, new.dataset)
        readings = []
        refusals = []
        for base in dict.fromkeys(filter(None, (old.dataset, self.state.dataset.origin))):
            try:
                readings.append(old.with_recalls(draft, base))
            except InputError as error:
                refusals.append(error)
        if not readings:
            raise refusals[0]
        return max(readings, key=lambda one: one.matched_words)

    def _use_recalls(self, new: Sources, description: Message) -> None:
        old = self.sources
        draft = new.recalls
        assert draft
        if old.hierarchy and not new.hierarchy:
            self._notes.append(Message("These recalls fit the built-in list, which replaced your hierarchy."))
        is_edit = old.recalls and (old.recalls.file, old.recalls.aliases) == (draft.file, draft.aliases)
        self.commit(new, "recalls", description, edited=draft.file if is_edit else None)

    def _read_only(self, draft: Draft) -> None:
        """Raise the error that loading a draft would, and change nothing."""
        if isinstance(draft, RecallDraft):
            self.read_recalls(draft)
        elif isinstance(draft, HierarchyDraft):
            self.sources.with_hierarchy(draft)
        elif isinstance(draft, GraphDraft) and not self.sources.waiting_with_graph(draft.file):
            self._read_graph(draft)

    def _keep_refused(self, card: str, draft: Any) -> None:
        """Keep a refused draft and its form, if other choices or another hierarchy may make it readable."""
        try:
            if card == "recalls":
                draft = draft.proposed_for(self._list_for(draft))
            elif card != "graph" and draft.table is None:
                draft = replace(draft, table=draft.parse().with_header(draft.header is not False))
        except InputError as error:
            if not is_about_opening(error):
                return
        self._sources = self.sources.with_waiting(card, draft)

    def _list_for(self, recalls: RecallDraft) -> Hierarchy:
        word_list = self.sources.waiting_list_of(recalls.file)
        if is_readable_list(word_list):
            return word_list.read()[0].hierarchy
        return (self.state.upload or self.state.dataset.origin).listed_hierarchy

    def commit(
        self, new: Sources, card: str, description: Message, *, stay: bool = False, edited: Hashable = None
    ) -> None:
        """Show the new data or, with ``stay``, go on showing the same list."""
        state = self.state
        shown = state.list
        before = self.sources.with_waiting(card, None)
        if self.sources.is_question_of_drop(card):  # the drop and the answer make one step of Undo
            card, before = "study", replace(before, waiting=new.waiting)
            drop = self.undo_list.latest
            if drop and drop.card == "study" and drop.sources.dataset is before.dataset:
                before = drop.sources
                self.undo_list.pop()
        change = Change(card, description, before, state.history.snapshot(), edited)
        with state.batch():
            if new.dataset:
                new.dataset.prepare()
                carrying_over.let_go_of_old_settings(state, self.sources, new)
                state.history.use_upload(new.dataset)
                state.list = shown if stay else UPLOAD
            else:
                state.history.drop_upload()
        self._notes += carrying_over.notes_on_options(before.recalls, new.recalls)
        self._sources = new
        if "graph" not in new.waiting:
            self.errors.pop("graph", None)
        self.undo_list.add(change)
        self._review_readable_lists()
        self._notes += carrying_over.notes_on_p90(self.state)


def is_readable_list(waiting: object) -> TypeGuard[HierarchyDraft]:
    return isinstance(waiting, HierarchyDraft) and waiting.is_readable


def _describe_load(file: File, typed: bool = False) -> Message:
    return Message("Read what you typed.") if typed else Message("Read {name}.", name=file.name)
