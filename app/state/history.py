"""What a state remembers beyond the values on show, and how it moves between lists and back in time."""

import contextlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

from param.parameterized import batch_call_watchers

from trajlift_core import Hierarchy, InputError, UnknownWordError, WordGraph
from trajlift_core.common.checks import number

from .dataset import BUILT_IN, RECORDED, UPLOAD, Dataset, built_in
from .dependencies import in_order, open_sequence, settle, settle_all, store_dataset
from .edits import Recording
from .graphs import checked_given_graph
from .key import Scope, store
from .talk_file import Talk

if TYPE_CHECKING:
    from .state import State

_MOST_RECORDINGS = 10  # of one set of words


class ListSettings(NamedTuple):
    """How one list stood.

    Attributes:
        chosen: The keys that the reader had set, with their values or the texts of those.
        edited_pauses: The pauses of each sequence that had been on show.
    """

    chosen: Mapping[str, Any] = {}
    edited_pauses: Mapping[str, tuple[float, ...]] = {}


class Snapshot(NamedTuple):
    """The data and settings of one moment, for Undo. It leaves out the presentation and the recordings."""

    dataset: Dataset
    settings: ListSettings
    upload: Dataset | None
    other_lists: Mapping[str, ListSettings]


class History:
    """The memory of one `State`.

    A data set's ``origin``, which is used throughout, is that data set without the reader's edits.

    Attributes:
        chosen: The names of the keys that have been assigned. The others follow their defaults.
        upload: The user's own data, whether or not they are on show.
        other_lists: How each list stood when it was last on show.
        edited_pauses: For the list on show, the pauses of each sequence that has been on show.
        sequence_on_show: Which entry of ``edited_pauses`` the state is showing.
        recordings: For each set of words, the texts of the reader's last few recordings. The one in use comes
            last, and is empty if it was discarded.
        page_on_show: The key "page" before any change that is under way.
        explored: The figures and the comparison that Explore showed when the reader last left it.
        talks: The user's own, by their values of the key "talk".
        last_step: The talk and the step that were last on show.
        before_talk: The page that the reader left for a talk, and a query with their settings there.
        keys_of_step: Those that the step on show has set.
        looks_before_step: The language, theme or type size that the step on show has replaced.
    """

    def __init__(self, state: "State") -> None:
        self._state = state
        self.chosen: set[str] = set()
        self.upload: Dataset | None = None
        self.other_lists: dict[str, ListSettings] = {}
        self.edited_pauses: dict[str, tuple[float, ...]] = {}
        self.sequence_on_show = ""
        self.recordings: dict[str, tuple[str, ...]] = {}
        self.page_on_show = "explainer"
        self.explored: dict[str, Any] = {}
        self.talks: dict[str, Talk] = {}
        self.last_step = "tour", 1
        self.before_talk = "explainer", ""
        self.keys_of_step: frozenset[str] = frozenset()
        self.looks_before_step: dict[str, Any] = {}

    def take_pages_of(self, other: "History") -> None:
        """For a copy of a state: all of the above that is about pages and talks."""
        for name in (
            "page_on_show",
            "talks",
            "last_step",
            "before_talk",
            "keys_of_step",
            "looks_before_step",
        ):
            setattr(self, name, getattr(other, name))

    # Undo

    def snapshot(self) -> Snapshot:
        return Snapshot(
            self._state.dataset.origin, self._list_settings(), self.upload, dict(self.other_lists)
        )

    def restore(self, snapshot: Snapshot) -> None:
        self.upload, self.other_lists = snapshot.upload, dict(snapshot.other_lists)
        self._show(snapshot.dataset, snapshot.settings)

    # Lists

    def open_chosen_list(self) -> None:
        """Show the list that the key "list" names, with its own settings. References hold for every list."""
        state = self._state
        dataset = self.upload if state.list == UPLOAD else built_in(state.list)
        if dataset is None or dataset is state.dataset.origin:
            return
        self.other_lists[state.dataset.key] = self._list_settings()
        self._show(dataset, self.other_lists.pop(dataset.key, ListSettings()))
        for name in {*state.references.names()} - {"list", "step", *state.names_with(Scope.DATA)}:
            with contextlib.suppress(InputError):
                state.references.read(name)

    def use_assigned_data(self, name: str) -> None:
        """Show the hierarchy, recalls or classifier that has just been assigned to the key of that name."""
        state = self._state
        given, dataset = getattr(state, name), state.dataset.origin
        store_dataset(state, state.dataset)  # so that nothing has changed if what follows fails
        hierarchy = getattr(given, "hierarchy", given)
        if given is not None and hierarchy != dataset.listed_hierarchy:
            dataset = Dataset(hierarchy)  # the recalls and the classifier of other words are dropped
        elif given is not None and (name == "hierarchy" or not dataset.hierarchy.also_in):
            dataset = _with_further_categories(dataset, hierarchy)
        if name != "hierarchy":
            dataset = dataset.replace(**{name: given})
        if name == "classifier" and given and not dataset.given_graph:  # a model brings its graph too
            dataset = dataset.replace(given_graph=checked_given_graph(given.graph))
        if dataset is not state.dataset.origin:
            self.use_upload(dataset)
        elif name == "hierarchy" and given is not None:
            state.moved = ()

    def use_assigned_option(self, name: str) -> None:
        """Take the data on show with the participant or the cap that has just been assigned."""
        state = self._state
        given, dataset = getattr(state, name), state.dataset.origin
        store_dataset(state, state.dataset)  # so that nothing has changed if what follows fails
        if given == getattr(dataset, name):
            return
        if name == "participant":
            dataset.study.recalls_in_use.participants(given)  # it refuses a column that they lack
        elif given is not None:
            given = number("cap", given, least=0, exclusive=True)
        self.use_upload(dataset.replace(**{name: given}))

    def use_graph(self, graph: WordGraph) -> None:
        """Show data of which a graph can be made: its words, and its edges or further categories."""
        shown = dataset = self._state.dataset.origin
        if graph.hierarchy != dataset.listed_hierarchy:
            dataset = Dataset(graph.hierarchy)
        if graph.source == "categories":
            dataset = _with_further_categories(dataset, graph.hierarchy)
        else:
            dataset = dataset.replace(given_graph=graph)
        self.chosen.discard("also")
        if dataset is not shown:
            self.use_upload(dataset)

    def use_upload(self, upload: Dataset) -> None:
        """Show the user's own data. The settings that were chosen stay, if they still make sense."""
        upload.prepare()
        state = self._state
        old = state.dataset
        sequence = _same_sequence(old, state.sequence, upload)
        pinned_sequence = state.pinned_sequence and _same_sequence(old, state.pinned_sequence, upload)
        pin = state.pin if sequence is not None and old.origin.hierarchy == upload.hierarchy else None
        # A recording is copied to a new list that has all its words.
        if state.recorded and all(word in upload.hierarchy for word, _ in state.recorded):
            self.recordings.setdefault(_words_id(upload), self.recordings[_words_id(old)][-1:])
        with batch_call_watchers(state):
            if old.key != UPLOAD:
                self.other_lists[old.key] = self._list_settings()
            self.other_lists.pop(UPLOAD, None)
            if "rho" in self.chosen:  # the scales go with it
                self.chosen.add("scales")
            store_dataset(state, upload)
            if sequence is None:
                self.chosen.discard("sequence")
            else:
                state.param.sequence.bounds = (RECORDED, len(upload.sequences))
                store(state, "sequence", sequence)
            store(state, "pinned_sequence", pinned_sequence)
            if old.origin.hierarchy != upload.hierarchy:
                store(state, "pin", None)
                self.chosen -= {"moved", "also"}
            if upload.given_graph and upload.given_graph is not old.given_graph:
                self.chosen.discard("graph")  # so that a graph which has just been given is used
            settle_all(state)
            if pin and not state.pin:  # a correction has changed the words of the sequence on show
                with contextlib.suppress(InputError):
                    state.param.update(pin=pin.query)

    def drop_upload(self) -> None:
        """Forget the user's recalls or graph. If they were on show, show the built-in list of their words.

        Words that came with a graph give way to the default list.
        """
        state = self._state
        if state.list == UPLOAD:
            settings, of_sequence = self._list_settings(), state.names_with(Scope.SEQUENCE)
            chosen = {name: value for name, value in settings.chosen.items() if name not in of_sequence}
            words_key = state.dataset.words_key
            if words_key:
                self._show(built_in(words_key), settings._replace(chosen=chosen))
            else:
                self._show(built_in(BUILT_IN[0]), self.other_lists.get(BUILT_IN[0], ListSettings()))
            self.other_lists.pop(state.list, None)
        self.upload = None
        self.other_lists.pop(UPLOAD, None)
        settle(state, "list")

    # Recordings

    def recording(self) -> Recording:
        """The reader's recording for the words on show, or an empty one."""
        state = self._state
        if self.recordings and (texts := self.recordings.get(_words_id(state.dataset))):
            with contextlib.suppress(InputError, UnknownWordError):
                return state.param.recorded.read(texts[-1], state)
        return ()

    def keep_recording(self) -> None:
        """Remember the value just assigned to the key "recorded", which from now on is that key's default."""
        state = self._state
        self.chosen.discard("recorded")
        words, text = _words_id(state.dataset), state.param.recorded.write(state.recorded, state)
        earlier = [other for other in self.recordings.get(words, ()) if other and other != text]
        if earlier or text:
            self.recordings[words] = (*earlier, text)[-_MOST_RECORDINGS:]

    @property
    def has_earlier_recording(self) -> bool:
        """Whether a recording of the words on show was replaced or discarded, and can be brought back."""
        return len(self.recordings.get(_words_id(self._state.dataset), ())) > 1

    def bring_back_recording(self) -> None:
        """Use the recording before the present one, which goes to the back of the queue and is not lost."""
        if self.has_earlier_recording:
            words = _words_id(self._state.dataset)
            *earlier, present = self.recordings[words]
            self.recordings[words] = (present, *earlier)
            self._state.param.update(recorded=earlier[-1])

    # Reconnection

    def lists_as_json(self) -> dict[str, Any]:
        """What no link holds: the settings of the other lists, and the pauses of other sequences."""
        state = self._state
        off_show = {
            name: pauses for name, pauses in self.edited_pauses.items() if name != self.sequence_on_show
        }
        lists = self.other_lists | {state.list: ListSettings({}, off_show)}
        return {
            key: {
                "chosen": {name: self._as_text(name, value) for name, value in settings.chosen.items()},
                "edits": {name: [*map(str, pauses)] for name, pauses in settings.edited_pauses.items()},
            }
            for key, settings in lists.items()
        }

    def restore_lists(self, lists: Mapping[str, Any]) -> None:
        """Take back what `lists_as_json` gave in an earlier session."""
        for key, saved in lists.items():
            pauses = {name: tuple(map(float, texts)) for name, texts in saved["edits"].items()}
            if key == self._state.list:
                pauses.pop(self.sequence_on_show, None)  # the link has given those
                self.edited_pauses |= pauses
            elif key in (*BUILT_IN, UPLOAD):
                self.other_lists[key] = ListSettings(saved["chosen"], pauses)

    def restore_recordings(self, recordings: Mapping[str, Sequence[str]]) -> None:
        """Take back the `recordings` of an earlier session, without putting any of them on show."""
        self.recordings |= {words: tuple(texts[-_MOST_RECORDINGS:]) for words, texts in recordings.items()}
        with batch_call_watchers(self._state):
            settle_all(self._state)

    def _as_text(self, name: str, value: Any) -> str:
        return value if isinstance(value, str) else self._state.param[name].write(value, self._state)

    def _list_settings(self) -> ListSettings:
        state = self._state
        names = [name for name in state.names_with(Scope.LIST, Scope.SEQUENCE) if name in self.chosen]
        chosen = {name: getattr(state, name) for name in names if name not in ("pauses", "latency")}
        for name in chosen.keys() & {"moved", "also"}:  # their text needs their list to be on show
            chosen[name] = self._as_text(name, chosen[name])
        return ListSettings(chosen, dict(self.edited_pauses))

    def _show(self, dataset: Dataset, settings: ListSettings) -> None:
        state = self._state
        with batch_call_watchers(state):
            store_dataset(state, dataset)
            state.reset()
            self.edited_pauses = dict(settings.edited_pauses)
            open_sequence(state)
            for name, value in in_order(state, settings.chosen):
                with contextlib.suppress(InputError):  # the data may have changed since
                    setattr(state, name, value)


def _with_further_categories(dataset: Dataset, hierarchy: Hierarchy) -> Dataset:
    """The same data on an equal hierarchy, whose words may have other categories beside their first."""
    if hierarchy.also_in == dataset.hierarchy.also_in:
        return dataset
    return Dataset(
        hierarchy,
        recalls=None if dataset.own_recalls is None else dataset.own_recalls.regrouped(hierarchy),
        classifier=dataset.saved_model,
        participant=dataset.participant,
        cap=dataset.cap,
        given_graph=dataset.given_graph,
    )


def _same_sequence(old: Dataset, number: int, new: Dataset) -> int | None:
    """A sequence's number in new data, or None if those data should open on their own first sequence."""
    if number > 0 and (old.own_recalls is None) == (new.own_recalls is None):
        return new.number_of(old.sequence_id(number))
    return number if new.own_recalls is old.own_recalls else None


def _words_id(dataset: Dataset) -> str:
    """A name for a set of words that is the same in every session, and gives none of the words away."""
    words = "\n".join(sorted(dataset.hierarchy.words))
    return f"{crc32(words.encode(errors='replace')):08x}"
