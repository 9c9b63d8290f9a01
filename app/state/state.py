"""The settings that every figure, control and link shares. Each key is declared here, and nowhere else.

key.py explains the fields of a declaration, and docs/development.md shows how to add a key. A link names its
keys in the order in which they stand here.

Some keys change what others mean, so ``order`` has them assigned first: the data, the list, the tour's step,
the reader's edits, the scales, the sequence, the position and the pauses. ``precedence`` is param's own, and
only places a key's control among the others.
"""

import builtins
import contextlib
from functools import cache
from typing import Any, Self

import param
from param.parameterized import batch_call_watchers

import trajlift_core as tl
from trajlift_core.classifier import NOISE, VARIANTS, Model
from trajlift_core.defaults import CAP, PHI, R
from trajlift_core.messages import Message
from trajlift_core.pause_curves import PAUSE_CURVES
from trajlift_core.recalls import SWITCHES
from trajlift_core.scales import SCALES

from ..text import LANGUAGES
from . import dependencies, heat_steps, options, stops
from .controls import (
    Buttons,
    CategoryAdder,
    Checkbox,
    Checkboxes,
    Counter,
    Play,
    Select,
    SequencePin,
    Slider,
    Stepper,
    TextBox,
    WordMover,
)
from .dataset import BUILT_IN, LEAST_P90, RECORDED, UPLOAD, Dataset, built_in
from .edits import Also, Moved, Recorded
from .graphs import FOLLOWS_GRAPH, GraphName, graph_names
from .history import History
from .key import Key, Scope, store
from .kinds import Choice, Choices, Instance, Number, Switch, Text, Whole
from .link import ServerDefaults
from .method_kinds import (
    Figures,
    Grouping,
    Latency,
    Pauses,
    PinnedSequence,
    Scales,
    SequenceNumber,
    Time,
    Word,
    WordList,
    scales_of,
    second_scale,
)
from .pauses import REPLAY_SPEED, latest_moment, original_pauses
from .pin import Pin
from .references import References
from .starting_point import default_rho, default_scales, with_scales_for_rho
from .tour import TOUR, go_to_step
from .values import refusal


