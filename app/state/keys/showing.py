"""The keys that compare settings side by side, and that pick something out in the figures."""

import param

from .. import offline_values, options
from ..comparing import Compared, Each
from ..controls import Select, TextBox
from ..subjects import Highlight, open_highlighted_category


class ShowingKeys(param.Parameterized):
    each: Compared = Each(
        default=Compared(),
        doc="A key and 2 to 6 of its values, as in 'rho:2,10,100'. A figure that follows that key is drawn "
        "once for each value, on shared axes.",
        order=22,
        in_settings_file=False,
        rebuilds="page",
        control=TextBox(),
        precedence=40,
    )
    highlight: str = Highlight(
        default="",
        doc="A word, a group, a level or a scale. Its marks keep their colour, and the others fade.",
        order=15,  # before the word, which it may choose
        after_change=open_highlighted_category,
        in_settings_file=False,
        control=Select(options.subjects),
        precedence=41,
        offline=offline_values.subjects,
    )
