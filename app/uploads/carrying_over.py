"""Which of a visitor's earlier choices hold for newly loaded data, and notes that say so."""

from trajlift_core.common.messages import Message

from ..state import UPLOAD, State
from ..state.starting_point import follow_defaults_again
from ..text import num
from .drafts import RecallDraft
from .sources import Sources


def let_go_of_old_settings(state: State, old: Sources, new: Sources) -> None:
    """The settings that belong to the earlier data are no choice of the visitor's for the new."""
    assert new.dataset
    if state.upload and state.upload.hierarchy == new.dataset.hierarchy:
        state.list = UPLOAD  # first, so that the upload's earlier settings carry over
    follow_defaults_again(state)
    if old.has_saved_settings and new.reading is not old.reading:
        state.history.chosen -= {"rho", "scales", "graph", "switch"}  # they came with that file
    is_another_list = new.dataset.hierarchy != state.dataset.origin.hierarchy
    if is_another_list and "rho" not in state.history.chosen:
        state.history.chosen.discard("tau")  # a time that suited the old ρ means nothing at the new


def notes_on_options(old: RecallDraft | None, new: RecallDraft | None) -> list[Message]:
    """Say what has become of the reading options and the corrections of the earlier recalls."""
    if not (old and new) or new.file is old.file:
        return []
    if old.corrections and not new.corrections:
        return [Message("Your corrections belong to the earlier recalls, which Undo brings back.")]
    if new.file.is_version_of(old.file) and not new.typed and (new.chosen or new.corrections):
        return [
            Message("{name} keeps the options and corrections of its earlier version.", name=new.file.name)
        ]
    return []


def notes_on_p90(state: State) -> list[Message]:
    """Say if δ90 is not that of the recalls on show."""
    kept, own = num(state.p90), num(state.dataset.study.p90_in_use)
    if state.recalls is None or not len(state.recalls.known_pauses) or kept == own:
        return []
    return [Message("δ₉₀ stays at {kept} s. These recalls give {own} s.", kept=kept, own=own)]