class State(param.Parameterized):
    """The settings and the data that a group of figures and controls share.

    Every assignment is checked, against the data on show too. A bad one raises `ValueError` and changes
    nothing.

    Args:
        **values: Any of the parameters below. Each is a Python value, its text in a link, or a reference
            that the key then follows: a widget, a Parameter, a bound function or an ``rx`` expression.

    Examples:
        >>> state = State(rho=30, word="LAMP")
        >>> state.tau = "macro"
        >>> state.rho, state.word, state.tau
        (30.0, 'lamp', 'macro')
    """

    # The graph and the diffusion

    rho = Number(
        default=default_rho,
        bounds=(1, lambda state: state.dataset.rho_max),
        doc="ρ. An edge is this many times weaker for each level that two words must climb to share a group.",
        always_in_link=True,
        pinned=True,
        control=Slider(stops.rho_stops, film=stops.rho_film, in_bar=True),
        precedence=1,
        offline=stops.rho_grid,
    )
    tau = Time(
        default=second_scale,
        doc="τ, the diffusion time: a number, or the name of a scale such as 'meso', which then follows ρ.",
        always_in_link=True,
        pinned=True,
        control=Slider(stops.tau_stops, film=stops.tau_film, play=Play(seconds=9), in_bar=True),
        precedence=2,
        offline=stops.tau_grid,
    )
    word = Word(
        default=lambda state: state.dataset.first_word,
        options=lambda state: state.dataset.hierarchy.words,
        doc="The chosen word, whose heat the figures show.",
        always_in_link=True,
        private=True,
        pinned=True,
        control=Select(options.words, in_bar=True),
        precedence=3,
        offline=stops.word_grid,
    )

    # Pauses

    r = Number(
        default=R,
        bounds=(1, 10),
        doc="How many times longer the diffusion runs after a pause of δ90.",
        pinned=True,
        control=Slider(stops.even_stops(1, 10, 0.1)),
        precedence=4,
        offline=stops.stretch_grid,
        offline_if_asked=True,  # for every figure that follows r, the file would take three times as long
    )
    p90 = Number(
        default=lambda state: state.dataset.p90,
        bounds=(LEAST_P90, lambda state: state.dataset.p90_max),
        doc="δ90, a long pause in seconds. By default it is the 90th percentile of the user's pauses, or 12.",
        pinned=True,
        control=Slider(stops.p90_stops),
        precedence=5,
    )
    phi = Choice(
        default=PHI,
        options=tuple(PAUSE_CURVES),
        doc="φ, the curve through which a pause passes before it stretches the time.",
        pinned=True,
        control=Buttons(),
        precedence=5.5,
        offline=lambda scene, detail: [*PAUSE_CURVES],
        offline_if_asked=True,
    )
    scales = Scales(
        default=default_scales,
        doc="The scales' times: 'paper' for micro, meso and macro, 'levels' for one per level, or a list. A "
        "list of the user's own starts with 'levels' and its suggested ρ, unless ρ is given.",
        order=8,
        after_change=dependencies.after_scales,
        rebuilds="figures",
    )
    sequence = SequenceNumber(
        default=lambda state: state.dataset.first_sequence,
        bounds=(RECORDED, lambda state: len(state.dataset.sequences)),
        doc="The recall on show: its number from 1, its id, 0 for an invented example, or 'recorded'.",
        scope=Scope.SEQUENCE,
        order=9,
        after_change=dependencies.after_sequence,
        private=True,
        rebuilds="page",
        control=Stepper(options.people),
        precedence=6,
    )
    pinned_sequence = PinnedSequence(
        default=None,
        doc="A second recall, named as for `sequence`, which the figures 'path' and 'trajectory' add.",
        scope=Scope.SEQUENCE,
        order=10,
        private=True,
        in_settings_file=False,
        rebuilds="page",
        control=SequencePin(),
        precedence=6.5,
    )
    position = Whole(
        default=1,
        bounds=(1, lambda state: len(original_pauses(state))),
        doc="The chosen position in the sequence, from 1.",
        scope=Scope.SEQUENCE,
        order=10,
        after_change=dependencies.after_pauses,
        private=True,
        pinned=True,
        control=Select(options.positions),
        precedence=7,
        offline=lambda scene, detail: [index + 1 for index in scene.window],
    )
    pauses = Pauses(
        default=original_pauses,
        doc="The pause after each word of the sequence, in seconds. It also takes edits, as in {2: 3.5}.",
        scope=Scope.SEQUENCE,
        order=11,
        after_change=dependencies.after_pauses,
        private=True,
        pinned=True,
    )
    replay = Number(
        default=0.0,
        bounds=(0, latest_moment),
        doc="The moment that the replay shows, in seconds.",
        scope=Scope.SEQUENCE,
        order=21,  # after the latency, which may make the replay longer
        private=True,
        control=Slider(
            stops.replay_stops,
            stops_follow=("pauses",),
            film=stops.replay_film,
            play=Play(speed=REPLAY_SPEED, loops=True, restarts_with=("list", "sequence", "recorded")),
        ),
        precedence=9,
        offline=stops.replay_grid,
    )

    # What the reader does to the data by hand

    moved = Moved(
        default=(),
        doc="Words and the categories that they were moved to, as in 'desk:relatives', earliest move first.",
        order=6,
        after_change=dependencies.settle_all,
        private=True,
        in_settings_file=False,  # the file has the hierarchy as it is after the moves
        control=WordMover(options.categories, name="category"),
        precedence=12,
    )
    graph = GraphName(
        default=lambda state: state.dataset.origin.edits.graph,
        options=graph_names,
        doc="Where heat flows: in each word's 'first' category, in 'all' its categories, or on the graph of "
        "an open 'file'. It also takes a `WordGraph`, which brings its hierarchy.",
        order=6,
        after_change=dependencies.settle_all,
        in_settings_file=False,  # the file has the graph itself
        control=Buttons(options.graphs),
        precedence=12.2,
    )
    switch = Choice(
        default=lambda state: state.dataset.origin.edits.switch,
        options=(FOLLOWS_GRAPH, *SWITCHES),
        doc="Which steps are switches: those to another 'first' category, those with no 'shared' category, "
        "or those that leave the categories which the 'graph' counts.",
        order=6,
        after_change=dependencies.settle_all,
        in_settings_file=False,  # the file has it outside its view
        control=Select(),
        precedence=12.3,
    )
    also = Also(
        default=(),
        doc="Words and the categories that they were added to, beside their own, as in 'desk:relatives'.",
        order=7,
        after_change=dependencies.settle_all,
        private=True,
        in_settings_file=False,
        control=CategoryAdder(options.second_categories, name="second_category"),
        precedence=12.1,
    )
    recorded = Recorded(
        default=lambda state: state.history.recording(),
        doc="The reader's own recall, as pairs of a word and the pause after it. Setting it shows it.",
        scope=Scope.WORK,
        order=7,
        after_change=dependencies.after_recording,
        in_settings_file=False,
    )

    # Keys of single figures

    scale = Choice(
        default=second_scale,
        options=scales_of,
        doc="The scale at which one pause's effect and the replay are shown.",
        pinned=True,
        control=Buttons(options.scales),
        precedence=10,
        offline=lambda scene, detail: scene.scale_names,
    )
    first_order = Switch(
        default=False,
        doc="Whether the residual's first-order estimate is drawn beside its exact size.",
        pinned=True,
        control=Checkbox(),
        precedence=11,
        offline=stops.off_and_on,
    )
    pin = Pin(
        default=None,
        doc="Settings whose curves stay drawn as ghosts: True for the present ones, a mapping, or None.",
        scope=Scope.SEQUENCE,
        private=True,
    )
    by = Grouping(
        default="",
        options=lambda state: ["", *state.dataset.groupings],
        doc="A column of the recalls, whose groups the figures of recalls compare.",
        private=True,
        rebuilds="page",
        control=Select(options.groupings),
        precedence=20,
    )
    variant = Choice(
        default="st-xor",
        options=tuple(VARIANTS),
        doc="Which of the invented ST-XOR tasks the probe is fitted to.",
        control=Select(),
        precedence=13,
    )
    probe_scales = Choices(
        default=[*SCALES],
        options=SCALES,
        doc="The scales that the ST-XOR probe may use.",
        control=Checkboxes(options.paper_scales),
        precedence=14,
    )
    noise = Number(
        default=NOISE,
        bounds=(0, 3),
        doc="The standard deviation of the log of the pauses in the ST-XOR walks.",
        control=Slider(stops.even_stops(0, 3, 0.02)),
        precedence=15,
    )
    shuffle = Switch(
        default=False,
        doc="Whether the pauses of the ST-XOR walks are shuffled, which removes the signal.",
        control=Checkbox(),
        precedence=16,
        offline=stops.off_and_on,
    )
    search = Switch(
        default=False,
        doc="Whether the test of pauses searches for the best r and φ, as well as the best ρ and τ.",
        control=Checkbox(),
        precedence=21,
    )
    by_position = Switch(
        default=False,
        doc="Whether the figure 'stretch' stretches the time by each word's position, and not by its pause.",
        control=Checkbox(),
        precedence=22,
        offline=stops.off_and_on,
    )

    # The small graph of the figure "heat-steps"

    small_graph = Choice(
        default="two",
        options=tuple(heat_steps.SIZES),
        doc="Whether the small graph has two words or four.",
        control=Buttons(),
        precedence=23,
        offline=lambda scene, detail: [*heat_steps.SIZES],
    )
    heated = Choice(
        default=heat_steps.WORDS[0],
        options=heat_steps.WORDS,
        doc="The word of the small graph on which the heat starts.",
        control=Select(options.small_graph_words),
        precedence=24,
        offline=lambda scene, detail: [*heat_steps.WORDS],
    )
    steps_taken = Whole(
        default=0,
        bounds=(0, heat_steps.MOST_STEPS),
        doc="How many steps of time the heat on the small graph has taken.",
        control=Counter(),
        precedence=25,
        offline=lambda scene, detail: [*range(heat_steps.MOST_STEPS + 1)],
    )
    step_size = Choice(
        default="large",
        options=tuple(heat_steps.STEP_SIZES),
        doc="How much time one of those steps covers: 0.25 if 'large', 0.1 if 'medium' and 0.02 if 'small'.",
        control=Buttons(),
        precedence=26,
        offline=lambda scene, detail: [*heat_steps.STEP_SIZES],
    )

    # The page "Seeded or learned?"

    corpus = Choice(
        default=lambda state: "invented" if state.recalls is None else "recalls",
        options=("invented", "recalls", "text"),
        doc="What the word vectors are trained on.",
        in_settings_file=False,
        control=Select(),
    )
    misfiled = Number(
        default=0.0,
        bounds=(0, 1),
        doc="The share of words that are put in a wrong category before the heat vectors are made.",
        control=Select(options.misfiled_shares),
        precedence=19,
    )
    start = Choice(
        default="random",
        options=("random", "heat"),
        doc="The vectors that the learners start from.",
        control=Select(),
        precedence=18,
    )
    learners = Choices(
        default=["skip-gram", "glove"],
        options=options.LEARNERS,
        doc="The methods that are trained.",
        control=Checkboxes(options.learners),
        precedence=17,
    )
    lookup = Text(
        default=lambda state: state.dataset.unseen_word,
        doc="Any word, on the list or not, whose nearest neighbours are listed.",
        private=True,
        control=TextBox(),
    )
    context = Whole(
        default=2,
        bounds=(1, 10),
        doc="How many words on each side count as a word's context.",
        control=Select(),
    )
    negatives = Whole(
        default=5,
        bounds=(1, 15),
        doc="How many random words are drawn as wrong answers for each right one in training.",
        control=Select(),
    )
    subsample = Switch(
        default=False,
        doc="Whether training skips some occurrences of frequent words.",
        control=Checkbox(),
    )
    metric = Choice(
        default="cosine",
        options=("cosine", "dot", "euclidean"),
        doc="How the nearness of two vectors is measured for neighbours and analogies.",
        control=Select(),
    )

    # How the page is presented

    step = Whole(
        default=0,
        bounds=(0, len(TOUR)),
        doc="The step of the guided tour, or 0 for none. A step sets other keys.",
        scope=Scope.PAGE,
        order=5,
        after_change=go_to_step,
        private=True,
        in_settings_file=False,
    )
    list = WordList(
        default=BUILT_IN[0],
        options=lambda state: [*BUILT_IN, UPLOAD] if state.upload else BUILT_IN,
        doc="The word list on show: a built-in list, or 'upload' for the user's own data.",
        scope=Scope.PAGE,
        order=4,
        after_change=lambda state: state.history.open_chosen_list(),
        in_settings_file=False,
        control=Select(options.lists),
    )
    page = Choice(
        default="explainer",
        options=("explainer", "data", "vectors"),
        doc="The page of the article that is on show.",
        scope=Scope.PAGE,
        rebuilds="page",
    )
    figure = Figures(
        default=(),
        doc="Figures to show alone, by name or by number. With none, the whole page is shown.",
        scope=Scope.PAGE,
        in_settings_file=False,
        rebuilds="page",
    )
    lang = Choice(
        default="en",
        options=tuple(LANGUAGES),
        doc="The language. The Chinese is model-translated.",
        scope=Scope.PAGE,
        rebuilds="figures",
    )
    theme = Choice(
        default="light",
        options=("light", "dark"),
        doc="The colours.",
        scope=Scope.PAGE,
        rebuilds="figures",
    )
    large = Switch(
        default=False,
        doc="Whether the type is large, for a projector.",
        scope=Scope.PAGE,
        rebuilds="figures",
    )
    controls = Switch(
        default=True,
        doc="Whether figures that are shown alone have their controls.",
        scope=Scope.PAGE,
        in_settings_file=False,
        rebuilds="page",
    )

    # This belongs with the pauses, but links have always named it last.
    latency = Latency(
        default=lambda state: state.pauses[state.position - 1],
        doc="The pause after the word at the chosen position, from 0 to 20 seconds.",
        scope=Scope.SEQUENCE,
        after_change=dependencies.after_latency,
        private=True,
        pinned=True,
        control=Slider(stops.even_stops(0, CAP, 0.1), film=stops.latency_film),
        precedence=8,
        offline=stops.latency_grid,
    )

    # The data

    hierarchy = Instance(
        default=None,
        options=(tl.Hierarchy,),
        doc="The words and their groups. Other words drop the recalls and the classifier.",
        scope=Scope.DATA,
        order=1,
        after_change=lambda state: state.history.use_assigned_data("hierarchy"),
    )
    recalls = Instance(
        default=None,
        options=(tl.Recalls,),
        doc="The user's recalls, which bring their hierarchy. With none, an invented cohort is shown.",
        scope=Scope.DATA,
        order=3,
        after_change=lambda state: state.history.use_assigned_data("recalls"),
    )
    classifier = Instance(
        default=None,
        options=(Model,),
        doc="A model from `load_model`, which brings its hierarchy.",
        scope=Scope.DATA,
        order=2,
        after_change=lambda state: state.history.use_assigned_data("classifier"),
    )
    dataset = param.Parameter(
        precedence=-1, doc="The data on show, with what is derived from them. Read only."
    )

    # Not parameters. They are named here because a State refuses any attribute that its class lacks.
    history: History = None  # type: ignore[assignment]
    references: References = None  # type: ignore[assignment]
    server_defaults = ServerDefaults()

    def __init__(self, **values: Any) -> None:
        super().__init__()
        self.history = History(self)
        self.references = References(self)
        dependencies.store_dataset(self, built_in(self.list))
        dependencies.settle_all(self)
        hierarchies = set()
        if isinstance(values.get("graph"), tl.WordGraph):  # it brings data, and so goes before other keys
            self.graph = values.pop("graph")
            hierarchies.add(self.hierarchy)
        for name, value in dependencies.in_order(self, with_scales_for_rho(self, values)):
            setattr(self, name, value)
            if name in self.names_with(Scope.DATA) and value is not None:
                hierarchies.add(self.dataset.origin.hierarchy)
        if len(hierarchies) > 1:
            raise tl.InputError("hierarchy, recalls and classifier must have the same words and groups.")

    def __setattr__(self, name: str, value: Any) -> None:
        """A misspelt key is refused. param alone would store it as an ordinary attribute."""
        if not (name.startswith("_") or hasattr(type(self), name)):
            raise refusal(name, value, Message("There is no such setting."))
        super().__setattr__(name, value)

    def reset(self, *, keep_pin: bool = False) -> None:
        """Go back to the defaults. The data, a recording, and how the page is presented all stay.

        Args:
            keep_pin: Whether the ghosts stay too. They cannot if the scales or the sequence change.
        """
        with self.batch():
            if not keep_pin or self.scales != default_scales(self):
                store(self, "pin", None)
            self.history.chosen &= {"pin", *self.names_with(Scope.PAGE)}
            self.history.edited_pauses.clear()
            dependencies.settle_all(self)

    def move(self, word: str, category: Any) -> None:
        """Move a word to another category. The move is added to `moved`, and shortening that takes it back.

        Args:
            word: A word of the list.
            category: The category's name or, if several have that name, its path from the top.
        """
        ((word, path),) = self.param.moved.read([(word, category)], self)
        if path != self.hierarchy.paths[self.hierarchy.index(word)]:
            self.moved = (*self.moved, (word, path))

    def set_second_category(self, word: str, category: Any) -> None:
        """Put a word in a category beside its own, in place of any that `also` gave it before.

        Args:
            word: A word of the list.
            category: As for `move`. With None or "", the word is left in its own category alone.
        """
        word = self.hierarchy.words[self.hierarchy.index(word)]
        others = [pair for pair in self.also if pair[0] != word]
        self.also = [*others, *self.param.also.read([(word, category)], self)] if category else others

    def copy(self) -> Self:
        """Make a state that starts out equal to this one, and then changes on its own.

        Returns:
            A state with the same data and values, which follows none of this state's references.
        """
        other = type(self)()
        other.history.recordings = dict(self.history.recordings)
        other.history.restore(self.history.snapshot())
        for name in self.names_with(Scope.PAGE):
            store(other, name, getattr(self, name))
            other.history.chosen.add(name)
        other.server_defaults = self.server_defaults
        return other

    # The rest is for the app itself.

    @property
    def upload(self) -> Dataset | None:
        """The user's own data, whether or not they are on show."""
        return self.history.upload

    @classmethod
    @cache
    def declared(cls) -> dict[str, Key]:
        """Every key, by name."""
        return {name: key for name, key in cls.param.objects(False).items() if isinstance(key, Key)}

    @classmethod
    @cache
    def names_with(cls, *scopes: Scope) -> builtins.list[str]:
        """The keys that have one of some scopes."""
        return [name for name, key in cls.declared().items() if key.declaration.scope in scopes]

    @classmethod
    @cache
    def names_rebuilding(cls, *what: str) -> builtins.list[str]:
        """The keys whose change needs a new "page", or new "figures"."""
        return [name for name, key in cls.declared().items() if key.declaration.rebuilds in what]

    def values(self) -> dict[str, Any]:
        """The value of every key, by name."""
        return {name: getattr(self, name) for name in self.declared()}

    def batch(self) -> contextlib.AbstractContextManager[None]:
        """A context inside which changes are told to watchers all at once, at its end."""
        return batch_call_watchers(self)
