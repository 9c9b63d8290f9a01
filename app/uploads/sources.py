"""Keeps track of the files that a visitor's data were read from.

`Sources` is immutable. A method that changes something returns new sources, so an error leaves the old ones
as they were. drafts.py explains what a draft is.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from trajlift_core import InputError
from trajlift_core.files.assembly import HierarchyReading
from trajlift_core.messages import Message

from ..state import Dataset
from ..state.dataset import built_in
from .drafts import Draft, HierarchyDraft, RecallDraft
from .inbox import File
from .slots import Misplaced

_DRAFT_CLASS_BY_CARD: dict[str, Any] = {
    "hierarchy": HierarchyDraft,
    "model": HierarchyDraft,
    "recalls": RecallDraft,
}


@dataclass(frozen=True)
class Sources:
    """The drafts that a visitor's data set was read from, and those that are not in use yet.

    Attributes:
        dataset: The data that the drafts in use give.
        hierarchy: None if the words are built in, or came from Python.
        unfit: Why ``recalls`` cannot be read with this hierarchy. They are tried again with the next one.
        waiting: The drafts and `Misplaced` files that are not in use until the visitor corrects or confirms
            them. Each is stored under its card, the box on the page: "hierarchy", "model" or "recalls".
    """

    dataset: Dataset | None = None
    hierarchy: HierarchyDraft | None = None
    reading: HierarchyReading | None = None
    recalls: RecallDraft | None = None
    unfit: Message | None = None
    waiting: Mapping[str, Any] = field(default_factory=dict)

    def with_waiting(self, card: str, draft: Any) -> Self:
        """Make ``draft`` the one that waits in ``card``. None leaves nothing waiting there."""
        waiting = {name: other for name, other in self.waiting.items() if name != card}
        if draft:
            waiting[card] = draft
        return replace(self, waiting=waiting)

    def with_hierarchy(self, draft: HierarchyDraft) -> Self:
        """Read a new hierarchy, and read the recalls again with it if they fit.

        Recalls that are waiting are tried first, and then the recalls in use.
        """
        reading, model = draft.read()
        saved_settings = model or reading.settings
        dataset = Dataset(
            reading.hierarchy, classifier=model, rho=saved_settings.rho if saved_settings else 1
        )
        new = replace(self, dataset=dataset, hierarchy=replace(draft, table=reading.table), reading=reading)
        new = new.with_waiting("hierarchy", None).with_waiting("model", None)
        unfit = None
        for recalls in (self.waiting.get("recalls"), self.recalls):
            if isinstance(recalls, RecallDraft):
                try:
                    reread = new.with_recalls(recalls, dataset)
                    return replace(reread, waiting=new.waiting) if recalls is self.recalls else reread
                except InputError as error:
                    unfit = error.message
        return replace(new, unfit=unfit if self.recalls else None)

    def recalls_fit(self, new: Self) -> bool:
        """Whether the list in ``new``, which `with_hierarchy` gave, matches the recalls that are loaded."""
        if new.recalls:
            return new.unfit is None
        # Recalls that came from Python or the command line have no file that could be read again.
        recalls = self.dataset.own_recalls if self.dataset else None
        if recalls is None or new.dataset is None:
            return True
        return any(word in new.dataset.hierarchy for recall in recalls for word in recall.words)

    def with_recalls(self, draft: RecallDraft, base: Dataset) -> Self:
        """Read recalls with the words of ``base``, which replace these sources' hierarchy if they differ."""
        sources = self if base is self.dataset else replace(self, hierarchy=None, reading=None)
        draft = draft.proposed_for(base.hierarchy)
        recalls = draft.read(base)
        dataset = base.replace(recalls=recalls, participant=draft.participant or None)
        return replace(sources, dataset=dataset, recalls=draft, unfit=None).with_waiting("recalls", None)

    def without_recalls(self) -> Self:
        """Remove the recalls. If nothing of the visitor's own is left, ``dataset`` becomes None."""
        dataset = self.dataset and self.dataset.replace(recalls=None)
        if dataset and dataset.words_key and not (self.hierarchy or dataset.classifier):
            dataset = None
        return replace(self, dataset=dataset, recalls=None, unfit=None).with_waiting("recalls", None)

    def as_json(self) -> dict[str, Any]:
        """As JSON, from which a new session can read the same data, once it has the files."""
        in_use = {"hierarchy": self.hierarchy, "recalls": self.recalls}
        used = {card: draft.as_json() for card, draft in in_use.items() if draft}
        waiting = {card: draft.as_json() for card, draft in self.waiting.items() if isinstance(draft, Draft)}
        misplaced = {
            card: entry._asdict() | {"file": {"upload": entry.file.id}}
            for card, entry in self.waiting.items()
            if isinstance(entry, Misplaced)
        }
        return {
            "used": used,
            "waiting": waiting,
            "asked": misplaced,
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
        for card, entry in saved["asked"].items():
            file = take_file(entry["file"]["upload"])
            waiting[card] = Misplaced(file, entry["opened_as"], entry["looks_like"])
        new = self
        if "hierarchy" in used:
            new = replace(new, recalls=used.get("recalls")).with_hierarchy(used["hierarchy"])
        elif "recalls" in used:
            new = new.with_recalls(used["recalls"], self.dataset or built_in(saved["list"]))
        return replace(new, waiting=waiting)
