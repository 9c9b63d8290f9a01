"""The keys of the page "Seeded or learned?"."""

import param

from .. import options
from ..controls import (
    Checkbox,
    Checkboxes,
    Select,
    TextBox,
)
from ..kinds import Choice, Choices, Number, Switch, Text, Whole


class VectorKeys(param.Parameterized):
    corpus: str = Choice(
        default=lambda state: "invented" if state.recalls is None else "recalls",
        options=("invented", "recalls", "text"),
        doc="What the word vectors are trained on.",
        in_settings_file=False,
        control=Select(),
    )
    misfiled: float = Number(
        default=0.0,
        bounds=(0, 1),
        doc="The share of words that are put in a wrong category before the heat vectors are made.",
        control=Select(options.misfiled_shares),
        precedence=19,
    )
    start: str = Choice(
        default="random",
        options=("random", "heat"),
        doc="The vectors that the learners start from.",
        control=Select(),
        precedence=18,
    )
    learners: list[str] = Choices(
        default=["skip-gram", "glove"],
        options=options.LEARNERS,
        doc="The methods that are trained.",
        control=Checkboxes(options.learners),
        precedence=17,
    )
    lookup: str = Text(
        default=lambda state: state.dataset.unseen_word,
        doc="Any word, on the list or not, whose nearest neighbours are listed.",
        private=True,
        control=TextBox(),
    )
    context: int = Whole(
        default=2,
        bounds=(1, 10),
        doc="How many words on each side count as a word's context.",
        control=Select(),
    )
    negatives: int = Whole(
        default=5,
        bounds=(1, 15),
        doc="How many random words are drawn as wrong answers for each right one in training.",
        control=Select(),
    )
    subsample: bool = Switch(
        default=False,
        doc="Whether training skips some occurrences of frequent words.",
        control=Checkbox(),
    )
    metric: str = Choice(
        default="cosine",
        options=("cosine", "dot", "euclidean"),
        doc="How the nearness of two vectors is measured for neighbours and analogies.",
        control=Select(),
    )
