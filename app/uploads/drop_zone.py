"""Loads the files of a study that were dropped together, and asks about those that cannot be placed."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from trajlift_core import InputError
from trajlift_core.common.messages import Message

from ..state import Dataset
from . import slots
from .drafts import HierarchyDraft, RecallDraft
from .file_sorting import SortedFiles, sort_files
from .inbox import File, Inbox, upload_id
from .loader import DataLoader
from .outcome import Outcome
from .undo import Change

_MOST_ASKED = 10  # the page asks about this many unclear files at a time


class _Drop(NamedTuple):
    files: list[File]
    before: Change  # how things stood before it
    undo_version: tuple[int, int]  # of the list of changes, just after it


class DropZone:
    """The one way in for a visitor's files. It hands them to their `DataLoader`, as one step of Undo."""

    def __init__(self, loader: DataLoader, inbox: Inbox) -> None:
        self._loader = loader
        self._inbox = inbox
        self._latest: _Drop | None = None

    @property
    def files_to_sort_again(self) -> list[File]:
        """The files of the latest drop, if we guessed what any of them is and nothing has changed since."""
        if self._latest and self._latest.undo_version != self._loader.undo_list.version:
            self._latest = None  # which frees any of its files that were refused
        return self._latest.files if self._latest else []

    def act(self, name: str, form: Mapping[str, Any]) -> Outcome:
        """Call the method ``_on_<name>``."""
        return self._loader.handle("study", getattr(self, f"_on_{name}"), form)

    def _on_files(self, form: Mapping[str, Any]) -> None:
        self._loader.refused = []
        upload, old = self._inbox.take(form["upload"]), self._loader.sources
        study = sort_files(upload, old.slots_by_name(), has_own_list=old.hierarchy is not None)
        self._loader.refused = study.unreadable
        if study.is_list_guessed and study.word_list and not _is_list_of(study.word_list, study.recalls):
            study = replace(study, word_list=None, unclear=[study.word_list, *study.unclear])
        with self._as_one_drop(_describe_study(study)) as before:
            if study.word_list or study.recalls or study.unclear:  # these replace the last unclear files
                self._loader.sources = replace(old, unclear=tuple(study.unclear), latest_drop=upload.id)
            elif study.graph:
                self._loader.sources = replace(old, latest_drop=upload.id)
            self._load_study(study)
        has_guess = len(study.files) > len(study.unclear)
        self._latest = _Drop(study.files, before, self._loader.undo_list.version) if has_guess else None

    def _on_sort_again(self, form: Mapping[str, Any]) -> None:
        """We guessed wrongly. Take the drop back, and ask what each of its files is."""
        loader, files = self._loader, self.files_to_sort_again
        if not (files and self._latest):
            return
        with self._as_one_drop(Message("Opened the files.")):  # so Undo brings back all that this hides
            loader.go_back_to(self._latest.before)
            loader.sources = replace(
                loader.sources, unclear=_one_by_one(files), latest_drop=upload_id(files[0].id)
            )
        self._latest = None

    def close(self) -> None:
        self._latest = None

    def _on_answer(self, form: Mapping[str, Any]) -> None:
        """The visitor has said what an unclear file is. With no slot, they have left it out."""
        file_id, _, slot = form["value"].partition(" ")
        unclear = self._loader.sources.unclear
        if not (file := next((one for one in unclear if one.id == file_id), None)):
            return
        loader = self._loader
        loader.refused = [entry for entry in loader.refused if entry[0] != file.name]
        with self._as_one_drop(_describe_open(file) if slot else Message("Left out {name}.", name=file.name)):
            loader.sources = replace(loader.sources, unclear=tuple(one for one in unclear if one is not file))
            is_refused = slot and not self._load_as(file, slot)
            if is_refused:  # it may be something else, so the question stays
                loader.sources = replace(loader.sources, unclear=unclear)
            elif waiting := self._recalls_waiting_with(file):
                self._load_recalls(waiting)

    def _load_as(self, file: File, slot: str) -> bool:
        """Load an unclear file together with what it was dropped with. Gives whether it was not refused."""
        loader = self._loader
        recalls = loader.latest_recalls()
        if slot == "recalls" and recalls and recalls.file.came_with(file):
            joined = recalls.for_file(recalls.file.joined_with(file))
            return self._load_dropped(joined.file, slot, partial(loader.load_recalls, joined))
        if slot in ("hierarchy", "model") and (waiting := self._recalls_waiting_with(file)):
            draft = HierarchyDraft(file, is_model=slot == "model", recalls=waiting.file)
            return self._load_dropped(file, slot, partial(loader.load_hierarchy, draft))
        return self._load_dropped(file, slot, partial(loader.load, file, slot))

    def _recalls_waiting_with(self, file: File) -> RecallDraft | None:
        waiting = self._loader.sources.waiting.get("recalls")
        return waiting if isinstance(waiting, RecallDraft) and waiting.file.came_with(file) else None

    def _load_recalls(self, recalls: RecallDraft) -> None:
        """They wait while the visitor has yet to say whether another file of the drop is their list."""
        loader = self._loader
        if any(_is_list_of(file, recalls.file) for file in loader.sources.unclear[:_MOST_ASKED]):
            self._keep_for_their_list(recalls)
        else:
            self._load_dropped(recalls.file, "recalls", partial(loader.load_recalls, recalls))

    def _keep_for_their_list(self, recalls: RecallDraft) -> None:
        """Make recalls wait unread. Any error on their card was about an earlier file."""
        self._loader.sources = self._loader.sources.with_waiting("recalls", recalls)
        self._loader.errors.pop("recalls", None)

    def _as_one_drop(self, description: Message) -> contextlib.AbstractContextManager[Change]:
        """Make all that happens in a block one step of Undo, even if files only wait or are asked about."""

        def held_files() -> dict[str, Any]:
            """Every drop has a new id, which alone is no change."""
            return self._loader.sources.as_json() | {"latest_drop": ""}

        before = held_files()
        change = Change("study", description, self._loader.sources, self._loader.state.history.snapshot())
        return self._loader.undo_list.as_one(change, lambda: held_files() != before)

    def _load_study(self, study: SortedFiles) -> None:
        """A list, its graph and its recalls are used together, or all wait."""
        loader, old = self._loader, self._loader.sources
        earlier_list = old.hierarchy and old.hierarchy.file
        is_same_study = not study.word_list or (earlier_list and study.word_list.is_version_of(earlier_list))
        if study.graph and (study.word_list or study.recalls):  # it waits until they are read with it
            loader.sources = old.with_waiting("graph", old.graph_draft(study.graph))
            loader.errors.pop("graph", None)
        recalls = None
        if study.recalls:
            make_draft = old.recall_draft if is_same_study else RecallDraft
            recalls = make_draft(study.recalls, study.recalls_table)
            recalls = recalls.with_aliases(study.aliases)
        if study.word_list:
            if recalls:  # `with_hierarchy` reads waiting recalls with the new list
                self._keep_for_their_list(recalls)
            draft = old.hierarchy_draft(study.word_list, is_model=study.word_list.is_model)
            draft = replace(draft, graph=study.graph or draft.graph, recalls=study.recalls or draft.recalls)
            self._load_dropped(draft.file, draft.card, partial(loader.load_hierarchy, draft))
        elif recalls:
            self._load_recalls(replace(recalls, graph=study.graph or recalls.graph))
        elif study.graph:
            self._load_dropped(study.graph, "graph", partial(loader.load, study.graph, "graph"))
        if not recalls:  # alias tables that came alone are for the recalls that were there before
            for file in study.aliases:
                self._load_dropped(file, "aliases", partial(loader.load, file, "aliases"))

    def _load_dropped(self, file: File, slot: str, load: Callable[[], None]) -> bool:
        """Load a dropped file, and say whether it is now in use or waiting on its card.

        Otherwise its error is moved from the card to the loader's ``refused``.
        """
        card = slots.card_of(slot)
        with self._loader.showing_errors(card):
            load()
        waiting = self._loader.sources.waiting.get(card)
        is_waiting = waiting and file in (waiting.file, *getattr(waiting, "aliases", ()))
        if card in self._loader.errors and not is_waiting:
            self._loader.refused.append((file.name, self._loader.errors.pop(card)))
            return False
        return True


