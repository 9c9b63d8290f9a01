"""The data that a page shows: a hierarchy, perhaps recalls and a classifier, and what follows from them."""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from threading import Condition
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import cachetools
import numpy as np

import trajlift_core as tl
from trajlift_core import examples
from trajlift_core.analysis.comparison import MOST_GROUPS
from trajlift_core.analysis.study import Study
from trajlift_core.common import defaults
from trajlift_core.common.caching import cached_property
from trajlift_core.common.words import fold
from trajlift_core.graph import is_network
from trajlift_core.suggestion import fitting_range, is_quick_to_suggest, reach, starts_from_suggestion

from ..text import LANGUAGES, text_for
from .graphs import ALL, FILE, FIRST, FOLLOWS_GRAPH, Placements, found_groups, graph_for
from .pauses import UNKNOWN_PAUSE
from .slow_work import Advance, Work, run_slowly

if TYPE_CHECKING:
    from trajlift_core.classifier import Model

BUILT_IN = examples.HIERARCHIES
UPLOAD = "upload"
SERVED = "served"  # what a link calls the data that the server was started with
RECORDED = -1  # the number of the sequence that the reader recorded
LEAST_P90, _MOST_P90 = 0.001, 1e6
T = TypeVar("T")
_EXAMPLE_WORDS = ("desk", "lamp", "mirror", "aunt", "niece", "onion", "cucumber", "India")
_NETWORK_EXAMPLE_WORDS = ("wave", "sea", "fish", "soup", "bread", "ice", "winter", "wool")
_EXAMPLE_PAUSES = (2.5, 1.2, 7.0, 1.5, 12.0, 2.0, 8.5)
_LARGE_GRAPH = 600  # blocks. A solved graph of this size takes about 10 MB, and that grows as the square.


class Edits(NamedTuple):
    """The values of the keys that change the data on show."""

    graph: str = FIRST
    switch: str = FOLLOWS_GRAPH
    moved: Placements = ()
    also: Placements = ()
    recorded: tuple[tuple[str, float], ...] = ()


