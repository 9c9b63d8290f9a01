"""The buttons and forms of the cards, which show the files that a visitor has dropped and how they are read.

There is a card each for the "hierarchy", the "recalls", the "graph" and the "model". A list or recalls can
also be typed on their card.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from trajlift_core.common.messages import Message

from . import slots
from .drafts import Draft, HierarchyDraft, RecallDraft
from .inbox import Inbox
from .loader import DataLoader, is_readable_list
from .outcome import Outcome


class Cards:
    """Acts on the cards of one visitor, through their `DataLoader`."""

    def __init__(self, loader: DataLoader, inbox: Inbox) -> None:
        self._loader = loader
        self._inbox = inbox

    def act(self, name: str, form: Mapping[str, Any]) -> Outcome:
        """Call the method ``_on_<name>``. Its error goes to the card that the name's first word implies."""
        card = slots.card_of(name.partition("_")[0])
        return self._loader.handle(card, getattr(self, f"_on_{name}"), form)

    def _on_undo(self, form: Mapping[str, Any]) -> None:
        self._loader.undo()

    def _on_graph_clear(self, form: Mapping[str, Any]) -> None:
        if self._loader.sources.graph:
            self._loader.commit(
                self._loader.sources.without_graph(), "graph", Message("Removed the graph file."), stay=True
            )

    def _on_graph_form(self, form: Mapping[str, Any]) -> None:
        draft = self._draft_behind(form, "graph")
        if draft and not self._is_in_use(edited := draft.edited(form), "graph"):
            self._loader.load_graph(edited)

    def _on_hierarchy_text(self, form: Mapping[str, Any]) -> None:
        self._loader.load_hierarchy(HierarchyDraft(self._inbox.take(form["upload"]), typed=True))

    def _on_recalls_text(self, form: Mapping[str, Any]) -> None:
        old = self._loader.sources.recalls
        draft = RecallDraft(self._inbox.take(form["upload"]), typed=True)
        if old and old.typed:
            draft = replace(draft, aliases=old.aliases, corrections=old.corrections)
        self._loader.load_recalls(draft)

    def _on_hierarchy_form(self, form: Mapping[str, Any]) -> None:
        if draft := self._draft_behind(form, "hierarchy"):
            in_use = self._loader.sources.hierarchy and draft.file is self._loader.sources.hierarchy.file
            edited = draft.edited(form, self._loader.sources.reading if in_use else None)
            if not self._is_in_use(edited, "hierarchy"):
                self._loader.load_hierarchy(edited)

    def _on_recalls_form(self, form: Mapping[str, Any]) -> None:
        draft = self._draft_behind(form, "recalls")
        if draft and not self._is_in_use(edited := draft.edited(form), "recalls"):
            self._loader.load_recalls(edited)

    def _on_confirm(self, form: Mapping[str, Any]) -> None:
        """The visitor wants a list although it does not match the recalls."""
        if is_readable_list(draft := self._loader.sources.waiting.get(form["value"])):
            with self._loader.showing_errors(draft.card):
                self._loader.load_hierarchy(draft, confirmed=True)

    def _on_discard(self, form: Mapping[str, Any]) -> None:
        """Files that were dropped with a discarded graph no longer wait for it."""
        loader, card = self._loader, form["value"]
        discarded = loader.sources.waiting.get(card)
        loader.sources = loader.sources.with_waiting(card, None)
        loader.errors.pop(card, None)
        companion = discarded and card == "graph" and loader.sources.waiting_with_graph(discarded.file)
        if companion:
            loader.load_waiting(replace(companion, graph=None))

    def _on_recalls_clear(self, form: Mapping[str, Any]) -> None:
        if self._loader.sources.recalls:
            self._loader.commit(
                self._loader.sources.without_recalls(), "recalls", Message("Removed the recalls."), stay=True
            )

    def _on_aliases_clear(self, form: Mapping[str, Any]) -> None:
        """Remove the alias table whose id the button gives, or all of them if it gives none."""
        if draft := self._loader.sources.recalls:
            removed = form.get("value")
            kept = tuple(file for file in draft.aliases if removed and file.id != removed)
            if kept != draft.aliases:
                self._loader.load_recalls(replace(draft, aliases=kept), Message("Removed the alias table."))

    def _draft_behind(self, form: Mapping[str, Any], card: str) -> Any:
        drafts = self._loader.sources.waiting.get(card), getattr(self._loader.sources, card)
        return next((one for one in drafts if isinstance(one, Draft) and one.file.id == form["of"]), None)

    def _is_in_use(self, draft: Draft, card: str) -> bool:
        """Enter in a field sends its form twice, and the second must not add a step of Undo."""
        used = getattr(self._loader.sources, card)
        return bool(used) and used.as_json() == draft.as_json() and card not in self._loader.sources.waiting
