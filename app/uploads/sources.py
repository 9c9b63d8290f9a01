"""What a visitor's data was read from. Each step gives new sources, or raises and changes nothing."""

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

_DRAFTS: dict[str, Any] = {"hierarchy": HierarchyDraft, "model": HierarchyDraft, "recalls": RecallDraft}


@dataclass(frozen=True)
class Sources:
    """The drafts that a visitor's data set was read from, and those that are not in use yet.

    Attributes:
        dataset: The data that the drafts in use give.
        hierarchy: None if the words are built in, or came from Python.
        unfit: Why ``recalls`` cannot be read with this hierarchy. They are tried again with the next.
        waiting: By card, a draft or a `Misplaced` file that is not in use, until the visitor mends or
            confirms it.
    """

    dataset: Dataset | None = None
    hierarchy: HierarchyDraft | None = None
    reading: HierarchyReading | None = None
    recalls: RecallDraft | None = None
    unfit: Message | None = None
    waiting: Mapping[str, Any] = field(default_factory=dict)

    def with_waiting(self, card: str, draft: Any) -> Self:
        others = {name: one for name, one in self.waiting.items() if name != card}
        return replace(self, waiting=others | ({card: draft} if draft else {}))

    def with_hierarchy(self, draft: HierarchyDraft) -> Self:
        """Recalls follow it if they can: those that wait, or else those in use."""
        reading, model = draft.read()
        saved = model or reading.settings
        dataset = Dataset(reading.hierarchy, classifier=model, rho=saved.rho if saved else 1)
        new = replace(self, dataset=dataset, hierarchy=replace(draft, table=reading.table), reading=reading)
        new, unfit = new.with_waiting("hierarchy", None).with_waiting("model", None), None
        for recalls in (self.waiting.get("recalls"), self.recalls):
            if isinstance(recalls, RecallDraft):
                try:
                    followed = new.with_recalls(recalls, dataset)
                    return replace(followed, waiting=new.waiting) if recalls is self.recalls else followed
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
        kept = self if base is self.dataset else replace(self, hierarchy=None, reading=None)
        draft = draft.proposed_for(base.hierarchy)
        recalls = draft.read(base)
        dataset = base.replace(recalls=recalls, participant=draft.participant or None)
        return replace(kept, dataset=dataset, recalls=draft, unfit=None).with_waiting("recalls", None)

    def without_recalls(self) -> Self:
        """With neither words nor recalls of the visitor's own, there is no data set left."""
        dataset = self.dataset and self.dataset.replace(recalls=None)
        if dataset and dataset.words_key and not (self.hierarchy or dataset.classifier):
            dataset = None
        return replace(self, dataset=dataset, recalls=None, unfit=None).with_waiting("recalls", None)

    def as_json(self) -> dict[str, Any]:
        """As JSON, from which a new session can read the same data, once it has the files."""
        used = {card: draft.as_json() for card in ("hierarchy", "recalls") if (draft := getattr(self, card))}
        waiting = {card: draft.as_json() for card, draft in self.waiting.items() if isinstance(draft, Draft)}
        asked = {
            card: one._asdict() | {"file": {"upload": one.file.id}}
            for card, one in self.waiting.items()
            if isinstance(one, Misplaced)
        }
        return {
            "used": used,
            "waiting": waiting,
            "asked": asked,
            "list": self.dataset and self.dataset.words_key,
        }

    def restored_from(self, saved: Mapping[str, Any], take_file: Callable[[str], File]) -> Self:
        used, waiting = (
            {card: _DRAFTS[card].from_json(one, take_file) for card, one in saved[part].items()}
            for part in ("used", "waiting")
        )
        for card, one in saved["asked"].items():
            waiting[card] = Misplaced(take_file(one["file"]["upload"]), one["opened_as"], one["looks_like"])
        new = self
        if "hierarchy" in used:
            new = replace(new, recalls=used.get("recalls")).with_hierarchy(used["hierarchy"])
        elif "recalls" in used:
            new = new.with_recalls(used["recalls"], self.dataset or built_in(saved["list"]))
        return replace(new, waiting=waiting)