def _one_by_one(files: list[File]) -> tuple[File, ...]:
    """The files to ask about. A long set of recall files stays whole."""
    singles = []
    for file in files:
        count = len(file.parts)
        singles += [file.select([at]) for at in range(count)] if 0 < count <= _MOST_ASKED else [file]
    return tuple(singles)


def _is_list_of(file: File, recalls_file: File | None) -> bool:
    """Whether a file can be read as a list, and has words of some recalls."""
    assert recalls_file
    try:
        reading, _ = HierarchyDraft(file).read()
        recalls = RecallDraft(recalls_file).proposed_for(reading.hierarchy)
        # Only the words matter here, so doubts about the ids and the times are set aside.
        replace(recalls, chosen=True, ids_confirmed=True, time="").read(Dataset(reading.hierarchy))
    except InputError:
        return False
    return True


def _describe_open(file: File) -> Message:
    return Message("Opened {name}.", name=file.name)


def _describe_study(study: SortedFiles) -> Message:
    if len(study.files) == 1:
        return _describe_open(study.files[0])
    if study.word_list and study.recalls:
        return Message(
            "Hierarchy: {hierarchy}. Recalls: {recalls}.",
            hierarchy=study.word_list.name,
            recalls=study.recalls.name,
        )
    return Message("Opened the files.")
