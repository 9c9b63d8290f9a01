"""The keys that say what is on show, and how it is presented."""

import param

from ...text import LANGUAGES
from .. import dependencies, options, talks
from ..controls import (
    Select,
)
from ..dataset import BUILT_IN, UPLOAD
from ..figure_names import FIGURE_NUMBERS
from ..key import Scope
from ..kinds import Choice, Switch, Whole
from ..method_kinds import (
    Figures,
    OneFigure,
    WordList,
)
from ..page_turning import after_page


class PageKeys(param.Parameterized):
    talk: str = Choice(
        default=talks.TOUR,
        options=talks.talk_names,
        doc="The talk that the key step plays: the guided tour, the talk on the method, or the user's own.",
        scope=Scope.PAGE,
        order=4,
        after_change=talks.after_talk,
        in_settings_file=False,
        rebuilds="page",
    )
    step: int = Whole(
        default=0,
        bounds=(0, talks.step_count),
        doc="The step of the talk that is on show, or 0 for none. A step sets other keys.",
        scope=Scope.PAGE,
        order=5,
        after_change=talks.after_step,
        in_settings_file=False,
    )
    list: str = WordList(
        default=BUILT_IN[0],
        options=lambda state: [*BUILT_IN, UPLOAD] if state.upload else BUILT_IN,
        doc="The word list on show: a built-in list, or 'upload' for the user's own data.",
        scope=Scope.PAGE,
        order=4,
        after_change=lambda state: state.history.open_chosen_list(),
        in_settings_file=False,
        control=Select(options.lists),
    )
    page: str = Choice(
        default="explainer",
        options=("explainer", "explore", "data", "vectors", "talk"),
        doc="The page that is on show.",
        scope=Scope.PAGE,
        order=19,  # before the figures, which leaving Explore clears
        after_change=after_page,
        rebuilds="page",
    )
    figure: tuple[int, ...] = Figures(
        default=(),
        doc="Figures to show alone or on Explore, by name or by number. With none, the page has its own.",
        scope=Scope.PAGE,
        after_change=dependencies.after_figure,
        in_settings_file=False,
        rebuilds="page",
    )
    enlarged: int = OneFigure(
        default=0,
        doc="The one of those figures that takes the place of all, or 0 for none.",
        scope=Scope.PAGE,
        order=21,
        in_settings_file=False,
        offline=lambda scene, detail: [0, *FIGURE_NUMBERS.values()],
    )
    lang: str = Choice(
        default="en",
        options=tuple(LANGUAGES),
        doc="The language. The Chinese is model-translated.",
        scope=Scope.PAGE,
        rebuilds="figures",
    )
    theme: str = Choice(
        default="light",
        options=("light", "dark"),
        doc="The colours.",
        scope=Scope.PAGE,
        rebuilds="figures",
    )
    large: bool = Switch(
        default=False,
        doc="Whether the type is large, for a projector.",
        scope=Scope.PAGE,
        rebuilds="figures",
    )
    controls: bool = Switch(
        default=True,
        doc="Whether figures that are shown alone have their controls.",
        scope=Scope.PAGE,
        in_settings_file=False,
        rebuilds="page",
    )
