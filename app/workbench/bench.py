"""A visitor's own files. The page changes only when a reading succeeds."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import trajlift_core as tl
from trajlift_core.classifier import Model, load_model
from trajlift_core.files.assembly import HierarchyReading
from trajlift_core.files.hierarchies import read_outline
from trajlift_core.files.parsing import read_table
from trajlift_core.files.source import Upload
from trajlift_core.messages import Message

from ..state import Dataset, State
from . import downloads, settings
from .drafts import KINDS, HierarchyDraft, RecallDraft, TypedRecalls
from .limits import APP_LIMITS
from .outcome import Outcome
from .transfer import Receiver

_MOST_MATCHES = 30


class Workbench:
    limits, time_kinds = APP_LIMITS, KINDS

    def __init__(self, state: State) -> None:
        self.state, self.version = state, 0
        self.hierarchy_draft: HierarchyDraft | None = None
        self.reading: HierarchyReading | None = None
        self.recall_draft: RecallDraft | TypedRecalls | None = None
        self.aliases: Upload | None = None
        self.errors: dict[str, Message] = {}  # by card
        self.matches: list[tuple[str, list[int], list[str]]] | None = None
        self._receiver = Receiver()

    def act(self, name: str, form: Mapping[str, Any]) -> Outcome | None:
        if name == "download":
            return Outcome(file=(f"trajlift-{form['value']}", downloads.build(self.state, form["value"])))
        card = name.partition("_")[0].replace("aliases", "recalls")
        try:
            if name.endswith("_file") and (file := self._receiver.add(form)) is None:
                return None
            self.errors.pop(card, None)
            notes = getattr(self, f"_on_{name}")(file if name.endswith("_file") else form)
        except (tl.InputError, tl.UnknownWordError) as error:
            self.errors[card], notes = error.message, None
        self.version += 1
        return Outcome(notes=notes or [])

    def _on_hierarchy_file(self, file: Upload) -> list[Message]:
        draft = HierarchyDraft(file)
        try:
            reading = draft.read()
        except tl.InputError as error:
            if file.suffix not in (".json", ".yaml", ".yml"):
                try:  # a table that other choices may yet mend keeps its form
                    self.hierarchy_draft, self.reading = (
                        replace(draft, table=read_table(file, limits=APP_LIMITS)),
                        None,
                    )
                except tl.InputError:
                    raise error from None
            raise
        return self._use(reading, draft)

    def _on_hierarchy_form(self, form: Mapping[str, Any]) -> list[Message]:
        assert self.hierarchy_draft
        draft = self.hierarchy_draft.edited(form, self.reading)
        self.hierarchy_draft = replace(draft, table=self.hierarchy_draft.table)
        return self._use(draft.read(), draft)

    def _on_hierarchy_text(self, form: Mapping[str, Any]) -> list[Message]:
        return self._use(read_outline(form["text"], limits=APP_LIMITS), None)

    def _on_recalls_file(self, file: Upload) -> None:
        self.recall_draft = RecallDraft.proposed(file, self.state.dataset.hierarchy)
        self._read_recalls()

    def _on_recalls_form(self, form: Mapping[str, Any]) -> None:
        assert isinstance(self.recall_draft, RecallDraft)
        self.recall_draft = self.recall_draft.edited(form, self.state.dataset.hierarchy)
        self._read_recalls()

    def _on_recalls_text(self, form: Mapping[str, Any]) -> None:
        draft = TypedRecalls(form["text"])
        self._show_recalls(self._recalls(draft, self.state.dataset.hierarchy))
        self.recall_draft = draft

    def _on_recalls_clear(self, form: Mapping[str, Any]) -> None:
        self.recall_draft = self.aliases = None
        self._show_recalls(None)

    def _on_recalls_matches(self, form: Mapping[str, Any]) -> None:
        report = self.state.dataset.recalls.report
        words = list(report.off_list().items())[:_MOST_MATCHES]
        self.matches = [(word, rows, report.close_matches(word)) for word, rows in words]

    def _on_aliases_file(self, file: Upload) -> None:
        previous, self.aliases = self.aliases, file
        try:
            self._read_recalls()
        except tl.InputError:
            self.aliases = previous
            raise

    def _on_model_file(self, file: Upload) -> None:
        model = load_model(file, limits=APP_LIMITS)
        self._show(model.hierarchy, model, model.rho)
        self.state.rho = model.rho

    def _use(self, reading: HierarchyReading, draft: HierarchyDraft | None) -> list[Message]:
        self.reading = reading
        self.hierarchy_draft = replace(draft, table=reading.table) if draft and reading.table else None
        self._show(reading.hierarchy, None, reading.settings.rho if reading.settings else 1)
        return settings.apply(self.state, reading.settings) if reading.settings else []

    def _show(self, hierarchy: tl.Hierarchy, model: Model | None, rho: float) -> None:
        """Show a hierarchy, with the loaded recalls if they can be read against it."""
        recalls = None
        if self.recall_draft:
            try:
                recalls = self._recalls(self.recall_draft, hierarchy)
                self.errors.pop("recalls", None)
            except tl.InputError as error:
                self.errors["recalls"] = error.message
        self.state.use_upload(Dataset(hierarchy, recalls=recalls, classifier=model, rho=rho))
        self.matches = None

    def _recalls(self, draft: RecallDraft | TypedRecalls, hierarchy: tl.Hierarchy) -> tl.Recalls:
        several: Iterable[str] = (
            self.reading.several if self.reading and self.reading.hierarchy == hierarchy else ()
        )
        recalls = draft.read(hierarchy, aliases=self.aliases, several=several)
        if not recalls.lengths.any():
            raise tl.InputError(
                "None of these words is on the current list. Load their hierarchy, and they will follow."
            )
        return recalls

    def _read_recalls(self) -> None:
        if self.recall_draft:
            self._show_recalls(self._recalls(self.recall_draft, self.state.dataset.hierarchy))

    def _show_recalls(self, recalls: tl.Recalls | None) -> None:
        self.state.recalls = recalls
        self.matches = None
