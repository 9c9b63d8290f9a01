"""From a list, its recalls and the user's choices to all the settings of the method.

The page and the commands both take their defaults from a `Study`, so the same files give the same numbers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ..common.caching import cached_property
from ..common.defaults import CAP, PHI, R
from ..common.messages import InputError
from ..graph import WordGraph, given_graph, graph_of, hierarchy_of
from ..hierarchy import Hierarchy
from ..lift import TrajLift, default_p90, p90_of
from ..recalls import Recalls, check_switch_rule
from ..suggestion import Suggestion, rho_and_scales, suggest


@dataclass(frozen=True, eq=False)
class Study:
    """A list and its recalls, with the choices that the user has made.

    A choice of None gets its default, except that ``cap=None`` means no cap.

    Attributes:
        hierarchy: The words and their groups.
        recalls: The recalls as they were read, if there are any.
        graph: What heat flows on. By default all the categories of each word.
        switch: "first" or "shared", as in `Recalls`. By default a switch follows the graph, unless the
            recalls were read with "first".
        rho, scale_times: If neither is given, a list of the user's own gets its suggestion. If one is
            given, the other is the paper's.
        p90: δ90 in seconds. By default that of the recalls.
        r, cap, phi: As for `TrajLift`.
        progress: Told of the search for the suggestion, as for `suggest`.
    """

    hierarchy: Hierarchy
    recalls: Recalls | None = None
    graph: Hierarchy | WordGraph | None = None
    switch: str | None = None
    rho: float | None = None
    scale_times: Sequence[float] | None = None
    p90: float | None = None
    r: float = R
    cap: float | None = CAP
    phi: str = PHI
    progress: Callable[[int, int], None] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.switch is not None:
            check_switch_rule(self.switch)
        if self.graph is not None and hierarchy_of(self.graph) != self.hierarchy:
            raise InputError("The graph and the hierarchy must have the same words and groups.")

    @cached_property
    def graph_in_use(self) -> Hierarchy | WordGraph:
        """What heat flows on. A `Hierarchy` here is a tree."""
        return graph_of(self.graph or self.hierarchy)

    @cached_property
    def suggestion(self) -> Suggestion:
        return suggest(self.graph_in_use, progress=self.progress)

    @cached_property
    def recalls_in_use(self) -> Recalls:
        """The recalls, with the rule by which their switches are counted."""
        assert self.recalls is not None
        return self.with_switch_rule(self.recalls)

    def with_switch_rule(self, recalls: Recalls) -> Recalls:
        """Some recalls of this list, with the study's rule for a switch and the categories that count."""
        graph = self.graph_in_use
        if self.switch == "first" or (self.switch is None and recalls.switch == "first"):
            return replace(recalls, switch="first")
        further = hierarchy_of(graph).also_in
        if self.switch == "shared" or given_graph(graph):
            listed = self.hierarchy.also_in
            further = {word: (*listed.get(word, ()), *further.get(word, ())) for word in listed | further}
        if not further:  # the two rules then agree
            return replace(recalls, switch="first")
        hierarchy = Hierarchy(self.hierarchy.to_tree(), also_in=further)
        return replace(recalls, hierarchy=hierarchy, switch="shared")

    @cached_property
    def p90_in_use(self) -> float:
        """δ90 in seconds. That of the recalls may be above the cap, which `lift` then refuses."""
        if self.p90 is not None:
            return self.p90
        if self.recalls is None or not self.recalls.known_pauses.size:
            return default_p90(self.cap)
        return p90_of(self.recalls.known_pauses)

    @property
    def rho_and_scales(self) -> tuple[float, Sequence[float] | None]:
        """ρ, and the scales' times, which are None for the paper's."""
        return rho_and_scales(self.graph_in_use, self.rho, self.scale_times, lambda: self.suggestion)

    @cached_property
    def lift(self) -> TrajLift:
        """The method at this study's settings."""
        rho, times = self.rho_and_scales
        return TrajLift(
            self.graph_in_use,
            rho=rho,
            scale_times=times,
            phi=self.phi,
            p90=self.p90_in_use,
            r=self.r,
            cap=self.cap,
        )
