"""Recalled sequences of words, with the pause after each word.

All sequences are stored end to end in a few arrays (`Entries`), so that statistics need no Python loop.
"""

import contextlib
import operator
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..common.arrays import Bools, Floats, Ints
from ..common.caching import cached_property
from ..common.checks import durations, one_per_word
from ..common.defaults import CAP
from ..common.messages import InputError, Message
from ..hierarchy import Hierarchy
from .findings import FINDINGS, Flags, examine
from .matching import Matcher, is_filler

if TYPE_CHECKING:
    from pandas import DataFrame

SWITCHES = ("first", "shared")


def check_switch_rule(rule: str) -> None:
    if rule not in SWITCHES:
        raise InputError("switch must be 'first' or 'shared', not {value}.", value=repr(rule))


@dataclass(frozen=True, eq=False)
class Recall:
    """One recalled sequence, without the words that are not on the list. Get it by indexing `Recalls`.

    Attributes:
        id: The sequence's value in each id column.
        words: The words in the order recalled, as the hierarchy spells them.
        pauses: Seconds from each word to the next thing said, on the list or not. NaN if unknown.
        rows: Each word's row number in the source.
    """

    id: tuple[str, ...]
    words: tuple[str, ...]
    pauses: Floats
    rows: tuple[int, ...]

    def __len__(self) -> int:
        return len(self.words)


class Entries(NamedTuple):
    """Everything that was said, as parallel arrays with one entry per word, on the list or not.

    Attributes:
        sequence: The number of each entry's sequence, ascending from 0.
        words: Each word's position in the hierarchy, or -1 if it is not on the list.
        written: Each word as the source spells it.
        pauses: The seconds after each word. In `Recalls` they are positive, or NaN if unknown.
        rows: Each word's row number in its file, as a spreadsheet shows it.
        findings: Each word's `Finding` flags.
        places: Each word's index, from 0, among the data rows of the table that was read.
    """

    sequence: Ints
    words: Ints
    written: NDArray[np.object_]
    pauses: Floats
    rows: Ints
    findings: Flags
    places: Ints

    def take(self, at: Any) -> "Entries":
        """The entries that an index array, a mask or a slice picks."""
        return Entries._make(column[at] for column in self)


