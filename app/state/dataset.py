"""The data that a page shows: a hierarchy, perhaps recalls and a classifier, and what follows from them."""

import math
from collections.abc import Callable, Hashable, Iterable
from functools import cache, cached_property, lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

import trajlift_core as tl
from trajlift_core import defaults, examples
from trajlift_core.analysis.comparison import MOST_GROUPS
from trajlift_core.suggestion import fitting_range, reach
from trajlift_core.words import fold

from ..text import LANGUAGES, text_for

if TYPE_CHECKING:
    from trajlift_core.classifier import Model

BUILT_IN = tuple(examples.HIERARCHIES)
UPLOAD = "upload"
SERVED = "served"  # what a link calls the data that the server was started with
RECORDED = -1  # the number of the sequence that the reader recorded
P90_RANGE = (0.001, 1e6)
T = TypeVar("T")
_EXAMPLE_WORDS = ("desk", "lamp", "mirror", "aunt", "niece", "onion", "cucumber", "India")
_EXAMPLE_PAUSES = (2.5, 1.2, 7.0, 1.5, 12.0, 2.0, 8.5)


class Dataset:
    """A hierarchy, perhaps with recalls and a classifier, and caches of what is computed from them.

    It never changes once made. Visitors share the built-in data sets, and an uploaded one is private.

    Attributes:
        own_recalls: The user's recalls, or None.
        key: The name of a built-in list, or "upload".
        participant: The recalls' column of participants, if it is not their first id column.
        rho_max: The end of the ρ slider. It takes in the suggestion, and the ``rho`` of a saved file.
        words_key: The built-in list whose words these are, if any. Only those are translated.
        served: Whether the server was started with it. Every visitor has it, so links may speak of it.
        moves, recording: The reader's edits, which only an `EditedDataset` has.
    """

    served = False
    moves: tuple[tuple[str, tuple[str, ...]], ...] = ()
    recording: tuple[tuple[str, float], ...] = ()

    def __init__(
        self,
        hierarchy: tl.Hierarchy,
        *,
        key: str = UPLOAD,
        recalls: "tl.Recalls | None" = None,
        classifier: "Model | None" = None,
        participant: str | None = None,
        rho: float = 1,
    ) -> None:
        self.hierarchy = hierarchy
        self.key = key
        self.own_recalls = recalls
        self.classifier = classifier
        self.words_key = next((name for name in BUILT_IN if examples.hierarchy(name) == hierarchy), None)
        self.participant = participant
        self._rho = rho
        self.diffusion = lru_cache(maxsize=256 if len(hierarchy) <= 40 else 4)(
            lambda rho: tl.Diffusion(hierarchy, rho=rho)
        )
        self.fitting_range = lru_cache(maxsize=128)(
            lambda r: fitting_range(hierarchy, r=r, most=self.rho_max)
        )
        self.names = cache(lambda level: [path[-1] if path else "" for path in hierarchy.groups(level)])
        self._caches: dict[Hashable, Callable[[Hashable], list[Any]]] = {}

    def cached(self, purpose: Hashable, key: Hashable, compute: Callable[[], T], *, size: int = 64) -> T:
        """A result that is computed once, and kept with these data. It must not be changed.

        Each ``purpose`` has a cache of its own, which keeps the results of the ``size`` keys last used.
        """
        if purpose not in self._caches:
            self._caches[purpose] = lru_cache(size)(lambda key: [])  # a list, to be filled with the result
        if not (result := self._caches[purpose](key)):
            result.append(compute())
        return result[0]

    @property
    def origin(self) -> "Dataset":
        """These data before the reader's edits."""
        return self

    @property
    def has_invented_recalls(self) -> bool:
        """Whether `recalls` is an invented cohort, because the user has given none."""
        return self.own_recalls is None

    def spellings(self) -> dict[str, str]:
        """A built-in list's words, by their folded translations."""
        tables: Iterable[dict[str, str]] = (text_for(lang).words for lang in LANGUAGES if self.words_key)
        return {fold(table[word]): word for table in tables for word in self.hierarchy.words if word in table}

    def replace(self, **changes: Any) -> "Dataset":
        """The same words with other ``recalls`` or another ``classifier``."""
        own: dict[str, Any] = {"recalls": self.own_recalls, "classifier": self.classifier}
        if all(own.get(name) is value for name, value in changes.items()):
            return self
        own["participant"] = None if "recalls" in changes else self.participant
        dataset = Dataset(self.hierarchy, rho=self._rho, **own | changes)
        dataset.suggestion = self.suggestion
        return dataset

    def prepare(self) -> None:
        """Work out all that a state needs, so that a failure comes before anything has changed."""
        _ = self.tau_max, self.p90, self.sequence(self.first_sequence), self.sequences, self.groupings

    @cached_property
    def suggestion(self) -> tl.Suggestion:
        return tl.suggest(self.hierarchy)

    @cached_property
    def recalls(self) -> "tl.Recalls":
        """The uploaded recalls, or else an invented cohort."""
        return examples.cohort(self.hierarchy) if self.own_recalls is None else self.own_recalls

    @cached_property
    def sequences(self) -> list[int]:
        """Which of the recalls can be drawn: those with a word on the list."""
        return np.flatnonzero(self.recalls.lengths).tolist()

    @cached_property
    def groupings(self) -> list[str]:
        """The columns whose groups can be compared."""
        columns = self.recalls.labels | dict(
            zip(self.recalls.id_columns, zip(*self.recalls.ids, strict=True), strict=False)
        )
        return [name for name, values in columns.items() if 2 <= len(set(values)) <= MOST_GROUPS]

    @cached_property
    def p90(self) -> float:
        if self.own_recalls is None or not len(self.own_recalls.known_pauses):
            return defaults.P90
        fitted = tl.TrajLift(self.diffusion(defaults.RHO)).fit(self.own_recalls).p90
        return float(np.clip(fitted, *P90_RANGE))

    @cached_property
    def rho_max(self) -> float:
        wanted = max(self.suggestion.rho, self._rho, self.classifier.rho if self.classifier else 1)
        return reach(wanted)

    @cached_property
    def slowest(self) -> int:
        """The power of ten just under the least non-zero λ that the ρ slider can reach."""
        return math.floor(math.log10(min(self.diffusion(self.rho_max).eigenvalues[1], 0.9)))

    @cached_property
    def tau_max(self) -> float:
        """A power of ten at which all cosines are near 1, whatever ρ."""
        last, tau = self.diffusion(self.rho_max), 10.0
        while last.category_similarity(tau).min() < 0.999:
            tau *= 10
        return tau

    @cached_property
    def first_word(self) -> str:
        return "desk" if self.words_key == "hkllt" else self.hierarchy.words[0]

    @cached_property
    def unseen_word(self) -> str:
        """The plural of a long word of the list, which its letters alone can place."""
        h = self.hierarchy
        plain = (
            word for word in h.words if word.isalpha() and word[-1] not in "sSxXyYhH" and word + "s" not in h
        )
        word = (
            "cucumber"
            if "cucumber" in h
            else max(plain, key=lambda word: min(len(word), 9), default=h.words[0])
        )
        return word[:50].lower() + "s"

    @cached_property
    def example(self) -> tuple[tuple[str, ...], tuple[float, ...]]:
        """An invented recall: short pauses inside a category and long ones between."""
        if self.words_key == "hkllt":
            return _EXAMPLE_WORDS, (*_EXAMPLE_PAUSES, math.nan)
        h = self.hierarchy
        starts, sizes = h.starts(1), h.sizes(1)
        visited = dict.fromkeys(int(share * len(sizes)) for share in (0, 0.55, 0.3, 0.8))
        runs = [
            range(starts[g], starts[g] + min(sizes[g], n))
            for g, n in zip(visited, (3, 2, 2, 1), strict=False)
        ]
        short, long = iter((2.5, 1.2, 1.5, 2.0)), iter((7.0, 12.0, 8.5, math.nan))
        pauses = [next(long if at == run[-1] else short) for run in runs for at in run]
        return tuple(h.words[at] for run in runs for at in run), (*pauses[:-1], math.nan)

    @cached_property
    def first_sequence(self) -> int:
        """The sequence to open on: the first with a few timed steps and a switch, or else the nearest."""
        if self.has_invented_recalls or not self.sequences:
            return 0
        said = self.recalls.entries.take(self.recalls.entries.words >= 0)
        moves = np.diff(self.hierarchy.group_ids(1)[said.words], append=0) != 0
        timed, switches = (
            np.bincount(said.sequence, steps & (np.diff(said.sequence, append=-1) == 0))[self.sequences]
            for steps in (said.pauses > 0, moves)
        )
        words = self.recalls.lengths[self.sequences]
        return 1 + int(np.argmax(timed.clip(max=3) + words.clip(max=4) + switches.clip(max=1)))

    def sequence_id(self, number: int) -> str:
        return "recorded" if number == RECORDED else " / ".join(self.recalls.ids[self.sequences[number - 1]])

    def number_of(self, sequence_id: str) -> int | None:
        numbers = range(1, len(self.sequences) + 1)
        return next((number for number in numbers if self.sequence_id(number) == sequence_id), None)

    def find_sequence(self, text: str) -> int:
        """The number of a sequence, given that number, its id, or the first parts of its id."""
        count = len(self.sequences)
        if self.recording and text in ("recorded", str(RECORDED)):
            return RECORDED
        if text.isdecimal() and len(text) < 10 and int(text) <= count:
            return int(text)
        wanted = f"{fold(text)}/"
        for number in range(1, count + 1) if text else ():
            if f"{fold(self.sequence_id(number))}/".startswith(wanted):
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
            return tuple(word for word, _ in self.recording), tuple(pause for _, pause in self.recording)
        recall = self.recalls[self.sequences[number - 1]]
        return recall.words, tuple(recall.pauses.tolist())


@cache
def built_in(key: str) -> Dataset:
    return Dataset(examples.hierarchy(key), key=key)
