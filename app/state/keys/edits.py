"""The keys by which the reader changes the data by hand."""

import param

from trajlift_core.recalls import SWITCHES

from .. import dependencies, options
from ..controls import (
    Buttons,
    CategoryAdder,
    Select,
    WordMover,
)
from ..edits import Also, Moved, Recorded, Recording
from ..graphs import FOLLOWS_GRAPH, GraphName, Placements, graph_names
from ..key import Scope
from ..kinds import Choice


class EditKeys(param.Parameterized):
    moved: Placements = Moved(
        default=(),
        doc="Words and the categories that they were moved to, as in 'desk:relatives', earliest move first.",
        order=6,
        after_change=dependencies.settle_all,
        private=True,
        in_settings_file=False,  # the file has the hierarchy as it is after the moves
        control=WordMover(options.categories, name="category"),
        precedence=12,
    )
    graph: str = GraphName(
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
    switch: str = Choice(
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
    also: Placements = Also(
        default=(),
        doc="Words and the categories that they were added to, beside their own, as in 'desk:relatives'.",
        order=7,
        after_change=dependencies.settle_all,
        private=True,
        in_settings_file=False,
        control=CategoryAdder(options.second_categories, name="second_category"),
        precedence=12.1,
    )
    recorded: Recording = Recorded(
        default=lambda state: state.history.recording(),
        doc="The reader's own recall, as pairs of a word and the pause after it. Setting it shows it.",
        scope=Scope.WORK,
        order=7,
        after_change=dependencies.after_recording,
        in_settings_file=False,
    )