@dataclass(frozen=True, eq=False, repr=False)
class Recalls:
    """Sequences of recalled words. Get them from `read_recalls` or `Recalls.from_lists`.

    ``len`` counts the sequences, and indexing or iterating gives a `Recall` for each. A sequence with no
    word on the list is there too, empty. A "step" goes from one word to the next. It is a "switch" if it
    changes category.

    Attributes:
        hierarchy: The list of words that the recalls were matched to.
        id_columns: The names of the columns that tell sequences apart.
        ids: Each sequence's value in each of ``id_columns``.
        entries: Everything that was said, on the list or not, as arrays with the sequences end to end.
        report: What became of every row of the file, or None without a file. A subset keeps it whole.
        switch: "shared" if a step is a switch only when its words have no category in common, and "first"
            if it is one whenever their first categories differ.
        participant_columns: The columns that together name a participant. With none, the first id column
            does.
        source: For recalls without a file, where they came from, such as "invented". It is their one label.
    """

    hierarchy: Hierarchy
    id_columns: tuple[str, ...]
    ids: tuple[tuple[str, ...], ...]
    entries: Entries
    report: Any = None
    switch: str = "shared"
    participant_columns: tuple[str, ...] = ()
    source: str = ""

    def __post_init__(self) -> None:
        check_switch_rule(self.switch)

    @classmethod
    def from_lists(
        cls,
        hierarchy: Hierarchy,
        words: Iterable[Iterable[str]],
        pauses: Iterable[ArrayLike] | None = None,
        *,
        ids: Iterable[object] | None = None,
        switch: str = "shared",
    ) -> "Recalls":
        """Build recalls from Python lists.

        Args:
            hierarchy: The list of words to match.
            words: One list of words per sequence. Words that are not in the hierarchy are left out, with a
                warning. A pause runs across a filler such as "um".
            pauses: One list per sequence, with the pause in seconds after each word. A pause of None, NaN
                or 0 is unknown. By default all are unknown.
            ids: A name for each sequence. By default 1, 2, and so on.
            switch: "first" or "shared", as described for `Recalls`.

        Returns:
            The recalls, with one id column, "id", and no report.

        Examples:
            >>> from trajlift_core import hkllt
            >>> Recalls.from_lists(hkllt(), words=[["Desk", "lamp"]], pauses=[[2.5, None]]).preview()
            'desk, 2.5 s, lamp'
        """
        if not isinstance(hierarchy, Hierarchy):
            raise InputError("Expected a Hierarchy, not {kind}.", kind=type(hierarchy).__name__)
        word_lists = [_word_list(at, sequence) for at, sequence in enumerate(words)]
        lengths = [len(sequence) for sequence in word_lists]
        names = list(range(1, len(word_lists) + 1) if ids is None else ids)
        pause_lists = [np.full(length, np.nan) for length in lengths] if pauses is None else list(pauses)
        for name, given in (("ids", names), ("pauses", pause_lists)):
            if len(given) != len(word_lists):
                raise InputError(
                    "There are {count} sequences of words, but {found} of {name}.",
                    count=len(word_lists),
                    found=len(given),
                    name=name,
                )
        pause_arrays = [durations(f"pauses[{at}]", one, unknown=True) for at, one in enumerate(pause_lists)]
        for at, array in enumerate(pause_arrays):
            one_per_word(f"pauses[{at}]", array, lengths[at])

        written = np.array([word for sequence in word_lists for word in sequence], object)
        seconds = np.concatenate([[], *pause_arrays])
        positions = np.fromiter(map(Matcher(hierarchy).find, written), np.intp)
        sequence = np.repeat(np.arange(len(word_lists)), lengths)
        rows = np.flatnonzero(
            [at >= 0 or not is_filler(text) for at, text in zip(positions, written, strict=True)]
        )
        # The pause after a word takes in those after any fillers that follow it in its sequence.
        edges = np.union1d(rows, np.flatnonzero(np.diff(sequence, prepend=-1)))
        seconds = np.add.reduceat(seconds, edges)[np.searchsorted(edges, rows)]
        sequence, positions, written = sequence[rows], positions[rows], written[rows]
        if off_list := list(dict.fromkeys(written[positions < 0])):
            note = Message("Words that are not on the list, left out")
            warnings.warn(f"{note}: {', '.join(map(repr, off_list[:10]))}.", stacklevel=2)
        entries = Entries(
            sequence=sequence,
            words=positions,
            written=written,
            pauses=np.where(seconds > 0, seconds, np.nan),
            rows=rows + 1,
            findings=examine(sequence, positions, written == "", seconds, CAP),
            places=rows,
        )
        return cls(hierarchy, ("id",), tuple((str(name),) for name in names), entries, switch=switch)

    def __len__(self) -> int:
        return len(self.ids)

    def __iter__(self) -> Iterator[Recall]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> Recall:
        at = range(len(self))[operator.index(index)]  # as for a list, -1 is the last
        entries = self.entries
        start, stop = self._bounds[at : at + 2]
        kept = start + np.flatnonzero(entries.words[start:stop] >= 0)
        words = tuple(self.hierarchy.words[word] for word in entries.words[kept].tolist())
        return Recall(self.ids[at], words, entries.pauses[kept], tuple(entries.rows[kept].tolist()))

    def __repr__(self) -> str:
        return f"<Recalls: {len(self)} sequences, {len(self.entries.rows)} rows>"

    @property
    def lengths(self) -> Ints:
        """The number of on-list words in each sequence."""
        return np.bincount(self.entries.sequence[self.entries.words >= 0], minlength=len(self))

    @property
    def known_pauses(self) -> Floats:
        """Every known pause in seconds, also those next to off-list words."""
        return self.entries.pauses[~np.isnan(self.entries.pauses)]

    def require_explained_times(self) -> None:
        """Refuse recalls whose file has a column of times that was not read, for want of its meaning.

        Raises:
            InputError: If there is such a column. The message names the options that explain it.
        """
        if self.report and self.report.unexplained_times:
            raise InputError(self.report.unexplained_times)

    def subset(self, indices: ArrayLike) -> "Recalls":
        """Pick some of the sequences.

        Args:
            indices: Their positions, in the order wanted, or a boolean mask with one entry per sequence.

        Returns:
            New `Recalls` with just those sequences.
        """
        wanted = np.asarray(indices)
        # An empty list would become an array of floats, which cannot index.
        chosen = np.arange(len(self))[wanted if wanted.size else []].reshape(-1)
        sizes = np.diff(self._bounds)[chosen]
        old_starts = self._bounds[chosen]
        new_starts = sizes.cumsum() - sizes
        old_entries = np.arange(sizes.sum()) + np.repeat(old_starts - new_starts, sizes)
        entries = self.entries.take(old_entries)._replace(sequence=np.repeat(np.arange(len(chosen)), sizes))
        return replace(self, ids=tuple(self.ids[k] for k in chosen), entries=entries)

    def regrouped(self, hierarchy: Hierarchy) -> "Recalls":
        """Move the recalls to a hierarchy that groups the same words differently.

        Args:
            hierarchy: The new hierarchy. It must have every word of the present one.

        Returns:
            New `Recalls` with the same words and pauses.
        """
        # An off-list word has the position -1, and so picks the -1 that is appended here.
        new_positions = np.append(hierarchy.indices(self.hierarchy.words), -1)
        entries = self.entries._replace(words=new_positions[self.entries.words])
        return replace(self, hierarchy=hierarchy, entries=entries)

    def steps(self, *, timed: bool = False) -> Ints:
        """Find the steps: two neighbouring entries of one sequence that are both on the list.

        Args:
            timed: Whether to keep only the steps with a known pause.

        Returns:
            The index in ``entries`` of each step's first word. Its second word is the next entry.
        """
        on_list = self.entries.words >= 0
        is_step = on_list[:-1] & on_list[1:] & (np.diff(self.entries.sequence) == 0)
        if timed:
            is_step &= self.entries.pauses[:-1] > 0
        return np.flatnonzero(is_step)

    def stays(self, first: Ints, second: Ints) -> Bools:
        """Tell which pairs of words stay within a category, by the rule in ``switch``.

        Args:
            first: The index in ``entries`` of each pair's first word, which must be on the list.
            second: The same for each pair's second word.

        Returns:
            A boolean array that is true for a pair that stays, and false for a switch.
        """
        one, other = self.entries.words[first], self.entries.words[second]
        if self.switch == "shared":
            return self.hierarchy.shares_category(one, other)
        return self.hierarchy.group_ids(1)[one] == self.hierarchy.group_ids(1)[other]

    def switches(self) -> Ints:
        """Find the steps that are switches, by the rule in ``switch``.

        Returns:
            The index in ``entries`` of each such step's first word.
        """
        steps = self.steps()
        return steps[~self.stays(steps, steps + 1)]

    def category_names(self) -> list[str | None]:
        """Name the categories that count under the rule in ``switch``.

        Returns:
            For each word of the list its category, or its categories in alphabetical order with " | " between
            them. It is None on a list without categories.
        """
        h = self.hierarchy.first_categories() if self.switch == "first" else self.hierarchy
        names = (sorted(path[-1] for path in h.categories(at) if path) for at in range(len(h)))
        return [" | ".join(own) or None for own in names]

    def participants(self, column: str | None = None) -> tuple[tuple[str, ...], Ints]:
        """Tell who recalled each sequence.

        Args:
            column: The column that names the participants, or several with commas between them. By default
                `participant_columns`.

        Returns:
            The participants' names in order of appearance, and for each sequence an index into those names.
        """
        columns = self.participant_columns or self.id_columns[:1]
        if column:
            columns = self.report.find_columns(column) if self.report else (column,)
        values = [
            [parts[self.id_columns.index(name)] for parts in self.ids]
            if name in self.id_columns
            else self.per_sequence(name)
            for name in columns
        ]
        # With no id column, there is one nameless participant.
        names = map(" / ".join, zip(*values, strict=True)) if values else [""] * len(self)
        numbers: dict[str, int] = {}
        participant = np.array([numbers.setdefault(name, len(numbers)) for name in names], dtype=np.intp)
        return tuple(numbers), participant

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        """The source's other columns that have one value per sequence, such as a group, with those values."""
        if not self.report:
            return {"source": [self.source] * len(self)} if self.source else {}
        labels = {}
        for column in self.report.other_columns():
            with contextlib.suppress(InputError):  # raised if the column changes inside a sequence
                labels[column] = self.per_sequence(column, empty=True)
        return {column: values for column, values in labels.items() if any(values)}

    def per_sequence(self, column: str, *, empty: bool = False) -> list[str]:
        """Read a column that has one value for each sequence, such as a diagnosis.

        The value need not be repeated on every row of its sequence.

        Args:
            column: The name of a column of the source.
            empty: Whether to give "" for a sequence that has no value, rather than raise an error.

        Returns:
            The value of each sequence, as text.

        Raises:
            InputError: If there is no such column, or its value changes inside a sequence or is missing.
        """
        if self.report:
            return self.report.per_sequence(self, column, empty=empty)
        if column in self.labels:
            return self.labels[column]
        if column not in self.id_columns:
            known = ", ".join(map(repr, (*self.id_columns, *self.labels)))
            raise InputError(
                "These recalls have no column {column}, only {known}.", column=repr(column), known=known
            )
        return [name[self.id_columns.index(column)] for name in self.ids]

    def preview(self, index: int | None = None, *, words: int = 6) -> str:
        """Show the start of a sequence, to check that a file was read as it was meant.

        Args:
            index: The sequence to show. By default the first that has a known pause.
            words: The most words to show.

        Returns:
            Text such as "horse, 1.0 s, pig". Words that are not on the list are in brackets.
        """
        entries = self.entries
        if not entries.rows.size:
            return ""
        at = entries.sequence[np.argmax(entries.pauses > 0)] if index is None else range(len(self))[index]
        start, stop = self._bounds[at : at + 2]
        shown = entries.take(slice(start, min(stop, start + words)))
        parts = []
        for word, written, pause in zip(shown.words, shown.written, shown.pauses.tolist(), strict=True):
            parts.append(self.hierarchy.words[word] if word >= 0 else f"[{written[:40]}]")
            if pause > 0:
                rounded = round(pause, 3) or float(f"{pause:.2g}")  # a tiny pause must not show as 0
                parts.append(f"{rounded} s")
        if stop > start + words:
            parts.append("…")
        return ", ".join(parts)

    def to_frame(self) -> "DataFrame":
        """List every recalled word, on the list or not.

        Returns:
            A DataFrame with a row per word. Its columns are the ids, ``position`` (from 1), ``word``,
            ``on_list``, ``category``, ``pause_after_s`` and ``source_row``. An id column with one of those
            names gets the prefix ``id:``.
        """
        from pandas import DataFrame

        h = self.hierarchy
        said = self.entries.take(self.entries.findings & FINDINGS["no_word"] == 0)
        # An off-list word has the position -1, and so picks the final None.
        categories = np.array([*self.category_names(), None], object)
        columns = {
            "position": 1 + np.arange(len(said.rows)) - np.searchsorted(said.sequence, said.sequence),
            "word": np.where(said.words >= 0, np.array(h.words, object)[said.words], said.written),
            "on_list": said.words >= 0,
            "category": categories[said.words],
            "pause_after_s": said.pauses,
            "source_row": said.rows,
        }
        names = [f"id:{name}" if name in columns else name for name in self.id_columns]
        ids = np.array(self.ids, object).reshape(len(self), len(names))[said.sequence]
        return DataFrame(dict(zip(names, ids.T, strict=True)) | columns)

    @cached_property
    def _bounds(self) -> Ints:
        """Sequence k has the entries from _bounds[k] to _bounds[k + 1]."""
        return np.searchsorted(self.entries.sequence, np.arange(len(self) + 1))


def _word_list(at: int, sequence: Iterable[str]) -> list[str]:
    """The trimmed words of sequence number ``at``. One string is refused, as it would be read by letter."""
    words = list(sequence) if isinstance(sequence, Iterable) and not isinstance(sequence, str) else None
    if words is None or not all(isinstance(word, str) for word in words):
        raise InputError(
            "words[{at}] must be a list of words, as in words=[['desk', 'lamp']], not {value}.",
            at=at,
            value=repr(sequence)[:60],
        )
    return [str(word).strip() for word in words]