class Dataset:
    """A hierarchy, perhaps with recalls and a classifier, and caches of what is computed from them.

    It never changes once made. Visitors share the built-in data sets, and an uploaded one is private.

    Attributes:
        own_recalls: The user's recalls, or None.
        key: The name of a built-in list, or "upload".
        participant: The recalls' column of participants, if it is not their first id column.
        rho_max: The end of the ρ slider. It is at least the suggested ρ, and the ``rho`` of a saved file.
        words_key: The built-in list whose words these are, if any. Only those are translated.
        served: Whether the server was started with it. Every visitor has it, so links may refer to it.
        given_graph: The network or the similarities that came with the words, whether or not it is in use.
        listed_hierarchy: The words and groups as they were given.
        hierarchy: The same, unless they have a given graph and no groups. It then has the groups that we
            found in that graph. Those colour and order the figures, and change no number of the `study`.
        saved_model: The user's classifier, whether or not it suits the graph.
        cap: Longer pauses count as this many seconds. No control on the page changes it.
        edits: The values of the keys that give these data. Only in an `EditedDataset` are they not the
            defaults.
        graph: The graph on which the heat flows, or None for the hierarchy's tree.
        study: It gives the defaults that follow from these data, as it does in the commands.
    """

    served = False

    def __init__(
        self,
        hierarchy: tl.Hierarchy,
        *,
        key: str = UPLOAD,
        recalls: "tl.Recalls | None" = None,
        classifier: "Model | None" = None,
        participant: str | None = None,
        rho: float = 1,
        cap: float | None = defaults.CAP,
        given_graph: tl.WordGraph | None = None,
        edits: Edits | None = None,
    ) -> None:
        self.hierarchy = self.listed_hierarchy = hierarchy
        if given_graph and hierarchy.depth == 1 and not classifier:  # a model's arrays keep their order
            self.hierarchy = found_groups(given_graph)
        self.key = key
        self.own_recalls = recalls
        self.saved_model = classifier
        self.words_key = next((name for name in BUILT_IN if examples.hierarchy(name) == hierarchy), None)
        self.participant = participant
        self._rho = rho
        self.cap = cap
        self.given_graph = given_graph
        self.edits = edits = edits or self._default_edits()
        self.graph = graph_for(self.hierarchy, edits.graph, edits.also, given_graph)
        switch = None if edits.switch == FOLLOWS_GRAPH else edits.switch
        of_study = given_graph if self.has_found_groups else self.graph_or_tree
        self.study = Study(hierarchy, recalls, of_study, switch, cap=cap)
        self._start_caches()

    def _start_caches(self) -> None:
        diffusions_kept = 256 if len(self.hierarchy) <= 40 else 4
        if self.graph and self.block_count > _LARGE_GRAPH:
            diffusions_kept = 2
        self.diffusion = lru_cache(diffusions_kept)(self._solve)
        self.fitting_range = lru_cache(maxsize=128)(
            lambda r: fitting_range(self.graph_or_tree, r=r, most=self.rho_max)
        )
        self.names = cache(lambda level: [path[-1] if path else "" for path in self.hierarchy.groups(level)])
        self._caches: dict[Hashable, Callable[..., Any]] = {}

    def __reduce_ex__(self, protocol: Any) -> Any:
        """A worker has the built-in lists itself, and keeps their caches from one job to the next."""
        is_built_in = self.key != UPLOAD and self is built_in(self.key)
        return (built_in, (self.key,)) if is_built_in else super().__reduce_ex__(protocol)

    def __getstate__(self) -> dict[str, Any]:
        caches = ("diffusion", "fitting_range", "names", "_caches")
        return {name: value for name, value in vars(self).copy().items() if name not in caches}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._start_caches()

    def _solve(self, rho: float) -> tl.Diffusion:
        """A graph's solver lets other threads run. That of a large, uneven tree does not."""
        graph = self.graph_or_tree
        if self.graph or self.is_quick_to_solve:
            return tl.Diffusion(graph, rho=rho)
        return run_slowly((self, rho), lambda advance: tl.Diffusion(graph, rho=rho))

    @cached_property
    def is_quick_to_solve(self) -> bool:
        """Whether the graph can be solved for a dozen values of ρ in about a second."""
        return is_quick_to_suggest(self.graph_or_tree)

    def _default_edits(self) -> Edits:
        graph = FILE if self.given_graph else ALL if self.hierarchy.also_in else FIRST
        was_read_by_first = self.own_recalls is not None and self.own_recalls.switch == "first"
        return Edits(graph, "first" if was_read_by_first and self.hierarchy.also_in else FOLLOWS_GRAPH)

    def cached(self, purpose: Hashable, key: Hashable, compute: Callable[[], T], *, size: int = 64) -> T:
        """A result that is computed once, and kept with these data. It must not be changed.

        Each ``purpose`` has a cache of its own, which keeps the results of the ``size`` keys last used.
        When several visitors ask for one result at once, one computes it and the others wait.
        """
        if purpose not in self._caches:
            remember = cachetools.cached(
                cachetools.LRUCache(size), lambda key, compute: key, condition=Condition()
            )
            self._caches[purpose] = remember(lambda key, compute: compute())
        return self._caches[purpose](key, compute)

    def slowly(self, purpose: Hashable, key: Hashable, work: Work[T], *, size: int = 16) -> T:
        """As `cached`, for work that takes so long that a server leaves it to a worker.

        Visitors who ask at once do not wait for each other here. They share a job, which each can leave.
        """
        if purpose not in self._caches:
            remember = cachetools.cached(cachetools.LRUCache(size), lambda key, work: key, lock=Condition())
            self._caches[purpose] = remember(lambda key, work: run_slowly((self, purpose, key), work))
        return self._caches[purpose](key, work)

    @property
    def origin(self) -> "Dataset":
        """These data before the reader's edits."""
        return self

    @property
    def has_found_groups(self) -> bool:
        return self.hierarchy.depth > self.listed_hierarchy.depth

    @property
    def is_network(self) -> bool:
        return is_network(self.graph)

    @cached_property
    def graph_or_tree(self) -> tl.WordGraph | tl.Hierarchy:
        """What the heat flows on, as `Diffusion` takes it."""
        return self.graph or self.hierarchy.first_categories()

    @cached_property
    def classifier(self) -> "Model | None":
        """The saved model, if it was trained on the graph that is on show."""
        model = self.saved_model
        return model if model and model.graph == self.graph_or_tree else None

    @property
    def blocks(self) -> np.ndarray:
        """For each word, the number of its block of interchangeable words. In a tree that is its category."""
        return self.graph.blocks if self.graph else self.hierarchy.group_ids(1)

    @cached_property
    def block_count(self) -> int:
        """The time that it takes to solve the graph grows with this."""
        return int(self.blocks.max()) + 1

    @cached_property
    def greatest_distance(self) -> float:
        """The distance d along the weakest edge."""
        return self.graph.greatest_distance if self.graph else self.hierarchy.depth

    @property
    def has_invented_recalls(self) -> bool:
        """Whether `recalls` is an invented cohort, because the user has given none."""
        return self.own_recalls is None

    def spellings(self) -> dict[str, str]:
        """Maps each translation of a built-in list's word, after `fold`, back to that word."""
        if not self.words_key:
            return {}
        tables = [text_for(lang).words for lang in LANGUAGES]
        return {fold(table[word]): word for table in tables for word in self.hierarchy.words if word in table}

    def replace(self, **changes: Any) -> "Dataset":
        """The same words, with new ``recalls``, ``classifier``, ``given_graph``, ``participant``, ``cap``."""
        current: dict[str, Any] = {
            "recalls": self.own_recalls,
            "classifier": self.saved_model,
            "given_graph": self.given_graph,
            "participant": self.participant,
            "cap": self.cap,
        }
        if all(current[name] is value for name, value in changes.items()):
            return self
        if "recalls" in changes:
            current["participant"] = None
        dataset = Dataset(self.listed_hierarchy, rho=self._rho, **(current | changes))
        if dataset.given_graph is self.given_graph:
            dataset.suggestion = self.suggestion
        return dataset

    def prepare(self) -> None:
        """Compute all that a `State` needs of these data, so that any failure comes before it changes."""
        _ = self.tau_max, self.p90, self.sequence(self.first_sequence), self.sequences, self.groupings

    @cached_property
    def suggestion(self) -> tl.Suggestion:
        if self.is_quick_to_solve:
            return self.study.suggestion
        graph = self.study.graph_in_use

        def work(advance: Advance) -> tl.Suggestion:
            return tl.suggest(graph, progress=lambda done, total: advance(done / total))

        return self.slowly(tl.suggest, None, work)

    @cached_property
    def starts_from_suggestion(self) -> bool:
        return starts_from_suggestion(self.origin.listed_hierarchy)

    @cached_property
    def recalls(self) -> "tl.Recalls":
        """The uploaded recalls, or else an invented cohort, with the rule by which switches are counted."""
        if (
            self.own_recalls is not None and self.has_found_groups
        ):  # in the figures' order, with no categories
            return self.study.recalls_in_use.regrouped(tl.Hierarchy(self.hierarchy.words))
        if self.own_recalls is not None:
            return self.study.recalls_in_use
        return self.study.with_switch_rule(self.origin.cohort.regrouped(self.hierarchy))

    @cached_property
    def cohort(self) -> "tl.Recalls":
        return examples.cohort(self.hierarchy)

    @cached_property
    def sequences(self) -> list[int]:
        """Which of the recalls can be drawn: those with a word on the list."""
        return np.flatnonzero(self.recalls.lengths).tolist()

    @cached_property
    def people(self) -> dict[str, list[int]]:
        """For each participant who has any, the numbers of their sequences that can be drawn."""
        names, participant = self.recalls.participants(self.participant)
        people: dict[str, list[int]] = {}
        for number, index in enumerate(participant[self.sequences].tolist(), 1):
            people.setdefault(names[index], []).append(number)
        return people

    def person_of(self, sequence: int) -> str | None:
        """Who recalled a sequence. None for the invented example and for a recording."""
        return next((name for name, numbers in self.people.items() if sequence in numbers), None)

    def first_sequence_of(self, person: str) -> int:
        """The sequence that choosing a person shows: the first of theirs that is as full as any."""
        return max(self.people[person], key=lambda number: self._fullness[number - 1])

    def neighbours_of(self, sequence: int) -> tuple[int, int]:
        """The sequences before and after one. In the user's recalls, they keep to one person."""
        person = self.person_of(sequence)
        numbers: Sequence[int] = range(RECORDED if self.edits.recorded else 0, len(self.sequences) + 1)
        has_people = self.own_recalls is not None and len(self.people) > 1
        if person is not None and has_people and len(self.people[person]) > 1:
            numbers = self.people[person]
        place = numbers.index(sequence)
        return numbers[place - 1], numbers[(place + 1) % len(numbers)]

    @cached_property
    def groupings(self) -> list[str]:
        """The columns whose groups can be compared."""
        id_values = zip(*self.recalls.ids, strict=True)  # a tuple of values for each id column
        columns = self.recalls.labels | dict(zip(self.recalls.id_columns, id_values, strict=False))
        return [name for name, values in columns.items() if 2 <= len(set(values)) <= MOST_GROUPS]

    @cached_property
    def p90(self) -> float:
        """The 90th percentile of the user's pauses in seconds, or the default if there are none.

        If that is above the cap, it is the cap, as it is for any pause.
        """
        return float(np.clip(self.study.p90_in_use, LEAST_P90, self.p90_max))

    @property
    def p90_max(self) -> float:
        return self.cap or _MOST_P90

    @cached_property
    def rho_max(self) -> float:
        keeps_usual_rho = self.is_network or (self.given_graph and self.listed_hierarchy.depth == 1)
        suggested = defaults.RHO if keeps_usual_rho else self.suggestion.rho  # which would solve the graph
        wanted = max(suggested, self._rho, self.saved_model.rho if self.saved_model else 1)
        return reach(wanted)

    @cached_property
    def slowest(self) -> int:
        """The exponent of the power of ten just under the least non-zero λ that the ρ slider can reach."""
        return math.floor(math.log10(min(self.diffusion(self.rho_max).slowest, 0.9)))

    @cached_property
    def tau_max(self) -> float:
        """A power of ten at which all cosines within a connected part are near 1, whatever ρ."""
        slowest_diffusion = self.diffusion(self.rho_max)
        is_joined = self.graph.parts[:, None] == self.graph.parts if self.graph else np.True_
        tau = 10.0
        while slowest_diffusion.block_similarity(tau).min(where=is_joined, initial=1) < 0.999:
            tau *= 10
        return tau

    @cached_property
    def first_word(self) -> str:
        if self.is_network:
            return self.hierarchy.words[self.diffusion(defaults.RHO).degrees.argmax()]
        return "desk" if self.words_key == "hkllt" else self.hierarchy.words[0]

    @cached_property
    def unseen_word(self) -> str:
        """An example of a word that is not on the list, but is spelled like one: a long word's plural."""
        hierarchy = self.hierarchy
        if "cucumber" in hierarchy:
            return "cucumbers"
        with_regular_plural = (
            word
            for word in hierarchy.words
            if word.isalpha() and word[-1] not in "sSxXyYhH" and word + "s" not in hierarchy
        )
        word = max(with_regular_plural, key=lambda word: min(len(word), 9), default=hierarchy.words[0])
        return word[:50].lower() + "s"

    @cached_property
    def example(self) -> tuple[tuple[str, ...], tuple[float, ...]]:
        """An invented recall: short pauses inside a category and long ones between."""
        if self.words_key == "hkllt":
            return _EXAMPLE_WORDS, (*_EXAMPLE_PAUSES, math.nan)
        if self.words_key == "network":
            return _NETWORK_EXAMPLE_WORDS, (*_EXAMPLE_PAUSES, math.nan)
        starts, sizes = self.hierarchy.starts(1), self.hierarchy.sizes(1)
        # Visit up to four categories from across the list, and recall the first few words of each.
        categories = dict.fromkeys(int(share * len(sizes)) for share in (0, 0.55, 0.3, 0.8))
        runs = [
            range(starts[category], starts[category] + min(sizes[category], length))
            for category, length in zip(categories, (3, 2, 2, 1), strict=False)
        ]
        short_pauses = iter((2.5, 1.2, 1.5, 2.0))
        long_pauses = iter((7.0, 12.0, 8.5, math.nan))
        pauses = [next(long_pauses if index == run[-1] else short_pauses) for run in runs for index in run]
        words = tuple(self.hierarchy.words[index] for run in runs for index in run)
        return words, (*pauses[:-1], math.nan)

    @cached_property
    def first_sequence(self) -> int:
        """The number of the sequence that the page shows first."""
        if self.has_invented_recalls or not self.sequences:
            return 0
        return 1 + int(np.argmax(self._fullness))

    @cached_property
    def _fullness(self) -> np.ndarray:
        """For each sequence, how near it comes to having three timed steps, four words and a switch."""
        on_list = self.recalls.entries.take(self.recalls.entries.words >= 0)
        has_next_word = np.diff(on_list.sequence, append=-1) == 0
        timed_steps = np.bincount(on_list.sequence, has_next_word & (on_list.pauses > 0))[self.sequences]
        switching = self.recalls.entries.sequence[self.recalls.switches()]
        has_switch = np.isin(self.sequences, switching)
        lengths = self.recalls.lengths[self.sequences]
        return timed_steps.clip(max=3) + lengths.clip(max=4) + has_switch

    def sequence_times(self, number: int) -> tuple[np.ndarray, np.ndarray]:
        """When each word of a sequence was said, in seconds from its first, and whether that time is known.

        Time that was spent on words that are not on the list counts too. An unknown pause counts as
        `UNKNOWN_PAUSE`, and the word after it is marked as not known.
        """
        pauses = np.array(self.sequence(number)[1])
        on_list = np.ones(len(pauses), bool)
        if number > 0:
            said = self.recalls.entries.take(self.recalls.entries.sequence == self.sequences[number - 1])
            pauses, on_list = said.pauses, said.words >= 0
        starts = np.append(0, np.nan_to_num(pauses, nan=UNKNOWN_PAUSE).cumsum()[:-1])[on_list]
        unknown_so_far = np.append(0, np.isnan(pauses).cumsum()[:-1])[on_list]
        return starts - starts[0], np.diff(unknown_so_far, prepend=unknown_so_far[0]) == 0

    def sequence_switches(self, number: int) -> np.ndarray:
        """For each word of a sequence, whether a switch follows it, as the tables count switches."""
        if number > 0:
            recalls, index = self.recalls, self.sequences[number - 1]
        else:
            alone = tl.Recalls.from_lists(self.hierarchy, [self.sequence(number)[0]])
            recalls, index = self.study.with_switch_rule(alone), 0
        own = np.flatnonzero((recalls.entries.sequence == index) & (recalls.entries.words >= 0))
        return np.isin(own, recalls.switches())

    def sequence_id(self, number: int) -> str:
        return "recorded" if number == RECORDED else " / ".join(self.recalls.ids[self.sequences[number - 1]])

    def number_of(self, sequence_id: str) -> int | None:
        numbers = range(1, len(self.sequences) + 1)
        return next((number for number in numbers if self.sequence_id(number) == sequence_id), None)

    def find_sequence(self, text: str) -> int:
        """The number of a sequence, given that number, its id, or the first parts of its id."""
        count = len(self.sequences)
        if self.edits.recorded and text in ("recorded", str(RECORDED)):
            return RECORDED
        if text.isdecimal() and len(text) < 10 and int(text) <= count:
            return int(text)
        if text:
            prefix = f"{fold(text)}/"
            for number in range(1, count + 1):
                if f"{fold(self.sequence_id(number))}/".startswith(prefix):
                    return number
        raise tl.InputError(
            "It must be a number from 0 to {count}, or the id of a sequence with words on the list.",
            count=count,
        )

    def sequence(self, number: int) -> tuple[tuple[str, ...], tuple[float, ...]]:
        """The words and pauses of a sequence. Number 0 is the invented example."""
        if not number:
            return self.example
        if number == RECORDED:
            recorded = self.edits.recorded
            return tuple(word for word, _ in recorded), tuple(pause for _, pause in recorded)
        recall = self.recalls[self.sequences[number - 1]]
        return recall.words, tuple(recall.pauses.tolist())


@cache
def built_in(key: str) -> Dataset:
    return Dataset(examples.hierarchy(key), key=key, given_graph=examples.built_in_graph(key))
