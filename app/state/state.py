"""The settings that every figure, control and link shares."""

import contextlib
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import param

import trajlift_core as tl
from trajlift_core.classifier import NOISE, VARIANTS, Model
from trajlift_core.defaults import CAP, RHO, R
from trajlift_core.scales import SCALES

from ..text import LANGUAGES
from .dataset import BUILT_IN, P90_RANGE, RECORDED, UPLOAD, Dataset, built_in
from .edits import Moved, Recorded, edited
from .keys import Choice, Choices, Number, Switch, Text, Whole
from .link import DATA_KEYS, SEQUENCE_KEYS, Home
from .method_keys import (
    Data,
    Figures,
    Grouping,
    Latency,
    Pauses,
    Scales,
    SequenceNumber,
    Time,
    Word,
    WordList,
    own_pauses,
    scales_of,
)
from .pin import Pin
from .replay import onsets
from .store import Store, in_order
from .tour import TOUR, go_to_step

_EDITS = ("moved", "recorded")


def _middle_scale(state: "State") -> str:
    return scales_of(state)[:2][-1]


class Memento(NamedTuple):
    """All that a state held at one moment."""

    dataset: Dataset
    upload: Dataset | None
    chosen: dict[str, Any]
    edits: dict[str, tuple[float, ...]]
    other_lists: dict[str, "Memento"]


