"""The keys that hold objects of the core, and how they are to be taken. No link can hold them."""

from typing import TYPE_CHECKING

import param

import trajlift_core as tl
from trajlift_core import Hierarchy, Recalls
from trajlift_core.common.defaults import CAP

from ..key import Scope
from ..kinds import Instance

if TYPE_CHECKING:
    from trajlift_core.classifier import Model


class DataKeys(param.Parameterized):
    hierarchy: Hierarchy = Instance(
        default=None,
        options=(Hierarchy,),
        doc="The words and their groups. Other words drop the recalls and the classifier.",
        scope=Scope.DATA,
        order=1,
        after_change=lambda state: state.history.use_assigned_data("hierarchy"),
    )
    recalls: Recalls | None = Instance(
        default=None,
        options=(Recalls,),
        doc="The user's recalls, which bring their hierarchy. With none, an invented cohort is shown.",
        scope=Scope.DATA,
        order=3,
        after_change=lambda state: state.history.use_assigned_data("recalls"),
    )
    classifier: "Model | None" = Instance(
        default=None,
        options=lambda state: (tl.classifier.Model,),  # a function, so that the classifier loads on use
        doc="A model from `load_model`, which brings its hierarchy.",
        scope=Scope.DATA,
        order=2,
        after_change=lambda state: state.history.use_assigned_data("classifier"),
    )
    participant: str | None = Instance(
        default=None,
        options=(str,),
        doc="The recalls' columns that name a participant, with commas. By default they are detected.",
        scope=Scope.DATA,
        order=4,
        after_change=lambda state: state.history.use_assigned_option("participant"),
    )
    cap: float | None = Instance(
        default=CAP,
        options=(float, int),
        doc="Longer pauses count as this many seconds. With None, no pause is capped.",
        scope=Scope.DATA,
        order=4,
        after_change=lambda state: state.history.use_assigned_option("cap"),
    )
