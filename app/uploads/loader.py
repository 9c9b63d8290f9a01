"""A visitor's own files. Each is used only once it has been read without error, and can be undone."""

import contextlib
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeGuard

from trajlift_core import InputError, UnknownWordError
from trajlift_core.files.aliases import read_aliases
from trajlift_core.messages import Message

from ..drawing.scene import Scene
from ..state import BUILT_IN, UPLOAD, Dataset, State
from ..state.graphs import ALL
from ..text import num
from ..text.options import doubts_the_reading
from . import corrections, settings, slots, suggested
from .drafts import KINDS, Draft, HierarchyDraft, RecallDraft, is_about_opening
from .inbox import File, Inbox, upload_id
from .limits import APP_LIMITS, MOST_ALIAS_TABLES
from .outcome import Outcome
from .sources import Sources
from .study import Study, sort_files
from .undo import Change, UndoList


class DataLoader:
    """Acts on the buttons and forms of the page "Your data", for one visitor.

    A study's files are dropped on the page together, and study.py sorts them. Each file then has its place
    on a *card*, which is a box among the reading options: "hierarchy", "recalls", "graph" or "model". A file
    can also be opened there, in a *slot*, which says what it is read as. Each card has the slot of its own
    name, and "recalls" also has the slot "aliases". A *draft* is a file with the choices in its form.

    Attributes:
        errors: By card, why its last load was refused. There are also errors under "study", for the drop
            zone, and under "correction".
        refused: The name of each file of the latest drop that could not be used or kept, and the reason.
        off_list_words: The words that can be corrected, or None while the corrections are closed.
        word_being_corrected: The off-list word that was last corrected, beside which an error is shown.
        version: It changes whenever the cards may have.
    """

    limits = APP_LIMITS
    time_kinds = KINDS

    def __init__(self, state: State, inbox: Inbox) -> None:
        self.state = state
        self.version = 0
        self.errors: dict[str, Message] = {}
        self.undo_list = UndoList()
        self.refused: list[tuple[str, Message]] = []
        self.off_list_words: list[corrections.OffListWord] | None = None
        self.word_being_corrected = ""
        self._inbox = inbox
        self._sources = Sources()
        self._notes: list[str] = []

    @property
    def sources(self) -> Sources:
        """The files behind the state's upload. Data that were assigned from Python have none."""
        if self._sources.dataset is not self.state.upload:
            self._sources = Sources(self.state.upload)
        return self._sources

    def act(self, name: str, form: Mapping[str, Any]) -> Outcome:
        """Call the method ``_on_<name>``. Its error goes to the card that the name's first word implies."""
        self.version += 1
        self._notes = []
        file = None
        with self._showing_errors(_card_of(name.partition("_")[0])):
            file = getattr(self, f"_on_{name}")(form)
        return Outcome(notes=self._notes, file=file)

    @property
    def has_question(self) -> bool:
        """Whether a file waits for a choice, or was read with a warning that a reading option can settle."""
        sources = self.sources
        notes = list(sources.reading.notes) if sources.reading else []
        if sources.recalls and sources.dataset and not sources.unfit:
            notes += sources.dataset.recalls.report.warnings
        return bool(sources.waiting.keys() - {"model"}) or any(map(doubts_the_reading, notes))

    def undo(self) -> None:
        if change := self.undo_list.pop():
            self.state.history.restore(change.state)
            self._sources = change.sources
            self.errors = {}
            self.refused = []
            if change.card == "correction" and self.off_list_words is not None:
                self._on_correction_open({})
            else:
                self.off_list_words = None
            self.version += 1

    def restore(self, saved: Mapping[str, Any], take_file: Callable[[str], File]) -> None:
        """Read again what an earlier session held."""
        new = self.sources.restored_from(saved, take_file)
        if new.dataset and new.dataset is not self.state.upload:
            self.state.history.use_upload(new.dataset)
        self._sources = new
        for card, draft in new.waiting.items():
            if isinstance(draft, Draft) and not _is_unconfirmed(draft):
                with self._showing_errors(card):  # so that the page says again why it is waiting
                    self._keep_refused(card, draft)
                    self._read_only(draft)
        self._review_unconfirmed()

    def close(self) -> None:
        self._sources = Sources()
        self.undo_list.clear()

    @contextlib.contextmanager
    def _showing_errors(self, card: str) -> Iterator[None]:
        self.errors.pop(card, None)
        try:
            yield
        except (InputError, UnknownWordError) as error:
            self.errors[card] = error.message

    def _on_undo(self, form: Mapping[str, Any]) -> None:
        self.undo()

    def _on_study_files(self, form: Mapping[str, Any]) -> None:
        self.refused = []
        upload, old = self._inbox.take(form["upload"]), self.sources
        study = sort_files(upload, has_own_list=old.hierarchy is not None)
        self.refused = study.unreadable
        if study.is_list_guessed and study.word_list and not self._fits_its_recalls(study):
            study = replace(study, word_list=None, unclear=[study.word_list, *study.unclear])
        with self._as_one_drop(_describe_study(study)):
            if study.word_list or study.recalls or study.unclear:  # another study, so the old questions go
                self._sources = replace(old, unclear=tuple(study.unclear), latest_drop=upload.id)
            self._load_study(study)

    def _on_study_answer(self, form: Mapping[str, Any]) -> None:
        """The visitor has said what an unclear file is. With no slot, they have left it out."""
        file_id, _, slot = form["value"].partition(" ")
        unclear = self.sources.unclear
        if not (file := next((one for one in unclear if one.id == file_id), None)):
            return
        self.refused = [entry for entry in self.refused if entry[0] != file.name]
        with self._as_one_drop(_describe_open(file) if slot else Message("Left out {name}.", name=file.name)):
            self._sources = replace(self.sources, unclear=tuple(one for one in unclear if one is not file))
            recalls = self._latest_recalls()
            if slot == "recalls" and recalls and upload_id(recalls.file.id) == upload_id(file.id):
                joined = RecallDraft(recalls.file.joined_with(file), aliases=recalls.aliases)
                is_kept = self._load_dropped(joined.file, slot, partial(self._load_recalls, joined))
            else:
                is_kept = not slot or self._load_dropped(file, slot, partial(self._load, file, slot))
            if not is_kept:
                self._sources = replace(self.sources, unclear=unclear)  # it may be something else

    def _as_one_drop(self, description: Message) -> contextlib.AbstractContextManager[None]:
        """Make all that happens in a block one step of Undo, even if files only wait or are asked about."""

        def held_files() -> dict[str, Any]:
            return self.sources.as_json() | {"latest_drop": ""}

        before = held_files()
        change = Change("study", description, self.sources, self.state.history.snapshot())
        return self.undo_list.as_one(change, lambda: held_files() != before)

    def _fits_its_recalls(self, study: Study) -> bool:
        """Whether a study's list can be read, and has words of the study's recalls."""
        assert study.word_list and study.recalls
        try:
            reading, _ = HierarchyDraft(study.word_list).read()
            recalls = RecallDraft(study.recalls).proposed_for(reading.hierarchy)
            replace(recalls, time="").read(Dataset(reading.hierarchy))
        except InputError:
            return False
        return True

    def _latest_recalls(self) -> RecallDraft | None:
        """The recalls that are waiting, or else those in use."""
        waiting = self.sources.waiting.get("recalls")
        return waiting if isinstance(waiting, RecallDraft) else self.sources.recalls

    def _on_hierarchy_file(self, form: Mapping[str, Any]) -> None:
        self._open(self._inbox.take(form["upload"]), "hierarchy")

    def _on_recalls_file(self, form: Mapping[str, Any]) -> None:
        self._open(self._inbox.take(form["upload"]), "recalls")

    def _on_aliases_file(self, form: Mapping[str, Any]) -> None:
        self._open(self._inbox.take(form["upload"]), "aliases")

    def _on_model_file(self, form: Mapping[str, Any]) -> None:
        self._load(self._inbox.take(form["upload"]), "model")

    def _on_graph_file(self, form: Mapping[str, Any]) -> None:
        self._load(self._inbox.take(form["upload"]), "graph")

    def _on_graph_all(self, form: Mapping[str, Any]) -> None:
        """Let heat flow through all of a word's categories. That graph has a suggestion of its own."""
        was_following = suggested.follows_suggestion(Scene.of(self.state))
        self.state.graph = ALL
        if was_following:
            suggested.apply_suggestion(self.state)

    def _on_graph_clear(self, form: Mapping[str, Any]) -> None:
        if self.sources.graph:
            self._commit(self.sources.without_graph(), "graph", Message("Removed the graph file."), stay=True)

    def _on_hierarchy_text(self, form: Mapping[str, Any]) -> None:
        self._load_hierarchy(HierarchyDraft(self._inbox.take(form["upload"]), typed=True))

    def _on_recalls_text(self, form: Mapping[str, Any]) -> None:
        old = self.sources.recalls
        draft = RecallDraft(self._inbox.take(form["upload"]), typed=True)
        if old and old.typed:
            draft = replace(draft, aliases=old.aliases, corrections=old.corrections)
        self._load_recalls(draft)

    def _on_hierarchy_form(self, form: Mapping[str, Any]) -> None:
        if draft := self._draft_behind(form, "hierarchy"):
            in_use = self.sources.hierarchy and draft.file is self.sources.hierarchy.file
            edited = draft.edited(form, self.sources.reading if in_use else None)
            if not self._is_in_use(edited, "hierarchy"):
                self._load_hierarchy(edited)

    def _on_recalls_form(self, form: Mapping[str, Any]) -> None:
        draft = self._draft_behind(form, "recalls")
        if draft and not self._is_in_use(edited := draft.edited(form), "recalls"):
            self._load_recalls(edited)

    def _on_misplaced(self, form: Mapping[str, Any]) -> None:
        """The visitor has said what a file is."""
        card, slot = form["value"].split()
        if isinstance(asked := self.sources.waiting.get(card), slots.Misplaced):
            self._on_discard({"value": card})
            with self._showing_errors(_card_of(slot)):
                self._load(asked.file, slot)

    def _on_confirm(self, form: Mapping[str, Any]) -> None:
        """The visitor wants a list although it does not match the recalls."""
        if _is_unconfirmed(draft := self.sources.waiting.get(form["value"])):
            with self._showing_errors(draft.card):
                self._load_hierarchy(draft, confirmed=True)

    def _on_discard(self, form: Mapping[str, Any]) -> None:
        self._sources = self.sources.with_waiting(form["value"], None)
        self.errors.pop(form["value"], None)

    def _on_recalls_clear(self, form: Mapping[str, Any]) -> None:
        if self.sources.recalls:
            self._commit(
                self.sources.without_recalls(), "recalls", Message("Removed the recalls."), stay=True
            )

    def _on_aliases_clear(self, form: Mapping[str, Any]) -> None:
        """Remove the alias table whose id the button gives, or all of them if it gives none."""
        if draft := self.sources.recalls:
            removed = form.get("value")
            kept = tuple(file for file in draft.aliases if removed and file.id != removed)
            if kept != draft.aliases:
                self._load_recalls(replace(draft, aliases=kept), Message("Removed the alias table."))

    def _on_correction_open(self, form: Mapping[str, Any]) -> None:
        self.off_list_words = corrections.off_list_words(self.state.dataset.own_recalls)

    def _on_correction_close(self, form: Mapping[str, Any]) -> None:
        self.off_list_words = None

    def _on_correction_word(self, form: Mapping[str, Any]) -> None:
        """Correct a word to the close match whose button was pressed, or else to what was typed."""
        sources, typed = self.sources, form.get("value") or form["right"].strip()
        if sources.recalls and sources.dataset and typed:
            self.word_being_corrected = written = form["written"]
            right = corrections.listed_word(typed, sources.dataset.hierarchy)
            description = Message("Corrected {written} to {right}.", written=written[:60], right=right)
            self._correct(sources.recalls, dict(sources.recalls.corrections) | {written: right}, description)

    def _on_correction_remove(self, form: Mapping[str, Any]) -> None:
        if draft := self.sources.recalls:
            kept = {written: right for written, right in draft.corrections if written != form["value"]}
            self._correct(draft, kept, Message("Removed the correction."))

    def _on_correction_download(self, form: Mapping[str, Any]) -> tuple[str, bytes] | None:
        sources = self.sources
        if not (sources.recalls and sources.dataset):
            return None
        return "trajlift-my-aliases.csv", corrections.alias_table(sources.recalls, sources.dataset.hierarchy)

    def _correct(self, draft: RecallDraft, right_words: Mapping[str, str], description: Message) -> None:
        pairs = tuple(right_words.items())
        if pairs != draft.corrections:
            new = replace(self._read_recalls(replace(draft, corrections=pairs)), waiting=self.sources.waiting)
            self._commit(new, "correction", description, edited=(draft.file, "corrections"))
            self._on_correction_open({})

    def _draft_behind(self, form: Mapping[str, Any], card: str) -> Any:
        drafts = self.sources.waiting.get(card), getattr(self.sources, card)
        return next((one for one in drafts if isinstance(one, Draft) and one.file.id == form["of"]), None)

    def _is_in_use(self, draft: Draft, card: str) -> bool:
        """Enter in a field sends its form twice, and the second must not add a step of Undo."""
        used = getattr(self.sources, card)
        return bool(used) and used.as_json() == draft.as_json() and card not in self.sources.waiting

    def _open(self, file: File, slot: str) -> None:
        """Load a file, or ask first if it plainly belongs in another slot."""
        likely = slots.slot_by_type(file)
        with contextlib.suppress(InputError):  # the slot's own reader says what is wrong
            if likely in (None, "hierarchy"):  # JSON may be a list of records, which is a table
                likely = slots.slot_by_columns(Draft(file).parse())
        if likely in (None, slot):
            self._load(file, slot)
        else:
            self._sources = self.sources.with_waiting(_card_of(slot), slots.Misplaced(file, slot, likely))

    def _load_study(self, study: Study) -> None:
        """The list comes first, because the other files are read with it."""
        word_list, graph = study.word_list, study.graph
        recalls = study.recalls and RecallDraft(study.recalls, aliases=tuple(study.aliases))
        if word_list:
            if recalls:  # park them first, because `with_hierarchy` reads waiting recalls with the new list
                self._sources = self.sources.with_waiting("recalls", recalls)
                self.errors.pop("recalls", None)
            draft = HierarchyDraft(word_list, is_model=slots.slot_by_type(word_list) == "model")
            load = partial(self._load_hierarchy, draft, confirmed=bool(recalls))
            self._load_dropped(word_list, draft.card, load)
        elif recalls:
            self._load_dropped(recalls.file, "recalls", partial(self._load_recalls, recalls))
        for file in () if recalls else study.aliases:
            self._load_dropped(file, "aliases", partial(self._load, file, "aliases"))

        used_list = self.sources.hierarchy and self.sources.hierarchy.file
        if graph and word_list and word_list is not used_list:  # it cannot be read without its list
            self._sources = replace(self.sources, unclear=(*self.sources.unclear, graph))
        elif graph:
            self._load_dropped(graph, "graph", partial(self._load, graph, "graph"))

    def _load_dropped(self, file: File, slot: str, load: Callable[[], None]) -> bool:
        """Load a dropped file, and say whether it is now in use or waiting on its card.

        Otherwise its error is moved from the card to `refused`.
        """
        card = _card_of(slot)
        with self._showing_errors(card):
            load()
        waiting = self.sources.waiting.get(card)
        is_waiting = waiting and file in (waiting.file, *getattr(waiting, "aliases", ()))
        if card in self.errors and not is_waiting:
            self.refused.append((file.name, self.errors.pop(card)))
            return False
        return True

    def _load(self, file: File, slot: str) -> None:
        if slot == "recalls":
            self._load_recalls(RecallDraft(file))
        elif slot == "graph":
            self._load_graph(file)
        elif slot != "aliases":
            self._load_hierarchy(HierarchyDraft(file, is_model=slot == "model"))
        elif draft := self._latest_recalls():
            self._add_aliases(draft, file)
        else:
            raise InputError("Open the recalls first, and then their alias table.")

    def _load_graph(self, file: File) -> None:
        """Read a graph of the visitor's own list, or else of the list on show.

        As in the commands, a graph of quite other words takes the place of the default list.
        """
        old = self.sources
        base = old.dataset or self.state.dataset.origin
        is_free = base.own_recalls is None and not (old.hierarchy or base.classifier)
        may_bring_words = is_free and (old.has_graphs_words or base.words_key == BUILT_IN[0])
        new = old.with_graph(file, base, or_own_words=may_bring_words)
        self._commit(new, "graph", _describe_load(file))

    def _add_aliases(self, draft: RecallDraft, file: File) -> None:
        """Add a table to those that the recalls have, unless it gives no alias for their list."""
        if len(draft.aliases) >= MOST_ALIAS_TABLES:
            raise InputError(
                "Recalls can have at most {most} alias tables. Remove one, or join them into one file.",
                most=MOST_ALIAS_TABLES,
            )
        in_use = self.sources.recalls
        if not (in_use and in_use.file is draft.file):  # the recalls are waiting, and may go on waiting
            self._load_recalls(replace(draft, aliases=(*draft.aliases, file)))
            return
        draft = replace(in_use, aliases=(*in_use.aliases, file))
        new = self._read_recalls(draft)
        assert new.dataset
        if not read_aliases(file.upload, new.dataset.hierarchy, APP_LIMITS, []):
            raise InputError(
                "{name} was not used, because it gives no alias for a word on the list. "
                "Each row needs a misspelling, and then the word of the list that it stands for.",
                name=file.name,
            )
        self._use_recalls(new, _describe_load(file))

    def _load_hierarchy(self, draft: HierarchyDraft, *, confirmed: bool = False) -> None:
        """Use a list, or ask first if it does not match the recalls."""
        old = self.sources
        draft = replace(draft, unconfirmed=False, unmatched=False)
        try:
            new = old.with_hierarchy(draft)
        except InputError:
            if not (draft.typed or draft.is_model or slots.slot_by_type(draft.file) in ("recalls", "model")):
                self._keep_refused("hierarchy", draft)
            raise
        is_edit = old.hierarchy is not None and old.hierarchy.file is draft.file
        confirmed_before = is_edit and old.unfit is not None
        if not (confirmed or confirmed_before or old.recalls_fit(new)):
            self._ask_to_confirm(new)
            return
        self._commit(
            new, draft.card, _describe_load(draft.file, draft.typed), edited=draft.file if is_edit else None
        )
        if "recalls" not in new.waiting:
            self.errors.pop("recalls", None)
        elif isinstance(waiting := new.waiting["recalls"], RecallDraft):
            with self._showing_errors("recalls"):  # the reason may be another now
                self._load_recalls(waiting)
        if new.dataset and new.dataset.classifier:
            self.state.rho = new.dataset.classifier.rho
        if new.reading and new.reading.settings:
            self._notes = [*settings.apply(self.state, new.reading.settings)]
            self._note_kept_p90()

    def _ask_to_confirm(self, new: Sources) -> None:
        """Keep the list of ``new`` waiting on its card, and change nothing else."""
        assert new.hierarchy
        draft = replace(new.hierarchy, unconfirmed=True, unmatched=not self.sources.recalls_fit(new))
        self._sources = self.sources.with_waiting(draft.card, draft)

    def _review_unconfirmed(self) -> None:
        """Read each unconfirmed list again, so that its question is true of the recalls now loaded."""
        for draft in filter(_is_unconfirmed, self.sources.waiting.values()):
            self._ask_to_confirm(self.sources.with_hierarchy(draft))

    def _load_recalls(self, draft: RecallDraft, description: Message | None = None) -> None:
        try:
            new = self._read_recalls(draft)
        except InputError:
            self._keep_refused("recalls", draft)
            raise
        self._use_recalls(new, description or _describe_load(draft.file, draft.typed))

    def _read_recalls(self, draft: RecallDraft) -> Sources:
        """Read recalls with the visitor's own hierarchy, unless the list on show has more of their words."""
        old = self.sources
        readings = []
        refusals = []
        for base in dict.fromkeys(filter(None, (old.dataset, self.state.dataset.origin))):
            try:
                readings.append(old.with_recalls(draft, base))
            except InputError as error:
                refusals.append(error.message)
        if not readings:
            raise InputError(refusals[0])
        return max(readings, key=lambda one: one.dataset.recalls.lengths.sum() if one.dataset else 0)

    def _use_recalls(self, new: Sources, description: Message) -> None:
        old = self.sources
        draft = new.recalls
        assert draft
        if old.hierarchy and not new.hierarchy:
            self._notes.append(Message("These recalls fit the built-in list, which replaced your hierarchy."))
        if old.recalls and old.recalls.corrections and not draft.corrections:
            self._notes.append(
                Message("Your corrections belong to the earlier recalls, which Undo brings back.")
            )
        is_edit = old.recalls and (old.recalls.file, old.recalls.aliases) == (draft.file, draft.aliases)
        self._commit(new, "recalls", description, edited=draft.file if is_edit else None)

    def _read_only(self, draft: Draft) -> None:
        """Raise the error that loading a draft would, and change nothing."""
        if isinstance(draft, RecallDraft):
            self._read_recalls(draft)
        elif isinstance(draft, HierarchyDraft):
            draft.read()

    def _keep_refused(self, card: str, draft: Any) -> None:
        """Keep a refused draft and its form, if other choices or another hierarchy may make it readable."""
        try:
            if card == "recalls":
                draft = draft.proposed_for((self.state.upload or self.state.dataset.origin).hierarchy)
            elif draft.table is None:
                draft = replace(draft, table=draft.parse().with_header(draft.header is not False))
        except InputError as error:
            if not is_about_opening(error):
                return
        self._sources = self.sources.with_waiting(card, draft)

    def _commit(
        self, new: Sources, card: str, description: Message, *, stay: bool = False, edited: Hashable = None
    ) -> None:
        """Show the new data or, with ``stay``, go on showing the same list."""
        state = self.state
        shown = state.list
        change = Change(
            card, description, self.sources.with_waiting(card, None), state.history.snapshot(), edited
        )
        with state.batch():
            if new.dataset:
                new.dataset.prepare()
                if state.upload and state.upload.hierarchy == new.dataset.hierarchy:
                    state.list = UPLOAD  # first, so that the upload's earlier settings carry over
                wants_suggestion = not new.has_saved_settings and suggested.is_wanted(state, new.dataset)
                state.history.use_upload(new.dataset)
                if wants_suggestion:
                    suggested.apply_suggestion(state)
                state.list = shown if stay else UPLOAD
            else:
                state.history.drop_upload()
        self._sources = new
        self.off_list_words = None
        self.undo_list.add(change)
        self._review_unconfirmed()
        self._note_kept_p90()

    def _note_kept_p90(self) -> None:
        recalls = self.state.recalls
        kept = self.state.p90
        fitted = self.state.dataset.p90
        if recalls is not None and len(recalls.known_pauses) and num(kept) != num(fitted):
            note = Message(
                "δ₉₀ stays at {kept} s. These recalls give {own} s.", kept=num(kept), own=num(fitted)
            )
            self._notes.append(note)


def _is_unconfirmed(waiting: object) -> TypeGuard[HierarchyDraft]:
    return isinstance(waiting, HierarchyDraft) and waiting.unconfirmed


def _card_of(slot: str) -> str:
    return slot.replace("aliases", "recalls")


def _describe_load(file: File, typed: bool = False) -> Message:
    return Message("Read what you typed.") if typed else Message("Read {name}.", name=file.name)


def _describe_open(file: File) -> Message:
    return Message("Opened {name}.", name=file.name)


def _describe_study(study: Study) -> Message:
    files = [study.word_list, study.recalls, *study.aliases, study.graph]
    opened = [file for file in (*files, *study.unclear) if file]
    if len(opened) == 1:
        return _describe_open(opened[0])
    if study.word_list and study.recalls:
        return Message(
            "Hierarchy: {hierarchy}. Recalls: {recalls}.",
            hierarchy=study.word_list.name,
            recalls=study.recalls.name,
        )
    return Message("Opened the files.")