class State(Store):
    """Takes any key of a link, and ``hierarchy=``, ``recalls=`` and ``classifier=``.

    Each is a value, its text in a link, a widget or a Parameter. A bad one raises `ValueError` and changes
    nothing. docs/components.md has the rest.
    """

    rho = Number(RHO, 1, lambda s: s.dataset.rho_max, always_linked=True, pinned=True).declare()
    tau = Time(_middle_scale, always_linked=True, pinned=True).declare()
    word = Word(
        lambda s: s.dataset.first_word,
        lambda s: s.dataset.hierarchy.words,
        always_linked=True,
        private=True,
        pinned=True,
    ).declare()
    r = Number(R, 1, 10, pinned=True).declare()
    p90 = Number(lambda s: s.dataset.p90, *P90_RANGE, pinned=True).declare()
    scales = Scales("paper", then=lambda s: s._rescale()).declare()
    sequence = SequenceNumber(
        lambda s: s.dataset.first_sequence,
        RECORDED,
        lambda s: len(s.dataset.sequences),
        private=True,
        then=lambda s: s._open_sequence(),
    ).declare()
    position = Whole(
        1, 1, lambda s: len(own_pauses(s)), private=True, pinned=True, then=lambda s: s._keep_pauses(s.pauses)
    ).declare()
    pauses = Pauses(own_pauses, private=True, pinned=True, then=lambda s: s._keep_pauses(s.pauses)).declare()
    replay = Number(0.0, 0, lambda s: float(onsets(own_pauses(s))[-1]), private=True).declare()
    moved = Moved((), private=True, then=lambda s: s._settle_all()).declare()
    recorded = Recorded((), private=True, work=True, then=lambda s: s._record()).declare()
    scale = Choice(_middle_scale, scales_of, pinned=True).declare()
    first_order = Switch(False, pinned=True).declare()
    pin = Pin(None, private=True).declare()
    by = Grouping("", lambda s: ["", *s.dataset.groupings], private=True).declare()
    variant = Choice("st-xor", [*VARIANTS]).declare()
    probe_scales = Choices([*SCALES], SCALES).declare()
    noise = Number(NOISE, 0, 3).declare()
    shuffle = Switch(False).declare()
    corpus = Choice(
        lambda s: "invented" if s.recalls is None else "recalls", ["invented", "recalls", "text"]
    ).declare()
    misfiled = Number(0.0, 0, 1).declare()
    start = Choice("random", ["random", "heat"]).declare()
    learners = Choices(["skip-gram", "glove"], ("skip-gram", "cbow", "subwords", "glove")).declare()
    lookup = Text(lambda s: s.dataset.unseen_word, private=True).declare()
    context = Whole(2, 1, 10).declare()
    negatives = Whole(5, 1, 15).declare()
    subsample = Switch(False).declare()
    metric = Choice("cosine", ["cosine", "dot", "euclidean"]).declare()
    step = Whole(0, 0, len(TOUR), private=True, presentation=True, then=go_to_step).declare()
    list = WordList(
        BUILT_IN[0],
        lambda s: [*BUILT_IN, *[UPLOAD] * bool(s.upload)],
        presentation=True,
        then=lambda s: s._open_list(),
    ).declare()
    page = Choice("explainer", ["explainer", "data", "vectors"], presentation=True).declare()
    figure = Figures((), presentation=True).declare()
    lang = Choice("en", [*LANGUAGES], presentation=True).declare()
    theme = Choice("light", ["light", "dark"], presentation=True).declare()
    large = Switch(False, presentation=True).declare()
    controls = Switch(True, presentation=True).declare()
    latency = Latency(
        lambda s: s.pauses[s.position - 1], 0, CAP, private=True, pinned=True, then=lambda s: s._edit_pause()
    ).declare()
    hierarchy = Data(None, tl.Hierarchy, then=lambda s: s._use("hierarchy")).declare()
    recalls = Data(None, tl.Recalls, then=lambda s: s._use("recalls")).declare()
    classifier = Data(None, Model, then=lambda s: s._use("classifier")).declare()

    dataset = param.Parameter(precedence=-1, doc="The data on show, with what is derived from it.")
    home = Home()

    def __init__(self, **values: Any) -> None:
        super().__init__()
        self._upload: Dataset | None = None
        self._other_lists: dict[str, Memento] = {}  # how each stood when it was last on show
        self._edits: dict[str, tuple[float, ...]] = {}  # the pauses of each sequence that has been on show
        self._sequence = ""  # which of those is on show
        self._put_dataset(built_in(self.list))
        self._settle_all()
        given = set()
        for name, value in in_order(values):
            setattr(self, name, value)
            if name in DATA_KEYS and value is not None:
                given.add(self.dataset.origin.hierarchy)
        if len(given) > 1:
            raise tl.InputError("hierarchy, recalls and classifier must have the same words and groups.")

    @property
    def upload(self) -> Dataset | None:
        """The user's own data, whether or not it is on show."""
        return self._upload

    def reset(self, *, keep_pin: bool = False) -> None:
        """Go back to the opening values, but keep the data and how the page is presented."""
        with self.batch():
            if not keep_pin or self.scales != "paper":
                self._put("pin", None)
            self._chosen &= {name for name, key in self.declared().items() if key.presentation or key.work}
            self._edits.clear()
            self._settle_all()

    def move(self, word: str, category: Any) -> None:
        """Move a word to another category. `moved` holds the moves, and so can take them back."""
        ((word, path),) = self.declared()["moved"].read([(word, category)], self)
        if path != self.hierarchy.paths[self.hierarchy.index(word)]:
            self.moved = (*self.moved, (word, path))

    def use_upload(self, upload: Dataset) -> None:
        """Show the user's own data. Settings that were chosen stay, if they still make sense."""
        upload.prepare()
        old, number = self.dataset, self.sequence
        with self.batch():
            if old.key != UPLOAD:
                self._leave_list()
            self._other_lists.pop(UPLOAD, None)
            self._put_dataset(upload)
            if number > 0 and (old.own_recalls is None) == (upload.own_recalls is None):
                number = upload.number_of(old.sequence_id(number))
            elif upload.own_recalls is not old.own_recalls:
                number = None
            if number is None:
                self._chosen.discard("sequence")
            else:
                self._set_limits("sequence")
                self._put("sequence", number)
            if old.origin.hierarchy != upload.hierarchy:
                self._put("pin", None)
                self._chosen.discard("moved")
            self._settle_all()

    def drop_upload(self) -> None:
        """Forget the user's recalls of a built-in list, and show that list if they were on show."""
        if self.list == UPLOAD:
            now = self.memento()
            chosen = {name: value for name, value in now.chosen.items() if name not in SEQUENCE_KEYS}
            self.restore(now._replace(dataset=built_in(self.dataset.words_key), chosen=chosen))
            self._other_lists.pop(self.list, None)
        self._upload = None
        self._other_lists.pop(UPLOAD, None)
        self._settle("list")

    def beyond_link(self) -> dict[str, Any]:
        """As JSON, what no link holds: the settings of other lists, and the pauses of other sequences."""

        def text(name: str, value: Any) -> str:
            return value if isinstance(value, str) else self.declared()[name].text(value, self)

        others = {name: pauses for name, pauses in self._edits.items() if name != self._sequence}
        return {
            key: {
                "chosen": {name: text(name, value) for name, value in left.chosen.items()},
                "edits": {name: [*map(str, pauses)] for name, pauses in left.edits.items()},
            }
            for key, left in (
                self._other_lists | {self.list: Memento(self.dataset, None, {}, others, {})}
            ).items()
        }

    def restore_beyond_link(self, lists: Mapping[str, Any]) -> None:
        for key, left in lists.items():
            edits = {name: tuple(map(float, pauses)) for name, pauses in left["edits"].items()}
            if key == self.list:
                self._edits = edits | self._edits
            elif key in (*BUILT_IN, UPLOAD):
                self._other_lists[key] = Memento(self.dataset, None, left["chosen"], edits, {})

    def memento(self) -> Memento:
        names = [
            name for name, key in self.declared().items() if name in self._chosen and not key.presentation
        ]
        names += ["sequence"] * bool(self.recorded)  # or the recording would open in its place
        chosen = {
            name: getattr(self, name) for name in names if name not in (*DATA_KEYS, "pauses", "latency")
        }
        chosen |= {name: self.declared()[name].text(chosen[name], self) for name in _EDITS if name in chosen}
        return Memento(self.dataset.origin, self._upload, chosen, dict(self._edits), dict(self._other_lists))

    def restore(self, memento: Memento) -> None:
        """Put back the data and settings of a moment, but not how the page was presented."""
        with self.batch():
            self._upload, self._other_lists = memento.upload, dict(memento.other_lists)
            self._put_dataset(memento.dataset)
            self._chosen.discard("recorded")
            self.reset()
            self._edits = dict(memento.edits)
            self._open_sequence()
            for name, value in in_order(memento.chosen):
                with contextlib.suppress(tl.InputError):  # the data may have changed since
                    setattr(self, name, value)

    def copy(self) -> Self:
        """Another state with the same data and values, but no references."""
        twin = type(self)()
        twin.restore(self.memento())
        for name, key in self.declared().items():
            if key.presentation:
                twin._put(name, getattr(self, name))
                twin._chosen.add(name)
        twin.home = self.home
        return twin

    def at_defaults(self) -> Self:
        """Another state on the same data, scales and sequence."""
        twin = type(self)()
        chosen = {name: getattr(self, name) for name in (*_EDITS, "scales", "sequence")}
        twin.restore(Memento(self.dataset.origin, self._upload, chosen, {}, {}))
        return twin

    def _put_dataset(self, dataset: Dataset) -> None:
        self._upload = dataset.origin if dataset.key == UPLOAD else self._upload
        if not self.dataset or dataset.origin is not self.dataset.origin:
            self._put("step", 0)
        data = (dataset, dataset.key, dataset.hierarchy, dataset.own_recalls, dataset.classifier)
        for name, value in zip(("dataset", "list", *DATA_KEYS), data, strict=True):
            self._put(name, value)
        self._chosen.add("list")

    def _settle_all(self) -> None:
        self._settle(*_EDITS)
        if repr((self.moved, self.recorded)) != repr((self.dataset.moves, self.dataset.recording)):
            self._put_dataset(edited(self.dataset.origin, self.moved, self.recorded))
        self._settle("scales", "sequence")
        self._open_sequence()
        self._settle(*self.declared().keys() - {"scales", *_EDITS, *SEQUENCE_KEYS, *DATA_KEYS})

    def _record(self) -> None:
        self._settle_all()
        if self.recorded:
            self._assign("sequence", RECORDED)

    def _use(self, name: str) -> None:
        """Take the hierarchy, recalls or classifier just assigned. Other words drop the old ones' data."""
        old, given = self.dataset.origin, getattr(self, name)
        self._put_dataset(self.dataset)
        if given is not None and (hierarchy := getattr(given, "hierarchy", given)) != old.hierarchy:
            old = Dataset(hierarchy)
        new = old if name == "hierarchy" else old.replace(**{name: given})
        if new is not self.dataset.origin:
            self.use_upload(new)
        elif name == "hierarchy" and given is not None:
            self._assign("moved", ())

    def _open_list(self) -> None:
        """Each list keeps its own settings, but a reference holds for all."""
        dataset = self._upload if self.list == UPLOAD else built_in(self.list)
        if dataset and dataset is not self.dataset.origin:
            self._leave_list()
            left = self._other_lists.pop(dataset.key, Memento(dataset, None, {}, {}, {}))
            self.restore(left._replace(dataset=dataset, upload=self._upload, other_lists=self._other_lists))
            for name in self._references.keys() - {"list", "step", *DATA_KEYS}:
                with contextlib.suppress(tl.InputError):
                    self._pull(name)

    def _leave_list(self) -> None:
        self._other_lists[self.dataset.key] = self.memento()._replace(upload=None, other_lists={})

    def _rescale(self) -> None:
        self._settle("tau", "scale")
        self._put("pin", None)

    def _open_sequence(self) -> None:
        name = repr(
            (self.sequence and self.dataset.sequence_id(self.sequence), self.dataset.sequence(self.sequence))
        )
        if name != self._sequence:
            self._sequence = name
            self._chosen -= {"position", "replay"}
            self._put("pin", None)
        self._settle("position", "replay")
        self._keep_pauses(self._edits.get(name, own_pauses(self)))

    def _edit_pause(self) -> None:
        self._keep_pauses((*self.pauses[: self.position - 1], self.latency, *self.pauses[self.position :]))

    def _keep_pauses(self, pauses: tuple[float, ...]) -> None:
        self._edits[self._sequence] = pauses
        self._put("pauses", pauses)
        self._put("latency", pauses[self.position - 1])
